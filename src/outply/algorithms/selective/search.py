"""The selective tree walk: fail-soft principal-variation search, step by step.

The state at each ply lies in the slot of that number. The root's moves start at ROOT_MOVE.
"""

from outply.algorithms.common import move_ordering, principal_variation, repetition
from outply.algorithms.common.root_search import LEADERS, PLACE, TIEBREAK, entry
from outply.algorithms.selective import (
    estimates,
    int_scores,
    move_picker,
    quiescence,
    techniques,
)
from outply.algorithms.selective import transposition_table as table
from outply.algorithms.selective.int_scores import NO_ESTIMATE
from outply.algorithms.selective.record import Selective
from outply.algorithms.selective.techniques import ALL, CUT, PRINCIPAL
from outply.core import hooks
from outply.native import primitives
from outply.runtime import abdada, nodes
from outply.runtime.transposition_table import LOWER, UPPER
from outply.runtime.workspace import ROOT_MOVE

MAX_DEPTH = 100
_LEAST_SHARED_DEPTH = 3
_NO_CUT = -int_scores.INFINITE


def search_root(work: Selective, floor: int, ceiling: int) -> int:
    """The best score of the moves that lead no line yet.

    Each move that raises alpha leaves its line, and takes the entry after those of the leaders.
    """
    state, work.ply, work.last_pass = work.states[0], 0, 0
    table.identify(work, 0)
    is_safe = not hooks.in_danger(state)
    work.estimates[0] = estimates.estimate(work, 0) if is_safe else NO_ESTIMATE
    last = ROOT_MOVE + work.root[entry(work.root[LEADERS]) + PLACE]
    tag = move_picker.tag_of(move_picker.code_of(work, last)) if work.depth > 1 else 0
    move_picker.begin(work, ROOT_MOVE, work.root_count, tag)
    count = work.root_count
    return _best_move(work, 0, ROOT_MOVE, count, work.depth, floor, ceiling, PRINCIPAL, 0, 0)[0]


def _leads_a_line(work: Selective, move: int) -> bool:
    for index in range(work.root[LEADERS]):
        if ROOT_MOVE + work.root[entry(index) + PLACE] == move:
            return True
    return False


def _score_child(
    work: Selective, ply: int, free: int, depth: int, alpha: int, beta: int, kind: int
) -> int:
    """The score of the state just made at the next ply, for the player who made it."""
    side, child = int(work.states[ply].turn), work.states[ply + 1]
    work.ply, work.line_lengths[ply + 1] = ply + 1, 0
    score = int_scores.known(work, child, side, ply + 1)
    if score != int_scores.UNKNOWN:
        return score
    moves_again = nodes.mover(work, child) == side
    if not moves_again:
        alpha, beta = -beta, -alpha
    if repetition.repeats(work, ply + 1, work.last_pass, True):
        return 0
    if ply + 1 >= quiescence.MAX_PLY or depth <= 0:
        score = quiescence.settle(work, ply + 1, free, alpha, beta)
    else:
        repetition.enter(work, ply + 1, ply + 1)
        score = _score_position(work, ply + 1, free, min(depth, MAX_DEPTH), alpha, beta, kind)
        repetition.leave(work, ply + 1, ply + 1)
    return score if moves_again else -score


def _score_position(
    work: Selective, ply: int, free: int, depth: int, alpha: int, beta: int, kind: int
) -> int:
    """An unfinished position's score for the player to move. Slots from `free` on are unused."""
    state = work.states[ply]
    soonest_win = int_scores.of_utility(work.largest_utility, ply + 1)
    if alpha >= soonest_win > 0 or beta <= -soonest_win < 0:
        return alpha if alpha > 0 else beta

    # The estimate comes first, so that the table's entry has time to arrive.
    in_danger = bool(hooks.in_danger(state))
    estimate = NO_ESTIMATE if in_danger else estimates.estimate(work, ply)
    facts, known = table.probe(work, ply)
    if kind != PRINCIPAL and table.depth_of(facts) >= depth:
        if table.settles(facts, known, alpha, beta):
            return known

    work.estimates[ply] = estimate
    work.killers[2 * ply + 2] = work.killers[2 * ply + 3] = 0
    if not in_danger and kind != PRINCIPAL:
        cut = _cut_early(work, ply, free, depth, table.refined(facts, known, estimate), beta)
        if cut != _NO_CUT:
            return cut

    # A position that no shallower search found a move for is unlikely to matter.
    if depth >= 4 and kind != ALL and not table.tag_of(facts):
        depth -= techniques.uses(work, techniques.REDUCTIONS)
    count = nodes.list_moves(work, state, ply, free, not work.has_candidates)
    depth += in_danger and techniques.extends_for_danger(work, ply, count)
    extension = 0
    if techniques.may_be_singular(work, ply, depth, facts, known):
        bar = int_scores.plus(work, known, -2.0 * depth)
        tag = table.tag_of(facts)
        move_picker.begin(work, free, count, 0)
        others = _best_move(work, ply, free, count, (depth - 1) // 2, bar - 1, bar, ALL, tag, 0)[0]
        if others >= bar >= beta and kind != PRINCIPAL:
            return bar  # Two moves refute, so one of them will do.
        extension = techniques.singular_extension(work, ply, kind, others, bar, known >= beta)

    move_picker.begin(work, free, count, table.tag_of(facts))
    best, tag = _best_move(work, ply, free, count, depth, alpha, beta, kind, 0, extension)
    bound = (LOWER if best > alpha else 0) | (UPPER if best < beta else 0)
    table.store(work, ply, depth, bound, best, tag)
    is_news = bound & (LOWER if best > estimate else UPPER) and not int_scores.is_decided(best)
    if is_news and not in_danger and not work.best_gains:
        estimates.learn(work, ply, depth, best)
    if bound == UPPER:
        move_picker.reward_last_move(work, ply, depth)
    return best


def _cut_early(work: Selective, ply: int, free: int, depth: int, estimate: int, beta: int) -> int:
    """A score of at least beta that takes no move to show, or else _NO_CUT."""
    if techniques.is_far_above(work, ply, depth, estimate, beta):
        return int_scores.halfway(beta, estimate)
    shallower = techniques.null_move_depth(work, ply, depth, estimate, beta)
    if shallower >= 0 and nodes.make_null_child(work, ply):
        work.codes[ply] = 0
        table.identify(work, ply + 1)
        earlier_pass, work.last_pass = work.last_pass, ply
        score = _score_child(work, ply, free, shallower, beta - 1, beta, ALL)
        work.last_pass = earlier_pass
        if score >= beta:
            return beta if int_scores.is_decided(score) else score
    return _NO_CUT


def _best_move(
    work: Selective,
    ply: int,
    first: int,
    count: int,
    depth: int,
    alpha: int,
    beta: int,
    kind: int,
    skipped_tag: int,
    extension: int,
) -> tuple[int, int]:
    """The best score among ranked moves, and the tag of a move that raised alpha, or 0."""
    best, best_tag, best_move, tried = -int_scores.INFINITE, 0, 0, 0
    index, end = first, first + count
    while index < end:
        move = move_picker.pick(work, ply, first, index, end)
        if move_picker.demote_if_losing(work, ply, index, move):
            continue
        mark = _mark_of(work, ply, move, depth)
        if mark and move_ordering.is_deferred(work, index, mark, tried > 0):
            continue
        may_prune = ply > 0 and best > -int_scores.DECIDED and work.estimates[ply] != NO_ESTIMATE
        order = move_picker.class_of(work, index)
        if may_prune and order == move_picker.QUIET and kind != PRINCIPAL:
            is_late = techniques.has_tried_enough(work, ply, depth, tried)
            if is_late or techniques.is_hopeless(work, ply, move, depth, tried, alpha):
                end = move_picker.drop_quiet_moves(work, index, end)
                continue
        work.codes[ply] = move_picker.code_of(work, move)
        tag = move_picker.tag_of(work.codes[ply])
        index += 1
        if tag == skipped_tag or (ply == 0 and _leads_a_line(work, move)):
            continue
        if not _make_worthy_child(work, ply, move, depth, alpha, may_prune, order):
            continue

        deeper = depth - 1 + (extension if order == move_picker.TABLE_MOVE else 0)
        less = techniques.reduction(work, ply, depth, tried, kind, index - 1)
        if mark:
            abdada.announce(work, mark)
        score = _score_move(work, ply, first + count, deeper, less, alpha, beta, kind, tried)
        if mark:
            abdada.withdraw(work, mark, False)
        tried += 1
        best = max(best, score)
        if score > alpha:
            alpha, best_tag, best_move = score, tag, move
            if kind == PRINCIPAL:
                principal_variation.extend(work, ply, move)
            if ply == 0:
                own = entry(work.root[LEADERS])
                work.root[own + PLACE], work.root[own + TIEBREAK] = move - ROOT_MOVE, score
            if score >= beta:
                move_picker.learn(work, ply, first, index - 1, depth)
                break
    work.best_gains = best_tag != 0 and move_picker.gain(work, ply, best_move) > 0
    return best, best_tag


def _make_worthy_child(
    work: Selective, ply: int, move: int, depth: int, alpha: int, may_prune: bool, order: int
) -> bool:
    """Play the move, unless it is pruned."""
    may_prune = may_prune and order < move_picker.GAINING
    is_futile = (
        may_prune and order != move_picker.LOSING and techniques.is_futile(work, ply, depth, alpha)
    )
    child = nodes.make_child(work, ply, move, ply + 1, ply)
    if may_prune and not hooks.in_danger(child):
        if is_futile or techniques.loses_too_much(
            work, ply, move, depth, move_picker.gain(work, ply, move)
        ):
            if not child.is_over():
                return False
    work.ply = ply + 1
    table.identify(work, ply + 1)
    return True


def _score_move(
    work: Selective,
    ply: int,
    free: int,
    depth: int,
    reduction: int,
    alpha: int,
    beta: int,
    kind: int,
    tried: int,
) -> int:
    """The first move gets a full search. A later one must first pass cheaper tests."""
    ceiling = alpha + 1 if techniques.uses(work, techniques.PRINCIPAL_VARIATION) else beta
    if reduction:
        score = _score_child(work, ply, free, depth - reduction, alpha, alpha + 1, CUT)
        if score <= alpha:
            return score
        depth += techniques.has_surprised(work, ply, depth, score, alpha)
    if kind != PRINCIPAL or (tried and ceiling < beta):
        score = _score_child(work, ply, free, depth, alpha, ceiling, ALL if kind == CUT else CUT)
        if kind != PRINCIPAL or score <= alpha:
            return score
    return _score_child(work, ply, free, depth, alpha, beta, PRINCIPAL)


def _mark_of(work: Selective, ply: int, move: int, depth: int) -> int:
    """By which other threads know that this one is inside the move; or 0 if they need not."""
    if depth < _LEAST_SHARED_DEPTH or work.thread_count == 1:
        return 0
    return work.hashes[ply] ^ primitives.mix(move_picker.code_of(work, move) + 1)
