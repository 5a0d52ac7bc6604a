"""CFR as a step of a call. It starts from the game's first state."""

import dataclasses
import math
import random
from typing import Any

from outply.algorithms.cfr import equilibrium, sequence_form
from outply.algorithms.cfr.equilibrium import Equilibrium
from outply.algorithms.cfr.strategy_table import is_unlearned
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Driver, Finding
from outply.core import fields, hooks, views
from outply.core.game import CHANCE, Game, title_of
from outply.errors import PositionError
from outply.native.program import Backend
from outply.runtime import chance, rule_errors, threads, tree_size
from outply.runtime.budget import Exhausted

SAMPLING_SECONDS = 10.0
"""A sampled strategy is never known to be done, so without a limit it gets this long."""
_SHARE_BEFORE_SEARCH = 0.8
"""Of the time. The rest is for `ismcts`, in case the strategy turns out to lack the view."""
_BYTES_PER_END = 100
_AUTO_BYTES = {True: 48 << 20, False: 2 << 20}
"""The largest tree that `search` solves unasked, compiled or not."""
_VALUING_GAMES = {True: 5000, False: 50}
"""They are played after the limits have run out, compiled or not."""
_UNFIT = object()
"""In the cache, for a game that is too large or lacks perfect recall."""

Advice = list[tuple[Any, float, float]]


def run(call: Call) -> Finding | None:
    """None where it has no time, or a sampled strategy lacks the view."""
    return CfrDriver(call, must=True).run()


def run_if_small(call: Call) -> Finding | None:
    is_large = tree_size.seems_larger(call.first, _AUTO_BYTES[True] / _BYTES_PER_END)
    return None if is_large else CfrDriver(call, must=False).run()


def mixed_move(call: Call, advice: Advice, value: float, nodes: int, *, compiled: bool) -> Finding:
    """A move is drawn by its probability. With no advice, chance is to move and it has `value`."""
    state, seed, sign = call.state, call.settings.seed, -1 if call.state.turn == 1 else 1
    if not advice:
        return call.finding([Answer((0.0, value), (), 0)], nodes, "cfr", compiled=compiled)
    advice = sorted(advice, key=lambda each: views.text_of(each[0]))
    advice = [each for each in advice if call.only is None or each[0] in call.only]
    total = sum(share for _, share, _ in advice)
    policy = {move: share / total if total else 1 / len(advice) for move, share, _ in advice}
    mean = math.fsum(policy[move] * worth for move, _, worth in advice if policy[move])
    chooser = random.Random(
        None if seed is None else f"{seed} {hooks.view_text(state, state.turn)}"
    )
    line = tuple(chooser.choices(list(policy), list(policy.values())))
    result = call.finding([Answer((0.0, sign * mean), line, 1)], nodes, "cfr", compiled=compiled)
    return dataclasses.replace(result, policy=policy)


def _expectation(state: Game, found: Equilibrium, most: float) -> float:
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
            shares = {move: share for move, share, _ in found.advice(now) or ()}
        waiting += (
            (hooks.after(now, move), reach * share) for move, share in shares.items() if share
        )
    return total


class CfrDriver(Driver[Finding | None]):
    def __init__(self, call: Call, *, must: bool) -> None:
        """Unless it `must`, it takes only a small tree with perfect recall."""
        super().__init__(call, call.first)
        self._must = must

    def run(self) -> Finding | None:
        self._budget.nodes = math.inf  # Here `nodes` counts iterations.
        return self.run_program(equilibrium.program_for)

    def _run_on(self, backend: Backend) -> Finding | None:
        call, settings, first = self._call, self._settings, self._state
        threads.run(sequence_form.compiled_passes)
        self._budget.forgive_compiling()
        key = backend.identity, fields.key_of(vars(first))
        identity = key, settings.memory_mb, settings.level, self._must
        known = call.cache.take("cfr", identity)
        if known is _UNFIT:
            call.cache.put("cfr", identity, _UNFIT, is_final=True)
            return None
        found = Equilibrium(backend, first) if known is None else known
        found.thread_count = call.thread_count(backend)
        call.so_far = lambda: self._so_far(found)
        is_dealing = call.state.turn == CHANCE
        try:
            with self._budget.part(1 if is_dealing else _SHARE_BEFORE_SEARCH, 1):
                is_ready = call.supervise(lambda: self._build(found, is_new=known is None))
                is_unfit = not (is_ready or self._must or self._budget.is_spent)
            if is_ready and found.form is not None:
                is_ready = call.supervise(lambda: self._converge(found))
            self._budget.begin_preparing()
            if is_ready:
                call.cache.put("cfr", identity, found, is_final=found.is_done)
                return self._finding(found)
            if is_unfit:
                call.cache.put("cfr", identity, _UNFIT, is_final=True)
            if self._must and is_dealing:
                return mixed_move(call, [], 0.0, 0, compiled=backend.compiled)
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
            if not self._must:
                return False
            if not equilibrium.has_partners(type(found.first)):
                raise
            fits = False
        if self._must and not fits:
            if math.isinf(min(budget.seconds, settings.simulations)):
                budget.seconds = SAMPLING_SECONDS
            if is_new:
                found.begin_sampling(room, settings.seed or 0)
            found.sample(budget, settings.simulations)
        return fits or self._must

    def _so_far(self, found: Equilibrium) -> Finding:
        value, gap = (found.value, found.exploitability) if found.history else (0.0, None)
        sign = -1 if self._call.state.turn == 1 else 1
        answers = [Answer((0.0, sign * value), (), 0)]
        result = self._call.finding(answers, found.iterations, "cfr", compiled=found.compiled)
        return dataclasses.replace(result, exploitability=gap)

    def _finding(self, found: Equilibrium) -> Finding | None:
        call, state = self._call, self._call.state
        if found.form is None:
            found.estimate_value(_VALUING_GAMES[found.compiled and not self._budget.stopped])
        value = found.value
        with rule_errors.blamed(state):
            advice = [] if state.turn == CHANCE else found.advice(state)
            if advice and found.form is None and is_unlearned(share for _, share, _ in advice):
                advice = None
            if advice is None and found.form is not None:
                raise PositionError(
                    f"No play from the start of {title_of(state)} gives the mover the view "
                    f"{hooks.view_text(state, state.turn)}. "
                    "If the start is wrong, define first_state()."
                )
            if advice == [] and state != found.first and found.form is not None:
                value = _expectation(state, found, found.form.most)
        gap = None if found.form is None else found.exploitability
        if call.exact:
            call.strategy = found.first, found.entries(), found.value, gap, found.history
        if advice is None:
            return None
        proved = found.proved_value() if self._holds_here(found, advice) else None
        if proved is not None and math.isinf(proved):
            value, advice = proved, [(move, p, proved) for move, p, _ in advice]
        advice = [(move, p, value if math.isnan(x) else x) for move, p, x in advice]
        with rule_errors.blamed(state):
            mixed = mixed_move(call, advice, value, found.iterations, compiled=found.compiled)
        answers = [dataclasses.replace(mixed.best, exact=proved is not None)]
        return dataclasses.replace(mixed, answers=answers, exploitability=gap)

    def _holds_here(self, found: Equilibrium, advice: Advice) -> bool:
        """Exploitability speaks of the start, and a view that is seldom met hardly shows in it."""
        state, form = self._call.state, found.form
        if form is None or state == found.first:
            return True
        sign = -1 if state.turn == 1 else 1
        best = max((sign * worth for _, _, worth in advice), default=0)
        loss = sum(share * (best - sign * worth) for _, share, worth in advice)
        return not form.has_infinity and loss <= math.sqrt(self._settings.tolerance) * form.range
