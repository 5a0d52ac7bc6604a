"""Points as GTP names them, handicap stones, and the board as text."""

import re

from outply.errors import IllegalMoveError, OptionError, excerpt
from outply.games.go.chains import Chains
from outply.games.go.rules import PASS

COLUMNS = "ABCDEFGHJKLMNOPQRST"


def name_of(board: Chains, point: int) -> str:
    row, column = divmod(point, board.stride)
    return "pass" if point == PASS else f"{COLUMNS[column - 1]}{row}"


def point_of(board: Chains, text: str) -> int:
    name = text.strip().upper()
    found = re.fullmatch(r"([A-Z]) ?([0-9]{1,2})", name)
    if name == "PASS":
        return PASS
    if not found or found[1] not in COLUMNS[: board.size] or not 1 <= int(found[2]) <= board.size:
        corner = name_of(board, board.size * (board.stride + 1))
        raise IllegalMoveError(
            f"{excerpt(text)} is not on the board. Write pass, or A1 to {corner}; there is no I."
        )
    return int(found[2]) * board.stride + COLUMNS.index(found[1]) + 1


def most_handicap(size: int) -> int:
    return 0 if size < 7 else 9 if size % 2 and size > 7 else 4


def handicap_points(board: Chains, count: int) -> list[int]:
    """Where GTP puts them."""
    most = most_handicap(board.size)
    if type(count) is not int or not (count == 0 or 2 <= count <= most):
        allowed = f"0, or from 2 to {most}" if most else "0"
        raise OptionError(f"On this board handicap must be {allowed}, not {count!r}.")
    low, middle = 4 if board.size >= 12 else 3, board.stride // 2
    high = board.stride - low
    places = [(low, low), (high, high), (high, low), (low, high)]
    places += [(middle, low), (middle, high), (low, middle), (high, middle)]
    has_centre = count > 4 and count % 2
    chosen = places[: count - has_centre] + [(middle, middle)] * has_centre
    return [row * board.stride + column for row, column in chosen]


def star_points(board: Chains) -> list[int]:
    return handicap_points(board, min(most_handicap(board.size), 9 if board.size > 13 else 5))


def rows(board: Chains) -> list[str]:
    return [
        " ".join(".XO"[board.cells[row * board.stride + x]] for x in range(1, board.stride))
        for row in range(board.size, 0, -1)
    ]


def text(board: Chains) -> str:
    numbered = (f"{board.size - place:2} {row}" for place, row in enumerate(rows(board)))
    return "\n".join([*numbered, f"   {' '.join(COLUMNS[: board.size])}"])
