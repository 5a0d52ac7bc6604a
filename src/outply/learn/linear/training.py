"""The linear training loop: rounds of self-play and fitting, each with the last one's weights."""

import dataclasses
import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from outply.cluster import Pool
from outply.core import hooks, random_play, sources
from outply.core.arguments import whole_number
from outply.core.errors import LimitError, OptionError
from outply.core.game import Game, defines
from outply.core.identity import identity_of
from outply.core.weights import weights_of
from outply.engine.engine import search
from outply.learn.limits import Limits
from outply.learn.linear import fitting
from outply.learn.linear.checkpoints import Checkpoint
from outply.learn.linear.fitting import Examples, Floats
from outply.learn.linear.selfplay import Episode, Lesson, SelfPlay
from outply.nn import attachment, weight_files
from outply.runtime import validation

_GAMES, _ROUNDS, _NODES = 2000, 8, 1000
_GROWTH = 48
_BATCH_GAMES = 8
_MOST_RANDOM_PLIES = 10
_MOST_TERMS = 40_000_000
"""Of all the positions that are kept, at six bytes each."""
_MOST_ROUND_GAMES = 5000
_DIGITS = 4


@dataclass(frozen=True)
class Plan:
    games: int | None
    rounds: int | None
    """Both are None if only time ends the run."""
    nodes: int
    seed: int
    minutes: float | None

    @staticmethod
    def checked(limits: Limits, rounds: int | None, nodes: int | None, seed: int) -> "Plan":
        minutes = limits.seconds / 60 if math.isfinite(limits.seconds) else None
        games = int(limits.games) if math.isfinite(limits.games) else None if minutes else _GAMES
        if games is not None:
            rounds = min(
                whole_number("rounds", _ROUNDS if rounds is None else rounds, 1, math.inf), games
            )
            rounds = max(rounds, math.ceil(2 * games / _MOST_ROUND_GAMES))
        elif rounds is not None:
            raise OptionError("`rounds` divides up `games`, so give that too.")
        return Plan(
            games,
            rounds,
            whole_number("nodes", _NODES if nodes is None else nodes, 1, math.inf),
            whole_number("seed", seed, -math.inf, math.inf),
            minutes,
        )

    def games_before(self, number: int) -> int:
        """Later rounds are longer, since their games are better."""
        if self.games is None or self.rounds is None:
            return sum(min(_GROWTH * (each + 1), _MOST_ROUND_GAMES) for each in range(number))
        return number + (self.games - self.rounds) * number * (number + 1) // (
            self.rounds * (self.rounds + 1)
        )

    def as_json(self) -> dict[str, Any]:
        return {
            name: value for name, value in dataclasses.asdict(self).items() if value is not None
        }


class Training:
    def __init__(
        self,
        state: Game,
        plan: Plan,
        output: Path | None,
        interpret: bool,
        progress: Callable[[str], None],
    ) -> None:
        state = attachment.without_network(state)
        weight_files.require_weighted(state)
        validation.require_weights(state)
        self._start, self._plan, self._progress = hooks.copy(state), plan, progress
        self._output, self._interpret = output, interpret
        self._deadline = time.perf_counter() + 60 * (plan.minutes or math.inf)
        lanes = 2 if defines(type(state), "phase") else 1
        self._anchor: Floats = np.array(weights_of(state).pairs).T[:lanes]
        if not 0 < self._anchor.size <= fitting.MAX_WEIGHTS:
            raise LimitError(
                f"train fits from 1 to {fitting.MAX_WEIGHTS:,} weights, not {self._anchor.size:,}."
            )
        self._job = {
            **plan.as_json(),
            "game": type(state).__name__,
            "source": sources.digest_of(type(state)),
            "position": hooks.position(state),
            "start": self._anchor.tolist(),
        }

    def run(self, pool: Pool) -> Game:
        saved = self._output and self._output.with_name(self._output.name + ".resume")
        done, identity = Checkpoint(self._anchor), identity_of(self._start)
        if saved and saved.exists():
            done = Checkpoint.read(saved, self._job, identity)
        elif self._output and self._output.exists():
            raise OptionError(
                f"{self._output} exists already. Delete it, or choose another output."
            )
        self._progress(f"compiling {type(self._start).__name__}")
        search(self._start, nodes=1, interpret=self._interpret)
        first_round = done.rounds_done
        while True:
            state = self._weighted(done.weights) if done.rounds_done else self._start
            if saved and self._output:
                done.write(saved, self._job, identity)
                if done.rounds_done:
                    training = self._plan.as_json() | {"rounds done": done.rounds_done}
                    weight_files.write(self._output, state, training)
            is_late = done.rounds_done > first_round and time.perf_counter() >= self._deadline
            if done.rounds_done == self._plan.rounds or is_late:
                break
            self._next_round(pool, state, done)
        if saved:
            saved.unlink()
        return state

    def _next_round(self, pool: Pool, state: Game, done: Checkpoint) -> None:
        title = f"round {done.rounds_done + 1}" + f" of {self._plan.rounds}" * bool(
            self._plan.rounds
        )
        episodes = self._play(pool, state, done.rounds_done, title)
        scale = fitting.scale_of(episodes, state.evaluation_unit)
        done.rounds_done += 1
        done.recent = [*done.recent, fitting.examples_from(episodes, scale)][
            -(done.rounds_done // 2 + 1) :
        ]
        while done.recent[1:] and sum(len(each.places) for each in done.recent) > _MOST_TERMS:
            del done.recent[0]
        examples = Examples.joined(done.recent)
        if not np.isfinite(examples.amounts).all():
            raise OptionError(f"{type(state).__name__}.features gave an amount that is not finite.")
        text = f"{title}: fitting to {len(examples.targets):,} positions"
        done.weights = fitting.fit(
            examples, done.weights, self._anchor, scale, lambda: self._progress(text)
        )

    def _play(self, pool: Pool, state: Game, number: int, title: str) -> list[Episode]:
        first, end = self._plan.games_before(number), self._plan.games_before(number + 1)
        seeds = [f"{self._plan.seed} {game}" for game in range(first, end)]
        usual_length = statistics.median(
            random_play.lengths(self._start, 9, 4 * _MOST_RANDOM_PLIES)
        )
        random_plies = max(int(usual_length) // 4, 2)
        lesson = Lesson(state, self._plan.nodes, random_plies, self._interpret)
        pieces = [seeds[at : at + _BATCH_GAMES] for at in range(0, len(seeds), _BATCH_GAMES)]
        batches: dict[int, list[Episode]] = {}

        def report() -> None:
            played = first + sum(map(len, batches.values()))
            self._progress(f"{title}: {played:,} of {self._plan.games or end:,} games played")

        for place, batch in pool.run(SelfPlay, lesson, pieces, report):
            batches[place] = batch
            if time.perf_counter() >= self._deadline:
                break
        return [episode for place in sorted(batches) for episode in batches[place]]

    def _weighted(self, weights: Floats) -> Game:
        """Rounded, so that the file holds just what was played with."""
        digits = _DIGITS - math.floor(math.log10(max(np.abs(weights).max(), 1e-300)))
        rows = [
            tuple(row) if row[1:] else row[0] for row in (weights.T.round(digits) + 0.0).tolist()
        ]
        names = self._start.feature_weights
        return weight_files.with_weights(self._start, dict(zip(names, rows, strict=True)))
