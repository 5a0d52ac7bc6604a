"""Scores: pairs that sort as outcomes rank, from one player's side.

    a win in n plies     (utility, -n)      the larger utility first, then the sooner
    an estimate          (0, estimate)      on any scale, between every loss and every win
    a draw               (0, 0)
    a loss in n plies    (utility, n)

Plies count from the position that the score belongs to, so the table stores a score as it is.
A utility may be infinite. A move takes at least a ply, so its score is still above WORST.
"""

import math
import sys
from typing import Protocol

from outply.core.game import Game
from outply.native.primitives import is_above

Score = tuple[float, float]

DRAW = (0.0, 0.0)
WORST = (-math.inf, 0.0)
BEST = (math.inf, 0.0)
HUGE_ESTIMATE = 1e308
"""An infinite estimate becomes this."""
_LARGEST = sys.float_info.max
_ALL_INTS_FIT = 2.0**53


def utility_of(state: Game) -> float:
    """NaN for a large int that a float would round, since two results could then pass for one."""
    given = state.utility()
    utility = float(given)
    if _ALL_INTS_FIT <= abs(utility) < math.inf:
        # A fixed-width int is compared as a float, so its lowest bits are compared apart.
        if utility != given or utility % 2048 != given % 2048:
            return math.nan
    return utility


def stand_in(largest: float) -> float:
    """What infinity counts for in a sampled mean, given the size of the largest finite result."""
    return min(2 * largest, HUGE_ESTIMATE) if largest > 0 else 1.0


class Sampler(Protocol):
    largest: float
    """The size of the largest finite result so far."""


def counted(work: Sampler, result: float) -> float:
    """A result as it counts in a sampled mean."""
    if abs(result) >= HUGE_ESTIMATE:
        return math.copysign(stand_in(work.largest), result)
    work.largest = max(work.largest, abs(result))
    return result


above = is_above


def flip(score: Score) -> Score:
    """The other player's view."""
    return (-score[0], -score[1])


def better(one: Score, other: Score) -> Score:
    return other if above(other, one) else one


def earlier(score: Score, plies: int) -> Score:
    """The same outcome, seen from some plies earlier."""
    step = -float(plies) if score[0] > 0 else float(plies) if score[0] < 0 else 0.0
    return (score[0], score[1] + step)


def just_above(score: Score) -> Score:
    """The top of a window too narrow to be worth searching."""
    tiebreak = max(score[1], -_LARGEST)
    return (score[0], tiebreak + abs(tiebreak) * 1e-15 + 1e-300)
