"""The rules, on bitboards.

Each column takes `height + 1` bits, from the bottom up. The spare bit on top is always empty, so a
shift never carries a line from one column into the next.
"""

from collections.abc import Iterator
from typing import Final

from outply.core.game import Game
from outply.errors import OptionError

EMPTY_KEY = -(1 << 63)
"""Keys can need all 64 bits, so they count up from the least int that compiles."""


class Rules(Game):
    """Moves are columns, from 1."""

    player_names = ("X", "O")
    runtime_checks = False

    # Final fields are compiled in as constants.
    width: Final[int]
    height: Final[int]
    stride: Final[int]
    bottom: Final[int]
    board: Final[int]
    top_rows: Final[int]
    """The top row, and every second row below it."""

    def __init__(self, width: int = 7, height: int = 6) -> None:
        for name, size in (("width", width), ("height", height)):
            if type(size) is not int or size < 1:
                raise OptionError(f"{name} must be a whole number above 0, not {size!r}.")
        if width * (height + 1) > 64:
            raise OptionError(
                f"A board {width} wide and {height} high needs {width * (height + 1)} bits: one "
                "for each cell, and one more for each column. The limit is 64: 8x7 and 9x6 fit."
            )
        self.width = width
        self.height = height
        self.stride = height + 1
        self.bottom = sum(1 << (column * self.stride) for column in range(width))
        self.board = self.bottom * ((1 << height) - 1)
        self.top_rows = self.bottom * sum(1 << row for row in range(height - 1, -1, -2))
        self.clear()

    def clear(self) -> None:
        self.turn = 0
        self.mine = 0  # The stones of the player to move.
        self.taken = 0
        self.my_wins = 0  # Empty cells that would complete a line.
        self.their_wins = 0
        self.mirrored_key = EMPTY_KEY
        self.won = False

    def moves(self) -> Iterator[int]:
        cells = self.playable()
        while cells:
            yield self.column_of(cells & -cells)
            cells &= cells - 1

    def play(self, move: int) -> None:
        cell = self.landing(move)
        row_bit = cell >> ((move - 1) * self.stride)
        self.mirrored_key += (row_bit << ((self.width - move) * self.stride)) * (1 + self.turn)
        self.won = cell & self.my_wins != 0
        stones, taken = self.mine | cell, self.taken | cell
        self.my_wins = self.their_wins & ~cell
        self.their_wins = self.completions(stones) & (self.board ^ taken)
        self.mine, self.taken = stones ^ taken, taken
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return self.won or self.taken == self.board

    def utility(self) -> int:
        return 0 if not self.won else 1 if self.turn == 1 else -1

    def playable(self) -> int:
        return (self.taken + self.bottom) & self.board

    def landing(self, column: int) -> int:
        return self.playable() & self.column_cells(column)

    def column_cells(self, column: int) -> int:
        return ((1 << self.height) - 1) << (column - 1) * self.stride

    def column_of(self, cell: int) -> int:
        return ((cell | cell - 1) & self.bottom).bit_count()

    def second_players(self) -> int:
        return self.mine if self.turn else self.mine ^ self.taken

    def completions(self, stones: int) -> int:
        """The cells, empty or not, that make four in a row with three of these stones."""
        upright = stones << 1 & stones << 2 & stones << 3
        across = _completions_along(stones, self.stride)
        return (
            upright
            | across
            | _completions_along(stones, self.stride - 1)
            | _completions_along(stones, self.stride + 1)
        )


def _completions_along(stones: int, step: int) -> int:
    before, after = stones << step, stones >> step
    two_before, two_after = before & stones << 2 * step, after & stones >> 2 * step
    return two_before & (after | stones << 3 * step) | two_after & (before | stones >> 3 * step)
