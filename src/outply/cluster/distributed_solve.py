"""One `solve` on a cluster: the solver's root runs here, and the workers make its tests."""

import contextlib
import dataclasses
import math
from typing import TYPE_CHECKING, Any

from outply.algorithms.alphabeta.driver import AlphaBetaDriver
from outply.algorithms.alphabeta.resumption import lemma_program
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Finding
from outply.algorithms.solver import proof_journal
from outply.algorithms.solver.lemma_prover import LemmaProver, Log
from outply.algorithms.solver.root import Solver
from outply.algorithms.solver.work_splitting import Bound, CutTest, SplittingProver, worth_testing
from outply.cluster import open_cluster
from outply.core.game import Game
from outply.native.program import Backend
from outply.native.utility_range import utility_range
from outply.runtime import rule_errors
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.jobs import Job
from outply.runtime.table_memory import TableMemory
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import MAX_PLIES

if TYPE_CHECKING:
    from outply.cluster.dask_client import Workers

LOCAL_NODES = 20_000
"""Searched here first, for an answer to fall back on."""
JOB_NODES = {True: 20_000_000, False: 100_000}
"""For each thread, compiled or not. A test that takes more is split."""


class _Problem:
    """Each worker has one, with the table that all of its threads share."""

    def __init__(self, state: Game, memory_mb: float, interpret: bool) -> None:
        self.state, self.memory_mb, self.interpret = state, memory_mb, interpret
        self.tables: list[TableMemory] = []
        """There is a second only while it stands in for a worker that has died."""


class _TestJob(Job[Bound]):
    def __init__(self, problem: _Problem, test: CutTest) -> None:
        super().__init__(problem.state, Budget(None, None), problem.interpret)
        self._problem, self._test = problem, test

    def run(self) -> Bound:
        return self.run_program(lemma_program)

    def _run_on(self, backend: Backend) -> Bound:
        problem, test, start, memory = self._problem, self._test, self._state, None
        with contextlib.suppress(IndexError):
            memory = problem.tables.pop()
        if memory is None or not memory.suits(backend, problem.memory_mb, is_exact=True):
            memory = TableMemory(backend, start, problem.memory_mb, is_exact=True)
        utilities, logs = utility_range(start, backend.rules, backend.has_fixed_lists), list[Log]()
        count = test.threads if backend.compiled else 1
        with TreeRunner[Any](backend, self._budget, memory, count) as runner:
            prover = LemmaProver(
                runner, memory, start, utilities, MAX_PLIES, known=test.logs, keep=logs.append
            )
            prover.log_from(test.lemma_nodes)
            prover.set_root(rule_errors.reached(start, test.route[:-1]), start, test.route[:-1])
            score, answers = None, list[Answer]()
            with contextlib.suppress(Exhausted):
                if test.wants_line:
                    self._budget.nodes, solver = test.nodes, Solver(prover, start, list(test.route))
                    solver.best = test.cut, test.route[0]
                    answers.extend(solver.answers([]))
                else:
                    score = prover.bound([test.route[-1]], test.cut, test.nodes)
            problem.tables.append(memory)
            return Bound(score, runner.nodes, logs, answers[-1] if answers else None)


def run(call: Call) -> Finding:
    settings = call.settings
    assert settings.cluster is not None
    with open_cluster(settings.cluster, settings.threads) as workers:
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
        moves = call.only or rule_errors.legal_moves(state, candidates_only=True)
        moves = worth_testing(state, moves)
    call.pass_on(local)
    with (
        proof_journal.opened(state, call.settings.resume, compiled=local.compiled) as journal,
        contextlib.closing(TaskGroup(workers, _TestJob, problem)) as tasks,
    ):
        splitting = SplittingProver(
            state, tasks, workers.threads_of_each, call.budget, journal, JOB_NODES[local.compiled]
        )
        solver = Solver(splitting, state, moves, distance=call.settings.distance)
        proved: list[Answer] = []

        def so_far() -> Finding:
            score, move = solver.best
            if not proved and score[0] <= 0:
                return dataclasses.replace(local, nodes=local.nodes + splitting.nodes)
            answer = proved[-1] if proved else Answer(score, (move,), local.best.depth)
            return call.finding([answer], splitting.nodes, "alphabeta", compiled=local.compiled)

        def work() -> None:
            with contextlib.suppress(Exhausted):
                solver.solve(math.inf)
                proved.append(next(solver.answers([])))
                if call.settings.distance:
                    proved.append(splitting.answer(*solver.best))

        call.so_far = so_far
        call.supervise(work)
        return so_far()
