"""The spec of connect four, with its clickable board."""

from outply.core import hooks
from outply.games.connect4 import ConnectFour
from outply.games.spec import GameSpec
from outply.render.board import UNIT, Board


class ConnectFourBoard(Board[ConnectFour]):
    is_round = True

    def draw(self) -> tuple[float, float]:
        state, second = self.state, self.state.second_players()
        wide, high = state.width * UNIT + 12, state.height * UNIT + 12
        self.box("frame", 0, 0, wide, high, 10)
        for column in range(state.width):
            x = 6 + (column + 0.5) * UNIT
            self.text("soft", column + 1, x, high + 12)
            for row in range(state.height):
                bit, y = 1 << column * state.stride + row, high - 6 - (row + 0.5) * UNIT
                look = "yellow" if second & bit else "red" if state.taken & bit else "hole"
                self.disc(look, x, y, UNIT * 0.41)
                if look != "hole":
                    self.text("stamp bold", hooks.player_names(state)[look == "yellow"], x, y, 18)
                name, area = str(bit.bit_length()), (x - UNIT / 2, 0, UNIT, high + 24)
                self.cell(name, f"column {column + 1}", x, y, UNIT * 0.9, area=area)
        return wide, high + 24

    def winning_cells(self) -> list[str]:
        state, cells = self.state, 0
        stones = state.mine ^ state.taken
        for step in (1, state.stride - 1, state.stride, state.stride + 1):
            firsts = stones & stones >> step & stones >> 2 * step & stones >> 3 * step
            cells |= firsts | firsts << step | firsts << 2 * step | firsts << 3 * step
        return [str(bit + 1) for bit in range(cells.bit_length()) if cells >> bit & 1]

    def cells_of(self, move: int) -> list[str]:
        return [str(self.state.landing(move).bit_length())]


SPEC = GameSpec(ConnectFour, "connect four", ConnectFourBoard)
