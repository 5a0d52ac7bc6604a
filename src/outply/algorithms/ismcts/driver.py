"""Information-set MCTS as a step of a call. It starts from the game's first state."""

import contextlib
import dataclasses
import math
from typing import Any

from outply.algorithms.common.call import Cache, Call, Driver, Finding
from outply.algorithms.ismcts import search as ismcts
from outply.core import hooks
from outply.core.game import Game
from outply.core.known_rules import known_rules
from outply.native.program import Backend
from outply.runtime import rule_errors
from outply.runtime.budget import Budget
from outply.runtime.options import DEFAULT_SECONDS, Settings
from outply.runtime.tree_runner import TreeRunner

LEAST_SHARE = 0.2
"""Of the time, where it takes over from another step."""
_BYTES_PER_SIMULATION = 400
_MOST_PER_SECOND = 1e6


def run(call: Call) -> Finding:
    call.budget.nodes = math.inf  # Here `nodes` counts simulations.
    return IsmctsDriver(call, call.first).run_program(ismcts.program_for)


def best_move(state: Game, simulations: int, seconds: float) -> Any:
    settings, budget = Settings(nodes=simulations, seed=0), Budget(seconds, None)
    state = hooks.copy(state)
    call = Call(state, known_rules(state), settings, budget, Cache(), exact=False)
    with contextlib.closing(call):
        return run(call).best.line[0]


class IsmctsDriver(Driver[Finding]):
    def _run_on(self, backend: Backend) -> Finding:
        call, settings, budget = self._call, self._settings, self._budget
        budget.forgive_compiling()
        # Where it stands in for `cfr`, that may have had no limit, or have overrun its share.
        if math.isinf(min(budget.seconds, settings.simulations)):
            budget.seconds = budget.elapsed + DEFAULT_SECONDS
        else:
            budget.seconds = max(budget.seconds, budget.elapsed + budget.seconds * LEAST_SHARE)
        with rule_errors.blamed(state := call.state):
            width = len(call.only or list(state.moves()))
        # A level's simulations are for each move, or most moves of a wide game would get no look.
        limit = settings.simulations * (width if settings.level else 1)
        most = min(limit, budget.seconds * _MOST_PER_SECOND)  # A small table is sooner had.
        room = min(settings.memory_mb * 2**20, _BYTES_PER_SIMULATION * (most + 1000))
        with TreeRunner[Any](backend, budget, None, call.thread_count(backend)) as runner:
            search = ismcts.IsmctsSearch(runner, backend, state, call.only, settings.seed, room)

            def so_far() -> Finding:
                answers, count = search.answers(settings.lines), search.simulations
                found = call.finding(answers, count, "ismcts", compiled=backend.compiled)
                return dataclasses.replace(found, policy=search.policy())

            call.so_far = so_far
            call.supervise(lambda: search.run(call, limit))
            return so_far()
