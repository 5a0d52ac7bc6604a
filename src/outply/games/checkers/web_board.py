"""The clickable board of checkers. The viewer sits at the bottom."""

from outply.games.checkers import Checkers, drawing, notation
from outply.render.board import UNIT, Board, square_centre


class CheckersBoard(Board[Checkers]):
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
                self.path(f"on-{colour}", drawing.CROWN, x - 25, y - 25)
            self.cell(str(number), label, x, y, occupied=letter != ".")
        return 8 * UNIT, 8 * UNIT

    def cells_of(self, move: int) -> list[str]:
        return list(map(str, notation.squares_of(move)))
