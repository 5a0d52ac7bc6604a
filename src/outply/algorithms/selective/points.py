"""A score as one int, from the side of the player to move.

An estimate is in hundredths of the game's `evaluation_unit`. A win lies above every estimate: its
utility as a float with 20 bits of mantissa, less the plies from the root to the end.
"""

from outply.game import Game
from outply.native import primitives
from outply.runtime import nodes, shelf
from outply.runtime.scores import Score
from outply.runtime.workspace import Workspace

UNIT = 100
MOST_ESTIMATE = 32_000
DECIDED = 1 << 19
"""Wins are above this, and losses below its negative."""
INFINITE = (1 << 39) - 1

UNKNOWN = INFINITE

_PLY_BITS = 10
_UNSURE_WIN = 30_000
_EXPONENT_BIAS = (1023 - 127) << 20


def of_utility(utility: float, ply: int) -> int:
    if utility == 0:
        return 0
    size = min(max(abs(utility), 2e-38), 1e38)
    code = (primitives.float_to_bits(size) + (1 << 31) >> 32) - _EXPONENT_BIAS
    win = (code << _PLY_BITS) - ply
    return win if utility > 0 else -win


def known(work: Workspace, state: Game, side: int, ply: int) -> int:
    """A finished game's score for `side`, or that of the endgame tables, or UNKNOWN.

    A win that a rule which looks back may yet spoil is a huge estimate, which grows as it nears.
    """
    if state.is_over():
        return of_utility(nodes.result(work, state, side)[0], ply)
    if work.has_endgames:
        certainty, score = shelf.look_up(work.shelf, state, side)
        plies = ply + int(abs(score[1]))
        if certainty == shelf.SURE and (plies < 1 << _PLY_BITS - 1 or score[0] == 0):
            return of_utility(score[0], plies)
        if certainty != shelf.UNKNOWN:
            lead = _UNSURE_WIN - min(plies, _UNSURE_WIN // 2)
            return lead if score[0] > 0 else -lead
    return UNKNOWN


def estimate(work: Workspace, state: Game, ply: int) -> int:
    work.ply = ply
    return of_amount(work, nodes.estimate(work, state, int(state.turn))[1])


def of_amount(work: Workspace, amount: float) -> int:
    """An amount on the scale of `evaluate`, rounded."""
    scaled = max(-float(MOST_ESTIMATE), min(amount * work.points_per_value, float(MOST_ESTIMATE)))
    return int(scaled + (0.5 if scaled > 0 else -0.5))


def is_decided(score: int) -> bool:
    return abs(score) > DECIDED


def sooner(score: int, plies: int) -> int:
    """The same outcome, counted from some plies further on."""
    return score + plies if score > DECIDED else score - plies if score < -DECIDED else score


def as_score(score: int, unit: float) -> Score:
    if not is_decided(score):
        return (0.0, score * unit / UNIT)
    code = -(-abs(score) >> _PLY_BITS)
    plies = (code << _PLY_BITS) - abs(score)
    utility = primitives.bits_to_float(code + _EXPONENT_BIAS << 32)
    utility = utility if utility.is_integer() else float(f"{utility:.6g}")
    return (utility, -float(plies)) if score > 0 else (-utility, float(plies))
