"""Iterative deepening: the root of `alphabeta` or `expectiminimax`, one depth after another."""

import math
from typing import Any, Protocol

from outply.algorithms.alphabeta import pvs
from outply.algorithms.common import principal_variation
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.search_record import Search
from outply.core.game import Game
from outply.native.program import Kernel
from outply.runtime import scores
from outply.runtime.options import MAX_DEPTH
from outply.runtime.runner import TreeRunner
from outply.runtime.scores import Score


class Deepener(Protocol):
    max_depth: int
    depth: int
    """The last depth that was finished."""
    answers: list[Answer]
    """The best lines so far, the best first."""
    guessed: bool
    """Whether that depth's answer leans on an estimate."""

    def deepen(self, until: float) -> bool:
        """Work on the next depth until `until` nodes are searched. True if it is done."""


class Deepening:
    """The order of the root's moves depends on scores alone, so every backend picks one move."""

    max_depth = MAX_DEPTH

    def __init__(
        self,
        runner: TreeRunner[Any],
        state: Game,
        moves: list[Any],
        preference: list[Any],
        *,
        plain_minimax: bool,
        line_count: int = 1,
        kernel: Kernel = pvs.search_move,
    ) -> None:
        """Among equal moves the first in `preference` wins; without one, the first searched."""
        self._preference = preference
        self._runner, self._kernel = runner, kernel
        self._state = state
        self._moves = list(moves)
        self._plain_minimax = plain_minimax
        self._line_count = line_count
        self.depth = 0
        self.answers: list[Answer] = []
        self.guessed = True
        self._start_depth()

    def _start_depth(self) -> None:
        self._searched = 0
        self._leaders: list[Answer] = []
        self._guessing = False

    def deepen(self, until: float) -> bool:
        self._runner.set_root(self._state)
        while self._searched < len(self._moves):
            if not self._search_next_move(until):
                return False
            self._searched += 1
        self.depth += 1
        self.answers, self.guessed = self._leaders, self._guessing
        self._start_depth()
        return True

    def _search_next_move(self, until: float) -> bool:
        alpha = scores.WORST
        if len(self._leaders) == self._line_count:
            last = self._leaders[-1]
            alpha = last.score
            if self._wins_a_tie(self._moves[self._searched], last.line[0]):
                alpha = scores.flip(scores.just_above(scores.flip(alpha)))
            work = self._run_next(alpha, scores.just_above(alpha), until, principal=False)
            if work is None or _score(work) <= alpha:
                return work is not None
        work = self._run_next(alpha, scores.BEST, until, principal=True)
        if work is not None and _score(work) > alpha:
            move = self._moves.pop(self._searched)
            kept = self._leaders[: self._line_count - 1]
            place = sum(leader.score >= _score(work) for leader in kept)
            self._moves.insert(place, move)
            kept.insert(
                place,
                Answer(_score(work), (move, *principal_variation.read(work, 1)), self.depth + 1),
            )
            self._leaders = kept
            if len(kept) == self._line_count and (self._searched or not self.answers):
                self.answers = kept  # They beat the last depth's choice, so use them at once.
        return work is not None

    def _wins_a_tie(self, move: Any, leader: Any) -> bool:
        return bool(self._preference) and self._preference.index(move) < self._preference.index(
            leader
        )

    def loses(self, move: Any) -> bool:
        """Within the last depth that was finished."""
        self._runner.set_root(self._state)
        cut = (0.0, -math.inf)
        work = self._run(move, self.depth, cut, scores.just_above(cut), math.inf, False)
        return work is not None and _score(work) <= cut

    def _run_next(
        self, alpha: Score, beta: Score, until: float, *, principal: bool
    ) -> Search | None:
        return self._run(self._moves[self._searched], self.depth + 1, alpha, beta, until, principal)

    def _run(
        self, move: Any, depth: int, alpha: Score, beta: Score, until: float, principal: bool
    ) -> Search | None:
        work = self._runner.run_until(
            until,
            self._kernel,
            [move],
            depth=depth,
            plain_minimax=self._plain_minimax,
            principal=principal,
            alpha_utility=alpha[0],
            alpha_tiebreak=alpha[1],
            beta_utility=beta[0],
            beta_tiebreak=beta[1],
        )
        self._guessing |= work is not None and work.guesses > 0
        return work


def _score(work: Search) -> Score:
    return work.score_utility, work.score_tiebreak
