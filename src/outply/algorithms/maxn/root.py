"""The root of max^n and paranoid search, which deepens until no estimate is needed."""

import contextlib
import dataclasses
import math
from typing import Any

from outply.algorithms.common import principal_variation
from outply.algorithms.common.answer import Answer
from outply.algorithms.maxn import search
from outply.algorithms.maxn.record import EVERYONE, LENGTH, ROW, Maxn
from outply.core import hooks, multiplayer
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, defines
from outply.native.program import Program
from outply.runtime import rng, rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.options import MAX_DEPTH, Settings
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import MAX_PLIES, real

_LEAST_GROWTH, _MOST_GROWTH = 1.5, 8.0
"""Of the time from one depth to the next, as it is foreseen."""


def program_for(game: type[Game]) -> Program:
    traits = (
        ("is_multiplayer", True),
        ("has_estimates", defines(game, "evaluate")),
        ("has_bounds", defines(game, "value_bounds")),
    )
    methods = (*REQUIRED_METHODS, "odds", "evaluate", "table_key", "value_bounds")
    return Program((search.search,), Maxn, methods, traits)


class MaxnSearch:
    """The search of one unfinished position. Other threads may read `answers` at any time."""

    def __init__(
        self,
        runner: TreeRunner[Maxn],
        state: Any,
        settings: Settings,
        only: list[Any] | None,
        *,
        is_paranoid: bool,
        is_solving: bool,
    ) -> None:
        self._runner, self._state, self._settings = runner, state, settings
        self._is_solving, self._mover = is_solving, max(state.turn, 0)
        self._keeps_order = is_solving or settings.has_own_depth
        with rule_errors.blamed(state):
            moves = [] if state.turn == CHANCE else list(only or rule_errors.legal_moves(state))
            guess = rule_errors.estimate(state, (), state)
        if settings.variety or (settings.seed is not None and not self._keeps_order):
            rng.shuffle(moves, settings.seed)
        self._moves, teams = moves, multiplayer.teams_of(state)
        self.answers = [Answer((0.0, 0.0), tuple(moves[:1]), 0, values=guess)]
        runner.configure(
            players=len(teams),
            max_total=state.max_total,
            seat=self._mover if is_paranoid and len(teams) > 1 else EVERYONE,
            allies=sum((x == teams[self._mover]) << at for at, x in enumerate(teams)),
            keeps_order=self._keeps_order,
        )

    def search(self) -> None:
        self._runner.set_root(self._state)
        budget, depth, taken = self._runner.budget, 0, math.inf
        natural = order = list(range(len(self._moves) or 1))
        last = self._settings.depth or MAX_DEPTH
        with contextlib.suppress(Exhausted):
            while depth < last and not self.answers[0].exact:
                # Nothing that a shallow search finds speeds up a deeper one in the game's order.
                depth = min(last, 2 * depth or 1) if self._keeps_order else depth + 1
                started, found = budget.elapsed, self._at_depth(depth, order)
                if found[0][1].exact and order != natural:
                    found = self._at_depth(depth, natural)
                self.answers = [answer for _, answer in found[: self._settings.lines]]
                if not self._keeps_order:
                    # An earlier choice keeps a tie, so a win is not put off for ever.
                    order = [found[0][0], *(each for each in order if each != found[0][0])]
                    before, taken = taken, budget.elapsed - started
                    growth = taken / before if before else _LEAST_GROWTH  # A clock may be coarse.
                    if self._is_late(taken * min(max(growth, _LEAST_GROWTH), _MOST_GROWTH)):
                        return

    def _is_late(self, foreseen: float) -> bool:
        """A depth that is not finished is of no use."""
        budget, clock = self._runner.budget, self._settings.clock
        if clock and (len(self._moves) == 1 or budget.elapsed >= clock.aim):
            return True
        return budget.elapsed + foreseen > budget.seconds

    def _at_depth(self, depth: int, order: list[int]) -> list[tuple[int, Answer]]:
        """The best first, each with its place. Beyond those that are wanted, they may be bounds."""
        found, guesses, wanted = list[tuple[int, Answer]](), 0, self._settings.lines
        for place in order:
            best = found[wanted - 1][1].score[1] if len(found) >= wanted else -math.inf
            work = self._runner.run(search.search, self._moves, tried=place, depth=depth, best=best)
            guesses += work.guesses
            found.append((place, self._answer(work, place, depth)))
            found.sort(key=lambda each: self._rank(each[1]))
            del found[wanted:]
        if guesses:
            return [(place, dataclasses.replace(each, length=None)) for place, each in found]
        return [(place, dataclasses.replace(each, exact=True)) for place, each in found]

    def _rank(self, answer: Answer) -> tuple[float, float]:
        is_alone = hooks.player_count(self._state) == 1
        return -answer.score[1], (answer.length or math.inf) if is_alone else 0

    def _answer(self, work: Maxn, place: int, depth: int) -> Answer:
        row = ROW * bool(self._moves)
        values = tuple(real(work.payoffs, row + player) for player in range(work.players))
        line = (self._moves[place], *principal_variation.read(work, 1)) if self._moves else ()
        length = work.payoffs[row + LENGTH] + 1
        is_known = length <= MAX_PLIES and not work.has_chance
        score = 0.0, values[self._mover]
        return Answer(score, line, depth, values=values, length=length if is_known else None)
