"""A local solve that keeps a journal, and carries on from it."""

from typing import Any

from outply.algorithms.alphabeta.driver import AlphaBetaDriver
from outply.algorithms.alphabeta.portfolio import Portfolio, search_program
from outply.algorithms.common.call import Call, Finding
from outply.algorithms.solver import proof_journal
from outply.algorithms.solver.lemma_prover import LemmaProver, with_lemmas
from outply.core.game import Game
from outply.native.program import Backend, Program
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import MAX_PLIES


def run(call: Call) -> Finding:
    return _Resumable(call, exact=True).run_program(lemma_program)


def lemma_program(game: type[Game]) -> Program:
    return with_lemmas(search_program(game))


class _Resumable(AlphaBetaDriver):
    def _run_on(self, backend: Backend) -> Finding:
        name, report = self._settings.resume, self._call.report
        with proof_journal.opened(self._state, name, compiled=backend.compiled) as self._journal:
            try:
                return super()._run_on(backend)
            finally:
                self._call.report = report

    def _equip(self, plan: Portfolio, runner: TreeRunner[Any], memory: Any, utilities: Any) -> None:
        call, journal, report = self._call, self._journal, self._call.report
        plan.prover = prover = LemmaProver(
            *(runner, memory, self._state, utilities, self._settings.depth or MAX_PLIES),
            known=journal.logs,
            keep=lambda log: journal.add(log, runner.nodes),
        )

        def keep_up(*_: Any) -> None:
            prover.log_from(journal.threshold(runner.nodes))
            prover.hand_on()
            report()

        prover.log_from(journal.threshold(0))
        call.report = keep_up
