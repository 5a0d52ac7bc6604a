"""Tiles, squares and moves, as ints.

A letter is 1 to 26. A blank is `BLANK` on a rack, and `BLANK` plus its letter on the board.
A *row* holds up to seven tiles, with the first in its lowest six bits. A rack is a sorted row.
A move is a square or a kind, a bit for going down, and the row of the tiles that it takes.
"""

from collections.abc import Iterator

SIDE, SQUARES, CENTRE = 15, 225, 112
RACK, BINGO = 7, 50
BLANK, LETTER = 32, 31
"""`tile & LETTER` is a tile's letter, which is 0 for a blank on a rack."""
KINDS = 27
EXCHANGE, DRAW = SQUARES, SQUARES + 1
PASS = EXCHANGE
DOWN, TILES = 256, 9
COUNTS = (2, 9, 2, 2, 4, 12, 2, 3, 2, 9, 1, 1, 4, 2, 6, 8, 2, 1, 6, 4, 6, 4, 2, 2, 1, 2, 1)
POINTS = (0, 1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10)
POINTS += (0,) * (2 * BLANK - KINDS)  # type: ignore[assignment]

_CORNER = ("T..d...T", ".D...t..", "..D...d.", "d..D...d", "....D...", ".t...t..", "..d...d.")
_CORNER += ("T..d...D",)  # type: ignore[assignment]
PREMIUMS = "".join(
    _CORNER[min(row, 14 - row)][min(column, 14 - column)]
    for row in range(SIDE)
    for column in range(SIDE)
)
"""Capitals multiply a word, and small letters a letter."""
LETTER_FACTORS = tuple({"d": 2, "t": 3}.get(each, 1) for each in PREMIUMS)
WORD_FACTORS = tuple({"D": 2, "T": 3}.get(each, 1) for each in PREMIUMS)


def each_of(row: int) -> Iterator[int]:
    while row:
        yield row & 63
        row >>= 6


def size_of(row: int) -> int:
    return (row.bit_length() + 5) // 6


def points_of(row: int) -> int:
    return sum(POINTS[tile] for tile in each_of(row))


def unplayed(tile: int) -> int:
    return min(tile, BLANK)


def with_tile(rack: int, tile: int) -> int:
    shift = 0
    while 0 < rack >> shift & 63 < tile:
        shift += 6
    return (rack >> shift << 6 | tile) << shift | rack & (1 << shift) - 1


def without_tile(rack: int, tile: int) -> int:
    """The same rack, if it has none."""
    shift = 0
    while rack >> shift & 63 not in (0, tile):
        shift += 6
    return rack >> shift + 6 << shift | rack & (1 << shift) - 1


def is_placement(move: int) -> bool:
    return move & 255 < SQUARES


def neighbour(square: int, step: int) -> int:
    """It is -1 off the board. A step across is 1, and one down is `SIDE`."""
    later = square + step
    is_on = 0 <= later < SQUARES and (abs(step) == SIDE or later // SIDE == square // SIDE)
    return later if is_on else -1
