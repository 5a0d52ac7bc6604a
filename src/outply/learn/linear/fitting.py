"""Logistic regression: the weights whose sum best predicts how the games went on.

A position's target is a mean of what the search thought of the positions after it, and at last of
the result, with the nearer ones counting more. That is TD(λ): far less noisy than the result.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from outply.learn.linear.selfplay import Episode

Floats = NDArray[np.float64]

MAX_WEIGHTS = 4096
_LAMBDA = 0.8
_STEPS_IN_A_GAME = 16
"""Without a search, a target looks about this fraction of a game ahead."""
_WIDE_UNITS = 100
_PULL = 5.0
"""How hard the starting weights pull. It decides those of features that seldom come up."""
_NEWTON_STEPS = 3
_CHUNK_CELLS = 1 << 22


_Columns = TypeVar("_Columns", bound=tuple[Any, ...])


class Examples(NamedTuple):
    """Positions as the rows of a sparse matrix."""

    lengths: NDArray[np.int32]
    places: NDArray[np.int16]
    amounts: NDArray[np.float32]
    phases: Floats
    targets: Floats

    def dense(self, count: int, lanes: int) -> Iterator[tuple[NDArray[np.float32], Floats]]:
        """Some rows at a time, with their targets. With two lanes, a column for each phase."""
        step = max(_CHUNK_CELLS // (count * lanes), 1)
        ends = np.concatenate([[0], np.cumsum(self.lengths)])
        for first in range(0, len(self.lengths), step):
            lengths, phases = self.lengths[first : first + step], self.phases[first : first + step]
            terms = slice(ends[first], ends[first + len(lengths)])
            cells = np.repeat(np.arange(len(lengths)) * count, lengths) + self.places[terms]
            sums = np.bincount(cells, self.amounts[terms], len(lengths) * count)
            rows = sums.astype(np.float32).reshape(-1, count)
            if lanes == 2:
                late = phases.astype(np.float32)[:, None]
                rows = np.hstack([rows * (1 - late), rows * late])
            yield rows, self.targets[first : first + step]


def scale_of(episodes: Sequence[Episode], otherwise: float) -> float:
    """The lead at which the odds of winning are e to 1."""
    values = np.fromiter(itertools.chain(*(each.values for each in episodes)), float)
    results = np.repeat([each.result for each in episodes], [len(each.values) for each in episodes])
    if not values.any():
        return otherwise
    scales = np.mean(np.abs(values)) * np.geomspace(1 / 30, 10, 120)
    return float(min(scales, key=lambda scale: np.mean((_chance(values / scale) - results) ** 2)))


def margins_scale(episodes: Sequence[Episode], unit: float) -> float | None:
    """In a game for points, one so wide that the regression is as good as linear."""
    sizes = {abs(each.utility) for each in episodes if each.utility}
    return _WIDE_UNITS * unit if len(sizes) > 1 and max(sizes) < math.inf else None


def examples_from(episodes: Sequence[Episode], scale: float, *, by_margins: bool) -> Examples:
    mean_length = sum(len(each.values) for each in episodes) / len(episodes)
    is_searched = episodes[0].utility is None
    decay = _LAMBDA if is_searched else max(mean_length / (mean_length + _STEPS_IN_A_GAME), 0.5)
    return joined([_examples(each, scale, decay, by_margins) for each in episodes])


def joined(parts: Sequence[_Columns]) -> _Columns:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def _examples(episode: Episode, scale: float, decay: float, by_margins: bool) -> Examples:
    targets, later = _chance(np.array(episode.values) / scale).tolist(), episode.result
    if by_margins:
        later = float(_chance(np.array(episode.utility) / scale))
    if episode.utility is not None:  # A position's own value tells nothing new.
        targets = [*targets[1:], later][: len(targets)]
    for ply in reversed(range(len(targets))):
        later = targets[ply] = (1 - decay) * targets[ply] + decay * later
    return Examples(
        np.array(episode.lengths, np.int32),
        np.array(episode.places, np.int16),
        np.array(episode.amounts, np.float32),
        np.array(episode.phases, float),
        np.array([targets[ply] for ply in episode.plies], float),
    )


def fit(
    examples: Examples, weights: Floats, anchor: Floats, scale: float, tick: Callable[[], None]
) -> Floats:
    """Newton's method, from `weights`. They and `anchor` have a row for each lane."""
    lanes, count = weights.shape
    uses = np.bincount(examples.places, minlength=count)
    typical = np.bincount(examples.places, np.square(examples.amounts), count) / np.maximum(uses, 1)
    pull = _PULL * np.tile(np.where(uses > 0, typical, 1), lanes)
    origin, current = anchor.ravel() / scale, weights.ravel() / scale

    def measure(at: Floats) -> tuple[float, Floats]:
        """The loss, and the step towards less."""
        loss, slope, curve = pull @ (at - origin) ** 2 / 2, pull * (at - origin), np.diag(pull)
        for rows, targets in examples.dense(count, lanes):
            tick()
            logits = (rows @ at.astype(np.float32)).astype(float)
            chances = _chance(logits)
            loss += np.sum(np.logaddexp(0, logits) - targets * logits)
            slope += (chances - targets).astype(np.float32) @ rows
            rows *= np.sqrt(chances * (1 - chances)).astype(np.float32)[:, None]
            curve += rows.T @ rows
        return float(loss), -np.linalg.solve(curve, slope)

    loss, step = measure(current)
    for _ in range(_NEWTON_STEPS):
        tried, further = measure(current + step)
        if tried <= loss:
            current, loss, step = current + step, tried, further
        else:
            step = step / 4
    return (current * scale).reshape(lanes, count)


def in_units_of(anchor: Floats, weights: Floats, examples: Examples) -> Floats:
    """Scaled to give sums as large as the anchor's, so that a pawn stays about a pawn."""
    both, squares = np.stack([anchor.ravel(), weights.ravel()], axis=1), np.zeros(2)
    for rows, _ in examples.dense(*reversed(weights.shape)):
        squares += np.square(rows @ both.astype(np.float32), dtype=float).sum(axis=0)
    return weights * math.sqrt(squares[0] / squares[1]) if squares.all() else weights


def _chance(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -50, 50))))
