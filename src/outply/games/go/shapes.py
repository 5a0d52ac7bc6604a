"""The 3 by 3 shapes in which a move at the centre is often urgent: hane, cuts and edge plays.

The idea is that of Gelly, Wang, Munos and Teytaud (2006). A shape holds for either side to move.
"""

import itertools

from outply.games.go.chains import BLACK, EDGE, EMPTY, WHITE

_MARKS = {
    "X": (BLACK,),
    "O": (WHITE,),
    ".": (EMPTY,),
    "#": (EDGE,),
    "x": (EMPTY, WHITE),
    "o": (EMPTY, BLACK),
    "?": (EMPTY, BLACK, WHITE),
}
"""A small letter is anything but that colour."""
_SHAPES = (
    *("XOX ... ???", "XO. ... ?.?", "XO? X.. ?.?", "XOO ... ?.?", ".O. X.. ..."),
    *("XO? O.o ?o?", "XO? O.X ???", "XO? O.O ?O?", "?X? O.O ooo"),
    *("X.? O.? ###", "?X? x.O ###", "?XO ?.? ###", "?OX X.O ###"),
)
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
"""In the order of `Chains.around`."""


def _urgent() -> list[int]:
    words = [0] * (1 << 16 >> 5)
    for shape, across, up, turned, swapped in itertools.product(
        _SHAPES, (1, -1), (1, -1), (1, -1), (False, True)
    ):
        rows, codes = shape.split(), [0]
        for place, step in enumerate(_STEPS):
            x, y = step[::turned]
            colours = _MARKS[rows[1 + up * y][1 + across * x]]
            if swapped:
                colours = tuple((each & 1) << 1 | each >> 1 for each in colours)
            codes = [code | colour << 2 * place for code in codes for colour in colours]
        for code in codes:
            words[code >> 5] |= 1 << (code & 31)
    return words


_URGENT = _urgent()


def is_urgent(around: int) -> bool:
    return _URGENT[around >> 5] >> (around & 31) & 1 != 0
