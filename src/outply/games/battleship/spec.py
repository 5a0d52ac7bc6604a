"""The spec of Battleship, with its clickable board."""

from outply.core import hooks
from outply.games.battleship import COLUMNS, Battleship, name_of, rules
from outply.games.battleship.rules import CELLS, FIRST_BERTH, SIDE, SUNK
from outply.games.spec import GameSpec
from outply.render.board import Board

_LARGE, _SMALL, _LEFT, _TOP = 40, 13, 22, 44


class BattleshipBoard(Board[Battleship]):
    """The sea that takes the clicks is drawn large, and the other small beneath it."""

    def draw(self) -> tuple[float, float]:
        state, count = self.state, len(self.state.ships)
        wide, bottom = max(_LEFT + state.width * _LARGE, 360), _TOP + state.height * _LARGE
        placed = state.placed - self.side * count
        is_placing = state.placed < 2 * count
        title = "Your sea" if is_placing else "Their sea"
        if 0 <= placed < count:
            title = f"Place a ship of {state.ships[placed]}: click its ends"
        self.text("ink bold", title, wide / 2, 11, 15)
        for column in range(state.width):
            self.text("soft", COLUMNS[column], _LEFT + (column + 0.5) * _LARGE, _TOP - 10)
        for row in range(state.height):
            self.text("soft", row + 1, _LEFT / 2 - 1, _TOP + (row + 0.5) * _LARGE)
        self._draw_sea(self.side if is_placing else 1 - self.side, _TOP, _LARGE)
        if is_placing:
            return wide, bottom
        self._draw_sea(self.side, bottom + 10, _SMALL)
        for line, (words, owner) in enumerate((("Yours", self.side), ("Theirs", 1 - self.side))):
            afloat = " ".join(map(str, self._afloat(owner))) or "none"
            x = _LEFT + state.width * _SMALL + 14
            self.text("ink start", f"{words} afloat: {afloat}", x, bottom + 22 + 22 * line, 14)
        return wide, bottom + 10 + max(state.height * _SMALL, 46)

    def _shots_at(self, owner: int) -> list[int]:
        return self.state.shots[1 - owner : self.state.fired : 2]

    def _afloat(self, owner: int) -> list[int]:
        sunk = {shot // CELLS - SUNK for shot in self._shots_at(owner)}
        return [length for ship, length in enumerate(self.state.ships) if ship not in sunk]

    def _draw_sea(self, owner: int, top: float, size: float) -> None:
        state, shots = self.state, self._shots_at(owner)
        fleet = state.fleet(owner) if owner == self.side or state.is_over() else (0, 0)
        outcomes = {shot % CELLS: shot // CELLS for shot in shots}
        for row in range(state.height):
            for column in range(state.width):
                cell = SIDE * row + column
                x, y = _LEFT + (column + 0.5) * size, top + (row + 0.5) * size
                look = "ship" if rules.meet(rules.only(cell), fleet) else "sea"
                self.square(look, x, y, size * 0.94, size / 10)
                if cell in outcomes:
                    hit = outcomes[cell]
                    self.disc("red" if hit else "white", x, y, size * (0.3 if hit else 0.14))
                id = name_of(cell) if size == _LARGE else f"own {name_of(cell)}"
                self.cell(id, id, x, y, size)

    def cells_of(self, move: int) -> list[str]:
        return list(dict.fromkeys(hooks.move_name(self.state, move).split("-")))

    def paths_of(self, move: int) -> list[list[str]]:
        ends = self.cells_of(move)
        return [ends, ends[::-1]] if move >= FIRST_BERTH else [ends]

    def last_cells(self) -> list[str]:
        seas = (("own ", self.side), ("", 1 - self.side))
        return [mark + name_of(x % CELLS) for mark, who in seas for x in self._shots_at(who)[-1:]]


SPEC = GameSpec(Battleship, "Battleship", BattleshipBoard)
