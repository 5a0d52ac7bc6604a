"""Ranks, squares and moves, as ints. Red has the rows 1 to 4, which are the squares 0 to 39.

A cell holds a piece's rank, its side's bit, and whether it has moved and has been shown.
"""

from outply.games.dealt import mixed

FLAG, SPY, SCOUT, MINER, MARSHAL, BOMB, RANKS = 0, 1, 2, 3, 10, 11, 12
RANK_NAMES = (
    *("flag", "spy", "scout", "miner", "sergeant", "lieutenant"),
    *("captain", "major", "colonel", "general", "marshal", "bomb"),
)
ARMIES = {
    "classic": (1, 1, 8, 5, 4, 4, 4, 3, 2, 1, 1, 6),
    "barrage": (1, 1, 2, 1, 0, 0, 0, 0, 0, 1, 1, 1),
}
RANK, RED, LAKE, MOVED, SHOWN = 15, 16, 48, 64, 128
"""`RED << player` is a side's bit. A lake has both, so that neither side may enter it."""

SIDE, SQUARES, HOME = 10, 100, 40
LAKES = (42, 43, 46, 47, 52, 53, 56, 57)
SWAP, DRAFT, READY = 1 << 14, 1 << 15, 1 << 16
"""A move is its first square times 128 and its last. These mark the moves of the set-up."""


def _beside(square: int, step: int) -> int:
    later = square + step
    is_on = 0 <= later < SQUARES and (abs(step) == SIDE or later // SIDE == square // SIDE)
    return later if is_on else LAKES[0]


NEXT = tuple(_beside(square, step) for square in range(SQUARES) for step in (10, 1, -1, -10))
"""Four for each square. Beyond the edge is a lake."""
KEYS = tuple(mixed(mixed(number, 1), 2) for number in range(2 * SQUARES))


def distance(one: int, other: int) -> int:
    return abs(one // SIDE - other // SIDE) + abs(one % SIDE - other % SIDE)


def own_square(square: int, player: int) -> int:
    """As if the player were Red."""
    return SQUARES - 1 - square if player else square


def is_mobile(cell: int) -> bool:
    return FLAG < cell & RANK < BOMB


def outcome(attacker: int, defender: int) -> int:
    """1 if the attacker wins, -1 if it loses, and 0 if both fall."""
    if (attacker, defender) in ((MINER, BOMB), (SPY, MARSHAL)):
        return 1
    return (attacker > defender) - (attacker < defender)
