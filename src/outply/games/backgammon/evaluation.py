"""The network's inputs, from the side on roll: each point, the race, and the shots on offer."""

import math
from collections.abc import Iterator

from outply.games.backgammon import bearoff, plays
from outply.games.backgammon.plays import BAR, CHECKERS, HOME, OFF, Checkers
from outply.games.backgammon.rules import Rules

_BLOT, _POINT, _SPARE, _STACK, _REARMOST = range(5)
_KINDS = 5
_PIPS, _BORNE_OFF, _SHOTS, _PIPS_AT_STAKE, _ESCAPES, _SHUT_OUT, _OUTSIDE = range(7)
_FEATURES = _KINDS * (BAR + 1)
_SIDE = _FEATURES + 8
_CONTACT, _NO_CONTACT, _RACE, _PURE_RACE = range(2 * _SIDE, 2 * _SIDE + 4)
_HALF_A_ROLL = 4


class Evaluation(Rules):
    evaluation_unit = 0.1
    network_file = "network.safetensors"

    def network_side(self) -> int:
        return self.roller

    def network_inputs(self) -> Iterator[tuple[int, float]]:
        own, other = self.checkers(self.roller), self.checkers(1 - self.roller)
        has_contact = _rearmost(own) + _rearmost(other) > BAR
        for first in (0, _SIDE):
            mine, theirs = (other, own) if first else (own, other)
            held = points = plays.holding(mine, 1)
            while points:
                point = points.bit_length() - 1
                points ^= 1 << point
                count, at = plays.count(mine, point), first + _KINDS * point
                yield at + (_POINT if count > 1 else _BLOT), 1.0
                if count > 2:
                    yield at + _SPARE, 1.0
                if count > 3:
                    yield at + _STACK, (count - 3) / 2
            yield first + _KINDS * _rearmost(mine) + _REARMOST, 1.0
            at = first + _FEATURES
            yield at + _PIPS, _pips(mine) / 100
            yield at + _OUTSIDE, _pips_outside(mine) / 50
            if plays.count(mine, OFF):
                yield first + _POINT, 1.0
                yield at + _BORNE_OFF, 3 * plays.count(mine, OFF) / CHECKERS
            if has_contact:
                blocked = plays.facing(theirs, 2)
                blots = plays.facing(theirs, 1) & ~blocked
                shots, stake = _shots(held, plays.count(mine, BAR), blocked, blots)
                yield at + _SHOTS, shots / 12
                yield at + _PIPS_AT_STAKE, stake / 150
                yield at + _ESCAPES, _escapes(_rearmost(mine), blocked) / 18
                yield at + _SHUT_OUT, (blocked >> BAR - HOME).bit_count() ** 2 / 18
        yield _CONTACT if has_contact else _NO_CONTACT, 1.0
        yield _RACE if has_contact else _PURE_RACE, 2 * race_equity(own, other)


def race_equity(own: Checkers, other: Checkers) -> float:
    """For the side on roll, if nobody were hit and there were no gammons."""
    if max(_rearmost(own), _rearmost(other)) <= HOME:
        mine, theirs = bearoff.index_of(own), bearoff.index_of(other)
        lead = bearoff.MEANS[theirs] - bearoff.MEANS[mine] + 0.5
        spread = bearoff.VARIANCES[theirs] + bearoff.VARIANCES[mine] + 0.01
    else:
        own_pips, other_pips = _pips(own), _pips(other)
        lead, spread = other_pips - own_pips + _HALF_A_ROLL, 1.7 * (own_pips + other_pips)
    return float(math.erf(lead / math.sqrt(2 * spread)))


def _rearmost(checkers: Checkers) -> int:
    if checkers[1]:
        return 13 + (checkers[1].bit_length() - 1 >> 2)
    return max(checkers[0].bit_length() - 1, 0) >> 2


def _pips(checkers: Checkers) -> float:
    """Each checker wastes a pip or so in bearing off, and more from the lowest points."""
    tenths = 10 * plays.count(checkers, 1) + 5 * plays.count(checkers, 2)
    for point in range(1, BAR + 1):
        tenths += (10 * point + 7) * plays.count(checkers, point)
    return tenths / 10


def _pips_outside(checkers: Checkers) -> int:
    """Those needed to bring all home, which decide a gammon."""
    total = 0
    for point in range(HOME + 1, BAR + 1):
        total += (point - HOME) * plays.count(checkers, point)
    return total


def _shots(held: int, on_bar: int, blocked: int, blots: int) -> tuple[int, int]:
    """How many of the 36 rolls can hit, and the pips that those hits would cost in all."""
    shots = stake = 0
    starts = 1 << BAR if on_bar else held
    for high in range(1, 7):
        by_high = starts >> high & ~blocked
        for low in range(1, high):
            by_low = starts >> low & ~blocked
            reached = by_high | by_low
            if on_bar < 2:
                reached |= (by_high | held if by_high else 0) >> low
                reached |= (by_low | held if by_low else 0) >> high
            if reached & blots:
                shots, stake = shots + 2, stake + 2 * (reached & blots).bit_length()
        reached = by_high
        for _ in range(4 - max(on_bar, 1) if by_high else 0):
            reached |= (reached | held) >> high & ~blocked
        if reached & blots:
            shots, stake = shots + 1, stake + (reached & blots).bit_length()
    return shots, stake


def _escapes(point: int, blocked: int) -> int:
    """How many of the 36 rolls let the checker on this point play both dice."""
    open_at = ~blocked << 12 >> point  # Bit 12 - n is the point that is n pips ahead.
    rolls = 0
    for high in range(1, 7):
        for low in range(1, high + 1):
            is_open = (open_at >> 12 - high | open_at >> 12 - low) & open_at >> 12 - high - low & 1
            rolls += is_open * (1 if high == low else 2)
    return rolls
