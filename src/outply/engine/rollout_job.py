"""The rollout driver. It plays one game after each move in turn, so it can stop at any moment."""

import contextlib
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from outply.algorithms.common.call import chosen_moves
from outply.algorithms.expectiminimax import rollouts
from outply.algorithms.expectiminimax.root import rollout_program_for
from outply.core import hooks
from outply.core.arguments import whole_number
from outply.core.game import CHANCE, Game, defines
from outply.errors import OptionError
from outply.native.program import Backend
from outply.runtime import chance, rng, rule_errors, scores, threads, validation
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.jobs import Job
from outply.runtime.options import MAX_DEPTH
from outply.runtime.table_memory import TableMemory
from outply.runtime.tree_runner import TreeRunner

_TABLE_MB = 16
_Z = 1.959964

Row = tuple[Any, str | None, float, float, float, int]
"""The fields of a `Rollout`."""


@dataclass
class _Sample:
    """A running mean and spread of the finite results, after Welford, and a count of the others."""

    count: int = 0
    mean: float = 0
    squares: float = 0
    largest: float = 0
    wins: int = 0
    losses: int = 0

    def add(self, value: float, times: int = 1) -> None:
        if math.isinf(value):
            self.wins, self.losses = self.wins + (value > 0), self.losses + (value < 0)
        elif times:
            self.count, gap = self.count + times, value - self.mean
            self.mean += gap * times / self.count
            self.squares += gap * (value - self.mean) * times
            self.largest = max(self.largest, abs(value))

    def counting_infinity_as(self, stand_in: float) -> "_Sample":
        whole = _Sample(self.count, self.mean, self.squares)
        whole.add(stand_in, self.wins)
        whole.add(-stand_in, self.losses)
        return whole

    @property
    def margin(self) -> float:
        pairs = self.count * (self.count - 1)
        return _Z * math.sqrt(self.squares / pairs) if pairs else math.inf


class RolloutJob(Job[list[Row]]):
    def __init__(
        self,
        state: Game,
        games: int,
        depth: int | None,
        moves: Iterable[Any] | None,
        seed: int,
        interpret: bool,
        progress: Callable[[list[Row]], None],
    ) -> None:
        super().__init__(state, Budget(None, None), interpret)
        self._games = whole_number("games", games, 2, math.inf)
        usual = int(defines(type(state), "evaluate") and chance.has_chance(self._state))
        self._depth = whole_number("depth", usual if depth is None else depth, 0, MAX_DEPTH)
        self._seed = whole_number("seed", seed, -math.inf, math.inf)
        self._wanted, self._progress = moves, progress

    def run(self) -> list[Row]:
        state = self._state
        self._screen()
        validation.require_perfect_information(state, "a rollout")
        with rule_errors.blamed(state):
            if state.is_over():
                raise OptionError("The game is over, so there is nothing to roll out.")
            moves = chosen_moves(state, self._wanted) or rule_errors.legal_moves(state)
            self._firsts = [[]] if state.turn == CHANCE else [[move] for move in moves]
            self._names = [
                hooks.move_name(state, *first) if first else None for first in self._firsts
            ]
        return self.run_program(rollout_program_for(type(state)))

    def _run_on(self, backend: Backend) -> list[Row]:
        self._samples = [_Sample() for _ in self._firsts]
        memory = TableMemory(backend, self._state, _TABLE_MB)
        with (
            TreeRunner[rollouts.Rollout](backend, self._budget, memory) as runner,
            contextlib.suppress(Exhausted),
        ):
            threads.supervise(
                lambda: self._play(runner), self._budget, lambda: self._progress(self._so_far())
            )
        return self._so_far()

    def _play(self, runner: TreeRunner[rollouts.Rollout]) -> None:
        runner.set_root(self._state)
        runner.configure(depth=self._depth, plain_minimax=True, star1=True, star2=True)
        for game in range(self._games):
            throws, choices = (rng.seeded(self._seed, 2 * game + kind) for kind in (0, 1))
            for first, sample in zip(self._firsts, self._samples, strict=True):
                work = runner.run(rollouts.roll_out, first, chance_rng=throws, player_rng=choices)
                sample.add(work.score_utility)

    def _so_far(self) -> list[Row]:
        """If inf and -inf leave some move without a mean, a stand-in counts for them in all."""
        stand_in = scores.stand_in(max(each.largest for each in self._samples))
        has_means = not any(each.wins and each.losses for each in self._samples)
        found = []
        for first, name, sample in zip(self._firsts, self._names, self._samples, strict=True):
            whole, lead = sample.counting_infinity_as(stand_in), sample.wins - sample.losses
            mean, margin = (
                (lead * math.inf, 0) if has_means and lead else (whole.mean, whole.margin)
            )
            move = first[0] if first else None
            row = move, name, mean, mean - margin, mean + margin, whole.count
            found.append(((mean, whole.mean), row))
        found.sort(key=lambda each: each[0], reverse=self._state.turn != 1)
        return [row for _, row in found]
