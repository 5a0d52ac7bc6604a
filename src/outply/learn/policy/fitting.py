"""Softmax regression: the weights under which the moves that a search liked are likeliest."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outply.learn.linear.fitting import Floats

_PULL = 2.0
"""How hard the starting weights pull. It decides those of features that seldom come up."""
_STEPS, _RATE, _MOMENTUM = 80, 0.25, 0.8


class Choices(NamedTuple):
    """Moves as the rows of a sparse matrix, position by position."""

    counts: NDArray[np.int32]
    """Of each position's moves."""
    lengths: NDArray[np.int32]
    places: NDArray[np.int16]
    shares: NDArray[np.float32]

    @staticmethod
    def of(positions: Sequence[tuple[list[list[int]], list[float]]]) -> "Choices":
        rows = [row for moves, _ in positions for row in moves]
        return Choices(
            np.array([len(moves) for moves, _ in positions], np.int32),
            np.array([len(row) for row in rows], np.int32),
            np.array([place for row in rows for place in row], np.int16),
            np.array([share for _, shares in positions for share in shares], np.float32),
        )


def fit(games: Choices, weights: Floats, anchor: Floats, tick: Callable[[], None]) -> Floats:
    """Gradient descent with momentum. A weight's step is less, the more its feature comes up."""
    rows = np.repeat(np.arange(len(games.lengths)), games.lengths)
    places, starts = games.places.astype(np.intp), games.counts.cumsum() - games.counts

    def by_feature(amounts: Any) -> Any:
        return np.bincount(places, amounts[rows], len(weights))

    def by_position(combine: np.ufunc, values: Any) -> Any:
        return combine.reduceat(values, starts).repeat(games.counts)

    wanted, step = by_feature(games.shares), np.zeros(len(weights))
    for _ in range(_STEPS if len(starts) else 0):
        tick()
        logits = np.bincount(rows, weights[places], len(games.lengths))
        odds = np.exp(logits - by_position(np.maximum, logits))
        given = by_feature(odds / by_position(np.add, odds))
        slope = wanted - given - _PULL * (weights - anchor)
        step = _MOMENTUM * step + _RATE * slope / (np.maximum(wanted, given) + _PULL)
        weights = weights + step
    return weights
