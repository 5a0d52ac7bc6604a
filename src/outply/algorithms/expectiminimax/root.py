"""`search` for games of chance: one depth after another, until no estimate is needed."""

import contextlib
import dataclasses
import math
import random
from typing import Any

from outply.algorithms.common.answer import Answer
from outply.algorithms.common.iterative_deepening import Deepener, Deepening
from outply.algorithms.common.search_record import traits_of
from outply.algorithms.expectiminimax import rollouts, search
from outply.algorithms.expectiminimax.move_filter import Narrowing
from outply.core import hooks
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, has_network
from outply.native.program import Program
from outply.runtime import rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.options import MAX_DEPTH, Settings
from outply.runtime.runner import TreeRunner

_HOOKS = ("odds", "evaluate", "table_key", "move_priority", "candidate_moves", "value_bounds")


def program_for(game: type[Game]) -> Program:
    traits = tuple(traits_of(game).items())
    kernels = (search.search_move, search.search_root)
    return Program(kernels, search.ChanceSearch, (*REQUIRED_METHODS, *_HOOKS), traits)


def rollout_program_for(game: type[Game]) -> Program:
    program = program_for(game)
    methods = (*program.methods, "playout_move")
    return dataclasses.replace(
        program, kernels=(rollouts.roll_out,), record=rollouts.Rollout, methods=methods
    )


def is_narrow(state: Game, settings: Settings) -> bool:
    """A limit on depth asks for plain expectiminimax."""
    is_free = settings.depth is None and "narrowing" not in settings.without
    return is_free and has_network(type(state))


class ExpectiminimaxSearch:
    """The search of one unfinished position. Other threads may read `answers` at any time."""

    def __init__(
        self,
        runner: TreeRunner[search.ChanceSearch],
        state: Game,
        settings: Settings,
        only: list[Any] | None,
    ) -> None:
        self._runner, self._state, self._settings = runner, state, settings
        self._is_plain, self._is_exact = settings.depth is not None, False
        runner.configure(
            star1="star1" not in settings.without, star2="star2" not in settings.without
        )
        with rule_errors.blamed(state):
            self._moves = [] if state.turn == CHANCE else self._ordered(only)
            guess = rule_errors.estimate(state, (), state)
        guess = (-guess if state.turn == 1 else guess) if math.isfinite(guess) else 0.0
        self._answer = Answer((0.0, guess), tuple(self._moves[:1]), 0)
        self._deepening = self._new_deepening()

    def _new_deepening(self) -> Deepener:
        runner, state, settings = self._runner, self._state, self._settings
        line_count = min(settings.lines, len(self._moves))
        if is_narrow(state, settings):
            runner.configure(narrow_unit=state.evaluation_unit)
            return Narrowing(runner, state, self._moves, line_count)
        return Deepening(
            runner,
            state,
            self._moves,
            list(self._moves) if settings.variety else [],
            plain_minimax=self._is_plain,
            line_count=line_count,
            kernel=search.search_move,
        )

    def _ordered(self, only: list[Any] | None) -> list[Any]:
        moves, settings = list(only or rule_errors.legal_moves(self._state)), self._settings
        if settings.seed is not None or settings.variety:
            random.Random(settings.seed).shuffle(moves)
        return sorted(moves, key=hooks.move_priority.of(self._state), reverse=True)

    @property
    def answers(self) -> list[Answer]:
        found = self._deepening.answers or [self._answer]
        return [dataclasses.replace(each, exact=self._is_exact) for each in found]

    def search(self) -> None:
        clock = self._settings.clock
        with contextlib.suppress(Exhausted):
            for depth in range(1, (self._settings.depth or MAX_DEPTH) + 1):
                self._is_exact = not (self._deepen() if self._moves else self._average(depth))
                is_late = clock and (
                    len(self._moves) == 1 or self._runner.budget.elapsed >= clock.aim
                )
                if self._is_exact or is_late:
                    return

    def _deepen(self) -> bool:
        """Whether the answer leans on an estimate."""
        self._deepening.deepen(math.inf)
        return self._deepening.guessed

    def _average(self, depth: int) -> bool:
        self._runner.set_root(self._state)
        work = self._runner.run(
            search.search_root, self._moves, depth=depth, plain_minimax=self._is_plain
        )
        self._answer = Answer((0.0, work.score_tiebreak), (), depth)
        return bool(work.guesses)
