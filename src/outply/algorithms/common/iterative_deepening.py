"""Iterative deepening, from Python's side: it starts the root's kernel, and reads its answers."""

import math
from typing import Any

from outply.algorithms.common import root_search as at
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.root_search import entry
from outply.core import hooks
from outply.core.game import Game
from outply.native.program import Kernel
from outply.native.record import new_words
from outply.runtime import rule_errors
from outply.runtime.options import MAX_DEPTH
from outply.runtime.time_management import Clock
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import MAX_LINE, real

FIRST_PAUSE_NODES = 200
"""The depths that take fewer nodes than this are not worth a word with Python."""
GLANCE_NODES = 1000


def first_guess(state: Game, moves: list[Any]) -> Answer:
    """The answer before any search: the likeliest move, with the position's estimate."""
    with rule_errors.blamed(state):
        guess = rule_errors.estimate(state, (), state)
        line = (max(moves, key=hooks.move_priority.of(state)),) if moves else ()
    guess = (-guess if state.turn == 1 else guess) if math.isfinite(guess) else 0.0
    return Answer((0.0, guess), line, 0)


class Deepening:
    max_depth = MAX_DEPTH

    def __init__(
        self,
        runner: TreeRunner[Any],
        kernel: Kernel,
        state: Game,
        moves: list[Any],
        line_count: int = 1,
        *,
        last_depth: int | None = None,
        width: int = 0,
    ) -> None:
        """`width` moves get an exact score, or else one for each line.

        With no moves, as when chance is to move, the kernel scores the root itself.
        """
        self._runner, self._kernel, self._state, self._moves = runner, kernel, state, moves
        self._count = count = len(moves) or 1
        self._line_count = lines = min(line_count, count)
        self._last_depth = min(last_depth or MAX_DEPTH, self.max_depth)
        runner.configure(line_count=lines, width=width or lines, last_depth=self._last_depth)
        self._root = runner.leader.root = new_words(entry(count + lines))
        self._root[at.ACTIVE], self._root[at.GUESSED] = count, 1
        runner.leader.lines = runner.new_moves(((width or lines) + lines) * MAX_LINE)
        runner.followed, self._published = ("root",), 0
        self.depth = 0
        """The last depth that was finished."""
        self.answers: list[Answer] = []
        """The best lines so far, the best first."""
        self.guessed = True
        """Whether that depth's answer leans on an estimate."""
        self._choice = self._chosen_at = 0
        self._estimate = self._usual_estimate = 0.0

    def may_go_on(self, clock: Clock | None = None) -> bool:
        """On a clock, a depth that would hardly finish is not begun, and a lone move is played."""
        if clock and self.depth:
            fall = (self._usual_estimate - self._estimate) / self._state.evaluation_unit
            aim = clock.aim_after(self.depth - self._chosen_at, fall)
            if len(self._moves) == 1 or self._runner.budget.elapsed >= aim:
                return False
        return self.depth < self._last_depth

    def deepen(self, until: float = math.inf, pause: float = FIRST_PAUSE_NODES) -> bool:
        """Finish a depth, and more while `pause` nodes are not reached. False if `until` are."""
        runner, depth, pause = self._runner, self.depth, pause * (len(self._moves) > 1)
        runner.set_root(self._state)
        while True:
            try:
                work = runner.run_until(until, self._kernel, self._moves, pause_nodes=int(pause))
            finally:
                self._read()
            if work is None or (self.depth > depth and not self._root[at.SEARCHED]):
                return work is not None

    def glance(self, pause: int = GLANCE_NODES) -> bool:
        """The first `deepen`, on any thread. False if it has yet to be called."""
        runner = self._runner
        runner.set_root(self._state)
        has_ended = runner.run_briefly(self._kernel, self._moves, pause_nodes=pause)
        self._read()
        return has_ended and not self._root[at.SEARCHED]

    def _read(self) -> None:
        root = self._root
        if root[at.ANSWERS] != self._published:
            self._published = root[at.ANSWERS]
            self.answers = self._answers()
        if root[at.DEPTH] > self.depth and self.answers:
            self._note_trend(root[entry(self._count) + at.PLACE], root[at.DEPTH])
        self.depth, self.guessed = root[at.DEPTH], bool(root[at.GUESSED])

    def _note_trend(self, choice: int, depth: int) -> None:
        if choice != self._choice:
            self._choice, self._chosen_at = choice, depth
        utility, estimate = self.answers[0].score
        if not utility:
            earlier = (self._usual_estimate + self._estimate) / 2 if self.depth else estimate
            self._usual_estimate, self._estimate = earlier, estimate

    def _answers(self) -> list[Answer]:
        return [self._answer(entry(self._count + index)) for index in range(self._line_count)]

    def _answer(self, first: int) -> Answer:
        root = self._root
        score = real(root, first + at.UTILITY), real(root, first + at.TIEBREAK)
        return Answer(score, self._line(first), root[at.ANSWER_DEPTH])

    def _line(self, first: int) -> tuple[Any, ...]:
        root, lines = self._root, self._runner.leader.lines
        place, row = root[first + at.PLACE], root[first + at.ROW] * MAX_LINE
        rest = [lines[each] for each in range(row, row + root[first + at.LENGTH])]
        return (*self._moves[place : place + 1], *rest)
