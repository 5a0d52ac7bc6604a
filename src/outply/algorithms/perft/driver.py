"""The perft driver, which counts below one move of the root after another."""

from collections.abc import Callable

from outply.algorithms.perft import kernel
from outply.algorithms.perft.kernel import Perft
from outply.core.game import Game
from outply.native.program import Backend
from outply.runtime import rule_errors, threads
from outply.runtime.budget import Budget
from outply.runtime.jobs import Job
from outply.runtime.tree_runner import TreeRunner


class PerftJob(Job[int]):
    def __init__(
        self, state: Game, depth: int, interpret: bool, progress: Callable[[int], None] | None
    ) -> None:
        super().__init__(state, Budget(None, None), interpret)
        self._depth = depth
        self._progress = progress or (lambda count: None)

    def run(self) -> int:
        self._screen()
        return self.run_program(kernel.PROGRAM) if self._depth else 1

    def _run_on(self, backend: Backend) -> int:
        self._finished = 0
        with TreeRunner[Perft](backend, self._budget) as runner:
            return threads.supervise(
                lambda: self._count(runner),
                self._budget,
                lambda: self._progress(self._finished + runner.leader.count),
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
        for move in moves:
            work = runner.run(kernel.count_move, [move], depth=self._depth)
            counted, work.count = work.count, 0
            self._finished += counted
        return self._finished
