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
from collections.abc import Callable
from typing import Any

from outply.algorithms.alphabeta import pvs
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.iterative_deepening import (
    FIRST_PAUSE_NODES,
    GLANCE_NODES,
    Deepening,
    first_guess,
)
from outply.algorithms.common.search_record import traits_of
from outply.algorithms.selective import aspiration
from outply.algorithms.selective import search as selective
from outply.algorithms.selective.record import Selective
from outply.algorithms.selective.root import SelectiveDeepening, techniques_for
from outply.algorithms.solver import null_window
from outply.algorithms.solver.mate_ladder import MateLadder
from outply.algorithms.solver.null_window import Proof
from outply.algorithms.solver.root import LocalProver, Prover, Solver
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game, defines, is_selective
from outply.core.known_rules import KnownRules
from outply.native.program import Kernel, Program
from outply.runtime import rng, rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.options import Settings
from outply.runtime.runner import TooDeep
from outply.runtime.time_management import Clock
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import MAX_PLIES

HOOKS = (
    "evaluate",
    "table_key",
    "move_priority",
    "candidate_moves",
    "value_bounds",
    "soonest_win",
    "latest_win",
    "max_plies_left",
    "endgame_index",
    "plies_to_spare",
)
_FIRST_TURN_NODES = 200
_LEAST_MATE_NODES = 20_000
_PAUSE_NODES = 50_000


def search_program(game: type[Game], *, is_for_selective: bool = False) -> Program:
    methods: tuple[str, ...] = (*REQUIRED_METHODS, *HOOKS)
    kernels: tuple[Kernel, ...] = pvs.deepen, pvs.test_for_loss
    record, traits = Proof, traits_of(game)
    if is_for_selective or is_selective(game):
        record = Selective
        traits["has_gains"] = defines(game, "move_gain")
        traits["has_losses"] = defines(game, "move_loss")
        traits["has_rough_key"] = defines(game, "rough_key")
        traits["has_structures"] = defines(game, "structures")
        methods += hooks.names(hooks.Group.SELECTIVE)
        kernels = (aspiration.deepen,)
    return Program((*kernels, null_window.prove_move), record, methods, tuple(traits.items()))


class Portfolio:
    """The search of one unfinished position. Other threads may read `answer` at any time."""

    exact_fields = "_is_finite", "_is_selective"
    """An export compiles these in, and so leaves out the search that the game has no use for."""

    def __init__(
        self,
        runner: TreeRunner[Any],
        state: Game,
        known: KnownRules,
        utilities: tuple[float, float],
        settings: Settings,
        *,
        only: list[Any] | None,
    ) -> None:
        depth, variety, lines = settings.depth, settings.variety, settings.lines
        self._runner, self._state, self._settings, self._depth = runner, state, settings, depth
        self._utilities, self._has_all_moves = utilities, only is None
        self._is_finite, self._is_selective = known.of_class(_kind_of)
        self._is_alone = depth and not (self._is_selective or settings.clock)
        """Only the solver and a clock need a word between depths."""
        with rule_errors.blamed(state):
            needs_all = depth is not None or variety or lines > 1
            moves = only or rule_errors.legal_moves(state, candidates_only=not needs_all)
        self._moves = moves = list(moves)
        if settings.seed is not None or variety:
            rng.shuffle(moves, settings.seed)
        self.prover: Prover = LocalProver(runner, utilities, depth or MAX_PLIES)
        self._proved: Answer | None = None
        self._deepest: Answer | None = None
        """That of the last depth that was finished."""
        self._solver: Solver | None = None
        self._ladder: MateLadder | None = None
        self._obstacle: TooDeep | None = None
        self._nodes_to_prove = 0
        self._deepening: Deepening
        if self._is_selective:
            without = settings.without
            self._deepening = SelectiveDeepening(
                *(runner, state, moves, lines),
                last_depth=depth,
                most_utility=max(-utilities[0], utilities[1]),
                techniques=known.remember(without, lambda: techniques_for(type(state), without)),
            )
        else:
            runner.configure(breaks_ties=variety, plain_minimax=depth is not None)
            self._deepening = Deepening(runner, pvs.deepen, state, moves, lines, last_depth=depth)

    def _started_solver(self) -> Solver:
        """Most short searches need none."""
        if self._solver is None:
            state, distance = self._state, self._settings.distance
            with rule_errors.blamed(state):
                moves = sorted(self._moves, key=hooks.move_priority.of(state), reverse=True)
            self._solver = Solver(self.prover, state, moves, distance=distance)
            if self._is_selective:
                longest = self._depth or selective.MAX_DEPTH
                self._ladder = MateLadder(self._solver, self._extremes(), longest)
        return self._solver

    def _extremes(self) -> tuple[float, float]:
        """The least and the most utility that the player to move can get."""
        with rule_errors.blamed(self._state):
            (least, most), (low, high) = self._utilities, hooks.value_bounds(self._state)
            if self._state.turn:
                least, most, low, high = -most, -least, -high, -low
            return max(least, low) if self._has_all_moves else least, min(most, high)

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
        answer = (self._deepening.answers or [first_guess(self._state, self._moves)])[0]
        if self._solver is None:
            return answer
        lower, move = self._solver.best
        # A proved win beats any guess, and so does a proved draw when nothing better is left.
        if (lower[0] > 0 and lower > answer.score) or (
            lower[0] == 0 and self._solver.upper[0] <= 0
        ):
            return Answer(lower, (move,), answer.depth)
        return answer

    def glance(self) -> bool:
        """Begin `search` on the caller's thread. Returns whether nothing is left of it."""
        if self._deepening.glance(GLANCE_NODES if self._is_alone else FIRST_PAUSE_NODES):
            self._take_depth()
            self._plan_proof(self._runner.nodes)
        return not (self._nodes_to_prove or self._may_search_deeper())

    def search(self) -> None:
        with contextlib.suppress(Exhausted):
            while True:
                if self._nodes_to_prove:
                    self._prove(self._nodes_to_prove)
                if not self._may_search_deeper():
                    return
                before = self._runner.nodes
                self._deepen(math.inf)
                self._plan_proof(self._runner.nodes - before)

    def _may_search_deeper(self) -> bool:
        is_whole = self._settings.lines > 1 and not self._deepening.guessed
        return not is_whole and self._may_deepen(self._settings.clock)

    def _plan_proof(self, spent: int) -> None:
        """After a depth that took so many nodes."""
        in_sight = self.answer.score[0] != 0 or not self._deepening.guessed
        self._nodes_to_prove = 0
        if self._settings.lines > 1 or not (in_sight or self._is_finite):
            return
        if self._is_selective:
            self._nodes_to_prove = _LEAST_MATE_NODES + spent if in_sight else spent // 2
        elif self._depth is None:
            self._nodes_to_prove = _FIRST_TURN_NODES + self._runner.nodes // (1 if in_sight else 2)

    def solve(self, give_way: Callable[[], bool]) -> None:
        """`give_way` is asked between turns whether to stop, for another method to try."""
        # Where the game is known to end, the solver needs no help to find a short win.
        solver, ladder = self._started_solver(), self._ladder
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
        lost, runner, depth = [], self._runner, self._deepening.depth
        runner.set_root(self._state)
        with contextlib.suppress(Exhausted):
            for move in self._moves if depth and not self._is_selective else ():
                work = runner.run(pvs.test_for_loss, [move], depth=depth)
                if (work.score_utility, work.score_tiebreak) <= pvs.LOSS_CUT:
                    lost.append(move)
        return [move for move in self._moves if move not in lost]

    def _may_deepen(self, clock: Clock | None = None) -> bool:
        return self._proved is None and self._deepening.may_go_on(clock)

    def _deepen(self, until: float) -> bool:
        if not self._deepening.deepen(until, _PAUSE_NODES if self._is_alone else FIRST_PAUSE_NODES):
            return False
        self._take_depth()
        return True

    def _take_depth(self) -> None:
        if self._is_selective:
            return
        answer = self._deepest = self._deepening.answers[0]
        if self._depth is not None and self._settings.lines == 1:
            # Plain minimax sees every line of its length, so it has the soonest win of each size.
            is_extreme = answer.score[0] != 0 and answer.score[0] in self._extremes()
            if is_extreme or not self._deepening.guessed:
                self._proved = dataclasses.replace(answer, exact=True)

    def _prove(self, nodes: int) -> None:
        solver = self._started_solver()
        if self._deepest is not None:
            solver.learn(self._deepest.line[0], self._deepest.score)
        if self._ladder:
            self._ladder.climb(self.answer, nodes)
            # Once a win is known, what is left to prove has a limit of its own.
            if solver.best[0][0] > 0 or solver.upper[0] < 0:
                self._obstacle = None
            elif not self._is_finite:
                nodes //= 16
        if self._proved is not None or self._obstacle is not None:
            return
        try:
            if solver.solve(self.prover.nodes + nodes):
                for answer in solver.answers(self._moves if self._settings.variety else []):
                    self._proved = answer
        except TooDeep as obstacle:
            self._obstacle = obstacle


def _kind_of(game: type[Game]) -> tuple[bool, bool]:
    return defines(game, "max_plies_left"), is_selective(game)
