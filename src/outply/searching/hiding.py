"""The methods of a call for games of hidden information. All start from the game's first state."""

import dataclasses
import math
import random
from collections.abc import Callable
from typing import Any

from outply import views
from outply.algorithms.cfr import solving
from outply.algorithms.cfr.solving import Equilibrium
from outply.algorithms.deepening import Answer
from outply.algorithms.ismcts import search as ismcts
from outply.errors import OptionError, PositionError
from outply.game import CHANCE, Game
from outply.interop.apart import title_of
from outply.native.program import Backend, Program
from outply.native.survey import Survey
from outply.result import Result
from outply.runtime import chance, faults, secrets, sizing, threads
from outply.runtime.budget import Exhausted
from outply.runtime.crew import Crew
from outply.searching.call import Call, Method
from outply.strategy import Strategy

SAMPLING_SECONDS = 10.0
"""A sampled strategy is never known to be done, so without a limit it gets this long."""
_BYTES_PER_END, _BYTES_PER_SIMULATION = 100, 400
_AUTO_BYTES = {True: 48 << 20, False: 2 << 20}
"""The largest tree that `search` solves unasked, compiled or not."""
_AUTO_ENDS = _AUTO_BYTES[True] / _BYTES_PER_END
_MOST_PER_SECOND = 1e6
_VALUING_GAMES = {True: 5000, False: 50}
"""They are played after the limits have run out, compiled or not."""

Advice = list[tuple[Any, float, float]]


def answer(call: Call, *, exact: bool) -> Result:
    settings, first = call.settings, secrets.first_state(call.state)
    if settings.has_own_depth:
        raise OptionError("With hidden information, a limit is in seconds or nodes, not a depth.")
    if settings.clock is not None:
        call.budget.seconds = min(call.budget.seconds, settings.clock.share)
    call.budget.nodes = math.inf  # Here `nodes` counts iterations or simulations.
    if settings.strategy is not None:
        return _by_strategy(call)
    if settings.algorithm == "ismcts" and exact:
        raise OptionError("ismcts is for search. To solve a game, use cfr.")
    if settings.algorithm == "cfr" or exact:
        found = Regretting(call, first, exact=exact, must=True).run()
    elif settings.algorithm == "auto" and not sizing.seems_larger(first, _AUTO_ENDS):
        found = Regretting(call, first, exact=False, must=False).run()
    else:
        found = None
    return found or Imagining(call, first).run()


def _by_strategy(call: Call) -> Result:
    given, kept = call.settings.strategy, call.kept
    if not isinstance(given, Strategy):
        assert given is not None
        if kept.loaded is None or kept.loaded[0] != (given, secrets.first_state(call.state)):
            kept.loaded = (given, secrets.first_state(call.state)), Strategy.load(given, call.state)
        given = kept.loaded[1]
    with faults.blamed(call.state):
        policy = {} if call.state.turn == CHANCE else given.policy(call.state)
    advice = [(move, share, given.value) for move, share in policy.items()]
    result = _mixed(call, advice, given.value, 0, compiled=False)
    return dataclasses.replace(result, exploitability=given.exploitability)


def _mixed(call: Call, advice: Advice, value: float, nodes: int, *, compiled: bool) -> Result:
    """A move is drawn by its probability. With no advice, chance is to move and it has `value`."""
    state, seed, sign = call.state, call.settings.seed, -1 if call.state.turn == 1 else 1
    if not advice:
        return call.result([Answer((0.0, value), (), 0)], nodes, "cfr", compiled=compiled)
    advice = sorted(advice, key=lambda each: views.text_of(each[0]))
    advice = [each for each in advice if call.only is None or each[0] in call.only]
    total = sum(share for _, share, _ in advice)
    policy = {move: share / total if total else 1 / len(advice) for move, share, _ in advice}
    mean = math.fsum(policy[move] * worth for move, _, worth in advice)
    chooser = random.Random(None if seed is None else f"{seed} {state.view_text(state.turn)}")
    line = tuple(chooser.choices(list(policy), list(policy.values())))
    result = call.result([Answer((0.0, sign * mean), line, 1)], nodes, "cfr", compiled=compiled)
    return dataclasses.replace(result, policy=policy)


def _expectation(state: Game, policy: Callable[[Game], dict[Any, float]]) -> float:
    total, waiting = 0.0, [(state, 1.0)]
    while waiting:
        now, reach = waiting.pop()
        if now.is_over():
            total += reach * float(now.utility())
            continue
        if now.turn == CHANCE:
            moves = list(now.moves())
            odds = list(map(float, chance.weights(now, moves, now, ())))
            shares = {move: each / sum(odds) for move, each in zip(moves, odds, strict=True)}
        else:
            shares = policy(now)
        waiting += ((now.after(move), reach * share) for move, share in shares.items() if share)
    return total


class Regretting(Method[Result | None]):
    def __init__(self, call: Call, first: Game, *, exact: bool, must: bool) -> None:
        """Unless it `must` answer, it leaves to `ismcts` what does not suit it."""
        super().__init__(call)
        self._state, self._exact, self._must = first, exact, must

    def run(self) -> Result | None:
        return self._run_program(solving.program_for(type(self._state)))

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result | None:
        call, settings, first = self._call, self._settings, self._state
        self._budget.forgive_compiling()
        identity = backend.identity, first, settings.memory_mb, settings.level, self._must
        known, call.kept.equilibrium = call.kept.equilibrium, None
        is_new = known is None or known[0] != identity
        found = Equilibrium(program, backend, first) if known is None or is_new else known[1]
        if found is None:
            call.kept.equilibrium = known
            return None
        call.so_far = lambda: self._so_far(found)
        task = threads.Task(lambda: self._work(found, is_new))
        try:
            is_ready = call.supervise(task) and task.result()
            if is_ready or not (self._must or self._budget.is_spent):
                call.kept.equilibrium = identity, found if is_ready else None
            if not is_ready:
                return self._evenly(backend.compiled) if self._must else None
            return self._result(found)
        finally:
            found.close()

    def _work(self, found: Equilibrium, is_new: bool) -> bool:
        budget, settings = self._budget, self._settings
        room = settings.memory_mb * 2**20
        room = room if self._must else min(room, _AUTO_BYTES[found.compiled])
        try:
            fits = found.form is not None or (
                is_new
                and not sizing.seems_larger(found.first, room / _BYTES_PER_END)
                and found.flatten(budget, room)
            )
        except Exhausted:
            return False
        except solving.Forgetful:
            if self._must:
                raise
            return False
        if fits:
            is_held_back = settings.level is not None and found.iterations >= settings.simulations
            found.converge(budget, settings.tolerance, 0 if is_held_back else settings.simulations)
        elif self._must:
            if math.isinf(min(budget.seconds, settings.simulations)):
                budget.seconds = SAMPLING_SECONDS
            if is_new:
                found.begin_sampling(room, settings.seed or 0)
            found.sample(budget, settings.simulations)
        return fits or self._must

    def _so_far(self, found: Equilibrium) -> Result:
        value, gap = (found.value, found.exploitability) if found.history else (0.0, None)
        sign = -1 if self._call.state.turn == 1 else 1
        answers = [Answer((0.0, sign * value), (), 0)]
        result = self._call.result(answers, found.iterations, "cfr", compiled=found.compiled)
        return dataclasses.replace(result, exploitability=gap)

    def _evenly(self, compiled: bool) -> Result:
        state = self._call.state
        with faults.blamed(state):
            advice = [] if state.turn == CHANCE else [(move, 1.0, 0.0) for move in state.moves()]
        return _mixed(self._call, advice, 0.0, 0, compiled=compiled)

    def _result(self, found: Equilibrium) -> Result:
        call, state = self._call, self._call.state
        if found.form is None:
            found.estimate_value(_VALUING_GAMES[found.compiled and not self._budget.stopped])
        strategy, value = found.strategy(), found.value
        with faults.blamed(state):
            advice = [] if state.turn == CHANCE else found.advice(state)
            if advice is None and found.form is not None:
                raise PositionError(
                    f"No play from the start of {title_of(state)} gives the mover the view "
                    f"{state.view_text(state.turn)}. If the start is wrong, define first_state()."
                )
            if advice is None:
                advice = [(move, 1.0, math.nan) for move in state.moves()]
            if not advice and state != found.first and found.form is not None:
                value = _expectation(state, strategy.policy)
            advice = [(move, p, value if math.isnan(x) else x) for move, p, x in advice]
            result = _mixed(call, advice, value, found.iterations, compiled=found.compiled)
        return dataclasses.replace(
            result,
            exact=found.is_done,
            exploitability=strategy.exploitability,
            strategy=strategy if self._exact else None,
        )


class Imagining(Method[Result]):
    def __init__(self, call: Call, first: Game) -> None:
        super().__init__(call)
        self._state = first

    def run(self) -> Result:
        return self._run_program(ismcts.program_for(type(self._state)))

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result:
        call, settings = self._call, self._settings
        self._budget.forgive_compiling()
        with faults.blamed(state := call.state):
            width = len(call.only or list(state.moves()))
        # A level's simulations are for each move, or most moves of a wide game would get no look.
        limit = settings.simulations * (width if settings.level else 1)
        most = min(limit, self._budget.seconds * _MOST_PER_SECOND)  # A small table is sooner had.
        room = min(settings.memory_mb * 2**20, _BYTES_PER_SIMULATION * (most + 1000))
        with Crew(program, backend, self._budget) as crew:
            search = ismcts.InformedSearch(crew, backend, state, call.only, settings.seed, room)

            def result() -> Result:
                answers, count = search.answers(settings.lines), search.simulations
                found = call.result(answers, count, "ismcts", compiled=backend.compiled)
                return dataclasses.replace(found, policy=dict(search.policy) or None)

            call.so_far = result
            task = threads.Task(lambda: search.run(self._state, limit))
            if call.supervise(task):
                task.result()
            return result()
