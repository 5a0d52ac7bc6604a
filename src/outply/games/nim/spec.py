"""The spec of Nim, with its clickable board."""

from outply.games.nim import Nim
from outply.games.spec import GameSpec
from outply.render.board import UNIT, Board


class NimBoard(Board[Nim]):
    """A click takes a stone and all to its right."""

    is_round = True

    def fits(self) -> bool:
        return len(self.state.heaps) <= 12 and max(self.state.heaps) <= 20

    def draw(self) -> tuple[float, float]:
        heaps, before = self.state.heaps, self.state.heaps
        if self.last is not None and isinstance(self.last[0], Nim):
            before = self.last[0].heaps
        wide = (max(*before, 7) + 1) * UNIT
        self.box("felt", 0, 0, wide, (len(heaps) + 0.5) * UNIT, 10)
        for heap, size in enumerate(heaps):
            y = (heap + 0.75) * UNIT
            self.text("on-black", heap, 16, y)
            for stone in range(min(before[heap], 20)):
                x = (stone + 1.2) * UNIT
                self.disc("white" if stone < size else "ghost", x, y, UNIT * 0.38)
                label = f"take {size - stone} from heap {heap}"
                self.cell(f"{heap},{stone}", label, x, y, UNIT * 0.9)
        return wide, (len(heaps) + 0.5) * UNIT

    def cells_of(self, move: tuple[int, int]) -> list[str]:
        return [f"{move[0]},{self.state.heaps[move[0]] - move[1]}"]


SPEC = GameSpec(Nim, "Nim", NimBoard)
