"""Partition search as a step of a call. It runs on one thread."""

import contextlib
import math
import random
from typing import Any

from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Driver, Finding
from outply.algorithms.partition import patterns, root
from outply.algorithms.partition.patterns import LARGEST
from outply.algorithms.partition.search import LARGEST_UTILITY, NOT_WHOLE, TOO_WIDE, Partition
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game, defines
from outply.errors import RulesError
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.runner import Halted
from outply.runtime.table_memory import table_words
from outply.runtime.tree_runner import TreeRunner

_HOOKS = "move_priority", "candidate_moves", "rough_key"
_DEMANDS = {
    NOT_WHOLE: f"utility() must be a whole number, of less than {LARGEST_UTILITY:,} in size",
    TOO_WIDE: "outline() and details() must keep within 62 bits, and banked() within the utility",
}


def program_for(game: type[Game]) -> Program:
    methods = *REQUIRED_METHODS, *_HOOKS, *hooks.names(hooks.Group.PARTITION)
    traits = (("has_rough_key", defines(game, "rough_key")),)
    return Program((root.solve, root.follow), Partition, methods, traits)


def run(call: Call) -> Finding:
    return _Driver(call).run_program(program_for)


class _Driver(Driver[Finding]):
    def _run_on(self, backend: Backend) -> Finding:
        call, state, settings = self._call, self._state, self._settings
        self._budget.forgive_compiling()
        with rule_errors.blamed(state):
            needs_all = settings.variety or settings.lines > 1
            moves = list(call.only or rule_errors.legal_moves(state, candidates_only=not needs_all))
            if settings.seed is not None or settings.variety:
                random.Random(settings.seed).shuffle(moves)
            if not settings.variety:
                moves.sort(key=hooks.move_priority.of(state), reverse=True)
            estimate = rule_errors.estimate(state, (), state)
        self._moves, self._lines = moves, dict[int, tuple[Any, ...]]()
        self._floors, self._ceilings = new_words(len(moves)), new_words(len(moves))
        for place in range(len(moves)):
            self._floors[place], self._ceilings[place] = -LARGEST, LARGEST
        size = max(int(settings.memory_mb * 2**17), patterns.LEAST_WORDS)
        key = backend.identity, backend.compiled, size
        # Positions that come in a row tend to be alike, and so to be misjudged alike.
        table, errors = call.cache.take("partition", key) or (table_words(size), [])
        call.cache.put("partition", key, (table, errors))
        sign, guess = -1 if state.turn else 1, estimate + sum(errors) / max(len(errors), 1)
        self._guess = sign * max(-LARGEST_UTILITY, min(guess, LARGEST_UTILITY))
        with TreeRunner[Any](backend, self._budget) as runner:
            runner.configure(table=table, table_words=size, width=settings.lines)
            runner.configure(floors=self._floors, ceilings=self._ceilings, guess=round(self._guess))
            runner.set_root(state)

            def so_far() -> Finding:
                answers = [self._answer(place) for place in self._ranking()]
                return call.finding(answers, runner.nodes, "partition", compiled=backend.compiled)

            call.so_far = so_far
            call.supervise(lambda: self._solve(runner))
            if max(self._floors) == max(self._ceilings) and math.isfinite(estimate):
                errors[:] = *errors[-2:], sign * max(self._floors) - estimate
            return so_far()

    def _solve(self, runner: TreeRunner[Any]) -> None:
        state = self._state
        try:
            with contextlib.suppress(Exhausted):
                runner.run(root.solve, self._moves)
                for place in self._ranking() if self._settings.distance else ():
                    value = self._floors[place] * (-1 if state.turn else 1)
                    work = runner.run(root.follow, [self._moves[place]], value=value)
                    line = [work.line[ply] for ply in range(work.line_length)]
                    self._lines[place] = tuple(rule_errors.own_moves(state, line))
        except Halted as halted:
            if halted.status not in _DEMANDS:
                raise rule_errors.contradiction(state) from None
            demand = _DEMANDS[halted.status]
            raise RulesError(f"{type(state).__name__} is Partitioned, so {demand}.") from None

    def _ranking(self) -> list[int]:
        """Until a move has a floor, the first that has not failed is the likeliest."""
        bounds = list(zip(self._floors, self._ceilings, strict=True))
        places = sorted(range(len(bounds)), key=bounds.__getitem__, reverse=True)
        return places[: self._settings.lines]

    def _answer(self, place: int) -> Answer:
        floor, ceiling = self._floors[place], self._ceilings[place]
        line = self._lines.get(place, (self._moves[place],))
        rivals = sum(each > floor for each in self._ceilings)
        if floor < ceiling or rivals > sum(each > floor for each in self._floors):
            return Answer((0.0, float(max(floor, min(self._guess, ceiling)))), line, 1)
        # It proves the result, and not how soon that comes.
        score = float(floor), -math.copysign(math.inf, floor) if floor else 0.0
        return Answer(score, line, len(line), exact=True)
