"""Ratings for many players at once: the Bradley-Terry model, fitted by Newton's method."""

import math
from typing import NamedTuple

from outply.arena.standings import Z_95

_ELO_PER_UNIT = 400 / math.log(10)
_MOST_STEPS, _CLOSE_ENOUGH = 200, 1e-9


class Meeting(NamedTuple):
    one: int
    other: int
    games: int
    share: float
    """Of the points, for `one`."""


def fit(count: int, meetings: list[Meeting]) -> list[tuple[float, float]]:
    """Each player's Elo above the mean, and how far its 95% range reaches each way.

    Each is also credited with one draw against a player rated 0, so that a clean sweep is finite.
    """
    import numpy as np

    games, points = np.zeros((count, count)), np.zeros(count)
    for one, other, played, share in meetings:
        games[one, other] = games[other, one] = played
        points[one] += played * share
        points[other] += played * (1 - share)
    strengths = np.zeros(count)
    for _ in range(_MOST_STEPS):
        chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
        against_zero = 1 / (1 + np.exp(-strengths))
        surplus = points - (games * chances).sum(axis=1) + 0.5 - against_zero
        weights = games * chances * (1 - chances)
        information = np.diag(weights.sum(axis=1) + against_zero * (1 - against_zero)) - weights
        step = np.linalg.solve(information, surplus)
        strengths += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < _CLOSE_ENOUGH:
            break
    centring = np.eye(count) - 1 / count
    errors = np.sqrt(np.diag(centring @ np.linalg.inv(information) @ centring))
    scaled = (centring @ strengths * _ELO_PER_UNIT, errors * Z_95 * _ELO_PER_UNIT)
    return list(zip(scaled[0].tolist(), scaled[1].tolist(), strict=True))
