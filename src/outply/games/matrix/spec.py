"""The spec of matrix games, with their clickable board."""

from outply.games.matrix import Matrix
from outply.games.spec import GameSpec
from outply.render.board import UNIT, Board


class MatrixBoard(Board[Matrix]):
    def fits(self) -> bool:
        return max(len(self.state.payoffs), len(self.state.payoffs[0])) <= 12

    def draw(self) -> tuple[float, float]:
        payoffs = self.state.payoffs
        for row in range(len(payoffs) + 1):
            for column in range(not row, len(payoffs[0]) + 1):
                x, y = (column + 0.5) * UNIT, (row + 0.5) * UNIT
                if row and column:
                    self.square("tile", x, y, UNIT - 2, 4)
                    self.text("ink bold", f"{float(payoffs[row - 1][column - 1]):.3g}", x, y, 14)
                else:
                    self.text("soft", f"row {row}" if row else f"col {column}", x, y - 4, 10)
                label = f"row {row}" if row else f"column {column}"
                self.cell(f"{row},{column}", label, x, y, occupied=True)
        return (len(payoffs[0]) + 1) * UNIT, (len(payoffs) + 1) * UNIT

    def cells_of(self, move: int) -> list[str]:
        return [f"0,{move}" if self.state.turn else f"{move},0"]

    def last_cells(self) -> list[str]:
        return ["{},{}".format(*self.state.chosen)] if self.state.is_over() else []


SPEC = GameSpec(Matrix, "matrix game", MatrixBoard)
