"""Boards on which marks are put down: a game's own `grid`, connect four and Go."""

import functools
import itertools
import operator
from typing import Any

from outply.core import hooks
from outply.core.errors import RulesError
from outply.core.game import Game, defines
from outply.games.connect4 import ConnectFour
from outply.games.go import Go, notation
from outply.games.go.chains import BLACK, EMPTY
from outply.games.go.rules import PASS
from outply.render import svg
from outply.web.boards.board import UNIT, Board

MAX_GRID_CELLS = 2500
_EMPTY_MARKS = ("", ".", "-", "None")
_TINTS = {"x": "first", "b": "first", "o": "second", "w": "second"}

Grid = dict[tuple[int, int], str]


def _grid_of(state: Game) -> Grid:
    try:
        rows = hooks.grid(state)
        cells = (
            ((row, column), str(mark).strip())
            for row, marks in enumerate(rows.splitlines() if isinstance(rows, str) else rows)
            for column, mark in enumerate(marks)
        )
        found = dict(itertools.islice(cells, MAX_GRID_CELLS + 1))
    except TypeError as error:
        if "not iterable" not in str(error):
            raise
        found = {}
    if not 0 < len(found) <= MAX_GRID_CELLS:
        raise RulesError(
            f"{type(state).__name__}.grid must give rows of cells, at most {MAX_GRID_CELLS:,}."
        )
    return {at: "" if mark in _EMPTY_MARKS else mark for at, mark in found.items()}


class GridBoard(Board[Game]):
    @functools.cached_property
    def _grid(self) -> Grid:
        return _grid_of(self.state)

    def draw(self) -> tuple[float, float]:
        for (row, column), mark in self._grid.items():
            x, y = (column + 0.5) * UNIT, (row + 0.5) * UNIT
            self.square("tile", x, y, UNIT - 2, 4)
            size = min(28, 40 * 28 / max(svg.width(mark[:12], 28), 1))
            self.text(f"bold {_TINTS.get(mark.lower(), 'ink')}", mark[:12], x, y, size)
            label = f"row {row + 1}, column {column + 1}, {mark[:12] or 'empty'}"
            self.cell(f"{row},{column}", label, x, y, occupied=bool(mark))
        height, width = (UNIT * (max(places) + 1) for places in zip(*self._grid, strict=True))
        return width, height

    def cells_of(self, move: Any) -> list[str]:
        grid = self._grid
        if not defines(type(self.state), "move_cells"):
            later = hooks.copy(self.state)
            later.play(move)
            return [f"{row},{column}" for row, column in _changed(grid, _grid_of(later))]
        given = hooks.move_cells(self.state, move)
        try:
            cells = [(operator.index(row), operator.index(column)) for row, column in given]
        except (TypeError, ValueError):
            cells = [(-1, -1)]
        if not all(cell in grid for cell in cells):
            raise RulesError(
                f"{type(self.state).__name__}.move_cells must give a list of (row, column) in the "
                f"grid. For {move!r:.60} it gives {given!r:.100}."
            )
        return [f"{row},{column}" for row, column in cells]


def _changed(before: Grid, after: Grid) -> list[tuple[int, int]]:
    """The one cell that gains a mark, after the one that it came from."""
    changed = [at for at in before if after.get(at, "") != before[at]]
    filled = [at for at in changed if after.get(at)]
    targets = [at for at in filled if not before[at]] or filled or changed
    if len(targets) != 1:
        return []
    emptied = [at for at in changed if at not in filled and at not in targets]
    sources = [at for at in emptied if before[at] == after.get(targets[0])]
    return (sources if len(sources) == 1 else []) + targets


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
                area = (x - UNIT / 2, 0, UNIT, high + 24)
                self.cell(
                    str(bit.bit_length()), f"column {column + 1}", x, y, UNIT * 0.9, area=area
                )
        return wide, high + 24

    def cells_of(self, move: int) -> list[str]:
        return [str(self.state.landing(move).bit_length())]


class GoBoard(Board[Go]):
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
