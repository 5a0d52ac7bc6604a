"""The network's training loop: rounds of self-play and fitting."""

import contextlib
import functools
import math
from collections.abc import Iterator
from concurrent.futures import Future

from outply.arena import match
from outply.arena.standings import Standings
from outply.cluster import Pool
from outply.core.game import Game
from outply.errors import OptionError
from outply.learn.neural import examples
from outply.learn.neural.curve import Point
from outply.learn.neural.design import Sample
from outply.learn.neural.examples import Examples
from outply.learn.neural.fitting import Learner, Losses
from outply.learn.neural.run import Run
from outply.learn.neural.selfplay import Batch, RoundSetup, self_play
from outply.nn import attachment, rules_check
from outply.nn.network import Network
from outply.runtime import threads

_BATCH_GAMES = {"alphazero": 16, "td": 64}
_POINTS, _ARENA_GAMES, _ARENA_SHARE = 20, 20, 0.06
_ARENA_NODES, _ARENA_PLIES = 100, 1000


class Training(Run):
    curve_title = "Score against the untrained engine, %"
    _losses = (math.nan, math.nan)
    _arena_due = _arena_seconds = 0.0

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
            self._save_if_due(network)
        future = threads.submit(lambda: learner.learn(new, self._games, 1))
        network = self._fitted(learner, future, network)
        self._measure(network, pool)
        return attachment.with_network(self._start, self._save(network, is_last=True))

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
            raise self._diverged()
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

    def _report(self, doing: str) -> None:
        parts = [f"{min(self._share_done, 1):.0%}", f"{self._games:,} games"]
        if math.isfinite(self._losses[0]):
            parts.append(f"loss {sum(self._losses):.3g}")
        if self._curve:
            parts.append(f"scores {self._curve[-1].score:.0%} against the untrained")
        self._progress(f"{', '.join(parts)}: {doing}")
