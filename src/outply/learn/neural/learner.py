"""The training schedule: which examples each round learns from, how often and how fast."""

import math
from collections.abc import Iterator

import numpy as np

from outply.learn.neural.examples import Examples, ReplayBuffer
from outply.learn.neural.fitting import Fitter
from outply.learn.neural.plan import Plan
from outply.nn.network import Network

_BATCH_EXAMPLES = 64, 512
"""The fewest and the most. A small game needs more steps than large batches would give it."""
_USES = {"alphazero": 6, "td": 2}
"""How often each position is learned from, on average, if it has no images."""
_ROUNDS_KEPT = {"alphazero": 60, "td": 16}
_FIRST_RATE, _LAST_RATE = {"alphazero": 3e-3, "td": 1e-3}, 1e-5


class Learner:
    def __init__(self, network: Network, plan: Plan, symmetries: int) -> None:
        self._uses = _USES[plan.method] / math.sqrt(1 + symmetries)
        self._fitter, self._plan = Fitter(network), plan
        self._buffer: ReplayBuffer | None = None
        self._is_stopped = False

    def network(self) -> Network:
        return self._fitter.network()

    def stop(self) -> None:
        self._is_stopped = True

    def learn(self, new: Examples | None, games: int, share_done: float) -> tuple[float, float]:
        """Returns the mean losses, of the value and of the policy."""
        assert new is not None
        plan = self._plan
        buffer = self._buffer = self._buffer or ReplayBuffer(_ROUNDS_KEPT[plan.method] * new.size)
        buffer.add(new)
        self._fitter.make_room(new)
        chooser = np.random.default_rng([plan.seed % (1 << 64), games])
        # Early examples soon go stale, so the window grows with the run.
        window = min(buffer.size, int(new.size * (1 + games / plan.round_games / 3)))

        size = int(np.clip(new.size // 8, *_BATCH_EXAMPLES))

        def batches() -> Iterator[Examples]:
            for step in range(math.ceil(self._uses * new.size / size)):
                if not (step and self._is_stopped):
                    yield buffer.latest(chooser.integers(window, size=size))

        rate = _FIRST_RATE[plan.method] * (1 - min(share_done, 1)) ** 2
        return self._fitter.fit(batches(), max(rate, _LAST_RATE))
