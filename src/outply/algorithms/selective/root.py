"""Iterative deepening for the selective search, with aspiration windows and several best lines."""

from typing import Any

from outply.algorithms.common import principal_variation
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.iterative_deepening import Deepening
from outply.algorithms.selective import int_scores, search, techniques
from outply.algorithms.selective.record import Selective
from outply.core.game import Game, defines
from outply.runtime import rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.options import TECHNIQUES
from outply.runtime.runner import TreeRunner

_HOOKS_NEEDED = {
    techniques.NULL_MOVE: "play_null",
    techniques.REDUCTIONS: "move_gain",
    techniques.FUTILITY: "move_gain",
    techniques.REVERSE_FUTILITY: "move_gain",
    techniques.LATE_MOVE_PRUNING: "move_gain",
    techniques.EXCHANGE_PRUNING: "move_loss",
}
_FIRST_MARGIN, _LAST_MARGIN = 18, 5000
_LEAST_ASPIRING_DEPTH = 5


class SelectiveDeepening(Deepening):
    """Its searches are many and short, so the kernel takes all of the root's moves at once."""

    max_depth = search.MAX_DEPTH

    def __init__(
        self,
        runner: TreeRunner[Selective],
        state: Game,
        moves: list[Any],
        *,
        most_utility: float,
        without: tuple[str, ...] = (),
        line_count: int = 1,
    ) -> None:
        super().__init__(runner, search.search_root, state, moves, line_count)
        self._techniques = _techniques_for(type(state), without)
        self._most_utility = most_utility
        self._hints = [(0, 0)] * self._line_count
        """Each line's last score, and the tag of its move."""

    def _search_depth(self, until: float) -> bool:
        while len(self._leaders) < self._line_count:
            if not self._find_line(until):
                return False
        self._leaders.sort(key=lambda answer: answer.score, reverse=True)
        self._guessing = self.depth + 1 < self.max_depth
        return True

    def _find_line(self, until: float) -> bool:
        """The best of the moves that lead no line yet, in a window around its last score."""
        taken = [answer.line[0] for answer in self._leaders]
        moves = [move for move in self._moves if move not in taken] if taken else self._moves
        aspires = self._techniques & techniques.ASPIRATION and self.depth >= _LEAST_ASPIRING_DEPTH
        guess, margin = self._hints[len(taken)][0], _FIRST_MARGIN if aspires else _LAST_MARGIN
        floor, ceiling = self._edge(guess, -margin), self._edge(guess, margin)
        while (work := self._run(moves, floor, ceiling, until)) is not None:
            if floor < work.score < ceiling:
                self._leaders.append(self._answer_in(work))
                return True
            margin *= 2
            if work.score <= floor:
                floor = self._edge(work.score, -margin)
            else:
                ceiling = self._edge(work.score, margin)
        return False

    def _edge(self, score: int, margin: int) -> int:
        """Of a window, so many points from a score. It lies beyond the score on any scale."""
        step = 1 if margin > 0 else -1
        if int_scores.is_decided(score) or abs(margin) >= _LAST_MARGIN:
            return step * int_scores.INFINITE
        shift = margin * self._state.evaluation_unit / int_scores.UNIT
        return int_scores.of_value(int_scores.value_of(score) + shift) + step

    def _run(self, moves: list[Any], floor: int, ceiling: int, until: float) -> Selective | None:
        self._runner.leader.line_lengths[0] = 0  # The kernel may not get to start.
        try:
            work: Selective | None = self._runner.run_until(
                until,
                self._kernel,
                moves,
                depth=self.depth + 1,
                floor=floor,
                ceiling=ceiling,
                root_tag=self._hints[len(self._leaders)][1],
                techniques=self._techniques,
                points_per_value=int_scores.UNIT / self._state.evaluation_unit,
                value_per_point=self._state.evaluation_unit / int_scores.UNIT,
                most_utility=self._most_utility,
            )
        except Exhausted:
            self._take_note(self._runner.leader)
            raise
        self._take_note(work or self._runner.leader)
        return work

    def _take_note(self, work: Selective) -> None:
        """The last depth's choice goes first, so a move that beats it is used at once."""
        if work.line_lengths[0]:
            self._hints[len(self._leaders)] = work.root_score, work.root_tag
            answer = self._answer_in(work)
            if not self._leaders and (
                not self.answers or answer.line[0] != self.answers[0].line[0]
            ):
                others = (each for each in self.answers if each.line[0] != answer.line[0])
                self.answers = [answer, *others][: self._line_count]

    def _answer_in(self, work: Selective) -> Answer:
        utility, tiebreak = int_scores.as_score(work.root_score, self._state.evaluation_unit)
        line = principal_variation.read(work, 0)
        if utility and len(line) == abs(tiebreak):
            utility = self._in_full(utility, line)
        return Answer((utility, tiebreak), line, self.depth + 1)

    def _in_full(self, utility: float, line: tuple[Any, ...]) -> float:
        """A score holds only a utility's first digits. The end of its line has them all."""
        route = rule_errors.own_moves(self._state, line)
        with rule_errors.blamed(self._state, route):
            if (end := rule_errors.reached(self._state, route)).is_over():
                utility = rule_errors.utility(self._state, route, end)
                return -utility if self._state.turn else utility
        return utility


def _techniques_for(game: type[Game], without: tuple[str, ...]) -> int:
    chosen = {1 << place for place, name in enumerate(TECHNIQUES) if name not in without}
    return sum(each for each in chosen if defines(game, _HOOKS_NEEDED.get(each, "play")))
