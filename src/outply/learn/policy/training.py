"""The linear training loop, with moves in place of positions."""

from collections.abc import Callable
from typing import Any

from outply.core.game import Game
from outply.learn.linear import training as linear
from outply.learn.linear.fitting import Floats, joined
from outply.learn.policy import fitting
from outply.learn.policy.fitting import Choices
from outply.learn.policy.selfplay import SelfPlay


class Training(linear.Training):
    _kept, _batch_games = Choices, 1

    def _job_for(self, state: Game) -> Any:
        return SelfPlay

    def _learn(self, games: list[Any], state: Game, report: Callable[[int], None]) -> Floats:
        choices = self._with_recent(joined(games))
        anchor, fitted = self._anchor[0], 2 * self._weights[0] - self._anchor[0]
        fitted = fitting.fit(choices, fitted, anchor, lambda: report(len(choices.counts)))
        # Only half way, since a search that imitates itself in full plays worse.
        return (self._anchor + fitted) / 2
