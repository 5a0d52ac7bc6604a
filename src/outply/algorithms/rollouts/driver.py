"""Rollouts as a step of a call. Moves that fall clearly behind are dropped early."""

import contextlib
import dataclasses
import math
import random
from typing import Any

import numpy as np

from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Driver, Finding
from outply.algorithms.common.racing import LARGEST, Race
from outply.algorithms.maxn import root as maxn
from outply.algorithms.maxn.record import EVERYONE
from outply.algorithms.rollouts import simulation
from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.tree_runner import TreeRunner

_CANDIDATES, _THROWS_EACH = 5, 2
_FIRST_BATCH, _LARGEST_BATCH = 32, 128
_NEGLIGIBLE_UNITS = 0.005
_ESTIMATES_SHARE = 0.2
"""Of a move's value. Its own estimate then decides where the rollouts differ only by noise."""


def program_for(game: type[Game]) -> Program:
    kernels = (simulation.simulate,)
    return dataclasses.replace(maxn.program_for(game), kernels=kernels, record=simulation.Rollouts)


def run(call: Call) -> Finding | None:
    """None if there is no move to choose."""
    if call.state.turn == CHANCE:
        return None
    call.budget.nodes = math.inf  # Here `nodes` counts simulations.
    return _Driver(call).run_program(program_for)


class _Driver(Driver[Finding]):
    def _run_on(self, backend: Backend) -> Finding:
        call, state = self._call, self._state
        self._budget.forgive_compiling()
        with rule_errors.blamed(state):
            moves = list(call.only or rule_errors.legal_moves(state))
            guess = rule_errors.estimate(state, (), state)
        self._answers, self._count = [Answer((0.0, 0.0), (moves[0],), 0, values=guess)], 0
        with TreeRunner[Any](backend, self._budget, None, call.thread_count(backend)) as runner:
            runner.configure(players=len(guess), seat=EVERYONE, has_chance=True, depth=1)
            runner.set_root(state)

            def so_far() -> Finding:
                answers = self._answers[: self._settings.lines]
                return call.finding(answers, self._count, "rollouts", compiled=backend.compiled)

            def race() -> None:
                with contextlib.suppress(Exhausted):
                    self._race(runner, moves)

            call.so_far = so_far
            call.supervise(race)
            return so_far()

    def _race(self, runner: TreeRunner[Any], moves: list[Any]) -> None:
        settings, mover = self._settings, self._state.turn
        chooser = random.Random(settings.seed if settings.variety else settings.seed or 0)
        means = self._batch(runner, moves, [0], 0)[0]
        kept = np.argsort(-means[:, mover], kind="stable")[: max(_CANDIDATES, settings.lines)]
        race = Race([moves[place] for place in kept], estimates := means[kept], mover)
        self._publish(race)
        while (count := len(race.moves)) > 1 or not race.samples:
            affordable = max((settings.simulations - self._count) / count, not race.samples)
            size = int(min(_LARGEST_BATCH, race.samples or _FIRST_BATCH, affordable))
            if size < 1:
                return
            seeds = [chooser.getrandbits(62) for _ in range(size)]
            values = self._batch(runner, race.moves, seeds, _THROWS_EACH * means.shape[1])
            race.add(values + _ESTIMATES_SHARE * (estimates - values))
            self._count += size * count
            self._publish(race)
            if settings.lines == 1:
                stays = race.drop_losers(_NEGLIGIBLE_UNITS * self._state.evaluation_unit)
                estimates = estimates[stays]

    def _batch(
        self, runner: TreeRunner[Any], moves: list[Any], seeds: list[int], horizon: int
    ) -> Any:
        """The values, by seed, move and player."""
        shape = len(seeds), len(moves), hooks.player_count(self._state)
        words, results = new_words(len(seeds)), new_words(math.prod(shape))
        np.asarray(words)[:] = seeds
        runner.configure(seeds=words, seed_count=len(seeds), horizon=horizon, results=results)
        runner.run_together(simulation.simulate, moves, starts_alone=True)
        return np.asarray(results).view(np.float64).reshape(shape).clip(-LARGEST, LARGEST)

    def _publish(self, race: Race) -> None:
        self._answers = [Answer((0.0, 0.0), (x,), 1, values=row) for x, row in race.standings()]
