"""The network's inputs, from the side of the player to move, and the board's symmetry."""

from collections.abc import Iterator

from outply.games.connect4.strategy import Strategy

_PLANES = 5


class Inputs(Strategy):
    def network_side(self) -> int:
        return self.turn

    def network_inputs(self) -> Iterator[int]:
        yield self.turn
        planes = self.mine, self.mine ^ self.taken, self.my_wins, self.their_wins, self.playable()
        for plane in range(_PLANES):
            cells = planes[plane]
            while cells:
                yield 2 + _PLANES * ((cells & -cells) - 1).bit_count() + plane
                cells &= cells - 1

    def symmetries(self, move: int) -> tuple[int]:
        return (self.width + 1 - move,)
