"""Expectiminimax as a step of a call: alone, or before MCTS or value iteration."""

from typing import Any

from outply.algorithms.common.call import LOOK_AHEAD_SHARE, Call, Driver, Finding
from outply.algorithms.expectiminimax.root import ExpectiminimaxSearch, is_narrow, program_for
from outply.native.program import Backend
from outply.runtime.tree_runner import TreeRunner

_BRIEF_NODES = {True: 50_000, False: 1_000}
"""Before a solve, compiled or not. They give it an answer to fall back on."""


def run(call: Call) -> Finding | None:
    """A solve with no depth is left to value iteration, unless a brief search settles it."""
    if not call.exact or call.settings.depth is not None:
        return ExpectiminimaxDriver(call, 1).run()
    seen = ExpectiminimaxDriver(call, LOOK_AHEAD_SHARE, is_brief=True).run()
    if seen.best.exact or call.budget.is_spent:
        return seen
    call.pass_on(seen)
    return None


def look_ahead(call: Call) -> Finding | None:
    return call.unless_open(ExpectiminimaxDriver(call, LOOK_AHEAD_SHARE).run())


class ExpectiminimaxDriver(Driver[Finding]):
    def __init__(self, call: Call, share: float, *, is_brief: bool = False) -> None:
        """It takes a `share` of the limits, and of the memory."""
        super().__init__(call)
        self._share, self._is_brief = share, is_brief

    def run(self) -> Finding:
        return self.run_program(program_for)

    def _run_on(self, backend: Backend) -> Finding:
        call, settings, budget = self._call, self._settings, self._budget
        memory_mb, is_selective = settings.memory_mb * self._share, is_narrow(self._state, settings)
        memory = call.table_for(backend, memory_mb, is_narrow=is_selective)
        budget.forgive_compiling()
        node_share = self._share if settings.level in (None, 10) else 1
        with (
            TreeRunner[Any](backend, budget, memory, call.thread_count(backend)) as runner,
            budget.part(self._share, node_share),
        ):
            if self._is_brief:
                budget.nodes = min(budget.nodes, _BRIEF_NODES[backend.compiled])
            elif not backend.compiled:
                budget.nodes = min(budget.nodes, settings.interpreted_nodes)
            runner.serve(budget)
            plan = ExpectiminimaxSearch(runner, self._state, settings, call.only)

            def so_far() -> Finding:
                nodes, compiled = runner.nodes, backend.compiled
                return call.finding(plan.answers, nodes, "expectiminimax", compiled=compiled)

            call.so_far = so_far
            if not plan.glance():
                call.supervise(plan.search)
            return so_far()
