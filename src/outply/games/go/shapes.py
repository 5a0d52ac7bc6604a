"""The 3 by 3 shapes around a move, and those in which it is often urgent.

Those are hane, cuts and edge plays, after Gelly, Wang, Munos and Teytaud (2006), and hold for
either side to move.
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
STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
"""In the order of `Chains.around`."""


def _urgent() -> list[int]:
    words = [0] * (1 << 16 >> 5)
    for shape, across, up, turned, swapped in itertools.product(
        _SHAPES, (1, -1), (1, -1), (1, -1), (False, True)
    ):
        rows, codes = shape.split(), [0]
        for place, step in enumerate(STEPS):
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


def _numbered() -> tuple[list[str], list[int]]:
    """A name for each shape but its turns and mirror images, and four numbers of them to a word."""
    names, words = list[str](), [0] * (1 << 14)
    images = [
        [STEPS.index((across * x, up * y)[::turned]) for x, y in STEPS]
        for across, up, turned in itertools.product((1, -1), repeat=3)
    ]
    for edges in ((), ((0, -1),), ((0, -1), (-1, 0))):
        is_off = [any(x * a + y * b > 0 for a, b in edges) for x, y in STEPS]
        for colours in itertools.product(
            *((EDGE,) if x else (EMPTY, BLACK, WHITE) for x in is_off)
        ):
            code = sum(colour << 2 * place for place, colour in enumerate(colours))
            if code and words[code >> 2] >> 15 * (code & 3) & 0x7FFF:
                continue
            for image in images:
                code = sum(
                    colour << 2 * place for place, colour in zip(image, colours, strict=True)
                )
                words[code >> 2] |= len(names) << 15 * (code & 3)
            marks = dict(zip(STEPS, (".XO#"[colour] for colour in colours), strict=True))
            rows = ("".join(marks.get((x, y), "*") for x in (-1, 0, 1)) for y in (1, 0, -1))
            names.append(" ".join(rows))
    return names, words


NAMES, _NUMBERS = _numbered()
"""In a name, X is the mover's stone."""


def seen_by(around: int, turn: int) -> int:
    """With BLACK for the mover's stones."""
    return (around & 0x5555) << 1 | around >> 1 & 0x5555 if turn else around


def shape_of(around: int, turn: int) -> int:
    code = seen_by(around, turn)
    return _NUMBERS[code >> 2] >> 15 * (code & 3) & 0x7FFF
