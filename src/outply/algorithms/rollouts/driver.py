"""Rollouts as a step of a call. Moves that fall clearly behind are dropped early."""

import contextlib
import math
from typing import Any

import numpy as np

from outply.algorithms.common import merits
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Driver, Finding
from outply.algorithms.common.racing import LARGEST, Race
from outply.algorithms.determinization import driver as determinization
from outply.algorithms.rollouts import simulation
from outply.core import fields, hooks, simulated, views
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, defines, has_secrets, is_multiplayer
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import rng, rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.runner import Halted
from outply.runtime.tree_runner import TreeRunner

_THROWS_EACH = _MOVES_EACH = 2
_LEAST_BATCH, _LARGEST_BATCH, _SAMPLES_TO_DROP = 8, 128, 32
_USUAL_SIMULATIONS = 1000
"""Where a depth is the only limit."""
_LEAST_SECONDS = 0.02
"""The moves' first estimates may take so long under any limit, since there is no answer before."""
_NEGLIGIBLE_UNITS = 0.005
_ESTIMATES_SHARE = 0.2
"""Of a move's value. Its own estimate then decides where the rollouts differ only by noise."""


def policy_program(game: type[Game]) -> Program:
    methods = *REQUIRED_METHODS, "odds", "playout_move", *merits.METHODS
    traits = *merits.traits_of(game), ("has_policy", defines(game, "playout_move"))
    return Program((simulation.rank, simulation.simulate), simulation.Rollouts, methods, traits)


def program_for(game: type[Game]) -> Program:
    return determinization.program_with(game, policy_program(game))


def run(call: Call) -> Finding | None:
    """None if chance is to move, and a search can follow it."""
    if call.state.turn == CHANCE and is_multiplayer(call.state) and not has_secrets(call.state):
        return None
    call.budget.nodes = math.inf  # Here `nodes` counts simulations.
    return _Driver(call).run_program(program_for)


class _Driver(Driver[Finding]):
    def _run_on(self, backend: Backend) -> Finding:
        call, state, settings = self._call, self._state, self._settings
        self._budget.forgive_compiling()
        self._seconds = settings.seconds or self._budget.seconds
        self._budget.seconds = max(self._budget.seconds, _LEAST_SECONDS)
        self._backend, self._count, self._answers = backend, 0, list[Answer]()
        is_fixed = not (settings.variety or has_secrets(state))
        seed = settings.seed or 0 if is_fixed else settings.seed
        with rule_errors.blamed(state):
            self._chooser = determinization.seeded(state, seed)
        with TreeRunner[Any](backend, self._budget, None, call.thread_count(backend)) as runner:

            def so_far() -> Finding:
                answers = self._answers[: settings.lines] or [self._any_answer()]
                return call.finding(answers, self._count, "rollouts", compiled=backend.compiled)

            def race() -> None:
                try:
                    with contextlib.suppress(Exhausted):
                        self._race(runner, *self._candidates(runner))
                except Halted:
                    raise determinization.not_found(state) from None

            call.so_far = lambda: so_far() if self._answers else None
            call.supervise(race)
            return so_far()

    def _any_answer(self) -> Answer:
        """Time ran out before the moves were ranked."""
        state = self._state
        with rule_errors.blamed(state):
            moves = self._call.only or rule_errors.legal_moves(state)
        row = (0.0,) * hooks.player_count(state)
        return self._answer(min(moves, key=views.text_of), row)

    def _candidates(self, runner: TreeRunner[Any]) -> tuple[list[Any], Any]:
        """The moves of most merit, and their merits."""
        call, state, seed = self._call, self._state, self._chooser.getrandbits(64)
        for work in runner.team(runner.thread_count):
            work.rng_state = rng.seeded(seed, work.thread)
        determinization.prepare(runner, self._backend, call)
        if state.turn == CHANCE:
            return [None], np.zeros(1)
        work = runner.run_alone(simulation.rank)
        ratings = np.asarray(work.ratings).view(np.float64)[: work.legal_count]
        places = np.arange(len(ratings))
        if has_secrets(state) or self._settings.variety:  # Always the first would be a pattern.
            np.random.default_rng(seed).shuffle(places)
        ranked: Any = places[np.argsort(-ratings[places], kind="stable")].tolist()
        if call.only is not None:
            wanted = set(map(fields.freeze, call.only))
            ranked = [x for x in ranked if fields.freeze(work.legal[x]) in wanted]
        kept = ranked[: max(simulated.setting(state, "rollout_width"), self._settings.lines)]
        return [work.legal[x] for x in kept], ratings[kept].clip(-LARGEST, LARGEST)

    def _race(self, runner: TreeRunner[Any], moves: list[Any], ratings: Any) -> None:
        settings, state, mover = self._settings, self._state, max(self._state.turn, 0)
        estimates = self._batch(
            runner, moves, _SAMPLES_TO_DROP if has_secrets(state) else 1, 0
        ).mean(0)
        if state.turn != CHANCE:
            estimates[:, mover] = ratings + estimates[0, mover] - ratings[0]
        self._publish(race := Race(moves, estimates, mover))
        horizon, limit = self._set_horizon(runner), settings.simulations
        if math.isinf(min(limit, self._budget.seconds)):
            limit = _USUAL_SIMULATIONS
        # A move that was asked about by name is worth all the time that there is.
        is_asked = settings.moves is not None and len(moves) == 1
        while horizon and ((count := len(race.moves)) > 1 or not race.samples or is_asked):
            affordable = max((limit - self._count) / count, not race.samples)
            size = int(min(_LARGEST_BATCH, max(race.samples // 4, _LEAST_BATCH), affordable))
            if size < 1 or self._budget.elapsed >= self._seconds:
                return
            values = self._batch(runner, race.moves, size, horizon)
            race.add(values + _ESTIMATES_SHARE * (estimates - values))
            self._count += size * count
            self._publish(race)
            if settings.lines == 1 and race.samples >= _SAMPLES_TO_DROP:
                estimates = estimates[race.drop_losers(_NEGLIGIBLE_UNITS * state.evaluation_unit)]

    def _set_horizon(self, runner: TreeRunner[Any]) -> int:
        settings, state = self._settings, self._state
        depth = settings.has_own_depth and settings.depth
        depth, players = (
            depth or simulated.setting(state, "rollout_depth"),
            hooks.player_count(state),
        )
        runner.configure(counts_throws=(counts_throws := self._call.has_chance and not depth))
        if depth:
            return int(depth) - 1
        return (_THROWS_EACH if counts_throws else _MOVES_EACH) * players

    def _batch(self, runner: TreeRunner[Any], moves: list[Any], size: int, horizon: int) -> Any:
        """The values, by sample, move and player."""
        shape = size, len(moves), hooks.player_count(self._state)
        seeds, results = new_words(size), new_words(math.prod(shape))
        np.asarray(seeds)[:] = [self._chooser.getrandbits(62) for _ in range(size)]
        firsts = self._backend.new_moves(len(moves))
        for place, move in enumerate(moves if self._state.turn != CHANCE else ()):
            firsts[place] = move
        runner.configure(firsts=firsts, first_count=len(moves), results=results)
        runner.configure(seeds=seeds, seed_count=size, horizon=horizon)
        runner.run_together(simulation.simulate, starts_alone=True)
        return np.asarray(results).view(np.float64).reshape(shape).clip(-LARGEST, LARGEST)

    def _publish(self, race: Race) -> None:
        self._answers = [self._answer(move, row) for move, row in race.standings()]

    def _answer(self, move: Any, row: tuple[float, ...]) -> Answer:
        state = self._state
        line = () if state.turn == CHANCE else (move,)
        values = row if is_multiplayer(state) else None
        return Answer((0.0, row[max(state.turn, 0)]), line, len(line), values=values)
