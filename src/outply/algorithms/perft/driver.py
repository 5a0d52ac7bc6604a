"""The perft driver."""

from collections.abc import Callable

from outply.algorithms.perft import kernel
from outply.algorithms.perft.kernel import Perft
from outply.core.game import Game
from outply.native.program import Backend
from outply.native.record import new_words
from outply.runtime import cores, rule_errors, threads
from outply.runtime.budget import Budget
from outply.runtime.jobs import Job
from outply.runtime.tree_runner import TreeRunner


class PerftJob(Job[int]):
    def __init__(
        self,
        state: Game,
        depth: int,
        thread_count: int | None,
        interpret: bool,
        progress: Callable[[int], None] | None,
    ) -> None:
        super().__init__(state, Budget(None, None), interpret)
        self._depth, self._progress = depth, progress or (lambda count: None)
        self._thread_count, self._is_told = cores.thread_count(thread_count), bool(thread_count)

    def run(self) -> int:
        self._screen()
        return self.run_program(kernel.PROGRAM) if self._depth else 1

    def _run_on(self, backend: Backend) -> int:
        count = self._thread_count if backend.compiled or self._is_told else 1
        with TreeRunner[Perft](backend, self._budget, None, count) as runner:
            return threads.supervise(
                lambda: self._count(runner),
                self._budget,
                lambda: self._progress(sum(work.count + work.partial for work in runner.records)),
            )

    def _count(self, runner: TreeRunner[Perft]) -> int:
        with rule_errors.blamed(self._state):
            if self._state.perft_ignores_is_over:
                moves = list(self._state.moves())
            else:
                moves = [] if self._state.is_over() else rule_errors.legal_moves(self._state)
        if self._depth == 1:
            return len(moves)
        runner.set_root(self._state)
        runner.configure(drawn=new_words(1), depth=self._depth)
        runner.run_together(kernel.count_sequences, moves, starts_alone=True)
        return sum(work.count for work in runner.records)
