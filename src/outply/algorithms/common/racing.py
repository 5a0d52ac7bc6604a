"""Racing: moves are tried on the same samples, and those that fall clearly behind are dropped."""

import math
from typing import Any

import numpy as np

from outply.runtime.scores import HUGE_ESTIMATE

LARGEST = math.sqrt(HUGE_ESTIMATE) / 1e9
"""Larger values could not be squared."""
_ERRORS_BEHIND = 3.0


class Race:
    def __init__(self, moves: list[Any], means: Any, mover: int) -> None:
        """`means` has a row for each move, with a value for each player. Samples replace them."""
        self.moves, self.means, self.samples, self._mover = moves, means, 0, mover
        self._squares = np.zeros((len(moves), len(moves)))
        """Of the differences between two moves."""

    def add(self, values: Any) -> None:
        """By sample, move and player."""
        own, count = values[:, :, self._mover], self.samples + len(values)
        self._squares += ((own[:, :, None] - own[:, None, :]) ** 2).sum(axis=0)
        self.means, self.samples = (self.samples * self.means + values.sum(axis=0)) / count, count

    def drop_losers(self, negligible: float, surprise: float = 0) -> Any:
        """Those that cannot beat the leader by more than what is negligible. Returns which stay.

        The error counts one more difference, of the size `surprise`, than the samples have shown.
        """
        own, count = self.means[:, self._mover], self.samples
        lags = own[best := own.argmax()] - own
        variances = np.maximum(self._squares[best] / count - lags**2, 0) + surprise**2 / count
        stays = _ERRORS_BEHIND * np.sqrt(variances / count) - lags > negligible
        stays[best] = True
        self.moves = [move for move, is_kept in zip(self.moves, stays, strict=True) if is_kept]
        self.means, self._squares = self.means[stays], self._squares[stays][:, stays]
        return stays

    def standings(self) -> list[tuple[Any, tuple[float, ...]]]:
        """Each move with its means, the best first."""
        rows = zip(self.moves, map(tuple, self.means.tolist()), strict=True)
        return sorted(rows, key=lambda row: -row[1][self._mover])
