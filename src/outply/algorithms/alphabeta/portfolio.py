"""The portfolio for games without chance or secrets: deepening and the solver take turns.

Deepening always has a move ready and finds short wins first. Only the solver can tell that a game
with cycles is drawn, and with the game's hooks it is far faster. `search` deepens, and calls on the
solver once the end is in sight. `solve` proves, and leaves deepening a small share.

A game with selective hooks is deepened selectively. That proves nothing, so it only gives hints to
the solver's mate search.
"""

import contextlib
import dataclasses
import math
import random
from collections.abc import Callable
from typing import Any

from outply.algorithms.alphabeta import pvs
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.iterative_deepening import Deepening, first_guess
from outply.algorithms.common.search_record import traits_of
from outply.algorithms.selective import search as selective
from outply.algorithms.selective.record import Selective
from outply.algorithms.selective.root import SelectiveDeepening
from outply.algorithms.solver import null_window
from outply.algorithms.solver.mate_ladder import MateLadder
from outply.algorithms.solver.null_window import Proof
from outply.algorithms.solver.root import LocalProver, Solver
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game, defines, is_selective
from outply.native.program import Kernel, Program
from outply.runtime import rule_errors, scores
from outply.runtime.budget import Exhausted
from outply.runtime.options import Settings
from outply.runtime.runner import TooDeep, TreeRunner
from outply.runtime.time_management import Clock
from outply.runtime.workspace import MAX_PLIES

HOOKS = (
    "evaluate",
    "table_key",
    "move_priority",
    "candidate_moves",
    "value_bounds",
    "soonest_win",
    "max_plies_left",
    "endgame_index",
    "plies_to_spare",
)
_FIRST_TURN_NODES = 200
_LEAST_MATE_NODES = 20_000


def search_program(game: type[Game]) -> Program:
    methods: tuple[str, ...] = (*REQUIRED_METHODS, *HOOKS)
    kernel: Kernel = pvs.search_move
    record, traits = Proof, traits_of(game)
    if is_selective(game):
        record = Selective
        traits["has_gains"] = defines(game, "move_gain")
        traits["has_losses"] = defines(game, "move_loss")
        traits["has_rough_key"] = defines(game, "rough_key")
        methods += (*hooks.names(hooks.Group.SELECTIVE), "rough_key")
        kernel = selective.search_root
    return Program((kernel, null_window.prove_move), record, methods, tuple(traits.items()))


class Portfolio:
    """The search of one unfinished position. Other threads may read `answer` at any time."""

    def __init__(
        self,
        runner: TreeRunner[Any],
        state: Game,
        utilities: tuple[float, float],
        settings: Settings,
        *,
        only: list[Any] | None,
    ) -> None:
        depth, seed, variety = settings.depth, settings.seed, settings.variety
        self._settings = settings
        self._runner = runner
        self._depth = depth
        self._is_finite = defines(type(state), "max_plies_left")
        with rule_errors.blamed(state):
            needs_all = depth is not None or variety or settings.lines > 1
            self._moves = moves = only or rule_errors.legal_moves(
                state, candidates_only=not needs_all
            )
            if seed is not None or variety:
                random.Random(seed).shuffle(moves)
            self._preference = list(moves) if variety else []
            moves.sort(key=hooks.move_priority.of(state), reverse=True)
            self._extremes = _extremes(state, utilities, all_moves=only is None)
        self._first_guess = first_guess(state, moves)
        self._proved: Answer | None = None
        self._solver = Solver(LocalProver(runner, utilities, depth or MAX_PLIES), state, moves)
        self._obstacle: TooDeep | None = None
        self._ladder: MateLadder | None = None
        self._deepening: Deepening
        lines = settings.lines
        if is_selective(type(state)):
            most, without = max(map(abs, utilities)), settings.without
            self._deepening = SelectiveDeepening(
                runner, state, moves, most_utility=most, without=without, line_count=lines
            )
            self._ladder = MateLadder(self._solver, self._extremes, depth or selective.MAX_DEPTH)
        else:
            self._deepening = Deepening(
                runner,
                pvs.search_move,
                state,
                moves,
                lines,
                preference=self._preference,
                plain_minimax=depth is not None,
            )

    @property
    def has_met_a_cycle(self) -> bool:
        return any(work.assumptions for work in self._runner.records)

    @property
    def answers(self) -> list[Answer]:
        """The best lines, the best first."""
        return self._deepening.answers[:] if self._deepening.answers[1:] else [self.answer]

    @property
    def answer(self) -> Answer:
        if self._proved is not None:
            return self._proved
        answer = (self._deepening.answers or [self._first_guess])[0]
        lower, move = self._solver.best
        # A proved win beats any guess, and so does a proved draw when nothing better is left.
        if (lower[0] > 0 and lower > answer.score) or (
            lower[0] == 0 and self._solver.upper[0] <= 0
        ):
            return Answer(lower, (move,), answer.depth)
        return answer

    def search(self) -> None:
        with contextlib.suppress(Exhausted):
            while self._may_deepen(self._settings.clock):
                before = self._runner.nodes
                self._deepen(math.inf)
                in_sight = self.answer.score[0] != 0 or not self._deepening.guessed
                if self._settings.lines > 1:
                    if not self._deepening.guessed:
                        return
                elif self._ladder and (in_sight or self._is_finite):
                    spent = self._runner.nodes - before
                    self._prove(_LEAST_MATE_NODES + spent if in_sight else spent // 2)
                elif self._depth is None and (in_sight or self._is_finite):
                    self._prove(_FIRST_TURN_NODES + self._runner.nodes // (1 if in_sight else 2))

    def solve(self, give_way: Callable[[], bool]) -> None:
        """`give_way` is asked between turns whether to stop, for another method to try."""
        # Where the game is known to end, the solver needs no help to find a short win.
        ladder, solver = self._ladder, self._solver
        share = 256 if self._is_finite and not ladder else 8
        turn, growth = (16 * _FIRST_TURN_NODES, 1.5) if ladder else (_FIRST_TURN_NODES, 4)
        with contextlib.suppress(Exhausted):
            while self._proved is None and not give_way():
                is_last_resort = self._obstacle is not None and not ladder
                until = math.inf if is_last_resort else self._runner.nodes + turn
                while self._may_deepen() and not (ladder and solver.best[0][0] > 0):
                    if not self._deepen(until):
                        break
                self._prove(turn * share)
                is_spent = ladder.is_done if ladder else is_last_resort
                if is_spent and self._obstacle is not None and self._proved is None:
                    if self._depth is None:
                        raise self._obstacle
                    return
                turn = int(turn * growth)

    def survivors(self) -> list[Any]:
        """The moves that are not seen to lose, at the depth that was reached."""
        lost = []
        with contextlib.suppress(Exhausted):
            for move in self._moves if self._deepening.depth else ():
                if self._deepening.loses(move):
                    lost.append(move)
        return [move for move in self._moves if move not in lost]

    def _may_deepen(self, clock: Clock | None = None) -> bool:
        return self._proved is None and self._deepening.may_go_on(self._depth, clock)

    def _deepen(self, until: float) -> bool:
        if not self._deepening.deepen(until):
            return False
        if self._ladder:
            return True
        answer = self._deepening.answers[0]
        self._solver.learn(answer.line[0], answer.score)
        # Plain minimax sees every line of its length, so it has the soonest win of each size.
        is_extreme = answer.score[0] != 0 and answer.score[0] in self._extremes
        is_plain = self._depth is not None and self._settings.lines == 1
        if is_plain and (is_extreme or not self._deepening.guessed):
            self._proved = dataclasses.replace(answer, exact=True)
        return True

    def _prove(self, nodes: int) -> None:
        if self._ladder:
            self._ladder.climb(self.answer, nodes)
            # Once a win is known, what is left to prove has a limit of its own.
            if self._solver.best[0][0] > 0 or self._solver.upper[0] < 0:
                self._obstacle = None
            elif not self._is_finite:
                nodes //= 16
        if self._proved is not None or self._obstacle is not None:
            return
        try:
            if self._solver.solve(self._runner.nodes + nodes):
                self._settle([self._solver.best[1]])
                self._solver.prefer(self._preference)
                line = []
                for move in self._solver.line():
                    line.append(move)
                    self._settle(line)
        except TooDeep as obstacle:
            self._obstacle = obstacle

    def _settle(self, line: list[Any]) -> None:
        score = self._solver.best[0]
        depth = int(abs(score[1])) if score != scores.DRAW else len(line)
        self._proved = Answer(score, tuple(line), depth, exact=True)


def _extremes(
    state: Game, utilities: tuple[float, float], *, all_moves: bool
) -> tuple[float, float]:
    """The least and the most utility that the player to move can get."""
    (least, most), (low, high) = utilities, hooks.value_bounds(state)
    if state.turn:
        least, most, low, high = -most, -least, -high, -low
    return max(least, low) if all_moves else least, min(most, high)
