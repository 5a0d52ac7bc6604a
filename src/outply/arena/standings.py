"""A match's score, as Elo with its error, and the sequential test of whether it is enough.

The two games of an opening are not independent, so variances are of pairs.
"""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass

_Z_95 = statistics.NormalDist().inv_cdf(0.975)
_RISK = 0.05
LLR_BOUND = math.log((1 - _RISK) / _RISK)
_PRIOR_VARIANCE = 1 / 8
"""That of a pair of coin tosses. One such pair is counted, so that a few alike prove nothing."""


@dataclass(frozen=True, kw_only=True)
class Standings:
    """From the side of the first player."""

    names: tuple[str, str]
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: tuple[int, int]
    """How many games each player forfeited."""
    score: float
    """The share of the points."""
    elo: float
    elo_range: tuple[float, float]
    """With 95% confidence."""
    mean: float | None
    """The mean utility, in a game of chance or secrets. There the stakes may vary."""
    mean_range: tuple[float, float] | None
    llr: float | None
    """With `sprt`, the logarithm of how much likelier the greater Elo is than the lesser."""
    stronger: bool | None
    """With `sprt`, its verdict once it has one."""

    def __str__(self) -> str:
        tally = (
            f"{self.names[0]} against {self.names[1]}: +{self.wins} ={self.draws} -{self.losses}"
        )
        low, high = self.elo_range
        parts = [
            f"{tally}, {self.score:.1%}",
            f"Elo {self.elo:+.0f} (95%: {low:+.0f} to {high:+.0f})",
        ]
        if self.mean is not None and self.mean_range is not None:
            low, high = self.mean_range
            parts.append(f"Mean utility {self.mean:+.3g} (95%: {low:+.3g} to {high:+.3g})")
        parts += (
            f"{name} forfeited {count}"
            for name, count in zip(self.names, self.forfeits, strict=True)
            if count
        )
        if self.llr is not None:
            verdict = {None: "undecided", True: "the greater Elo", False: "the lesser Elo"}[
                self.stronger
            ]
            parts.append(f"SPRT {self.llr:+.2f} of ±{LLR_BOUND:.2f}: {verdict}")
        return ". ".join(parts) + "."


def tally(
    names: tuple[str, str],
    games: Mapping[int, tuple[float, bool]],
    sprt: tuple[float, float] | None,
    *,
    has_stakes: bool = False,
) -> Standings:
    """`games` has the utility of each game by its number, and whether it was forfeited."""
    points = {number: _points(number, utility) for number, (utility, _) in games.items()}
    forfeited = [points[number] for number, (_, is_forfeit) in games.items() if is_forfeit]
    pairs = [(points[n] + points[n + 1]) / 2 for n in sorted(points) if n % 2 and n + 1 in points]
    results = list(points.values())
    score = statistics.fmean(results or [0.5])
    mean = statistics.fmean(pairs or [0.5])
    variance = (sum((pair - mean) ** 2 for pair in pairs) + _PRIOR_VARIANCE) / max(len(pairs), 1)
    error = _Z_95 * math.sqrt(variance / max(len(pairs), 0.5))
    llr = None
    if sprt is not None:
        lesser, greater = map(expected_score, sprt)
        llr = len(pairs) * (greater - lesser) * (2 * mean - lesser - greater) / (2 * variance)
    utility, utility_range = _mean_utility(games) if has_stakes else (None, None)
    return Standings(
        names=names,
        games=len(results),
        wins=results.count(1),
        draws=results.count(0.5),
        losses=results.count(0),
        forfeits=(forfeited.count(0), forfeited.count(1)),
        score=score,
        elo=elo_of(score),
        elo_range=(elo_of(score - error), elo_of(score + error)),
        mean=utility,
        mean_range=utility_range,
        llr=llr,
        stronger=llr > 0 if llr is not None and abs(llr) >= LLR_BOUND else None,
    )


def _mean_utility(games: Mapping[int, tuple[float, bool]]) -> tuple[float, tuple[float, float]]:
    """And its range."""
    own = {number: utility if number % 2 else -utility for number, (utility, _) in games.items()}
    pairs = [(own[n] + own[n + 1]) / 2 for n in own if n % 2 and n + 1 in own]
    mean = statistics.fmean(own.values() or [0])
    if len(pairs) < 2:
        return mean, (-math.inf, math.inf)
    squares = math.fsum((pair - mean) ** 2 for pair in pairs)
    margin = _Z_95 * math.sqrt(squares / (len(pairs) - 1) / len(pairs))
    return mean, (mean - margin, mean + margin)


def _points(number: int, utility: float) -> float:
    return 0.5 if utility == 0 else float((utility > 0) == (number % 2 == 1))


def elo_of(score: float) -> float:
    return (
        400 * math.log10(score / (1 - score))
        if 0 < score < 1
        else math.copysign(math.inf, score - 0.5)
    )


def expected_score(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))
