"""The root of ISMCTS. Of the true state, nothing but the mover's view is used.

Each thread has its own guesses and its own tree, and their results for the first moves are pooled.
"""

import contextlib
import math
from typing import Any

from outply.algorithms.common import infosets, merits
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call
from outply.algorithms.determinization import driver as determinization
from outply.algorithms.determinization.record import NOT_FOUND
from outply.algorithms.ismcts import simulation
from outply.algorithms.ismcts.record import Ismcts
from outply.core import views
from outply.core.game import CHANCE, Game, defines, is_multiplayer
from outply.errors import RulesError
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import payoffs, rng, rule_errors
from outply.runtime.budget import Exhausted, share_of
from outply.runtime.runner import Halted
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import real


def program_for(game: type[Game]) -> Program:
    methods = (*infosets.METHODS, "evaluate", "playout_move", "playout_score")
    traits = (
        *merits.traits_of(game),
        ("has_estimates", defines(game, "evaluate")),
        ("has_policy", defines(game, "playout_move")),
    )
    return determinization.program_with(
        game, Program((simulation.simulate,), Ismcts, methods, traits)
    )


class IsmctsSearch:
    """Other threads may read its answers at any time."""

    def __init__(
        self,
        runner: TreeRunner[Ismcts],
        backend: Backend,
        state: Game,
        only: list[Any] | None,
        seed: int | None,
        memory_bytes: float,
    ) -> None:
        self._runner, self._backend, self._state = runner, backend, state
        with rule_errors.blamed(state):
            moves = [] if state.turn == CHANCE else only or rule_errors.legal_moves(state)
            self._moves = sorted(moves, key=views.text_of)
            own_seed = determinization.seed_for(state, seed)
        rng.shuffle(self._moves, own_seed)
        firsts = backend.new_moves(len(moves) + 1)
        for place, move in enumerate(self._moves):
            firsts[place] = move
        runner.configure(firsts=firsts, first_count=max(len(moves), 1))
        runner.configure(lowest=math.inf, highest=-math.inf)
        self._team = runner.team(runner.thread_count)
        for work in self._team:
            payoffs.prepare(work, state, len(moves))
            work.rng_state = rng.seeded(own_seed, work.thread + 1)
            work.tallies = new_words(infosets.CHOICE_WORDS * max(len(moves), 1))
            infosets.new_table(memory_bytes / len(self._team), work)

    def run(self, call: Call, limit: float) -> None:
        runner, state, name = self._runner, self._state, type(self._state).__name__
        try:
            with contextlib.suppress(Exhausted):
                determinization.prepare(runner, self._backend, call)
                for work in self._team:
                    work.limit = share_of(limit, work.thread, len(self._team))
                runner.run_together(simulation.simulate)
        except Halted as halted:
            if halted.status == NOT_FOUND:
                raise determinization.not_found(state) from None
            raise RulesError(
                f"{name} has one view with different moves. `outply check` shows the states."
            ) from None

    def _standings(self) -> list[tuple[float, float]]:
        """Each first move's visits, and its mean for the mover."""
        sign = -1 if self._state.turn == 1 and not is_multiplayer(self._state) else 1
        found = []
        for place in range(max(len(self._moves), 1)):
            n, total = self._tally(place, infosets.WEIGHT), self._tally(place, infosets.SUM)
            infinities = self._tally(place, simulation.INFINITIES)
            mean = infinities * math.inf if 0 < n == abs(infinities) else total / max(n, 1.0)
            found.append((n, sign * mean))
        return found

    def _tally(self, place: int, word: int) -> float:
        at = place * infosets.CHOICE_WORDS + word
        return sum((real(work.tallies, at) for work in self._team), 0.0)

    @property
    def simulations(self) -> int:
        return int(sum(visits for visits, _ in self._standings()))

    def policy(self) -> dict[Any, float] | None:
        visits = [each + 1e-300 for each, _ in self._standings()]
        pairs = zip(self._moves, visits, strict=False)
        return {move: n / sum(visits) for move, n in pairs} or None

    def answers(self, count: int) -> list[Answer]:
        lines = [(move,) for move in self._moves] or [()]
        sure = [
            (mean - self._runner.leader.doubt / n**0.5 if n else -math.inf, mean, x)
            for x, (n, mean) in enumerate(self._standings())
        ]
        ranked = sorted(sure, key=lambda each: each[0], reverse=True)
        return [
            Answer((0.0, mean), lines[at], len(lines[at]), values=payoffs.means(self._team, [at]))
            for _, mean, at in ranked[:count]
        ]
