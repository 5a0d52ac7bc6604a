"""The board as text and as SVG, with Black at the top, as books print it."""

from collections.abc import Iterator

from outply.games.checkers.board import PLACES
from outply.games.checkers.rules import Rules

CROWN = "M16 32l-2-12l7 5l4-8l4 8l7-5l-2 12Z"
_SIDE = 48


def cells(state: Rules) -> Iterator[tuple[int, int, int, str]]:
    """Each square's number, row, column and letter: a capital for a king, or a full stop."""
    for square, place in enumerate(PLACES):
        row = square // 4
        letter = ".bw"[(state.sides[0] >> place & 1) + 2 * (state.sides[1] >> place & 1)]
        shown = letter.upper() if state.kings >> place & 1 else letter
        yield square + 1, row, 2 * (square % 4) + 1 - row % 2, shown


def rows(state: Rules) -> list[str]:
    grid = [[" "] * 8 for _ in range(8)]
    for _, row, column, letter in cells(state):
        grid[row][column] = letter
    return [" ".join(row) for row in grid]


def text(state: Rules) -> str:
    """The pieces, beside the numbers of the squares."""
    numbers = [["  "] * 8 for _ in range(8)]
    for number, row, column, _ in cells(state):
        numbers[row][column] = f"{number:2}"
    pairs = zip(rows(state), numbers, strict=True)
    return "\n".join(f"{pieces}     {''.join(key)}".rstrip() for pieces, key in pairs)


def svg(state: Rules, title: str) -> str:
    size = 8 * _SIDE
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" '
        f'viewBox="0 0 {size} {size}" role="img" font-family="sans-serif" font-size="9">'
        f'<title>{title}</title><rect width="{size}" height="{size}" fill="#e6edf2"/>'
    ]
    for number, row, column, letter in cells(state):
        fill, ring = ("#2a303b", "#ffffff") if letter in "bB" else ("#ffffff", "#2a303b")
        piece = f'<circle cx="25" cy="26" r="17" fill="{fill}" stroke="#14181f"/>'
        crown = f'<path d="{CROWN}" fill="{ring}"/>'
        parts.append(
            f'<g transform="translate({column * _SIDE} {row * _SIDE})">'
            f'<rect width="{_SIDE}" height="{_SIDE}" fill="#8fa8bd"/>'
            f'<text x="2" y="10">{number}</text>'
            f"{piece * (letter != '.')}{crown * letter.isupper()}</g>"
        )
    return "\n".join([*parts, "</svg>"])
