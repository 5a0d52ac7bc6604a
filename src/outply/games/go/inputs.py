"""The network's inputs, from the side of the player to move, and the board's symmetries."""

from collections.abc import Iterator

from outply.games.go.chains import BLACK, EDGE, EMPTY, WHITE
from outply.games.go.playouts import Playouts
from outply.games.go.rules import PASS

_TURN, _PASS_LOSES, _PASS_WINS, _FIRST_POINT = 0, 2, 3, 4
_OWN, _OTHER, _LAST, _ILLEGAL, _KINDS = 0, 3, 6, 7, 8
"""A stone's input tells whether its chain has one, two or more liberties."""


class Inputs(Playouts):
    def network_side(self) -> int:
        return self.turn

    def network_inputs(self) -> Iterator[int]:
        yield _TURN + self.turn
        if self.passes:
            yield _PASS_WINS if (self.utility() > 0) != self.turn else _PASS_LOSES
        liberties = self._liberty_counts()
        for point in range(self.stride + 1, (self.size + 1) * self.stride):
            at, cell = _FIRST_POINT + _KINDS * (self.network_output(point) - 1), self.cells[point]
            if cell in (BLACK, WHITE):
                colour = _OWN if cell == BLACK + self.turn else _OTHER
                yield at + colour + min(liberties[self.heads[point]], 3) - 1
                if point == self.last:
                    yield at + _LAST
            elif cell != EDGE and not self.breaths(point) and not self.is_legal(point):
                yield at + _ILLEGAL

    def _liberty_counts(self) -> list[int]:
        """For each chain's head."""
        counts = [0] * len(self.cells)
        for point in range(self.stride + 1, (self.size + 1) * self.stride):
            if self.cells[point] == EMPTY:
                west, east = self.heads[point - 1], self.heads[point + 1]
                south, north = self.heads[point - self.stride], self.heads[point + self.stride]
                counts[west] += 1
                counts[east] += east != west
                counts[south] += (south != west) & (south != east)
                counts[north] += (north != west) & (north != east) & (north != south)
        return counts

    def network_output(self, move: int) -> int:
        return 0 if move == PASS else move - move // self.stride - self.size

    def symmetries(self, move: int) -> tuple[int, int, int, int, int, int, int]:
        if move == PASS:
            return move, move, move, move, move, move, move
        step, (row, column) = self.stride, divmod(move, self.stride)
        far_row, far_column = step - row, step - column
        return (
            row * step + far_column,
            far_row * step + column,
            far_row * step + far_column,
            column * step + row,
            column * step + far_row,
            far_column * step + row,
            far_column * step + far_row,
        )
