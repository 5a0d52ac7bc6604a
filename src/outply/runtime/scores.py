"""Scores: pairs that sort as outcomes rank, from one player's side.

    a win in n plies     (utility, -n)      the larger utility first, then the sooner
    an estimate          (0, estimate)      on any scale, between every loss and every win
    a draw               (0, 0)
    a loss in n plies    (utility, n)

Plies count from the position that the score belongs to, so the table stores a score as it is.
"""

import math

Score = tuple[float, float]

DRAW = (0.0, 0.0)
WORST = (-math.inf, 0.0)
BEST = (math.inf, 0.0)


def above(one: Score, other: Score) -> bool:
    """`one > other`, without a branch."""
    return (one[0] > other[0]) | ((one[0] == other[0]) & (one[1] > other[1]))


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
    return (score[0], score[1] + abs(score[1]) * 1e-15 + 1e-300)
