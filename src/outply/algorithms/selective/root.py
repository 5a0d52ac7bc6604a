"""Iterative deepening for the selective search, from Python's side."""

from typing import Any

from outply.algorithms.common import principal_variation
from outply.algorithms.common import root_search as at
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.iterative_deepening import Deepening
from outply.algorithms.selective import aspiration, int_scores, search, techniques
from outply.algorithms.selective.record import Selective
from outply.core.game import Game, defines, has_learned_margins
from outply.runtime import rule_errors
from outply.runtime.options import TECHNIQUES
from outply.runtime.tree_runner import TreeRunner

_HOOKS_NEEDED = {
    techniques.NULL_MOVE: "play_null",
    techniques.REDUCTIONS: "move_gain",
    techniques.FUTILITY: "move_gain",
    techniques.REVERSE_FUTILITY: "move_gain",
    techniques.LATE_MOVE_PRUNING: "move_gain",
    techniques.EXCHANGE_PRUNING: "move_loss",
}
_BY_MARGINS = {techniques.REDUCTIONS, techniques.FUTILITY, techniques.REVERSE_FUTILITY}
"""An NNUE switches these on without a hook."""


class SelectiveDeepening(Deepening):
    max_depth = search.MAX_DEPTH

    def __init__(
        self,
        runner: TreeRunner[Selective],
        state: Game,
        moves: list[Any],
        line_count: int = 1,
        *,
        last_depth: int | None = None,
        most_utility: float,
        techniques: int,
    ) -> None:
        super().__init__(runner, aspiration.deepen, state, moves, line_count, last_depth=last_depth)
        configure(runner, state, most_utility, techniques)
        runner.leader.line_lengths[0] = 0

    def _read(self) -> None:
        """The last depth's choice goes first, so a move that has beaten it is used at once."""
        super()._read()
        work, root = self._runner.leader, self._root
        if work.line_lengths[0] and not root[at.LEADERS]:
            place, score = (root[at.entry(0) + word] for word in (at.PLACE, at.TIEBREAK))
            line = self._moves[place], *principal_variation.read(work, 0)[1:]
            if not self.answers or line[0] != self.answers[0].line[0]:
                others = (each for each in self.answers if each.line[0] != line[0])
                found = self._scored(score, line, self.depth + 1)
                self.answers = [found, *others][: self._line_count]

    def _answers(self) -> list[Answer]:
        return sorted(super()._answers(), key=lambda answer: answer.score, reverse=True)

    def _answer(self, first: int) -> Answer:
        root = self._root
        return self._scored(root[first + at.TIEBREAK], self._line(first), root[at.ANSWER_DEPTH])

    def _scored(self, score: int, line: tuple[Any, ...], depth: int) -> Answer:
        utility, tiebreak = int_scores.as_score(score, self._state.evaluation_unit)
        if utility and len(line) == abs(tiebreak):
            utility = self._in_full(utility, line)
        return Answer((utility, tiebreak), line, depth)

    def _in_full(self, utility: float, line: tuple[Any, ...]) -> float:
        """A score holds only a utility's first digits. The end of its line has them all."""
        route = rule_errors.own_moves(self._state, line)
        with rule_errors.blamed(self._state, route):
            if (end := rule_errors.reached(self._state, route)).is_over():
                utility = float(rule_errors.utility(self._state, route, end))
                return -utility if self._state.turn else utility
        return utility


def configure(runner: TreeRunner[Any], state: Game, most_utility: float, techniques: int) -> None:
    runner.configure(
        techniques=techniques,
        points_per_value=int_scores.UNIT / state.evaluation_unit,
        value_per_point=state.evaluation_unit / int_scores.UNIT,
        largest_utility=most_utility,
    )


def techniques_for(game: type[Game], without: tuple[str, ...] = ()) -> int:
    chosen = {1 << place for place, name in enumerate(TECHNIQUES) if name not in without}
    found = sum(each for each in chosen if defines(game, _HOOKS_NEEDED.get(each, "play")))
    return found | sum(chosen & _BY_MARGINS) if has_learned_margins(game) else found
