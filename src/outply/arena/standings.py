"""A match's score: Elo with its error, and the sequential probability ratio test (SPRT).

The games of an opening are not independent, so variances are of their means. With two sides
those are pairs.
"""

import math
import statistics
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from outply.arena.seating import Seating

if TYPE_CHECKING:
    from outply.formats.record import Outcome

Z_95 = statistics.NormalDist().inv_cdf(0.975)
_VERDICTS = {None: "undecided", True: "the greater Elo", False: "the lesser Elo"}
_RISK = 0.05
LLR_BOUND = math.log((1 - _RISK) / _RISK)
_PRIOR_VARIANCE = 1 / 8
"""That of a pair of coin tosses for the largest margin.

One such pair is counted, so that a few alike prove nothing.
"""


@dataclass(frozen=True, kw_only=True)
class Standings:
    """From the side of the first player."""

    names: tuple[str, str]
    games: int
    wins: int
    draws: int
    losses: int
    cut: int = 0
    """How many of the draws were cut short by the referee."""
    forfeits: tuple[int, int]
    """How many games each player forfeited."""
    score: float
    """The share of the points."""
    elo: float
    """Where margins vary, each game weighs as much as its margin."""
    elo_range: tuple[float, float]
    """With 95% confidence."""
    mean: float | None
    """The mean utility, in a game of chance or secrets, or where margins vary."""
    mean_range: tuple[float, float] | None
    llr: float | None
    """With `sprt`, the logarithm of how much likelier the greater Elo is than the lesser."""
    stronger: bool | None
    """With `sprt`, its verdict once it has one."""

    def __str__(self) -> str:
        tally, (low, high) = f"+{self.wins} ={self.draws} -{self.losses}", self.elo_range
        parts = [f"{self.names[0]} against {self.names[1]}: {tally}, {self.score:.1%}"]
        parts.append(f"Elo {self.elo:+.0f} (95%: {low:+.0f} to {high:+.0f})")
        if self.mean is not None and self.mean_range is not None:
            low, high = self.mean_range
            parts.append(f"Mean utility {self.mean:+.3g} (95%: {low:+.3g} to {high:+.3g})")
        if self.cut:
            parts.append(f"{self.cut} of the draws {'was' if self.cut == 1 else 'were'} cut short")
        forfeits = zip(self.names, self.forfeits, strict=True)
        parts += (f"{name} forfeited {count}" for name, count in forfeits if count)
        if self.llr is not None:
            parts.append(f"SPRT {self.llr:+.2f} of ±{LLR_BOUND:.2f}: {_VERDICTS[self.stronger]}")
        return ". ".join(parts) + "."


@dataclass
class _Sums:
    """Of leads, each a known part and so many times the largest margin, which may yet grow."""

    count: int = 0
    known: float = 0
    whole: float = 0
    squares: tuple[float, float, float] = (0, 0, 0)

    def add(self, known: float, whole: float) -> None:
        self.count, self.known, self.whole = self.count + 1, self.known + known, self.whole + whole
        a, b, c = self.squares
        self.squares = a + known * known, b + known * whole, c + whole * whole

    def mean(self, largest: float) -> float:
        return (self.known + self.whole * largest) / max(self.count, 1)

    def spread(self, largest: float) -> float:
        """The sum of the squared distances from the mean."""
        a, b, c = self.squares
        total = a + 2 * b * largest + c * largest * largest
        return max(total - self.count * self.mean(largest) ** 2, 0)


class Tally:
    """Adding a game takes the same time however many there are.

    With `margins`, the largest that is known in advance, a game weighs as much as its margin.
    `even` is the utility of a draw.
    """

    def __init__(
        self,
        names: tuple[str, str],
        sprt: tuple[float, float] | None,
        *,
        margins: float | None = None,
        has_stakes: bool = False,
        even: float = 0,
        seating: Seating | None = None,
    ) -> None:
        self._seating = seating or Seating()
        self._names, self._sprt, self._has_stakes, self._even = names, sprt, has_stakes, even
        self._margins_count, self._largest = margins is not None, margins or 0
        self._least = math.inf
        self._counts = Counter[tuple[str, int]]()
        self._games, self._pairs, self._sizes = _Sums(), _Sums(), _Sums()
        self._unpaired: dict[int, list[tuple[float, float]]] = {}

    def add(self, number: int, outcome: "Outcome") -> None:
        is_played_out = not (outcome.is_forfeit or outcome.is_cut)
        utility, seating = outcome.utility, self._seating
        is_shifted = self._even and is_played_out
        lead, sign = seating.lead(number, utility - self._even if is_shifted else utility)
        if outcome.is_forfeit:
            lead = sign = 1 if seating.culprit(number, utility) else -1
        how = "forfeit" if outcome.is_forfeit else "cut" if outcome.is_cut else ""
        self._counts[how, sign] += 1
        # A forfeit counts as the largest margin, or a player could gain by crashing.
        is_known = self._margins_count and is_played_out and math.isfinite(lead)
        known, whole = (lead, 0) if is_known else (0, (lead > 0) - (lead < 0))
        self._games.add(known, whole)
        if lead:
            self._sizes.add(abs(known), abs(whole))
        if known:
            self._least = min(self._least, abs(known))
            self._largest = max(self._largest, abs(known))
        alike = self._unpaired.setdefault(opening := (number - 1) // seating.games, [])
        alike.append((known, whole))
        if len(alike) == seating.games:
            self._pairs.add(*map(statistics.fmean, zip(*self._unpaired.pop(opening), strict=True)))

    def standings(self) -> Standings:
        counts, games, pairs, largest = self._counts, self._games, self._pairs, self._largest or 1
        wins, draws, losses = (
            sum(count for (_, sign), count in counts.items() if sign == each) for each in (1, 0, -1)
        )
        # A win by the usual margin is a whole point, so with equal margins this is the score.
        usual = self._sizes.mean(largest) or largest
        share = 0.5 + games.mean(largest) / usual / 2
        spread = pairs.spread(largest) / (2 * usual) ** 2 + _PRIOR_VARIANCE * (largest / usual) ** 2
        variance = spread / max(pairs.count, 1)
        error = Z_95 * math.sqrt(variance / max(pairs.count, 0.5))
        llr = None
        if self._sprt is not None:
            lesser, greater = map(expected_score, self._sprt)
            excess = 1 + pairs.mean(largest) / usual - lesser - greater
            llr = pairs.count * (greater - lesser) * excess / (2 * variance)
        has_mean = self._has_stakes or self._least < largest
        mean, mean_range = self._mean() if has_mean else (None, None)
        return Standings(
            names=self._names,
            games=games.count,
            wins=wins,
            draws=draws,
            losses=losses,
            cut=counts["cut", 0],
            forfeits=(counts["forfeit", -1], counts["forfeit", 1]),
            score=(wins + draws / 2) / games.count if games.count else 0.5,
            elo=elo_of(round(share, 12)),
            elo_range=(elo_of(share - error), elo_of(share + error)),
            mean=mean,
            mean_range=mean_range,
            llr=llr,
            stronger=llr > 0 if llr is not None and abs(llr) >= LLR_BOUND else None,
        )

    def _mean(self) -> tuple[float, tuple[float, float]]:
        """And its range."""
        pairs, largest = self._pairs, self._largest or 1
        mean = self._games.mean(largest)
        if pairs.count < 2:
            return mean, (-math.inf, math.inf)
        margin = Z_95 * math.sqrt(pairs.spread(largest) / (pairs.count - 1) / pairs.count)
        return mean, (mean - margin, mean + margin)


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def expected_score(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))
