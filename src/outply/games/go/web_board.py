"""The clickable board of Go."""

from outply.core import hooks
from outply.games.go import notation
from outply.games.go.chains import BLACK, EMPTY
from outply.games.go.rules import PASS, Rules
from outply.render.board import UNIT, Board


class GoBoard(Board[Rules]):
    is_round = True

    def draw(self) -> tuple[float, float]:
        state = self.state
        side, length = (state.size + 1.2) * UNIT, (state.size - 1) * UNIT
        first, size = 1.1 * UNIT, 10 + state.size * 0.7
        self.box("wood", 0, 0, side, side, 8)
        for line in range(state.size):
            at = first + line * UNIT
            self.path("rule", f"M{first} {at}h{length}M{at} {first}v{length}")
            self.text("on-white", notation.COLUMNS[line], at, side - 15, size)
            self.text("on-white", state.size - line, 15, at, size)
        stars = notation.star_points(state)
        for point in state.points():
            row, column = divmod(point, state.stride)
            x, y = first + (column - 1) * UNIT, first + (state.size - row) * UNIT
            if state.cells[point] != EMPTY:
                self.disc("black" if state.cells[point] == BLACK else "white", x, y, UNIT * 0.47)
            elif point in stars:
                self.disc("on-white", x, y, 4)
            self.cell(hooks.move_name(state, point), hooks.move_name(state, point), x, y)
        return side, side

    def cells_of(self, move: int) -> list[str]:
        return [] if move == PASS else [hooks.move_name(self.state, move)]
