"""Expectiminimax and value iteration, as methods of a call."""

import contextlib
import dataclasses
from typing import Any

from outply.algorithms.common.call import Call, Method
from outply.algorithms.expectiminimax.root import ExpectiminimaxSearch, is_narrow, program_for
from outply.algorithms.value_iteration.root import PROGRAM, ValueIteration
from outply.engine.result import Result
from outply.native.program import Backend, Program
from outply.native.reachability import Survey
from outply.runtime.budget import Exhausted
from outply.runtime.runner import TreeRunner

_NAME = "expectiminimax"
_GLANCE_NODES = {True: 50_000, False: 1_000}
"""Before a solve, compiled or not. They give it an answer to fall back on."""


class Averaging(Method[Result]):
    def __init__(self, call: Call, *, share: float = 1, is_brief: bool = False) -> None:
        """It takes a `share` of the limits, and of the memory."""
        super().__init__(call)
        self._share, self._is_brief = share, is_brief

    def run(self) -> Result:
        return self._run_program(program_for(type(self._state)))

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result:
        call, settings, budget = self._call, self._settings, self._budget
        memory_mb, is_selective = settings.memory_mb * self._share, is_narrow(self._state, settings)
        memory = call.table_for(program, backend, memory_mb, is_narrow=is_selective)
        budget.forgive_compiling()
        node_share = self._share if settings.level in (None, 10) else 1
        with (
            TreeRunner[Any](program, backend, budget, memory, settings.threads) as runner,
            budget.part(self._share, node_share),
        ):
            if self._is_brief:
                budget.nodes = min(budget.nodes, _GLANCE_NODES[backend.compiled])
            elif not backend.compiled:
                budget.nodes = min(budget.nodes, settings.interpreted_nodes)
            runner.serve(budget)
            plan = ExpectiminimaxSearch(runner, self._state, settings, call.only)

            def result() -> Result:
                return call.result(plan.answers, runner.nodes, _NAME, compiled=backend.compiled)

            call.so_far = result
            call.supervise(plan.search)
            return result()


class Iterating(Method[Result]):
    def __init__(self, call: Call, glance: Result) -> None:
        super().__init__(call)
        self._glance = glance

    def run(self) -> Result:
        self._call.kept.table = None
        self._call.go_on_from(self._glance)
        self._budget.nodes -= self._glance.nodes
        return self._run_program(PROGRAM)

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result:
        call, budget = self._call, self._budget
        budget.forgive_compiling()
        iteration = ValueIteration(backend, self._state, budget, self._settings)

        def so_far() -> Result:
            nodes = self._glance.nodes + iteration.positions
            return dataclasses.replace(self._glance, nodes=nodes, seconds=budget.elapsed)

        call.so_far = so_far
        with contextlib.suppress(Exhausted):
            if answer := call.supervise(lambda: iteration.solve(call.only)):
                return call.result([answer], iteration.positions, _NAME, compiled=backend.compiled)
        return so_far()
