"""Iterative deepening: the root of every search to a cut-off, one depth after another."""

import math
from collections.abc import Sequence
from typing import Any

from outply.algorithms.common import principal_variation
from outply.algorithms.common.answer import Answer
from outply.core.game import Game
from outply.native.program import Kernel
from outply.runtime import rule_errors, scores
from outply.runtime.options import MAX_DEPTH
from outply.runtime.runner import TreeRunner
from outply.runtime.scores import Score
from outply.runtime.time_management import Clock


def first_guess(state: Game, moves: list[Any]) -> Answer:
    """The answer before any search: the first move, with the position's estimate."""
    with rule_errors.blamed(state):
        guess = rule_errors.estimate(state, (), state)
    guess = (-guess if state.turn == 1 else guess) if math.isfinite(guess) else 0.0
    return Answer((0.0, guess), tuple(moves[:1]), 0)


class Deepening:
    """The order of the root's moves depends on scores alone, so every backend picks one move."""

    max_depth = MAX_DEPTH

    def __init__(
        self,
        runner: TreeRunner[Any],
        kernel: Kernel,
        state: Game,
        moves: list[Any],
        line_count: int = 1,
        *,
        preference: Sequence[Any] = (),
        plain_minimax: bool = False,
    ) -> None:
        """Among equal moves the first in `preference` wins; without one, the first searched.

        With no moves, as when chance is to move, the kernel scores the root itself.
        """
        self._runner, self._kernel, self._state, self._moves = runner, kernel, state, list(moves)
        self._preference, self._plain_minimax = preference, plain_minimax
        self._line_count = self._width = min(line_count, len(moves)) or 1
        """`_width` is how many moves get an exact score."""
        self._has_one_move = len(moves) == 1
        self.depth = 0
        """The last depth that was finished."""
        self.answers: list[Answer] = []
        """The best lines so far, the best first."""
        self.guessed = True
        """Whether that depth's answer leans on an estimate."""
        self._searched, self._leaders, self._guessing = 0, list[Answer](), False

    def may_go_on(self, depth: int | None, clock: Clock | None = None) -> bool:
        """On a clock, a depth that would hardly finish is not begun, and a lone move is played."""
        if (
            clock
            and self.depth
            and (self._has_one_move or self._runner.budget.elapsed >= clock.aim)
        ):
            return False
        return self.depth < min(depth or MAX_DEPTH, self.max_depth)

    def deepen(self, until: float = math.inf) -> bool:
        """Work on the next depth until `until` nodes are searched. True if it is done."""
        self._runner.set_root(self._state)
        if not self._search_depth(until):
            return False
        self.depth += 1
        self.answers, self.guessed = self._leaders[: self._line_count], self._guessing
        self._searched, self._leaders, self._guessing = 0, [], False
        return True

    def _search_depth(self, until: float) -> bool:
        """Fill `_leaders`, by principal-variation search over one move after another."""
        while self._searched < max(len(self._moves), 1):
            if not self._search_next_move(until):
                return False
            self._searched += 1
        return True

    def _search_next_move(self, until: float) -> bool:
        at, depth = slice(self._searched, self._searched + 1), self.depth + 1
        first, alpha = self._moves[at], scores.WORST
        if len(self._leaders) == self._width:
            last, rank = self._leaders[-1], self._preference.index
            alpha = last.score
            if self._preference and rank(first[0]) < rank(last.line[0]):
                alpha = scores.flip(scores.just_above(scores.flip(alpha)))
            found = self._score(first, depth, alpha, until, principal=False)
            if found is None or found.score <= alpha:
                return found is not None
        found = self._score(first, depth, alpha, until, principal=True)
        if found is not None and found.score > alpha:
            kept = self._leaders[: self._width - 1]
            place = sum(leader.score >= found.score for leader in kept)
            del self._moves[at]
            self._moves[place:place] = first
            kept.insert(place, found)
            self._leaders = kept
            if len(kept) >= self._line_count and (self._searched or not self.answers):
                # They beat the last depth's choice, so use them at once.
                self.answers = kept[: self._line_count]
        return found is not None

    def loses(self, move: Any) -> bool:
        """Within the last depth that was finished."""
        self._runner.set_root(self._state)
        cut = (0.0, -math.inf)
        found = self._score([move], self.depth, cut, math.inf, principal=False)
        return found is not None and found.score <= cut

    def _score(
        self, first: list[Any], depth: int, alpha: Score, until: float, *, principal: bool
    ) -> Answer | None:
        """With a null window, unless it is `principal`."""
        beta = scores.BEST if principal else scores.just_above(alpha)
        work = self._runner.run_until(
            until,
            self._kernel,
            first,
            depth=depth,
            plain_minimax=self._plain_minimax,
            principal=principal,
            alpha_utility=alpha[0],
            alpha_tiebreak=alpha[1],
            beta_utility=beta[0],
            beta_tiebreak=beta[1],
        )
        if work is None:
            return None
        self._guessing |= work.guesses > 0
        rest = principal_variation.read(work, 1) if principal and first else ()
        return Answer((work.score_utility, work.score_tiebreak), (*first, *rest), depth)
