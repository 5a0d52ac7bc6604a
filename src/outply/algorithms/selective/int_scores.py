"""A score as one int, from the side of the player to move.

An estimate is the bits of its float, with the float's sign. Those sort as the floats do, so nothing
is rounded on any scale, and the next int is the next float. Wins lie above, among the bits that no
finite float has: the upper bits of the utility, less the plies from the root to the end.

Margins are in points, which are hundredths of the game's `evaluation_unit`.
"""

import math

from outply.algorithms.selective.record import Selective
from outply.core.game import Game
from outply.native import primitives
from outply.runtime import nodes, tablebase_probe
from outply.runtime.scores import HUGE_ESTIMATE, Score

UNIT = 100
DECIDED = 0x7FF << 52
"""Wins are above this, and losses below its negative."""
INFINITE = (1 << 63) - (1 << 20)

UNKNOWN = INFINITE
NO_ESTIMATE = -INFINITE

_PLY_BITS, _DROPPED_BITS = 10, 21
_UNSURE_POINTS = 30_000
_UNSURE_WIN = DECIDED + _UNSURE_POINTS
_LEAST_WIN = DECIDED + (1 << 16)
_ALL_WHOLE = 2.0**52


def of_value(value: float) -> int:
    bits = primitives.float_to_bits(min(abs(value), HUGE_ESTIMATE))
    return -bits if value < 0 else bits


def value_of(estimate: int) -> float:
    size = primitives.bits_to_float(abs(estimate))
    return -size if estimate < 0 else size


def of_utility(utility: float, ply: int) -> int:
    if utility == 0:
        return 0
    win = _LEAST_WIN + (primitives.float_to_bits(abs(utility)) >> _DROPPED_BITS << _PLY_BITS) - ply
    return win if utility > 0 else -win


def known(work: Selective, state: Game, side: int, ply: int) -> int:
    """A finished game's score for `side`, or that of the endgame tables, or UNKNOWN.

    A win that a rule which looks back may yet spoil lies between the estimates and the sure wins.
    """
    if state.is_over():
        return of_utility(nodes.result(work, state, side)[0], ply)
    if work.has_endgames:
        certainty, score = tablebase_probe.look_up(work.tablebase, state, side)
        plies = ply + int(abs(score[1]))
        if certainty == tablebase_probe.SURE and (plies < 1 << _PLY_BITS - 1 or score[0] == 0):
            return of_utility(score[0], plies)
        if certainty != tablebase_probe.UNKNOWN:
            lead = _UNSURE_WIN - min(plies, _UNSURE_POINTS // 2)
            return lead if score[0] > 0 else -lead
    return UNKNOWN


def estimate(work: Selective, state: Game, ply: int) -> int:
    work.ply = ply
    return of_value(nodes.estimate(work, state, int(state.turn))[1])


def plus(work: Selective, estimate: int, margin: float) -> int:
    """An estimate, moved by some points."""
    return of_value(value_of(estimate) + margin * work.value_per_point)


def halfway(low: int, high: int) -> int:
    """Between two estimates."""
    return max(low, of_value(0.5 * value_of(low) + 0.5 * value_of(high)))


def of_amount(work: Selective, amount: float) -> float:
    """An amount on the scale of `evaluate`, in points. Rounding keeps an even trade even."""
    scaled = max(-HUGE_ESTIMATE, min(amount * work.points_per_value, HUGE_ESTIMATE))
    return float(int(scaled + 0.5)) if 1 <= scaled < _ALL_WHOLE else scaled


def is_decided(score: int) -> bool:
    return abs(score) > DECIDED


def sooner(score: int, plies: int) -> int:
    """The same outcome, counted from some plies further on."""
    return score + plies if score > DECIDED else score - plies if score < -DECIDED else score


def as_score(score: int, unit: float) -> Score:
    """A utility comes back with nine digits."""
    sign, size = math.copysign(1, score), abs(score)
    if not is_decided(score):
        return (0.0, value_of(score))
    if size < (_UNSURE_WIN + _LEAST_WIN) // 2:
        return (0.0, sign * (size - DECIDED) * unit / UNIT)
    return (nine_digits(rough_utility(score)), -sign * ((_LEAST_WIN - size) % (1 << _PLY_BITS)))


def rough_utility(score: int) -> float:
    """Of a sure win or loss."""
    size = primitives.bits_to_float(-(_LEAST_WIN - abs(score) >> _PLY_BITS) << _DROPPED_BITS)
    return size if score > 0 else -size


def nine_digits(number: float) -> float:
    return float(f"{number:.9g}")
