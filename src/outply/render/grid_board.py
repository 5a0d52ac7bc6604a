"""The clickable board of any game that has a `grid`."""

import functools
import itertools
import operator
from typing import Any

from outply.core import hooks, narrated
from outply.core.game import Game, defines
from outply.errors import RulesError
from outply.render import svg
from outply.render.board import UNIT, Board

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
        return self._checked(hooks.move_cells(self.state, move), "move_cells", f" For {move!r:.60}")

    def winning_cells(self) -> list[str]:
        return self._checked(narrated.winning_cells(self.state), "winning_cells", " Here")

    def _checked(self, given: Any, hook: str, case: str) -> list[str]:
        try:
            cells = [(operator.index(row), operator.index(column)) for row, column in given]
        except (TypeError, ValueError):
            cells = [(-1, -1)]
        if not all(cell in self._grid for cell in cells):
            raise RulesError(
                f"{type(self.state).__name__}.{hook} must give a list of (row, column) in the "
                f"grid.{case} it gives {given!r:.100}."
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
