"""One `solve` on a cluster: the solver's root runs here, and the workers make its tests."""

import contextlib
import dataclasses
import math
from typing import TYPE_CHECKING, Any

from outply.algorithms.alphabeta.driver import AlphaBetaDriver
from outply.algorithms.alphabeta.portfolio import search_program
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Finding
from outply.algorithms.solver.root import LocalProver, Solver
from outply.algorithms.solver.work_splitting import Bound, CutTest, SplittingProver
from outply.cluster import open_cluster
from outply.core import hooks
from outply.core.game import Game
from outply.native.program import Backend
from outply.native.utility_range import utility_range
from outply.runtime import rule_errors
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.jobs import Job
from outply.runtime.table_memory import TableMemory
from outply.runtime.tree_runner import TreeRunner

if TYPE_CHECKING:
    from outply.cluster.dask_client import Workers

LOCAL_NODES = 20_000
"""Searched here first, for an answer to fall back on."""
PIECE_NODES = {True: 8_000_000, False: 50_000}
"""A test that takes more, compiled or not, is split into those of the next moves."""


class _Problem:
    """Each worker has one, and keeps a table in it for each of its threads."""

    def __init__(self, state: Game, memory_mb: float, interpret: bool) -> None:
        self.state, self.memory_mb, self.interpret = state, memory_mb, interpret
        self.tables: list[TableMemory] = []


class _TestJob(Job[Bound]):
    def __init__(self, problem: _Problem, test: CutTest) -> None:
        super().__init__(problem.state, Budget(None, None), problem.interpret)
        self._problem, self._test = problem, test

    def run(self) -> Bound:
        return self.run_program(search_program(type(self._state)))

    def _run_on(self, backend: Backend) -> Bound:
        problem, (route, cut, nodes) = self._problem, self._test
        state, memory = rule_errors.reached(self._state, route[:-1]), None
        with contextlib.suppress(IndexError):
            memory = problem.tables.pop()
        if memory is None or not memory.suits(backend, problem.memory_mb):
            memory = TableMemory(backend, self._state, problem.memory_mb)
        utilities = utility_range(self._state, backend.rules, backend.has_fixed_lists)
        with TreeRunner[Any](backend, self._budget, memory) as runner:
            runner.set_root(state, self._state, route[:-1])
            score = LocalProver(runner, utilities).bound(route[-1], cut, nodes)
            problem.tables.append(memory)
            return Bound(score, runner.nodes)


def run(call: Call) -> Finding:
    settings = call.settings
    assert settings.cluster is not None
    with open_cluster(
        settings.cluster, settings.threads if settings.threads > 1 else None
    ) as workers:
        call.budget.forgive_compiling()
        nodes, call.budget.nodes = call.budget.nodes, min(call.budget.nodes, LOCAL_NODES)
        local = AlphaBetaDriver(call, exact=True).run()
        call.budget.nodes = nodes - local.nodes
        return (
            local if local.best.exact or call.budget.is_spent else _distribute(call, workers, local)
        )


def _distribute(call: Call, workers: "Workers", local: Finding) -> Finding:
    from outply.cluster.dask_client import TaskGroup

    state = call.state
    problem = _Problem(state, call.settings.memory_mb, not local.compiled)
    with rule_errors.blamed(state):
        moves = list(call.only or rule_errors.legal_moves(state, candidates_only=True))
        moves.sort(key=hooks.move_priority.of(state), reverse=True)
    call.pass_on(local)
    with contextlib.closing(TaskGroup(workers, _TestJob, problem)) as tasks:
        splitting = SplittingProver(
            state, tasks, workers.slots, call.budget, PIECE_NODES[local.compiled]
        )
        line: list[Any] = []
        solver = Solver(splitting, state, moves)

        def so_far() -> Finding:
            score, move = solver.best
            if not line and score[0] <= 0:
                nodes = local.nodes + splitting.nodes
                return dataclasses.replace(local, nodes=nodes)
            depth = (int(abs(score[1])) or len(line)) if line else local.best.depth
            answer = Answer(score, tuple(line or [move]), depth, exact=bool(line))
            return call.finding([answer], splitting.nodes, "alphabeta", compiled=local.compiled)

        def work() -> None:
            with contextlib.suppress(Exhausted):
                solver.solve(math.inf)
                line.extend(solver.line())

        call.so_far = so_far
        call.supervise(work)
        return so_far()
