"""Max^n and paranoid search as a step of a call: alone, or before MCTS."""

from typing import Any

from outply.algorithms.common.call import LOOK_AHEAD_SHARE, Call, Driver, Finding
from outply.algorithms.maxn.root import MaxnSearch, program_for
from outply.core import hooks
from outply.native.program import Backend
from outply.runtime.tree_runner import TreeRunner


def run(call: Call) -> Finding:
    return MaxnDriver(call, "maxn", 1).run_program(program_for)


def run_paranoid(call: Call) -> Finding:
    return MaxnDriver(call, "paranoid", 1).run_program(program_for)


def look_ahead(call: Call) -> Finding | None:
    return call.unless_open(MaxnDriver(call, "maxn", LOOK_AHEAD_SHARE).run_program(program_for))


class MaxnDriver(Driver[Finding]):
    def __init__(self, call: Call, algorithm: str, share: float) -> None:
        """It takes a `share` of the limits, and of the memory."""
        super().__init__(call)
        self._algorithm, self._share = algorithm, share

    def _run_on(self, backend: Backend) -> Finding:
        call, settings, budget = self._call, self._settings, self._budget
        players = hooks.player_count(self._state)
        if not call.cache.take("maxn", players):  # The size of an entry depends on them.
            call.cache.table = None
        call.cache.put("maxn", players, True, is_final=True)
        memory = call.table_for(backend, settings.memory_mb * self._share)
        budget.forgive_compiling()
        node_share = self._share if settings.level in (None, 10) else 1
        with (
            TreeRunner[Any](backend, budget, memory) as runner,
            budget.part(self._share, node_share),
        ):
            if not backend.compiled:
                budget.nodes = min(budget.nodes, settings.interpreted_nodes)
            runner.serve(budget)
            runner.configure(has_chance=call.has_chance)
            search = MaxnSearch(
                runner,
                self._state,
                settings,
                call.only,
                is_paranoid=self._algorithm == "paranoid",
                is_solving=call.exact,
            )

            def so_far() -> Finding:
                nodes, compiled = runner.nodes, backend.compiled
                return call.finding(search.answers, nodes, self._algorithm, compiled=compiled)

            call.so_far = so_far
            call.supervise(search.search)
            return so_far()
