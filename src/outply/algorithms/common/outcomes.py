"""The outcomes of a chance node: the weight of each, and bounds on its value.

A floor is the least that an outcome is worth to one side, so MIN's floor is MAX's ceiling negated.
Sums are never got by subtracting, since a floor may be infinite.
"""

import math

from outply.core import hooks
from outply.native.primitives import Words
from outply.runtime import rng, workspace
from outply.runtime.workspace import Workspace, halt, per_slot, real, set_real

_WEIGHT, _FLOORS, _RESTS = 0, 1, 3
_WORDS = 5


class Outcomes(Workspace):
    shares: Words = per_slot(_WORDS)


def weight(work: Outcomes, slot: int) -> float:
    return real(work.shares, slot * _WORDS + _WEIGHT)


def set_weight(work: Outcomes, slot: int, value: float) -> None:
    set_real(work.shares, slot * _WORDS + _WEIGHT, value)


def floor(work: Outcomes, slot: int, side: int) -> float:
    return real(work.shares, slot * _WORDS + _FLOORS + side)


def set_floor(work: Outcomes, slot: int, side: int, value: float) -> None:
    set_real(work.shares, slot * _WORDS + _FLOORS + side, value)


def set_range(work: Outcomes, slot: int, low: float, high: float) -> None:
    set_floor(work, slot, 0, low)
    set_floor(work, slot, 1, -high)


def is_open(work: Outcomes, slot: int) -> bool:
    return weight(work, slot) > 0 and floor(work, slot, 0) < -floor(work, slot, 1)


def weigh(work: Outcomes, parent: int, first: int, count: int) -> float:
    """The total weight. Scaled by a power of two, it is at most 1 and nothing gets rounded."""
    total, scale = 0.0, 1.0
    for slot in range(first, first + count):
        odds = float(hooks.odds(work.states[parent], work.moves[slot]))
        if not odds >= 0:
            halt(work, workspace.BAD_ODDS)
        set_weight(work, slot, odds)
        total += odds
    if not 0 < total < math.inf:
        halt(work, workspace.BAD_ODDS)
    while total * scale > 1:
        scale /= 2
    for slot in range(first, first + count):
        set_weight(work, slot, weight(work, slot) * scale)
    return total * scale


def throw(work: Outcomes, parent: int, first: int, count: int, roll: int) -> int:
    """The slot of what chance does."""
    left, chosen = rng.fraction(roll) * weigh(work, parent, first, count), first
    for slot in range(first, first + count):
        if left >= 0 and weight(work, slot) > 0:
            left, chosen = left - weight(work, slot), slot
    return chosen


def in_turn(first: int, count: int, start: int, place: int) -> int:
    """Each thread starts at another outcome, and leaves its results in the table for the others."""
    return first + (start + place if start + place < count else start + place - count)


def part(work: Outcomes, slot: int, side: int) -> float:
    return weight(work, slot) * floor(work, slot, side) if weight(work, slot) > 0 else 0.0


def add_up(work: Outcomes, first: int, count: int, start: int, side: int) -> float:
    """The weighted sum of a side's floors. It also notes, for `rest`, the sum after each one."""
    total = 0.0
    for place in range(count - 1, -1, -1):
        slot = in_turn(first, count, start, place)
        set_real(work.shares, slot * _WORDS + _RESTS + side, total)
        total += part(work, slot, side)
    return total


def rest(work: Outcomes, slot: int, side: int) -> float:
    return real(work.shares, slot * _WORDS + _RESTS + side)
