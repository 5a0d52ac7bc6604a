"""The board as text, with Black at the top, as books print it."""

from collections.abc import Iterator

from outply.games.checkers.board import PLACES
from outply.games.checkers.rules import Rules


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
