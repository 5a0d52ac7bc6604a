"""Bitboards: a set of squares as 64 bits, from a1 (the lowest) along the ranks to h8.

A sliding piece's moves along one line are looked up by what stands on its six inner squares. One
multiplication gathers those into an index.
"""

ALL = (1 << 64) - 1
WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
NOTHING = 6

FILES = [sum(1 << (8 * rank + file) for rank in range(8)) for file in range(8)]
RANKS = [0xFF << 8 * rank for rank in range(8)]
A_FILE, B_FILE, H_FILE = FILES[0], FILES[1], FILES[7]
LAST_RANKS = RANKS[0] | RANKS[7]
DARK = sum(1 << square for square in range(64) if (square // 8 + square) % 2 == 0)
_C2_TO_H7 = sum(1 << (10 + 9 * step) for step in range(6))


def _walk(square: int, across: int, up: int, occupied: int) -> int:
    """The squares in one direction, as far as the first that is occupied."""
    rank, file = divmod(square, 8)
    reached = 0
    while (
        not reached & occupied and 0 <= (file := file + across) < 8 and 0 <= (rank := rank + up) < 8
    ):
        reached |= 1 << (8 * rank + file)
    return reached


def _both_ways(square: int, across: int, up: int, occupied: int = 0) -> int:
    return _walk(square, across, up, occupied) | _walk(square, -across, -up, occupied)


def _leaps(steps: tuple[tuple[int, int], ...]) -> list[int]:
    return [sum(_both_ways(square, *step, ALL) for step in steps) for square in range(64)]


def _file_table() -> list[int]:
    table = [0] * 512
    for pattern in range(64):
        occupied = sum(1 << 8 * (bit + 1) for bit in range(6) if pattern >> bit & 1)
        for rank in range(8):
            table[64 * rank + ((occupied * _C2_TO_H7 & ALL) >> 58)] = _both_ways(
                8 * rank, 0, 1, occupied
            )
    return table


KNIGHT_MOVES = _leaps(((1, 2), (2, 1), (2, -1), (1, -2)))
KING_MOVES = _leaps(((1, 0), (1, 1), (0, 1), (-1, 1)))
RISING = [_both_ways(square, 1, 1) for square in range(64)]
FALLING = [_both_ways(square, 1, -1) for square in range(64)]
LEVEL = [_both_ways(square, 1, 0) for square in range(64)]
UPRIGHT = [_both_ways(square, 0, 1) for square in range(64)]
_ACROSS_FILES = [
    _both_ways(file, 1, 0, pattern << 1) * A_FILE for file in range(8) for pattern in range(64)
]
_ALONG_A_FILE = _file_table()


def _across(line: int, square: int, occupied: int) -> int:
    return line & _ACROSS_FILES[64 * (square & 7) + (((occupied & line) * B_FILE & ALL) >> 58)]


def bishop_moves(square: int, occupied: int) -> int:
    return _across(RISING[square], square, occupied) | _across(FALLING[square], square, occupied)


def rook_moves(square: int, occupied: int) -> int:
    file = square & 7
    pattern = ((occupied >> file & A_FILE) * _C2_TO_H7 & ALL) >> 58
    return _ALONG_A_FILE[8 * (square & 56) + pattern] << file | _across(
        LEVEL[square], square, occupied
    )


def piece_moves(kind: int, square: int, occupied: int) -> int:
    """For a knight, a bishop, a rook or a queen."""
    if kind == KNIGHT:
        return KNIGHT_MOVES[square]
    reached = bishop_moves(square, occupied) if kind != ROOK else 0
    return reached | rook_moves(square, occupied) if kind != BISHOP else reached


def forward(squares: int, side: int) -> int:
    return squares >> 8 if side else squares << 8 & ALL


def east(squares: int) -> int:
    return (squares & ~H_FILE) << 1


def west(squares: int) -> int:
    return (squares & ~A_FILE) >> 1


def pawn_attacks(pawns: int, side: int) -> int:
    return forward(east(pawns) | west(pawns), side)


def ahead(squares: int, side: int) -> int:
    """Every square in front of these, on their files."""
    if side:
        squares = squares >> 8 | squares >> 16
        squares |= squares >> 16
        return squares | squares >> 32
    squares = squares << 8 | squares << 16
    squares |= squares << 16
    return (squares | squares << 32) & ALL


def files_of(squares: int) -> int:
    squares |= squares >> 32
    squares |= squares >> 16
    return ((squares | squares >> 8) & 255) * A_FILE


def line_through(one: int, other: int) -> int:
    """The line from one square through another, without the first. There must be such a line."""
    bit = 1 << other
    if RISING[one] & bit:
        return RISING[one]
    if FALLING[one] & bit:
        return FALLING[one]
    return LEVEL[one] if LEVEL[one] & bit else UPRIGHT[one]


def between(one: int, other: int) -> int:
    span = ((1 << one) - 1) ^ ((1 << other) - 1)
    return line_through(one, other) & span & ~(1 << other)


def distance(one: int, other: int) -> int:
    """In a king's moves."""
    return max(abs((one & 7) - (other & 7)), abs((one >> 3) - (other >> 3)))


def lowest(squares: int) -> int:
    return ((squares & -squares) - 1).bit_count() & 63
