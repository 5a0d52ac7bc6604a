"""The root of a search that trusts its network: each depth looks only at the last one's best."""

import math
from typing import Any

from outply.algorithms.common import principal_variation
from outply.algorithms.common.answer import Answer
from outply.algorithms.expectiminimax import search
from outply.core.game import Game
from outply.runtime.options import MAX_DEPTH
from outply.runtime.runner import TreeRunner

_KEPT = {1: (16, 2.0), 2: (6, 0.6)}
_KEPT_LATER = (3, 0.3)
"""After each depth: the most moves that go on, and how many units they may lag behind the best."""


class Narrowing:
    max_depth = MAX_DEPTH

    def __init__(
        self, runner: TreeRunner[Any], state: Game, moves: list[Any], line_count: int
    ) -> None:
        self._runner, self._state, self._line_count = runner, state, line_count
        self._every, self._moves = moves, moves
        self.depth, self.guessed = 0, True
        self.answers: list[Answer] = []

    def deepen(self, until: float) -> bool:
        self._runner.set_root(self._state)
        found, has_guessed = list[Answer](), False
        for move in self._moves:
            work = self._runner.run(
                search.search_move,
                [move],
                depth=self.depth + 1,
                plain_minimax=False,
                principal=True,
                alpha_utility=-math.inf,
                beta_utility=math.inf,
            )
            has_guessed |= work.guesses > 0
            line = (move, *principal_variation.read(work, 1))
            found.append(Answer((0.0, work.score_tiebreak), line, self.depth + 1))
            found.sort(key=lambda answer: answer.score, reverse=True)
            if len(found) >= self._line_count:
                self.answers = found[: self._line_count]
        self.depth += 1
        self.guessed = has_guessed or len(found) < len(self._every)
        # Once the end is in sight, only the moves left out stand between this and a proof.
        self._moves = self._promising(found) if has_guessed else self._all_after(found)
        return True

    def _promising(self, found: list[Answer]) -> list[Any]:
        most, units = _KEPT.get(self.depth, _KEPT_LATER)
        floor = found[0].score[1] - units * self._state.evaluation_unit
        near = sum(answer.score[1] >= floor for answer in found[:most])
        return [answer.line[0] for answer in found[: max(near, self._line_count, 2)]]

    def _all_after(self, found: list[Answer]) -> list[Any]:
        ranked = [answer.line[0] for answer in found]
        return ranked + [move for move in self._every if move not in ranked]
