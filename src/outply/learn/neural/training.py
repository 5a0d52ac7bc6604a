"""The network's training loop: rounds of self-play and fitting. The output is the checkpoint."""

import contextlib
import dataclasses
import functools
import json
import math
import time
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

from outply.arena import match
from outply.arena.standings import Standings
from outply.cluster import Pool
from outply.core import files, hooks, sources
from outply.core.game import Game
from outply.core.identity import identity_of
from outply.errors import LoadError, OptionError, TrainingError
from outply.formats import journal
from outply.learn.neural import curve, examples
from outply.learn.neural.curve import Point
from outply.learn.neural.design import Sample
from outply.learn.neural.examples import Examples
from outply.learn.neural.fitting import Learner, Losses
from outply.learn.neural.selfplay import Batch, RoundSetup, self_play
from outply.learn.plans import Limits, NetworkPlan, Settings, output_exists
from outply.nn import attachment, rules_check, storage, weight_files
from outply.nn.network import Network
from outply.runtime import threads

_BATCH_GAMES = {"alphazero": 16, "td": 64}
_SAVING_SECONDS = 10
_POINTS, _ARENA_GAMES, _ARENA_SHARE = 20, 20, 0.06
_ARENA_NODES, _ARENA_PLIES = 100, 1000
_DIFFERENCES = {
    "effort": "other `nodes` or another `depth`",
    "source": "other rules: the game's file has changed",
    "start": "other weights to start from",
}


class Training:
    def __init__(self, start: Game, plan: NetworkPlan, limits: Limits, settings: Settings) -> None:
        self._began = time.perf_counter()
        self._start, self._plan, self._limits = hooks.copy(start), plan, limits
        self._output, self._interpret, self._progress = settings
        given = weight_files.weights_in(start)
        self._given = given if isinstance(given, Network) else None
        if self._given:
            self._plan = dataclasses.replace(plan, hidden=self._given.hidden)
        job = dataclasses.asdict(self._plan) | {
            "source": sources.digest_of(type(start)),
            "position": hooks.position(start),
            "start": self._given and self._given.fingerprint,
        }
        self._job, self._identity = json.loads(json.dumps(job)), identity_of(start)
        self._rules: dict[str, Any] = {}
        self._limit = [x if math.isfinite(x) else None for x in (limits.seconds, limits.games)]
        self._games, self._curve = 0, list[Point]()
        self._losses = (math.nan, math.nan)
        self._saved_at = self._arena_due = self._arena_seconds = 0.0

    @property
    def _seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def _share_done(self) -> float:
        """Time is kept back for a last match."""
        return self._limits.share_done(self._seconds + self._arena_seconds, self._games)

    @property
    def _is_late(self) -> bool:
        return self._seconds + self._arena_seconds >= self._limits.seconds

    def run(self, pool: Pool) -> Game:
        network = self._resumed() or self._given
        resuming = f"carrying on after {self._games:,} games: " if self._games else ""
        self._progress(f"{resuming}sampling {type(self._start).__name__}")
        sample, plan = Sample(attachment.without_network(self._start)), self._plan
        network = network or sample.network(plan.hidden, plan.seed, has_policy=plan.has_policy)
        if network.has_policy != plan.has_policy:
            raise OptionError(f"The weights to start from were not trained by {plan.method}.")
        extent = sample.extent()
        learner = Learner(network, plan, extent.symmetries)
        del sample
        self._rules = rules_check.describe(self._start, network)
        self._save(network)
        new = None
        while self._share_done < 1 or new is None:
            # The last round's games are learned from while the next are played.
            fit = functools.partial(learner.learn, new, self._games, self._share_done)
            future: Future[Losses] | None = None
            if new and not pool.is_one_thread:
                future = pool.other_work = threads.submit(fit)
            # Only a limit in games promises the same weights, however fast the workers are.
            fitting = future if math.isinf(self._limits.games) else None
            state = attachment.with_network(self._start, network)
            try:
                setup = RoundSetup(state, extent, plan.effort, self._interpret)
                latest, games = self._play(pool, setup, fitting)
                if new:
                    network = self._fitted(learner, future or threads.submit(fit), network)
            except BaseException:
                learner.stop()
                raise
            new, learner.share = latest, min(plan.round_games / games, 1)
            if self._is_arena_due():
                self._measure(network, pool)
            if self._seconds > self._saved_at + _SAVING_SECONDS:
                self._save(network)
        future = threads.submit(lambda: learner.learn(new, self._games, 1))
        network = self._fitted(learner, future, network)
        self._measure(network, pool)
        return attachment.with_network(self._start, self._save(network, is_last=True))

    def _resumed(self) -> Network | None:
        if self._output is None or not self._output.exists():
            return None
        network = storage.read(self._output) if storage.is_network(self._output) else None
        if network is None or not isinstance(job := network.training.get("job"), dict):
            raise output_exists(self._output)
        if others := journal.differences(job, self._job, has_digest="identity" in network.training):
            raise OptionError(
                f"{self._output} exists already, from a run with "
                f"{_DIFFERENCES.get(others[0], f'another `{others[0]}`')}. Delete it, or choose "
                "another output. To start from its weights, also add: --set weights=FILE"
            )
        # Weights are estimates, so a run that left no digest is carried on from.
        self._identity.require(network.training.get("identity"), self._output, lambda: True)
        attachment.require_fit(self._start, network, str(self._output))
        try:
            self._began -= float(network.training["seconds"])
            self._games = int(network.training["games"])
            self._curve = [Point(**point) for point in network.training["curve"]]
        except (LookupError, TypeError, ValueError):
            raise LoadError(f"{self._output} has a damaged record of its training.") from None
        if self._share_done >= 1 or network.training.get("reached") == self._limit:
            raise OptionError(
                f"{self._output} has had {network.training['seconds'] / 60:.3g} minutes and "
                f"{self._games:,} games already. Raise the limit to train it further."
            )
        return network

    def _play(
        self, pool: Pool, setup: RoundSetup, fitting: Future[Losses] | None
    ) -> tuple[Examples, int]:
        """A round's examples, and its games. It goes on for as long as the `fitting` does."""
        first, step = self._games, 1 if self._interpret else _BATCH_GAMES[self._plan.method]
        end, sizes = int(min(first + self._plan.round_games, self._limits.games)), list[int]()

        def batches() -> Iterator[Batch]:
            number = first
            while number < end or (fitting is not None and not fitting.done()):
                sizes.append(min(step, end - number) if number < end else step)
                yield self._plan.seed, number, sizes[-1]
                number += sizes[-1]

        parts = {}
        for place, part in pool.run(self_play, setup, batches(), lambda: self._report("playing")):
            parts[place], self._games = part, self._games + sizes[place]
            if self._is_late:
                break
        return examples.joined([parts[place] for place in sorted(parts)]), self._games - first

    def _fitted(self, learner: Learner, future: Future[Losses], last: Network) -> Network:
        while not threads.wait(future, threads.POLL_SECONDS / 4):
            self._report("fitting")
            if self._is_late:
                learner.stop()
        losses = future.result()
        if not math.isfinite(sum(losses)):
            self._save(last)
            kept = f" {self._output} holds the last good weights." if self._output else ""
            raise TrainingError(
                f"The loss turned NaN after {self._games:,} games. Check that every input's amount "
                f"is finite, and not far above 1.{kept}"
            )
        self._losses = losses
        return learner.network()

    def _is_arena_due(self) -> bool:
        last = self._curve[-1] if self._curve else Point(0, 0, 0, 0, 0)
        since = self._share_done - self._limits.share_done(last.seconds, last.games)
        is_early = self._share_done < 1 - 0.5 / _POINTS and math.isfinite(self._losses[0])
        return is_early and since >= 1 / _POINTS and self._seconds >= self._arena_due

    def _measure(self, network: Network, pool: Pool) -> None:
        """Against the game as it was given, with few nodes, so that it takes little of the time."""
        started = first_game = self._seconds
        limit = {"nodes": _ARENA_NODES, "interpret": self._interpret}

        seen: list[Standings] = []

        def watch(standings: Standings) -> None:
            nonlocal first_game
            first_game = first_game if standings.games else self._seconds
            seen.append(standings)
            self._report("in the arena")
            if standings.games and self._seconds - first_game > _ARENA_SHARE * self._limits.seconds:
                raise TimeoutError  # Long games must not take the time that is for learning.

        with contextlib.suppress(TimeoutError):
            match(
                self._start,
                {"weights": network, "name": "trained", **limit},
                {"name": "untrained", **limit},
                games=_ARENA_GAMES,
                max_plies=_ARENA_PLIES,
                threads=pool.threads,
                seed=self._plan.seed + len(self._curve),
                progress=watch,
            )
        self._curve.append(Point(round(started, 1), self._games, *self._losses, seen[-1].score))
        self._arena_seconds = self._seconds - first_game
        self._arena_due = first_game + self._arena_seconds / _ARENA_SHARE

    def _save(self, network: Network, is_last: bool = False) -> Network:
        training: dict[str, Any] = {
            "job": self._job,
            "identity": self._identity.digest,
            "rules": self._rules,
            "seconds": round(self._seconds, 1),
            "games": self._games,
            "reached": self._limit if is_last else None,
            "curve": [dataclasses.asdict(point) for point in self._curve],
        }
        network, self._saved_at = dataclasses.replace(network, training=training), self._seconds
        if self._output is not None:
            storage.write(self._output, network)
            if self._curve:
                files.write_text(curve.path_beside(self._output), curve.draw(self._curve))
        return network

    def _report(self, doing: str) -> None:
        parts = [f"{min(self._share_done, 1):.0%}", f"{self._games:,} games"]
        if math.isfinite(self._losses[0]):
            parts.append(f"loss {sum(self._losses):.3g}")
        if self._curve:
            parts.append(f"scores {self._curve[-1].score:.0%} against the untrained")
        self._progress(f"{', '.join(parts)}: {doing}")
