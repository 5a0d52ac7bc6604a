"""The root of expectiminimax, which deepens until no estimate is needed."""

import contextlib
import dataclasses
from typing import Any

from outply.algorithms.common.answer import Answer
from outply.algorithms.common.iterative_deepening import Deepening, first_guess
from outply.algorithms.common.search_record import traits_of
from outply.algorithms.expectiminimax import rollouts, search
from outply.algorithms.expectiminimax.move_filter import FilteredDeepening
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, has_network
from outply.native.program import Program
from outply.runtime import rng, rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.options import Settings
from outply.runtime.tree_runner import TreeRunner

_HOOKS = ("odds", "evaluate", "table_key", "move_priority", "candidate_moves", "value_bounds")


def program_for(game: type[Game]) -> Program:
    traits = tuple(traits_of(game).items())
    kernels = (search.deepen,)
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
        self._settings = settings
        runner.configure(star1="star1" not in settings.without)
        runner.configure(star2="star2" not in settings.without)
        with rule_errors.blamed(state):
            moves = [] if state.turn == CHANCE else list(only or rule_errors.legal_moves(state))
            if settings.seed is not None or settings.variety:
                rng.shuffle(moves, settings.seed)
        self._state, self._moves = state, moves
        self._deepening: Deepening
        if is_narrow(state, settings):
            self._deepening = FilteredDeepening(runner, state, moves, settings.lines)
        else:
            runner.configure(breaks_ties=settings.variety, plain_minimax=settings.depth is not None)
            self._deepening = Deepening(
                runner, search.deepen, state, moves, settings.lines, last_depth=settings.depth
            )

    @property
    def answers(self) -> list[Answer]:
        is_exact, found = not self._deepening.guessed, self._deepening.answers
        found = found or [first_guess(self._state, self._moves)]
        return [dataclasses.replace(each, exact=True) for each in found] if is_exact else found

    def _may_go_on(self) -> bool:
        return self._deepening.guessed and self._deepening.may_go_on(self._settings.clock)

    def glance(self) -> bool:
        """Begin on the caller's thread. Returns whether nothing is left for `search`."""
        self._deepening.glance()
        return not self._may_go_on()

    def search(self) -> None:
        with contextlib.suppress(Exhausted):
            while self._may_go_on():
                self._deepening.deepen()
