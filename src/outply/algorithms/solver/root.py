"""The solver's root, which closes in on the exact score with one null-window cut after another."""

import math
from collections.abc import Iterator
from typing import Any, Protocol

from outply.algorithms.common.answer import Answer
from outply.algorithms.solver import null_window
from outply.core import hooks
from outply.core.game import Game
from outply.runtime import rule_errors, scores
from outply.runtime.scores import Score
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import MAX_PLIES

MAX_LINE = 1000
"""The longest proved line that is worked out."""
_FORESIGHT = 32


class Prover(Protocol):
    """Makes the solver's tests."""

    @property
    def nodes(self) -> int: ...

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None: ...

    def bound(self, moves: list[Any], cut: Score, until: float) -> Score | None:
        """Of the first move: a floor above the cut or a ceiling below it.

        None if `nodes` reached `until`. The other moves will be asked about next, if it fails.
        """


class LocalProver:
    def __init__(
        self,
        runner: TreeRunner[null_window.Proof],
        utilities: tuple[float, float],
        max_plies: int = MAX_PLIES,
    ) -> None:
        self._runner, self._utilities, self._max_plies = runner, utilities, max_plies

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None:
        self._runner.set_root(state, origin, route)

    @property
    def nodes(self) -> int:
        return self._runner.nodes

    def bound(self, moves: list[Any], cut: Score, until: float) -> Score | None:
        work = self._runner.run_until(
            until,
            null_window.prove_move,
            moves[:1],
            max_plies=self._max_plies,
            cut_utility=cut[0],
            cut_tiebreak=cut[1],
            least_utility=self._utilities[0],
            most_utility=self._utilities[1],
        )
        return None if work is None else (work.score_utility, work.score_tiebreak)


class Solver:
    def __init__(
        self, prover: Prover, state: Game, moves: list[Any], *, distance: bool = True
    ) -> None:
        """Without `distance`, it is content with the utility."""
        self.prover, self._parts = prover, 2 if distance else 1
        self._state = state
        self._moves = list(moves)
        self._ceilings = [scores.BEST] * len(moves)
        self._cuts_made = 0
        self.best: tuple[Score, Any] = scores.WORST, moves[0]
        """A score, and a move that is proved to reach it."""

    @property
    def upper(self) -> Score:
        """A score that no move exceeds."""
        return max(self._ceilings)

    def learn(self, move: Any, score: Score) -> None:
        """Take in a cut-off search's answer. Its wins and losses rest on no estimate."""
        if score[0] > 0 and score > self.best[0]:
            self._lead_with(self._moves.index(move), score)
        elif score[0] < 0:
            self._ceilings = [min(ceiling, score) for ceiling in self._ceilings]

    def suggest(self, move: Any) -> None:
        """Try this move next after the one that leads, if any has been proved to."""
        index, front = self._moves.index(move), int(self.best[0] > scores.WORST)
        if index > front:
            self._moves.insert(front, self._moves.pop(index))
            self._ceilings.insert(front, self._ceilings.pop(index))

    def confirm(self, score: Score, until: float) -> bool:
        """Settle whether the winner does as well as this. False if the nodes ran out first."""
        self.prover.set_root(self._state)
        cut = (score[0], score[1] - math.copysign(0.5, score[0]))
        return not self.best[0] < cut < self.upper or self._test(cut, until)

    def solve(self, until: float) -> bool:
        """Work until the prover has searched `until` nodes. True if the score is then exact."""
        self.prover.set_root(self._state)
        while self.best[0][: self._parts] < self.upper[: self._parts]:
            if not self._test(self._next_cut(), until):
                return False
            self._cuts_made += 1
        return True

    def answers(self, preference: list[Any]) -> Iterator[Answer]:
        """Once it is solved: the answer, with ever more of its line. `preference` breaks ties."""
        score, line = self.best[0], list[Any]()
        if self._parts == 1:
            outcome = (score[0], -math.copysign(math.inf, score[0])) if score[0] else scores.DRAW
            yield Answer(outcome, (self.best[1],), 1, exact=True)
            return
        yield Answer(score, (self.best[1],), int(abs(score[1])) or 1, exact=True)
        self._prefer(preference)
        for move in self._line():
            line.append(move)
            yield Answer(score, tuple(line), int(abs(score[1])) or len(line), exact=True)

    def _next_cut(self) -> Score:
        lower, upper = self.best[0], self.upper
        if lower[0] <= 0 < upper[0]:
            return (0.0, math.inf)
        if lower[0] < 0 <= upper[0]:
            return (0.0, -math.inf)
        if lower[0] > 0:
            return self._cut_between_wins(lower, upper)
        return scores.flip(self._cut_between_wins(scores.flip(upper), scores.flip(lower)))

    def _cut_between_wins(self, lower: Score, upper: Score) -> Score:
        if lower[0] < upper[0]:
            # Halving the gap is quick, but only asking for any gain at all can close it.
            leap = min(lower[0] / 2 + upper[0] / 2, 2 * lower[0])
            return (leap if self._cuts_made % 2 and leap < upper[0] else lower[0], math.inf)
        fewest, most = -upper[1], -lower[1]
        plies = 2 * fewest + 2 if math.isinf(most) else most - 1 - (most - fewest) // 8
        return (lower[0], -plies - 0.5)

    def _test(self, cut: Score, until: float) -> bool:
        """Bring `best` above the cut or `upper` below it. False if the nodes ran out first."""
        # A first pass looks only at what the children's bounds and the table say.
        for is_first_pass in (True, False):
            for index in range(len(self._moves)):
                if self._ceilings[index] < cut:
                    continue
                score = self._bound(index, cut, self.prover.nodes + 1 if is_first_pass else until)
                if score is None and not is_first_pass:
                    return False
                if score is not None and score > cut:
                    self._lead_with(index, score)
                    return True
        return True

    def _bound(self, index: int, cut: Score, until: float) -> Score | None:
        later = range(index + 1, min(index + _FORESIGHT, len(self._moves)))
        moves = [self._moves[x] for x in (index, *later) if x == index or self._ceilings[x] > cut]
        score = self.prover.bound(moves, cut, until)
        if score is not None and score < cut:
            self._ceilings[index] = score
        return score

    def _lead_with(self, index: int, score: Score) -> None:
        order = [index, *range(index), *range(index + 1, len(self._moves))]
        self._moves = [self._moves[place] for place in order]
        self._ceilings = [self._ceilings[place] for place in order]
        self.best = score, self._moves[0]

    def _prefer(self, moves: list[Any]) -> None:
        """Once the score is exact, lead with the first of these moves that earns it."""
        score, cut = self.best[0], _just_below(self.best[0])
        for move in moves:
            index = self._moves.index(move)
            if index == 0:
                return
            if self._ceilings[index] > cut and (self._bound(index, cut, math.inf) or cut) > cut:
                self._lead_with(index, score)
                return

    def _line(self) -> Iterator[Any]:
        """Best play by both sides, to the end of the game or until a position repeats."""
        state, (score, move) = self._state, self.best
        route: tuple[Any, ...] = ()
        seen = {Game.table_key(state)}
        while True:
            yield move
            route += (move,)
            side, state = state.turn, hooks.copy(state)
            with rule_errors.blamed(self._state, route):
                state.play(move)
                if state.is_over() or Game.table_key(state) in seen or len(route) == MAX_LINE:
                    return
                moves = sorted(
                    hooks.candidate_moves(state), key=hooks.move_priority.of(state), reverse=True
                )
            seen.add(Game.table_key(state))
            score = scores.earlier(score if state.turn == side else scores.flip(score), -1)
            self.prover.set_root(state, self._state, route)
            move = Solver(self.prover, state, moves)._reach(score)

    def _reach(self, score: Score) -> Any:
        """A move that earns the exact score. One is cheap to confirm, so all take turns."""
        cut, allowance = _just_below(score), 1
        while open_places := [index for index, top in enumerate(self._ceilings) if top > cut]:
            if len(open_places) == 1:
                return self._moves[open_places[0]]
            for index in open_places:
                bound = self._bound(index, cut, self.prover.nodes + allowance)
                if bound is not None and bound > cut:
                    return self._moves[index]
            allowance *= 64 if allowance == 1 else 4
        raise rule_errors.contradiction(self._state)


def _just_below(score: Score) -> Score:
    """The cut between an exact score and the next worse."""
    return (0.0, -math.inf) if score[0] == 0 else (score[0], score[1] - 0.5)
