"""The root of ISMCTS. Of the true state, nothing but the mover's view is used.

Each thread has its own guesses and its own tree, and their results for the first moves are pooled.
"""

import contextlib
import math
import random
from typing import Any, cast

from outply.algorithms.common import infosets
from outply.algorithms.common.answer import Answer
from outply.algorithms.ismcts import determinization, simulation
from outply.algorithms.ismcts.record import Ismcts
from outply.core import hooks, views
from outply.core.game import CHANCE, Game, defines, is_multiplayer
from outply.errors import LimitError, RulesError
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import observations, payoffs, rng, rule_errors
from outply.runtime.budget import Exhausted, share_of
from outply.runtime.runner import Halted
from outply.runtime.tree_runner import TreeRunner

_POOL_MOVES = 1 << 17
_PATIENCE_NODES = {True: 30_000_000, False: 200_000}
"""To find a first guess, compiled or not."""


def program_for(game: type[Game]) -> Program:
    methods = (*infosets.METHODS, "resample", "evaluate", "playout_move", "playout_score")
    traits = (
        ("is_multiplayer", is_multiplayer(game)),
        ("has_estimates", defines(game, "evaluate")),
        ("has_policy", defines(game, "playout_move")),
        ("has_score", defines(game, "playout_score")),
    )
    return Program((simulation.simulate, determinization.note_waypoint), Ismcts, methods, traits)


class IsmctsSearch:
    """Other threads may read its answers at any time."""

    def __init__(
        self,
        runner: TreeRunner[Ismcts],
        backend: Backend,
        state: Game,
        only: list[Any] | None,
        seed: int | None,
        memory_bytes: float,
    ) -> None:
        self._runner, self._backend, self._state = runner, backend, state
        with rule_errors.blamed(state):
            moves = [] if state.turn == CHANCE else only or rule_errors.legal_moves(state)
            self._moves = sorted(moves, key=views.text_of)
            seed_text = moves and f"{seed} {views.text_of(hooks.view(state, state.turn))}"
        chooser = random.Random(None if seed is None else str(seed_text))
        chooser.shuffle(self._moves)
        firsts = backend.new_moves(len(moves) + 1)
        for place, move in enumerate(self._moves):
            firsts[place] = move
        runner.configure(firsts=firsts, first_count=max(len(moves), 1))
        runner.configure(player=max(int(state.turn), 0), lowest=math.inf, highest=-math.inf)
        self._team, own_seed = runner.team(runner.thread_count), chooser.getrandbits(64)
        for work in self._team:
            payoffs.prepare(work, state, len(moves))
            work.rng_state = rng.seeded(own_seed, work.thread)
            work.tallies = new_words(infosets.CHOICE_WORDS * max(len(moves), 1))
            for name, value in infosets.new_table(memory_bytes / len(self._team)).items():
                setattr(work, name, value)

    def run(self, first: Game, limit: float) -> None:
        runner, state, name = self._runner, self._state, type(self._state).__name__
        try:
            with contextlib.suppress(Exhausted):
                runner.set_root(state)
                if state.turn == CHANCE:
                    way = determinization.AS_IT_IS
                elif defines(type(state), "resample"):
                    way = determinization.BY_HOOK
                else:
                    way = self._note_waypoints(first)
                    runner.set_root(first)
                for work in self._team:
                    work.method, work.limit = way, share_of(limit, work.thread, len(self._team))
                runner.run_together(simulation.simulate)
        except Halted as halted:
            if halted.status != determinization.NOT_FOUND:
                raise RulesError(
                    f"{name} has one view with different moves. `outply check` shows the states."
                ) from None
            raise LimitError(
                f"Random play from the start of {name} found no state with the mover's view. Reach "
                "the position with after() or --moves, or give the game a resample() hook."
            ) from None

    def _note_waypoints(self, first: Game) -> int:
        runner, backend = self._runner, self._backend
        with rule_errors.blamed(self._state):
            known = observations.waypoints(self._state, first)
        states = known or [self._state]
        runner.configure(waypoints=new_words(2 * len(states)))
        for count, state in enumerate(states):
            runner.set_root(state)
            runner.run(determinization.note_waypoint, waypoint_count=count)
        runner.configure(waypoint_count=len(states), patience=_PATIENCE_NODES[backend.compiled])
        for work in self._team:
            work.pool_room = _POOL_MOVES
            work.pool = backend.new_moves(_POOL_MOVES + determinization.LONGEST)
            work.guesses_kept = new_words(
                determinization.GUESS_WORDS * determinization.MOST_GUESSES
            )
        return determinization.BY_WAYPOINTS if known else determinization.AT_RANDOM

    def guessed_line(self, chooser: random.Random) -> list[Any]:
        """The moves from the start to one of the guesses that were found without a hook."""
        work = self._team[0]
        words = cast(memoryview, work.guesses_kept)[
            : determinization.GUESS_WORDS * work.guess_count
        ]
        ends, masses = [0, *words[::2]], words.cast("B").cast("d")[1::2].tolist()
        (number,) = chooser.choices(range(work.guess_count), cum_weights=masses)
        return [work.pool[at] for at in range(ends[number], ends[number + 1])]

    def _standings(self) -> list[tuple[float, float]]:
        """Each first move's visits, and its mean for the mover."""
        each = (cast(memoryview, work.tallies).cast("B").cast("d") for work in self._team)
        reals = list(map(sum, zip(*each, strict=True)))
        sign = -1 if self._state.turn == 1 and not is_multiplayer(self._state) else 1
        words = infosets.WEIGHT, infosets.SUM, simulation.INFINITIES
        rows = zip(*(reals[word :: infosets.CHOICE_WORDS] for word in words), strict=True)
        return [
            (n, sign * (infinities * math.inf if 0 < n == abs(infinities) else total / max(n, 1)))
            for n, total, infinities in rows
        ]

    @property
    def simulations(self) -> int:
        return int(sum(visits for visits, _ in self._standings()))

    @property
    def policy(self) -> list[tuple[Any, float]]:
        visits = [each + 1e-300 for each, _ in self._standings()]
        return [(move, n / sum(visits)) for move, n in zip(self._moves, visits, strict=False)]

    def answers(self, count: int) -> list[Answer]:
        lines = [(move,) for move in self._moves] or [()]
        sure = [
            (mean - self._runner.leader.doubt / n**0.5 if n else -math.inf, mean, x)
            for x, (n, mean) in enumerate(self._standings())
        ]
        ranked = sorted(sure, key=lambda each: each[0], reverse=True)
        return [
            Answer((0.0, mean), lines[at], len(lines[at]), values=payoffs.means(self._team, [at]))
            for _, mean, at in ranked[:count]
        ]
