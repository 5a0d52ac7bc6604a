"""A simple estimate: the race, and while the sides can still hit, their points and blots.

Everything is counted in pips. It knows nothing of gammons, so it runs from -1 to 1.
"""

import math

from outply.games.backgammon import bearoff, plays
from outply.games.backgammon.plays import BAR, HOME, Checkers
from outply.games.backgammon.rules import OPENING, Rules

_MADE = [0, 1, 3, 5, 8, 10, 10, 7, 5, 3, 2, 2, 1, 2, 0, 0, 0, 0, 4, 2, 6, 5, 3, 1, 1, 0]
"""What it is worth to own each point."""
_PRIME = (1 << 11) - (1 << 3)
_HALF_A_ROLL = 4


class Evaluation(Rules):
    evaluation_unit = 0.1

    def evaluate(self) -> float:
        if self.roll == OPENING:
            return 0
        own, other = self.checkers(self.roller), self.checkers(1 - self.roller)
        own_last, other_last = _rearmost(own), _rearmost(other)
        if max(own_last, other_last) <= HOME:
            mine, theirs = bearoff.index_of(own), bearoff.index_of(other)
            lead = bearoff.MEANS[theirs] - bearoff.MEANS[mine] + 0.5
            spread = bearoff.VARIANCES[theirs] + bearoff.VARIANCES[mine] + 0.01
        else:
            own_pips, other_pips = _pips(own), _pips(other)
            lead, spread = other_pips - own_pips + _HALF_A_ROLL, 1.7 * (own_pips + other_pips)
            if own_last + other_last > BAR:
                lead += _structure(own, other, 0.25) - _structure(other, own, 1.0)
                spread = 3 * spread + 300
        equity = float(math.erf(lead / math.sqrt(2 * spread)))
        return -equity if self.roller else equity


def _rearmost(checkers: Checkers) -> int:
    if checkers[1]:
        return 13 + (checkers[1].bit_length() - 1 >> 2)
    return checkers[0].bit_length() - 1 >> 2


def _pips(checkers: Checkers) -> float:
    """Each checker wastes a pip or so in bearing off, and more from the lowest points."""
    total = 0.0
    for point in range(1, BAR + 1):
        total += (point + 0.7) * plays.count(checkers, point)
    return total + plays.count(checkers, 1) + 0.5 * plays.count(checkers, 2)


def _structure(own: Checkers, other: Checkers, exposure: float) -> float:
    """The side on roll can still clear its blots, so it has less `exposure`."""
    made, enemies = plays.holding(own, 2), plays.facing(other, 1) | int(plays.count(other, BAR) > 0)
    their_home = (plays.holding(other, 2) & (2 << HOME) - 1).bit_count()
    penalty = 3 + their_home * their_home
    worth = 2.0 * (made & made << 1 & _PRIME).bit_count() - penalty * plays.count(own, BAR)
    for point in range(1, BAR):
        if made >> point & 1:
            worth += _MADE[point] if enemies & (1 << point) - 1 else 0
        elif plays.count(own, point):
            behind = enemies << 12 >> point & (1 << 12) - 1
            shots = min(11 * (behind >> 6).bit_count() + 3 * (behind & 63).bit_count(), 28)
            worth -= exposure * shots / 36 * (BAR - point + penalty)
    return worth
