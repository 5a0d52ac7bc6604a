"""Move filters, for a search that trusts its network: each depth tries the last one's best."""

import math
from typing import Any

from outply.algorithms.common import root_search as at
from outply.algorithms.common.iterative_deepening import Deepening
from outply.algorithms.expectiminimax import search
from outply.core.game import Game
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import real

_KEPT = {1: (16, 2.0), 2: (6, 0.6)}
_KEPT_LATER = (3, 0.3)
"""After each depth: the most moves that go on, and how many units they may lag behind the best."""


class FilteredDeepening(Deepening):
    def __init__(self, runner: TreeRunner[Any], state: Game, moves: list[Any], lines: int) -> None:
        super().__init__(runner, search.deepen, state, moves, lines, width=len(moves) or 1)
        runner.configure(narrow_unit=state.evaluation_unit)

    def glance(self, pause: int = 0) -> bool:
        return False

    def deepen(self, until: float = math.inf, pause: float = 0) -> bool:
        if not super().deepen(until, 0):
            return False
        root, count = self._root, self._root[at.ACTIVE]
        if self.guessed:
            most, units = _KEPT.get(self.depth, _KEPT_LATER)
            values = [real(root, at.entry(x) + at.TIEBREAK) for x in range(min(most, count))]
            near = sum(x >= values[0] - units * self._state.evaluation_unit for x in values)
            root[at.ACTIVE] = min(max(near, self._line_count, 2), count)
        else:  # The end is in sight, so only the moves left out stand between this and a proof.
            root[at.GUESSED], root[at.ACTIVE] = count < self._count, self._count
            self._read()
        return True
