"""Pruning, reductions and extensions. Margins are in the points of `int_scores`.

No move is pruned until another has been found that does not lose, so a win that the search reports
rests on no guess.
"""

import math

from outply.algorithms.selective import int_scores, move_picker
from outply.algorithms.selective import transposition_table as table
from outply.algorithms.selective.record import Selective
from outply.core import hooks
from outply.runtime.options import TECHNIQUES
from outply.runtime.transposition_table import LOWER

(
    QUIESCENCE,
    PRINCIPAL_VARIATION,
    ASPIRATION,
    NULL_MOVE,
    REDUCTIONS,
    FUTILITY,
    REVERSE_FUTILITY,
    LATE_MOVE_PRUNING,
    EXCHANGE_PRUNING,
    EXTENSIONS,
    CORRECTION_HISTORY,
) = (1 << place for place in range(len(TECHNIQUES)))

PRINCIPAL, CUT, ALL = 0, 1, 2
"""What a node is expected to be: on the best line, refuted by one move, or by none."""

_LOGS = [round(64 * math.log(max(number, 1))) for number in range(64)]


def uses(work: Selective, technique: int) -> bool:
    return work.techniques & technique != 0


def is_improving(work: Selective, ply: int) -> bool:
    """Whether the mover stands better than on their last turn."""
    if ply < 2 or work.states[ply - 2].turn != work.states[ply].turn:
        return False
    return work.estimates[ply] > work.estimates[ply - 2]


def is_far_above(work: Selective, ply: int, depth: int, estimate: int, beta: int) -> bool:
    """Reverse futility: so far ahead that a shallow search will not change it."""
    if not uses(work, REVERSE_FUTILITY) or depth > 5 or int_scores.is_decided(beta):
        return False
    return int_scores.plus(work, estimate, -70.0 * (depth - is_improving(work, ply)) - 5) >= beta


def null_move_depth(work: Selective, ply: int, depth: int, estimate: int, beta: int) -> int:
    """How deep to see whether even a pass keeps the lead; or -1, not to try."""
    follows_a_pass = work.path[ply - 1] == 0
    if not uses(work, NULL_MOVE) or depth < 3 or estimate < beta or follows_a_pass:
        return -1
    if int_scores.is_decided(beta):
        return -1
    lead = (int_scores.value_of(estimate) - int_scores.value_of(beta)) * work.points_per_value
    return max(depth - 4 - depth // 3 - int(min(lead / 200, 3.0)), 0)


def has_tried_enough(work: Selective, ply: int, depth: int, tried: int) -> bool:
    """Late-move pruning: near the leaves, quiet moves this far down the order are seldom best."""
    enough = (4 + depth * depth) // (1 if is_improving(work, ply) else 2) + 4
    return uses(work, LATE_MOVE_PRUNING) and depth <= 7 and tried >= enough


def is_hopeless(work: Selective, ply: int, move: int, depth: int, tried: int, alpha: int) -> bool:
    """A quiet move is futile at its reduced depth, or has a bad history. So are all after it."""
    if not uses(work, LATE_MOVE_PRUNING):
        return False
    if is_futile(work, ply, max(depth - (600 + _lateness(depth, tried)) // 1024, 0), alpha):
        return True
    code = move_picker.code_of(work, move)
    return depth <= 4 and move_picker.history(work, ply, code) < -2500 * depth


def _lateness(depth: int, tried: int) -> int:
    """In 1,024ths of a ply."""
    return _LOGS[min(depth, 63)] * _LOGS[min(tried + 1, 63)] // 9


def is_futile(work: Selective, ply: int, depth: int, alpha: int) -> bool:
    """Futility: so far behind that no quiet move will catch up in the depth that is left."""
    if not uses(work, FUTILITY) or depth > 4:
        return False
    return int_scores.plus(work, work.estimates[ply], 90.0 + 90 * depth) <= alpha


def loses_too_much(work: Selective, ply: int, move: int, depth: int, gain: float) -> bool:
    """Exchange pruning: the move gives away more than so shallow a search could win back."""
    if not uses(work, EXCHANGE_PRUNING) or depth > 7:
        return False
    allowed = 110 * depth if gain > 0 else 30 * depth
    return move_picker.loss(work, ply, move) - gain > allowed


def at_most(work: Selective, estimate: int, gain: float) -> int:
    """What a tactical move can be hoped to reach."""
    return int_scores.plus(work, estimate, gain + 200)


def cannot_catch_up(work: Selective, estimate: int, gain: float, alpha: int) -> bool:
    """Futility in the quiescence search: even this gain leaves the mover behind."""
    return uses(work, FUTILITY) and at_most(work, estimate, gain) <= alpha


def reduction(work: Selective, ply: int, depth: int, tried: int, kind: int, index: int) -> int:
    """Late-move reductions: how much less deep a first look at a late move may be."""
    order = move_picker.class_of(work, index)
    if not uses(work, REDUCTIONS) or depth < 2 or order >= move_picker.GAINING:
        return 0
    if tried < (2 if kind == PRINCIPAL else 1):
        return 0
    share = 2100 + _lateness(depth, tried)
    share += 1024 * ((kind == CUT) - (kind == PRINCIPAL) - (order != move_picker.QUIET))
    share += 512 * (not is_improving(work, ply))
    share -= 1024 * bool(hooks.in_danger(work.states[ply + 1]))
    if order != move_picker.QUIET:  # Sacrifices and threats are where the surprises lie.
        return max(0, min(share // 2048, depth - 2))
    share -= move_picker.history(work, ply, work.codes[ply]) // 10
    return max(0, min(share // 1024, depth - 1))


def has_surprised(work: Selective, ply: int, depth: int, score: int, alpha: int) -> bool:
    """Whether a reduced move did so well that its second look is to be a ply deeper than usual."""
    if ply >= work.depth or int_scores.is_decided(alpha):
        return False
    return score > int_scores.plus(work, alpha, 40.0 + 2 * depth)


def may_be_singular(work: Selective, ply: int, depth: int, facts: int, score: int) -> bool:
    """Whether to test that the table's move is the only good one, and then look deeper at it."""
    if not uses(work, EXTENSIONS) or depth < 5 or ply == 0 or ply >= 2 * work.depth:
        return False
    is_trusted = table.bound_of(facts) & LOWER != 0 and table.depth_of(facts) >= depth - 3
    return is_trusted and not int_scores.is_decided(score)


def singular_extension(
    work: Selective, ply: int, kind: int, others: int, bar: int, does_cut: bool
) -> int:
    """For the table's move, given the best of the others. One of several good moves loses depth."""
    if others >= bar:
        return -2 if does_cut or kind == CUT else 0
    is_far_ahead = others < int_scores.plus(work, bar, -20.0)
    return 1 + (is_far_ahead and kind != PRINCIPAL and ply < work.depth)


def extends_for_danger(work: Selective, ply: int, count: int) -> bool:
    """Only if there is no choice. Any other move that puts in danger is reduced less."""
    return uses(work, EXTENSIONS) and 0 < ply < 2 * work.depth + 2 and count == 1
