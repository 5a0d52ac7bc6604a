"""The clickable board of checkers. The viewer sits at the bottom."""

from outply.games.checkers import drawing, notation
from outply.games.checkers.rules import Rules
from outply.render.board import UNIT, Board, square_centre

_CROWN = "M16 32l-2-12l7 5l4-8l4 8l7-5l-2 12Z"


class CheckersBoard(Board[Rules]):
    def draw(self) -> tuple[float, float]:
        self.box("light", 0, 0, 8 * UNIT, 8 * UNIT)
        for number, row, column, letter in drawing.cells(self.state):
            x, y = square_centre(row, column, self.side == 0)
            colour, label = "black" if letter in "bB" else "white", str(number)
            self.square("dark", x, y)
            self.text("on-white", number, x - 17, y - 18, 8)
            if letter != ".":
                self.disc(colour, x, y, 17)
                label += f", {colour} {'king' if letter.isupper() else 'man'}"
            if letter.isupper():
                self.path(f"on-{colour}", _CROWN, x - 25, y - 25)
            self.cell(str(number), label, x, y, occupied=letter != ".")
        return 8 * UNIT, 8 * UNIT

    def cells_of(self, move: int) -> list[str]:
        return list(map(str, notation.squares_of(move)))
