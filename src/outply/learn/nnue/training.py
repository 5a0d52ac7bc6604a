"""An NNUE's training loop. Each generation plays, is fitted, and must pass a match to play on."""

import contextlib
import hashlib
import itertools
import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from outply.arena import match
from outply.cluster import Pool
from outply.core.game import Game, defines
from outply.errors import TrainingError
from outply.learn.neural.curve import Point
from outply.learn.neural.design import Sample
from outply.learn.neural.run import Run
from outply.learn.nnue import design
from outply.learn.nnue.fitting import Learner
from outply.learn.nnue.selfplay import SelfPlay, Setup
from outply.learn.nnue.store import SUFFIX, Block, Store
from outply.nn import attachment, rules_check
from outply.nn.network import Network
from outply.nn.nnue import Nnue, is_nnue, nnue_of
from outply.runtime import threads

_BATCH_GAMES = 32
_GROWTH = 0.25
"""A generation adds so large a share to the games, so that its gain can be told from luck."""
_STRETCH = 1 + _GROWTH / 2
"""A generation that would end so near the limit goes on to it. A short last one would add noise."""
_USES = 8
"""How often each position is learned from, on average, without images or overfitting."""
_MOST_LATER_PASSES = 2
_KEPT_SHARE = 0.7
"""Of the store. Older positions come from weaker play."""
_MOST_GAP, _MOST_DECAY, _COMPARED_BLOCKS = 1.35, 8, 32
"""The loss on new games may be so many times that on old ones, before the weight decay grows."""
_GATE_GAMES, _GAMES_PER_GATE_GAME = (20, 400), 100
_GATE_SPREAD = 0.45
"""The standard deviation of one game's score."""


def _count_in(network: Network, name: str) -> int:
    count = network.training.get(name)
    return count if isinstance(count, int) and 0 <= count < 1 << 60 else 0


class Training(Run):
    curve_title = "Score of each generation against the best before it, %"
    _fitted_games = _passed = 0
    _pace = 0.0
    """Seconds for each game."""
    _overhead = 0.5
    """The time that fitting and the gate take, for each second of self-play."""

    def run(self, pool: Pool) -> Game:
        resumed = self._resumed()
        self._progress(f"sampling {type(self._start).__name__}")
        sample, plan = Sample(attachment.without_network(self._start)), self._plan
        if isinstance(resumed, Nnue):
            self._best, self._fitted_games = resumed, self._games_learned()
            self._passed = _count_in(resumed, "passed")
        elif is_nnue(type(self._start)):
            self._best = design.widened(nnue_of(type(self._start)), plan.hidden[0], plan.seed)
        else:
            self._best = design.first_network(self._start, sample, plan.hidden[0], plan.seed)
        self._extent, self._learner = sample.extent(), Learner(self._best)
        self._positions = _count_in(self._best, "positions")
        """How many the weights have learned from, in this run and in those that it goes on from."""
        self._decay = max(_count_in(self._best, "decay_percent") / 100, 1)
        del sample
        self._rules = rules_check.describe(self._start, self._best)
        with self._opened_store() as self._store:
            self._games, is_last = self._store.games, False
            if self._games:
                self._progress(f"carrying on after the {self._games:,} games in {self._store.path}")
            self._fitted_games = min(self._fitted_games, self._games)
            self._save(self._best)
            while not is_last:
                is_last = self._generation(pool)
        return attachment.with_network(self._start, self._save(self._best, is_last=True))

    def _games_learned(self) -> int:
        return self._curve[-1].games if self._curve else 0

    @contextlib.contextmanager
    def _opened_store(self) -> Iterator[Store]:
        facts = self._rules["sample"], self._best.words, self._best.spacing, self._best.scale
        digest = hashlib.sha256(ascii(facts).encode()).digest()[:16]
        with tempfile.TemporaryDirectory() as folder:
            output = self._output or Path(folder, "network")
            yield Store(output.with_name(output.name + SUFFIX), digest)

    @property
    def _has_rival(self) -> bool:
        """Whether the game's own evaluation is yet to be beaten."""
        game = type(self._start)
        return not (self._passed or is_nnue(game)) and defines(game, "evaluate")

    def _player(self) -> Game:
        return self._start if self._has_rival else attachment.with_network(self._start, self._best)

    def _generation(self, pool: Pool) -> bool:
        """Returns whether it was the last."""
        began, limits, first = self._seconds, self._limits, self._games
        due = self._fitted_games + max(self._plan.round_games, int(_GROWTH * self._fitted_games))
        end = limits.games if due * _STRETCH >= limits.games else due

        def needed() -> float:
            """The time that it would take to finish this generation."""
            if self._games > first:
                self._pace = (self._seconds - began) / (self._games - first)
            return self._overhead * self._pace * (self._games - self._fitted_games)

        def would_be_late(stretch: float) -> bool:
            return (self._seconds + needed()) * stretch >= limits.seconds

        def is_enough() -> bool:
            if would_be_late(1):
                return self._games > self._fitted_games
            return self._games >= end and not would_be_late(_STRETCH)

        self._play(pool, math.inf if math.isinf(limits.games) else end, is_enough)
        is_last = would_be_late(_STRETCH) or end == limits.games
        played, guess, games = self._seconds, needed(), self._games
        candidate, loss = self._fit(pool, goes_on=not is_last and math.isinf(limits.games))
        score = self._gate(candidate, pool, games - self._fitted_games)
        self._curve.append(Point(round(self._seconds, 1), games, loss, 0.0, score))
        if guess and self._fitted_games:
            self._overhead = min(self._overhead * (self._seconds - played) / guess, 4)
        self._fitted_games = games
        self._save(self._best)
        return is_last or limits.share_done(self._seconds, games) >= 1

    def _play(self, pool: Pool, end: float, is_enough: Callable[[], bool]) -> None:
        reader = attachment.with_network(self._start, self._best)
        is_blind = not (self._passed or defines(type(self._start), "evaluate"))
        effort = self._plan.effort
        setup = Setup(self._player(), reader, is_blind, self._extent, effort, self._interpret)

        def batches() -> Iterator[tuple[int, int, int]]:
            number = self._games
            while number < end and not is_enough():
                size = int(min(1 if self._interpret else _BATCH_GAMES, end - number))
                yield self._plan.seed, number, size
                number += size

        # Blocks are stored in order, so that the weights do not depend on which worker is quick.
        waiting, stored = {}, 0
        for place, block in pool.run(SelfPlay, setup, batches(), lambda: self._report("playing")):
            waiting[place] = block
            while stored in waiting:
                self._store.add(waiting.pop(stored))
                self._games, stored = self._store.games, stored + 1
            self._save_if_due(self._best)
            if self._seconds >= self._limits.seconds and stored:
                break

    def _fit(self, pool: Pool, *, goes_on: bool) -> tuple[Nnue, float]:
        """If play `goes_on`, the other cores begin the next generation meanwhile."""
        latest = self._learner.network()
        revived = design.widened(latest, self._plan.hidden[0], self._plan.seed + self._games)
        learner = self._learner = self._learner if revived is latest else Learner(revived)
        store = self._store
        if not store.rows:
            raise TrainingError(
                f"In {self._games:,} games, no position was quiet: each was in_danger(), or its "
                "best move had a move_gain(). A search would evaluate none of them."
            )
        new_share = max(1 - self._fitted_games / store.games, 0.01)
        # Many short fits learn less than one long one, so a run that has the time ends with that.
        is_whole = store.games >= self._limits.games and math.isinf(self._limits.seconds)
        share, blocks = 1 if is_whole else new_share, [each for each in store.blocks if each.rows]
        decay = self._decay_against_overfitting(blocks)
        blocks = blocks[int(len(blocks) * (1 - max(_KEPT_SHARE, share))) :]
        worth = store.rows / math.sqrt(1 + self._extent.symmetries)
        count, known = _USES / math.sqrt(decay) * share * worth, self._positions
        if known > worth:  # The weights come from a store that is gone, and must not forget it.
            count, known = min(count, _MOST_LATER_PASSES * worth), int(known * known / worth)
        seed = self._plan.seed % (1 << 64), self._games
        future = threads.submit(
            lambda: learner.learn(store, blocks, int(count), known, seed, decay)
        )
        try:
            if goes_on and not pool.is_one_thread:
                pool.other_work = future
                self._play(pool, math.inf, future.done)
            while not threads.wait(future, threads.POLL_SECONDS):
                self._report(f"fitting, {learner.share_done:.0%}")
        except BaseException:
            learner.stop()
            raise
        if not math.isfinite(loss := future.result()):
            raise self._diverged()
        self._positions, self._decay = self._positions + int(new_share * worth), decay
        return learner.network(), loss

    def _decay_against_overfitting(self, blocks: list[Block]) -> float:
        """Where pieces stay put, a network can tell the games apart, and learns who won each."""
        ends = itertools.accumulate(each.games for each in blocks)
        seen = sum(end <= self._fitted_games for end in ends)
        if not 0 < seen < len(blocks):
            return self._decay
        old = self._learner.loss_on(self._store, blocks[:seen][-_COMPARED_BLOCKS:])
        new = self._learner.loss_on(self._store, blocks[seen:][:_COMPARED_BLOCKS])
        return round(max(1, min(self._decay * new / max(_MOST_GAP * old, 1e-9), _MOST_DECAY)), 2)

    def _gate(self, candidate: Nnue, pool: Pool, new_games: int) -> float:
        """It must equal the game's own evaluation. Against a network, it is given the doubt."""
        least, most = _GATE_GAMES
        games = max(least, min(new_games // _GAMES_PER_GATE_GAME // 2 * 2, most))
        limit = {"nodes": self._plan.effort, "interpret": self._interpret, "memory_mb": 1}
        score = match(
            self._player(),
            {"weights": candidate, "name": "candidate", **limit},
            {"name": "best", **limit},
            games=games,
            max_plies=self._extent.longest,
            threads=pool.threads,
            seed=self._plan.seed + len(self._curve),
            progress=lambda now: self._report(f"at the gate, game {now.games} of {games}"),
        ).score
        has_passed = score >= 0.5 - (0 if self._has_rival else _GATE_SPREAD / math.sqrt(games))
        if has_passed or self._has_rival:
            self._best = candidate
        self._passed += has_passed
        return score

    def _save(self, network: Network, is_last: bool = False, **more: Any) -> Network:
        counts = {"passed": self._passed, "positions": self._positions}
        return super()._save(network, is_last, **counts, decay_percent=round(100 * self._decay))

    def _report(self, doing: str) -> None:
        share = min(self._limits.share_done(self._seconds, self._games), 1)
        parts = [f"{share:.0%}", f"{self._games:,} games", f"generation {len(self._curve) + 1}"]
        if self._curve:
            parts.append(f"the last scored {self._curve[-1].score:.0%} against the best before it")
        self._progress(f"{', '.join(parts)}: {doing}")
