"""`search` and `solve` for a game with selective hooks. Only the solver's word makes them exact.

Such a game is too large to search to its ends, so the solver climbs a ladder: can either side force
its best result within one ply, within two, and so on. The selective search tells it what to try.
"""

import contextlib
import math
from collections.abc import Callable

from outply.algorithms.alphabeta.portfolio import FIRST_TURN_NODES, HOOKS, Portfolio, traits_of
from outply.algorithms.selective import search
from outply.algorithms.selective.root import SelectiveDeepening
from outply.algorithms.solver import null_window
from outply.core.game import REQUIRED_METHODS, SELECTIVE_HOOKS, Game, defines
from outply.native.program import Program
from outply.runtime.budget import Exhausted
from outply.runtime.runner import TooDeep
from outply.runtime.scores import Score
from outply.runtime.workspace import Workspace

_RUNGS_PER_TURN = 4
_UNFAVOURED_LAG = 4
"""The side that seems to be losing is this many rungs behind."""
_LEAST_PROOF_NODES = 20_000


def program_for(game: type[Game]) -> Program:
    traits = {
        **traits_of(game),
        "has_gains": defines(game, "move_gain"),
        "has_losses": defines(game, "move_loss"),
        "has_rough_key": defines(game, "rough_key"),
    }
    methods = (*REQUIRED_METHODS, *HOOKS, *SELECTIVE_HOOKS, "rough_key")
    return Program(
        (search.search_root, null_window.prove_move), Workspace, methods, tuple(traits.items())
    )


class SelectivePortfolio(Portfolio):
    _rung = 1

    def _new_deepening(self) -> SelectiveDeepening:
        return SelectiveDeepening(
            self._crew,
            self._state,
            self._moves,
            most_utility=max(map(abs, self._utilities)),
            without=self._settings.without,
            line_count=self._settings.lines,
        )

    def search(self) -> None:
        with contextlib.suppress(Exhausted):
            while self._may_deepen() and self._has_time_for_more():
                before = self._crew.nodes
                self._deepening.deepen(math.inf)
                in_sight = self.answer.score[0] != 0 or not self._deepening.guessed
                if self._settings.lines == 1 and (in_sight or self._is_finite):
                    spent = self._crew.nodes - before
                    self._prove(_LEAST_PROOF_NODES + spent if in_sight else spent // 2)

    def solve(self, give_way: Callable[[], bool]) -> None:
        turn = 16 * FIRST_TURN_NODES
        with contextlib.suppress(Exhausted):
            while self._proved is None and not give_way():
                until = self._crew.nodes + turn
                while self._may_deepen() and self._solver.best[0][0] <= 0:
                    if not self._deepening.deepen(until):
                        break
                self._prove(8 * turn)
                if self._obstacle is not None and self._rung > self._longest_rung:
                    if self._depth is None:
                        raise self._obstacle
                    return
                turn += turn // 2

    @property
    def _longest_rung(self) -> int:
        return self._depth or search.MAX_DEPTH

    def _prove(self, nodes: int) -> None:
        solver, hint = self._solver, self.answer
        solver.suggest(hint.line[0])
        if hint.score[0] != 0:
            self._try(hint.score, self._crew.nodes + nodes // 2)
        self._climb(self._crew.nodes + nodes, is_ahead=hint.score >= (0.0, 0.0))
        # Once a win is known, what is left to prove has a limit of its own.
        is_bounded = solver.best[0][0] > 0 or solver.upper[0] < 0
        if is_bounded:
            self._obstacle = None
        super()._prove(nodes if is_bounded or self._is_finite else nodes // 16)

    def _climb(self, until: float, *, is_ahead: bool) -> None:
        least, most = self._extremes
        for _ in range(_RUNGS_PER_TURN):
            if self._rung > self._longest_rung:
                return
            rung = self._rung
            lagging = rung if rung == self._longest_rung else rung - _UNFAVOURED_LAG
            win, loss = (rung, lagging) if is_ahead else (lagging, rung)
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
