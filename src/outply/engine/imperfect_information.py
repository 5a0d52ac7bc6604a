"""The methods of a call for games of hidden information. All start from the game's first state."""

import contextlib
import dataclasses
import hashlib
import math
import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from outply.algorithms.cfr import equilibrium
from outply.algorithms.cfr.equilibrium import Equilibrium
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Method
from outply.algorithms.ismcts import search as ismcts
from outply.core import fields, hooks, views
from outply.core.errors import OptionError, PositionError
from outply.core.game import CHANCE, Game
from outply.engine.result import Result
from outply.engine.strategy import Strategy, is_unlearned
from outply.interop.adapter import title_of
from outply.native.interpreted import InterpretedBackend
from outply.native.program import Backend, Program
from outply.native.reachability import Survey, survey_of
from outply.runtime import chance, initial_state, rule_errors, tree_size
from outply.runtime.budget import Exhausted
from outply.runtime.options import DEFAULT_SECONDS
from outply.runtime.runner import TreeRunner

SAMPLING_SECONDS = 10.0
"""A sampled strategy is never known to be done, so without a limit it gets this long."""
_SHARE_BEFORE_SEARCH = 0.8
"""Of the time. The rest is for `ismcts`, in case the strategy turns out to lack the view."""
_BYTES_PER_END, _BYTES_PER_SIMULATION = 100, 400
_AUTO_BYTES = {True: 48 << 20, False: 2 << 20}
"""The largest tree that `search` solves unasked, compiled or not."""
_AUTO_ENDS = _AUTO_BYTES[True] / _BYTES_PER_END
_MOST_PER_SECOND = 1e6
_VALUING_GAMES = {True: 5000, False: 50}
"""They are played after the limits have run out, compiled or not."""

Advice = list[tuple[Any, float, float]]


def answer(call: Call, *, exact: bool) -> Result:
    settings, first = call.settings, initial_state.first_state(call.state)
    if settings.has_own_depth:
        raise OptionError("With hidden information, a limit is in seconds or nodes, not a depth.")
    if settings.clock is not None:
        call.budget.seconds = min(call.budget.seconds, settings.clock.share)
    call.budget.nodes = math.inf  # Here `nodes` counts iterations or simulations.
    if settings.strategy is not None:
        return _by_strategy(call, first)
    if settings.algorithm == "ismcts" and exact:
        raise OptionError("ismcts is for search. To solve a game, use cfr.")
    if settings.algorithm == "cfr" or exact:
        found = Regretting(call, first, exact=exact, must=True).run()
    elif settings.algorithm == "auto" and not tree_size.seems_larger(first, _AUTO_ENDS):
        found = Regretting(call, first, exact=False, must=False).run()
    else:
        found = None
    return found or Imagining(call, first).run()


def _loaded(call: Call, path: str | os.PathLike[str], first: Game) -> Strategy:
    """The last call's, if the file's content and the rules are the same."""
    first, program = hooks.copy(first), equilibrium.program_for(type(first))
    survey = survey_of(first, (*program.methods, "move_name"))
    key = (
        _content(path),
        InterpretedBackend(program, first, survey).identity,
        fields.key_of(vars(first)),
    )
    if call.kept.loaded is None or call.kept.loaded[0] != key:
        call.kept.loaded = key, Strategy.load(path, call.state)
    return call.kept.loaded[1]


def _content(path: str | os.PathLike[str]) -> object:
    """A digest. A pipe can be read only once, and a fault is for the loading to report."""
    with contextlib.suppress(OSError, ValueError):
        if (path := Path(path).expanduser()).is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return object()


def _by_strategy(call: Call, first: Game) -> Result:
    given, state = call.settings.strategy, call.state
    assert given is not None
    given = given if isinstance(given, Strategy) else _loaded(call, given, first)
    with rule_errors.blamed(state):
        policy = {} if state.turn == CHANCE or given._lacks(state) else given.policy(state)
    if state.turn != CHANCE and not policy:
        return Imagining(call, first).run()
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
    mean = math.fsum(policy[move] * worth for move, _, worth in advice if policy[move])
    chooser = random.Random(
        None if seed is None else f"{seed} {hooks.view_text(state, state.turn)}"
    )
    line = tuple(chooser.choices(list(policy), list(policy.values())))
    result = call.result([Answer((0.0, sign * mean), line, 1)], nodes, "cfr", compiled=compiled)
    return dataclasses.replace(result, policy=policy)


def _expectation(state: Game, policy: Callable[[Game], dict[Any, float]], most: float) -> float:
    total, waiting = 0.0, [(state, 1.0)]
    while waiting:
        now, reach = waiting.pop()
        if now.is_over():
            total += reach * max(-most, min(float(now.utility()), most))
            continue
        if now.turn == CHANCE:
            moves = list(now.moves())
            odds = list(map(float, chance.weights(now, moves, now, ())))
            shares = {move: each / sum(odds) for move, each in zip(moves, odds, strict=True)}
        else:
            shares = policy(now)
        waiting += (
            (hooks.after(now, move), reach * share) for move, share in shares.items() if share
        )
    return total


class Regretting(Method[Result | None]):
    def __init__(self, call: Call, first: Game, *, exact: bool, must: bool) -> None:
        """It leaves to `ismcts` what it has no time for and, unless it `must`, what is unfit."""
        super().__init__(call)
        self._state, self._exact, self._must = first, exact, must

    def run(self) -> Result | None:
        return self._run_program(equilibrium.program_for(type(self._state)))

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result | None:
        call, settings, first = self._call, self._settings, self._state
        self._budget.forgive_compiling()
        identity = (
            backend.identity,
            fields.key_of(vars(first)),
            settings.memory_mb,
            settings.level,
            self._must,
        )
        known, call.kept.equilibrium = call.kept.equilibrium, None
        is_new = known is None or known[0] != identity
        found = Equilibrium(program, backend, first) if known is None or is_new else known[1]
        if found is None:
            call.kept.equilibrium = known
            return None
        call.so_far = lambda: self._so_far(found)
        is_dealing = call.state.turn == CHANCE
        try:
            with self._budget.part(1 if is_dealing else _SHARE_BEFORE_SEARCH, 1):
                is_ready = call.supervise(lambda: self._build(found, is_new))
                is_unfit = not (is_ready or self._must or self._budget.is_spent)
            if is_ready and found.form is not None:
                is_ready = call.supervise(lambda: self._converge(found))
            if is_ready or is_unfit:
                call.kept.equilibrium = identity, found if is_ready else None
            self._budget.begin_preparing()
            if is_ready:
                return self._result(found)
            if self._must and is_dealing:
                return _mixed(call, [], 0.0, 0, compiled=backend.compiled)
            return None
        finally:
            found.close()

    def _converge(self, found: Equilibrium) -> bool:
        settings = self._settings
        is_held_back = settings.level is not None and found.iterations >= settings.simulations
        limit = 0 if is_held_back else settings.simulations
        found.converge(self._budget, settings.tolerance, limit)
        return True

    def _build(self, found: Equilibrium, is_new: bool) -> bool:
        """Flatten the tree, or else sample it. False if neither is to be had."""
        budget, settings = self._budget, self._settings
        room = settings.memory_mb * 2**20
        room = room if self._must else min(room, _AUTO_BYTES[found.compiled])
        try:
            fits = found.form is not None or (
                is_new
                and not tree_size.seems_larger(found.first, room / _BYTES_PER_END)
                and found.flatten(budget, room)
            )
        except Exhausted:
            return False
        except equilibrium.ImperfectRecall:
            if self._must:
                raise
            return False
        if self._must and not fits:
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

    def _result(self, found: Equilibrium) -> Result:
        call, state = self._call, self._call.state
        if found.form is None:
            found.estimate_value(_VALUING_GAMES[found.compiled and not self._budget.stopped])
        value, gap = found.value, None if found.form is None else found.exploitability
        strategy = Strategy(found.first, found.entries(), value, gap, found.history)
        with rule_errors.blamed(state):
            advice = [] if state.turn == CHANCE else found.advice(state)
            if advice and found.form is None and is_unlearned([share for _, share, _ in advice]):
                advice = None
            if advice is None and found.form is not None:
                raise PositionError(
                    f"No play from the start of {title_of(state)} gives the mover the view "
                    f"{hooks.view_text(state, state.turn)}. "
                    "If the start is wrong, define first_state()."
                )
            if advice == [] and state != found.first and found.form is not None:
                value = _expectation(state, strategy.policy, found.form.most)
        if advice is None:
            result = Imagining(call, found.first).run()
        else:
            proved = found.proved_value() if self._holds_here(found, advice) else None
            if proved is not None and math.isinf(proved):
                value, advice = proved, [(move, p, proved) for move, p, _ in advice]
            advice = [(move, p, value if math.isnan(x) else x) for move, p, x in advice]
            with rule_errors.blamed(state):
                result = _mixed(call, advice, value, found.iterations, compiled=found.compiled)
            result = dataclasses.replace(result, exact=proved is not None, exploitability=gap)
        return dataclasses.replace(result, strategy=strategy if self._exact else None)

    def _holds_here(self, found: Equilibrium, advice: Advice) -> bool:
        """Exploitability speaks of the start, and a view that is seldom met hardly shows in it."""
        state, form = self._call.state, found.form
        if form is None or state == found.first:
            return True
        sign = -1 if state.turn == 1 else 1
        best = max((sign * worth for _, _, worth in advice), default=0)
        loss = sum(share * (best - sign * worth) for _, share, worth in advice)
        return not form.has_infinity and loss <= math.sqrt(self._settings.tolerance) * form.range


class Imagining(Method[Result]):
    def __init__(self, call: Call, first: Game) -> None:
        super().__init__(call)
        self._state = first

    def run(self) -> Result:
        return self._run_program(ismcts.program_for(type(self._state)))

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result:
        call, settings = self._call, self._settings
        self._budget.forgive_compiling()
        # Where it stands in for `cfr`, that may have had no limit, or have overrun its share.
        seconds, elapsed = self._budget.seconds, self._budget.elapsed
        if math.isinf(min(seconds, settings.simulations)):
            self._budget.seconds = elapsed + DEFAULT_SECONDS
        else:
            self._budget.seconds = max(seconds, elapsed + seconds * (1 - _SHARE_BEFORE_SEARCH))
        with rule_errors.blamed(state := call.state):
            width = len(call.only or list(state.moves()))
        # A level's simulations are for each move, or most moves of a wide game would get no look.
        limit = settings.simulations * (width if settings.level else 1)
        most = min(limit, self._budget.seconds * _MOST_PER_SECOND)  # A small table is sooner had.
        room = min(settings.memory_mb * 2**20, _BYTES_PER_SIMULATION * (most + 1000))
        with TreeRunner[Any](program, backend, self._budget) as runner:
            search = ismcts.IsmctsSearch(runner, backend, state, call.only, settings.seed, room)

            def result() -> Result:
                answers, count = search.answers(settings.lines), search.simulations
                found = call.result(answers, count, "ismcts", compiled=backend.compiled)
                return dataclasses.replace(found, policy=dict(search.policy) or None)

            call.so_far = result
            call.supervise(lambda: search.run(self._state, limit))
            return result()
