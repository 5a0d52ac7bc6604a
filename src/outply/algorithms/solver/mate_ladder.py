"""Mate search, for a game too large to search to its ends.

The solver climbs a ladder: can either side force its best result within one ply, within two, and so
on. A heuristic search tells it what to try first.
"""

import math

from outply.algorithms.common.answer import Answer
from outply.algorithms.solver.root import Solver
from outply.runtime.runner import TooDeep
from outply.runtime.scores import DRAW, Score

_RUNGS_PER_TURN = 4
_UNFAVOURED_LAG = 4
"""The side that seems to be losing is this many rungs behind."""


class MateLadder:
    def __init__(self, solver: Solver, extremes: tuple[float, float], longest: int) -> None:
        """`extremes` are the least and the most utility that the mover can get."""
        self._solver, self._extremes, self._longest = solver, extremes, longest
        self._rung = 1

    @property
    def is_done(self) -> bool:
        return self._rung > self._longest

    def climb(self, hint: Answer, nodes: int) -> None:
        prover, (least, most) = self._solver.prover, self._extremes
        self._solver.suggest(hint.line[0])
        if hint.score[0] != 0:
            self._try(hint.score, prover.nodes + nodes // 2)
        until = prover.nodes + nodes
        for rung in range(self._rung, min(self._rung + _RUNGS_PER_TURN, self._longest + 1)):
            lagging = rung if rung == self._longest else rung - _UNFAVOURED_LAG
            win, loss = (rung, lagging) if hint.score >= DRAW else (lagging, rung)
            for score in ((most, -float(win)), (least, float(loss))):
                is_possible = score[0] != 0 and math.isfinite(score[0])
                if is_possible and score[0] * score[1] < 0 and not self._try(score, until):
                    return
            self._rung += 1

    def _try(self, score: Score, until: float) -> bool:
        """False if more nodes are needed. They would not help with a score beyond the depth."""
        try:
            return self._solver.confirm(score, until)
        except TooDeep:
            return True
