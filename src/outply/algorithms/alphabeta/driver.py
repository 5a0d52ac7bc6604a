"""Alpha-beta and the exact solver as steps of a call: alone, or before and after MCTS."""

import dataclasses
from collections.abc import Callable
from typing import Any

from outply.algorithms.alphabeta.portfolio import Portfolio, search_program
from outply.algorithms.common.call import LOOK_AHEAD_SHARE, TABLE_SHARE, Call, Driver, Finding
from outply.native.program import Backend
from outply.native.utility_range import utility_range
from outply.runtime.runner import TooDeep
from outply.runtime.tree_runner import TreeRunner

_NODES_PER_SIMULATION = 30
"""What is left of a limit on simulations buys the solver so many nodes for each."""


def run(call: Call) -> Finding:
    return AlphaBetaDriver(call, exact=call.exact).run()


def precompile(call: Call) -> None:
    """Compile the solver now, or else that would come in the middle of somebody's game."""
    if not (call.interpret or call.has_chance):
        call.known.remember("precompiled", lambda: _CompileOnly(call).run_program(search_program))


def look_ahead(call: Call) -> Finding | None:
    """Search with a part of the limits. If that decides nothing, rule out the moves that lose."""
    driver, settings = _LookAhead(call, exact=False, memory_share=TABLE_SHARE), call.settings
    seen = driver.run()
    is_decided = seen.best.plies is not None
    if seen.best.exact or call.budget.stopped or (is_decided and settings.level):
        return seen
    call.pass_on(seen)
    if is_decided:
        call.budget.nodes -= seen.nodes
        later = AlphaBetaDriver(call, exact=False, memory_share=TABLE_SHARE).run()
        return later if later.best.plies is not None or later.best.exact else seen
    call.only = driver.survivors if driver.survivors and settings.lines == 1 else call.only
    return None


def finish_proof(call: Call) -> Finding:
    """MCTS has proved who wins. The solver has the last word on the distance."""
    found, settings = call.so_far(), call.settings
    assert found is not None
    call.only, call.report = call.chosen, lambda *_: None
    call.budget.nodes = _NODES_PER_SIMULATION * (settings.simulations - found.nodes)
    call.settings = settings.replaced(depth=None, clock=None)
    proved = AlphaBetaDriver(call, exact=True, memory_share=TABLE_SHARE).run()
    if not proved.best.exact:
        return found
    return dataclasses.replace(found, answers=proved.answers, compiled=proved.compiled)


class AlphaBetaDriver(Driver[Finding]):
    def __init__(
        self,
        call: Call,
        *,
        exact: bool,
        memory_share: float = 1,
        is_stuck: Callable[[Portfolio, int, bool], bool] | None = None,
    ) -> None:
        """A solve gives way once `is_stuck`, which is told the nodes and if they are compiled."""
        super().__init__(call)
        self._exact, self._is_stuck = exact, is_stuck
        self._memory_mb = call.settings.memory_mb * memory_share
        self.gave_way = False

    def run(self) -> Finding:
        return self.run_program(search_program)

    def _run_on(self, backend: Backend) -> Finding:
        call, state, settings = self._call, self._state, self._settings
        memory = call.table_for(backend, self._memory_mb, is_exact=call.exact)
        utilities = utility_range(state, backend.rules, backend.has_fixed_lists)
        self._budget.forgive_compiling()
        if not backend.compiled and not self._exact:
            self._budget.nodes = min(self._budget.nodes, settings.interpreted_nodes)
        with TreeRunner[Any](backend, self._budget, memory, call.thread_count(backend)) as runner:
            runner.configure(tablebase=call.tablebase)
            plan = Portfolio(runner, state, call.known, utilities, settings, only=call.only)
            self._equip(plan, runner, memory, utilities)

            def so_far() -> Finding:
                return call.finding(
                    plan.answers, runner.nodes, "alphabeta", compiled=backend.compiled
                )

            call.so_far = so_far
            self._work(
                plan,
                lambda: bool(
                    self._is_stuck and self._is_stuck(plan, runner.nodes, backend.compiled)
                ),
            )
            return so_far()

    def _equip(self, plan: Portfolio, runner: TreeRunner[Any], memory: Any, utilities: Any) -> None:
        """A subclass may give the plan another prover."""

    def _work(self, plan: Portfolio, is_stuck: Callable[[], bool]) -> None:
        try:
            if self._exact:
                self._call.supervise(lambda: plan.solve(is_stuck))
            elif not plan.glance():
                self._call.supervise(plan.search)
            self.gave_way = is_stuck() and not (plan.answer.exact or self._budget.is_spent)
        except TooDeep:
            if self._is_stuck is None:
                raise
            self.gave_way = True


class _LookAhead(AlphaBetaDriver):
    def _work(self, plan: Portfolio, is_stuck: Callable[[], bool]) -> None:
        self.survivors: list[Any] | None = None
        nodes = 1 if self._settings.level not in (None, 10) else LOOK_AHEAD_SHARE
        with self._budget.part(LOOK_AHEAD_SHARE, nodes):
            super()._work(plan, is_stuck)
        if not (plan.answer.exact or plan.answer.score[0] or self._budget.stopped):
            with self._budget.part(1.25 * LOOK_AHEAD_SHARE, 1.25 * nodes):
                self.survivors = self._call.supervise(plan.survivors)


class _CompileOnly(Driver[None]):
    def _run_on(self, backend: Backend) -> None:
        pass
