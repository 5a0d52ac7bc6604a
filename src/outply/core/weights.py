"""An evaluation as a weighted sum of named features."""

import functools
import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from outply.core import hooks
from outply.core.fields import Constant

Weight = float | tuple[float, float]
"""One number, or one for `phase` 0 and another for `phase` 1."""

FIELD = "feature_weights"


class Weights(Mapping[str, Weight], Constant):
    """Each feature's name and weight. They never change, so states share them."""

    def __init__(self, weights: Mapping[str, Weight] | None = None) -> None:
        self._weights = dict(weights or {})

    @functools.cached_property
    def pairs(self) -> tuple[tuple[float, float], ...]:
        return tuple(map(as_pair, self._weights.values()))

    def __getitem__(self, name: str) -> Weight:
        return self._weights[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __hash__(self) -> int:
        return hash(self.pairs)

    @property
    def fingerprint(self) -> str:
        """It stays the same when a game gains or reorders features that weigh nothing."""
        weighty = sorted(each for each in zip(self, self.pairs, strict=True) if any(each[1]))
        return hashlib.sha256(ascii(weighty).encode()).hexdigest()[:16]

    def __repr__(self) -> str:
        return repr(self._weights)


def as_pair(weight: Weight) -> tuple[float, float]:
    early, late = weight if isinstance(weight, tuple | list) else (weight, weight)
    return float(early), float(late)


def weights_of(state: Any) -> Weights:
    found = state.feature_weights
    return found if isinstance(found, Weights) else Weights(found)


def weight_of(state: Any, place: int) -> float:
    """The weight that a feature has in this state, at phase 0. Compiled code has a twin of this."""
    if place < 0:
        raise IndexError(f"there is no weight at place {place}")
    return weights_of(state).pairs[place][0]


def terms(state: Any) -> Iterator[tuple[int, float]]:
    """Each place among the weights that `features` gives an amount, in either of its forms."""
    for place, item in enumerate(hooks.features(state)):
        yield item if isinstance(item, tuple) else (place, item)


def sum_features(state: Any) -> tuple[float, float]:
    """The weighted sum at phase 0 and at phase 1. Compiled code has a twin of this."""
    pairs = weights_of(state).pairs
    early = late = 0.0
    for place, amount in terms(state):
        if not 0 <= place < len(pairs):
            raise IndexError(f"features() gives place {place}, but there are {len(pairs)} weights")
        early += pairs[place][0] * amount
        late += pairs[place][1] * amount
    return early, late
