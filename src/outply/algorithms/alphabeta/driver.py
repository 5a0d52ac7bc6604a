"""Alpha-beta and the solver, as a method of a call."""

import functools
from typing import Any

from outply.algorithms.alphabeta.portfolio import Portfolio, search_program
from outply.algorithms.common.call import Call, Method
from outply.algorithms.retrograde.analysis import is_indexed
from outply.engine.result import Result
from outply.native.program import Backend, Program
from outply.native.reachability import Survey
from outply.native.utility_range import utility_range
from outply.runtime.runner import TooDeep, TreeRunner

PATIENCE_NODES = {True: 500_000, False: 20_000}
"""How long `solve` goes forwards, compiled or not, before it tries backwards."""


class Forwards(Method[Result]):
    def __init__(
        self, call: Call, *, exact: bool, may_give_way: bool = False, memory_share: float = 1
    ) -> None:
        super().__init__(call)
        self._exact, self._may_give_way = exact, may_give_way
        self._memory_mb = call.settings.memory_mb * memory_share
        self.gave_way = False
        """Whether it stopped because cycles held it up."""
        self.survivors: list[Any] | None = None

    def run(self) -> Result:
        return self._run_program(search_program(type(self._state)))

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result:
        call, state, settings = self._call, self._state, self._settings
        memory = call.table_for(program, backend, self._memory_mb)
        utilities = utility_range(state, survey, has_fixed_lists=backend.has_fixed_lists)
        self._budget.forgive_compiling()
        if not backend.compiled and not self._exact:
            self._budget.nodes = min(self._budget.nodes, settings.interpreted_nodes)
        with TreeRunner[Any](program, backend, self._budget, memory, settings.threads) as runner:
            runner.configure(tablebase=call.tablebase)
            plan = Portfolio(runner, state, utilities, settings, only=call.only)

            def result() -> Result:
                return call.result(
                    plan.answers, runner.nodes, "alphabeta", compiled=backend.compiled
                )

            call.so_far = result
            self._work(plan, runner, PATIENCE_NODES[backend.compiled])
            return result()

    def _work(self, plan: Portfolio, runner: TreeRunner[Any], patience: int) -> None:
        def gives_way() -> bool:
            is_stuck = is_indexed(type(self._state)) or plan.has_met_a_cycle
            return self._may_give_way and is_stuck and runner.nodes > patience

        try:
            self._call.supervise(
                functools.partial(plan.solve, gives_way) if self._exact else plan.search
            )
            self.gave_way = gives_way() and not (plan.answer.exact or self._budget.is_spent)
        except TooDeep:
            if not self._may_give_way:
                raise
            self.gave_way = True


class Glance(Forwards):
    """A look ahead with a part of the limits. If it decides nothing, it finds the `survivors`."""

    def __init__(self, call: Call, share: float, memory_share: float) -> None:
        super().__init__(call, exact=False, memory_share=memory_share)
        self._share = share

    def _work(self, plan: Portfolio, runner: TreeRunner[Any], patience: int) -> None:
        nodes = 1 if self._settings.level not in (None, 10) else self._share
        with self._budget.part(self._share, nodes):
            super()._work(plan, runner, patience)
        if not (plan.answer.exact or plan.answer.score[0] or self._budget.stopped):
            with self._budget.part(1.25 * self._share, 1.25 * nodes):
                self.survivors = self._call.supervise(plan.survivors)
