"""Move filters, for a search that trusts its network: each depth tries the last one's best."""

from typing import Any

from outply.algorithms.common.iterative_deepening import Deepening
from outply.algorithms.expectiminimax import search
from outply.core.game import Game
from outply.runtime.runner import TreeRunner

_KEPT = {1: (16, 2.0), 2: (6, 0.6)}
_KEPT_LATER = (3, 0.3)
"""After each depth: the most moves that go on, and how many units they may lag behind the best."""


class FilteredDeepening(Deepening):
    def __init__(self, runner: TreeRunner[Any], state: Game, moves: list[Any], lines: int) -> None:
        super().__init__(runner, search.search_move, state, moves, lines)
        self._every, self._width = moves, len(moves) + 1
        runner.configure(narrow_unit=state.evaluation_unit)

    def _search_depth(self, until: float) -> bool:
        if not super()._search_depth(until):
            return False
        if self._guessing:
            most, units = _KEPT.get(self.depth + 1, _KEPT_LATER)
            floor = self._leaders[0].score[1] - units * self._state.evaluation_unit
            near = sum(answer.score[1] >= floor for answer in self._leaders[:most])
            del self._moves[max(near, self._line_count, 2) :]
        else:  # The end is in sight, so only the moves left out stand between this and a proof.
            self._guessing = len(self._moves) < len(self._every)
            self._moves += [move for move in self._every if move not in self._moves]
        return True
