"""Points as GTP names them, handicap stones, and the board as text and SVG."""

import re

from outply.core.errors import IllegalMoveError, OptionError, excerpt
from outply.games.go.chains import BLACK, EMPTY, Chains
from outply.games.go.rules import PASS

COLUMNS = "ABCDEFGHJKLMNOPQRST"
_STEP = 30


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


def svg(board: Chains, last: int) -> str:
    side, end = _STEP * (board.size + 2), _STEP * (board.size - 1)

    def centre(point: int) -> str:
        row, column = divmod(point, board.stride)
        return f'cx="{(column + 0.5) * _STEP:g}" cy="{side - (row + 0.5) * _STEP:g}"'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
        f'viewBox="0 0 {side} {side}" role="img" font-family="sans-serif" font-size="11" '
        f'text-anchor="middle"><title>Go, {board.size} by {board.size}</title>'
        f'<rect width="{side}" height="{side}" fill="#e3bf7a"/>'
    ]
    for line in range(board.size):
        at, start = (line + 1.5) * _STEP, 1.5 * _STEP
        parts.append(
            f'<path d="M{start:g} {at:g}h{end}M{at:g} {start:g}v{end}" stroke="#3b2f1a"/>'
            f'<text x="{at:g}" y="{side - 12}">{COLUMNS[line]}</text>'
            f'<text x="16" y="{at + 4:g}">{board.size - line}</text>'
        )
    parts += (f'<circle {centre(point)} r="3" fill="#3b2f1a"/>' for point in star_points(board))
    for point in board.points():
        if board.cells[point] != EMPTY:
            fill, mark = ("#1b1e24", "#fff") if board.cells[point] == BLACK else ("#fff", "#1b1e24")
            parts.append(f'<circle {centre(point)} r="14" fill="{fill}" stroke="#1b1e24"/>')
            if point == last:
                parts.append(f'<circle {centre(point)} r="6" fill="none" stroke="{mark}"/>')
    return "\n".join([*parts, "</svg>"])
