"""Where a sensible player puts each rank. It gives the engine its set-ups, and its guesses."""

from outply.games.dealt import below, next_roll
from outply.games.hidden_army.pieces import (
    BOMB,
    FLAG,
    MOVED,
    RANK,
    RANKS,
    SIDE,
    distance,
    own_square,
)

_CLASSIC = (
    *(400, 50, 8, 1, 2, 12, 12, 2, 4, 6, 8, 18, 16, 12, 4, 2),
    *(8, 8, 4, 2, 4, 6, 6, 6, 2, 4, 6, 8, 2, 4, 8, 6),
    *(1, 2, 8, 8, 1, 2, 8, 8, 1, 2, 8, 8, 8, 8, 8, 3),
)
_BARRAGE = (*(400, 20, 4, 1), *(4, 4, 4, 4) * (RANKS - 2), *(8, 8, 4, 2))
_BY_ROW = _CLASSIC + _BARRAGE
"""For each army and rank, how likely each row is, from the back."""
_BOMB_BESIDE_THE_FLAG, _OTHER_BESIDE_THE_FLAG = (60, 30), (1, 20)
"""For each army. One bomb cannot shut a flag in, and a scout would soon take an open one."""
_ORDER = (FLAG, BOMB, *range(BOMB - 1, FLAG, -1))


def fitness(kind: int, rank: int, square: int, cell: int, player: int) -> int:
    """A piece that has moved most likely stood in front."""
    first = 4 * (RANKS * kind + rank)
    if cell & MOVED:
        return 0 if rank in (FLAG, BOMB) else _BY_ROW[first + 3]
    return _BY_ROW[first + min(own_square(square, player) // SIDE, 3)]


def arrange(
    kind: int, board: list[int], squares: list[int], counts: list[int], player: int, roll: int
) -> None:
    """Give some of these squares the ranks. Those that are left over stay in `squares`."""
    flag = -1
    for place in range(RANKS):
        rank = _ORDER[place]
        for _ in range(counts[rank]):
            total = chosen = 0
            for at in range(len(squares)):
                weight = fitness(kind, rank, squares[at], board[squares[at]], player)
                if (
                    flag >= 0
                    and distance(flag, squares[at]) == 1
                    and not board[squares[at]] & MOVED
                ):
                    weight *= (_BOMB_BESIDE_THE_FLAG if rank == BOMB else _OTHER_BESIDE_THE_FLAG)[
                        kind
                    ]
                total, roll = total + weight, next_roll(roll)
                chosen = at if below(roll, total) < weight else chosen
            square = squares.pop(chosen)
            board[square], flag = board[square] & ~RANK | rank, square if rank == FLAG else flag
