"""Tic-tac-toe, written as plainly as a first game would be."""

from outply.core.narrated import Narrated
from outply.errors import PositionError, excerpt

X, O, EMPTY = 1, -1, 0  # noqa: E741
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
_LETTERS = {X: "X", O: "O", EMPTY: "."}
_MARKS = {"X": X, "O": O, ".": EMPTY, "-": EMPTY, "_": EMPTY}


class TicTacToe(Narrated):
    """Three in a row. Position: nine cells, row by row, as XX.OO.... Moves: cells 0 to 8."""

    player_names = ("X", "O")
    feature_weights = {"lines open to X": 1, "lines open to O": -1}
    cells: list[int] = [EMPTY] * 9

    def moves(self) -> list[int]:
        return [cell for cell in range(9) if self.cells[cell] == EMPTY]

    def play(self, move: int) -> None:
        self.cells[move] = X if self.turn == 0 else O
        self.turn = 1 - self.turn

    def has_line(self, mark: int) -> bool:
        return any(self.cells[a] == self.cells[b] == self.cells[c] == mark for a, b, c in LINES)

    def is_over(self) -> bool:
        return self.has_line(X) or self.has_line(O) or EMPTY not in self.cells

    def utility(self) -> int:
        return 1 if self.has_line(X) else -1 if self.has_line(O) else 0

    def lines_free_of(self, mark: int) -> int:
        return sum(all(self.cells[cell] != mark for cell in line) for line in LINES)

    def features(self) -> tuple[int, int]:
        return self.lines_free_of(O), self.lines_free_of(X)

    def position(self) -> str:
        return "".join(_LETTERS[mark] for mark in self.cells)

    def set_position(self, text: str) -> None:
        cells = []
        for place, letter in enumerate(text, 1):
            if letter.upper() in _MARKS:
                cells.append(_MARKS[letter.upper()])
            elif not letter.isspace() and letter not in "/|":
                raise PositionError(
                    f"Character {place} of {excerpt(text)} is {letter!r}. A cell is X, O or a dot."
                )
        if len(cells) != 9:
            raise PositionError(f"{excerpt(text)} has {len(cells)} cells, but needs 9, row by row.")
        turn = cells.count(X) - cells.count(O)
        if turn not in (0, 1):
            raise PositionError(
                f"{excerpt(text)} has {cells.count(X)} X and {cells.count(O)} O. "
                "X moves first, so it has as many as O, or one more."
            )
        if TicTacToe(cells=cells).has_line(O if turn else X):
            winner = "O" if turn else "X"
            raise PositionError(f"In {excerpt(text)}, play went on after {winner} had won.")
        self.cells, self.turn = cells, turn

    def grid(self) -> list[str]:
        return [self.position()[row : row + 3] for row in (0, 3, 6)]

    def winning_cells(self) -> list[tuple[int, int]]:
        full = (line for line in LINES if abs(sum(self.cells[cell] for cell in line)) == 3)
        return [divmod(cell, 3) for line in full for cell in line]

    def narrate(self, move: int, player: int) -> str:
        row, column = ("top", "middle", "bottom")[move // 3], ("left", "middle", "right")[move % 3]
        return f"{{{self.turn}}} took the {'centre' if move == 4 else f'{row} {column}'}."

    def diagram(self) -> str:
        return "\n".join(map(" ".join, self.grid()))

    def __str__(self) -> str:
        rows = zip(self.diagram().splitlines(), ("0 1 2", "3 4 5", "6 7 8"), strict=True)
        return "\n".join(f"{marks}     {cells}" for marks, cells in rows)
