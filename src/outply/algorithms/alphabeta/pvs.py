"""Alpha-beta to a cut-off: fail-soft principal-variation search over the shared table.

A score at or below alpha is an upper bound, one at or above beta a lower bound, and one between
them exact. With `plain_minimax` it equals minimax cut off at the same depth. Without, it is free to
do better: it takes deeper results from the table, searches only candidate moves, and scores a
repeated position as a draw. The state at each ply lies in the slot of that number.
"""

import math

from outply.algorithms.common import move_ordering, principal_variation, repetition, root_search
from outply.algorithms.common.search_record import Search
from outply.native import primitives
from outply.runtime import abdada, nodes, scores, tablebase_probe
from outply.runtime import transposition_table as table
from outply.runtime.scores import Score, above
from outply.runtime.workspace import ROOT_MOVE

_LEAST_SHARED_DEPTH = 4
LOSS_CUT = (0.0, -math.inf)


def deepen(work: Search) -> None:
    """The kernel."""
    root_search.deepen(work, _search_depth)


def test_for_loss(work: Search) -> None:
    """The kernel that bounds the root's one move, on either side of LOSS_CUT."""
    nodes.begin(work)
    repetition.forget_line(work)
    score = _score_root_move(work, ROOT_MOVE, LOSS_CUT, scores.just_above(LOSS_CUT), False)
    work.score_utility, work.score_tiebreak = score


def _search_depth(work: Search) -> bool:
    return root_search.search_in_turn(work, _score_root_move)


def _score_root_move(work: Search, move: int, alpha: Score, beta: Score, principal: bool) -> Score:
    free = ROOT_MOVE + work.root_count
    return _score_move(work, 0, move, free, work.depth, alpha, beta, principal)


def _score_move(
    work: Search,
    ply: int,
    move: int,
    free: int,
    depth: int,
    alpha: Score,
    beta: Score,
    principal: bool,
) -> Score:
    """A move's score for the player who makes it. Slots from `free` on are unused."""
    side = int(work.states[ply].turn)
    child = nodes.make_child(work, ply, move, ply + 1, ply)
    work.line_lengths[ply + 1] = 0
    if child.is_over():
        return scores.earlier(nodes.result(work, child, side), 1)
    moves_again = nodes.mover(work, child) == side
    if work.has_endgames and not work.plain_minimax:
        certainty, score = tablebase_probe.look_up(work.tablebase, child, side)
        if certainty == tablebase_probe.SURE:
            return scores.earlier(score, 1)
    if depth == 1:
        return nodes.estimate(work, child, side)
    alpha, beta = scores.earlier(alpha, -1), scores.earlier(beta, -1)
    if not moves_again:
        alpha, beta = scores.flip(beta), scores.flip(alpha)
    score = _score_position(work, ply + 1, free, depth - 1, alpha, beta, principal)
    return scores.earlier(score if moves_again else scores.flip(score), 1)


def _score_position(
    work: Search, ply: int, free: int, depth: int, alpha: Score, beta: Score, principal: bool
) -> Score:
    """An unfinished position's score for the player to move."""
    if depth == 1 and work.plain_minimax and not work.has_estimates:
        # The table would cost more than the leaves that it could save.
        count = _rank_moves(work, ply, free, table.NO_MOVE)
        return _best_move(work, ply, free, count, depth, alpha, beta, principal)[0]
    table.identify(work, ply)
    if not work.plain_minimax and repetition.repeats(work, ply, 0, False):
        return scores.DRAW
    kind = table.MINIMAX if work.plain_minimax else table.ESTIMATED
    entry, known = table.probe(work, ply, kind)
    stored_depth = table.depth_of(entry)
    deep_enough = stored_depth == depth or (stored_depth > depth and not work.plain_minimax)
    if deep_enough and not principal and table.settles(entry, known, alpha, beta):
        work.guesses += entry & table.GUESSED
        return known

    nodes_before, guesses_before = work.nodes, work.guesses
    count = _rank_moves(work, ply, free, table.move_of(entry))
    repetition.enter(work, ply, ply)
    best, place = _best_move(work, ply, free, count, depth, alpha, beta, principal)
    repetition.leave(work, ply, ply)

    facts = (table.LOWER if above(best, alpha) else 0) | (table.UPPER if above(beta, best) else 0)
    if facts == table.UPPER:
        place = table.move_of(entry)
    facts |= table.details(place, depth, work.nodes - nodes_before)
    table.store(
        work, ply, kind, facts | (table.GUESSED if work.guesses > guesses_before else 0), best
    )
    return best


def _rank_moves(work: Search, ply: int, first: int, table_move: int) -> int:
    """List the position's moves from this slot on, and rank them. Returns how many there are."""
    count = nodes.list_moves(work, work.states[ply], ply, first, work.plain_minimax != 0)
    move_ordering.list_all(work, first, count)
    move_ordering.rank(work, ply, ply, first, first + count, table_move, True)
    return count


def _best_move(
    work: Search,
    ply: int,
    first: int,
    count: int,
    depth: int,
    alpha: Score,
    beta: Score,
    principal: bool,
) -> tuple[Score, int]:
    """The best score, and its move's place among the moves."""
    best, best_place = scores.WORST, 0
    end = first + count
    shared = depth >= _LEAST_SHARED_DEPTH and work.thread_count > 1
    tried = mark = 0
    in_full = True
    while tried < count:
        place = move_ordering.pick(work, first + tried, end)
        if shared:
            mark = work.hashes[ply] ^ primitives.mix(place + 1)
            if move_ordering.is_deferred(work, first + tried, mark, not in_full):
                continue
            abdada.announce(work, mark)
        # Later moves need only be shown no better, which a null window does fastest.
        ceiling = beta if in_full or not principal else scores.just_above(alpha)
        score = _score_move(
            work, ply, first + place, end, depth, alpha, ceiling, principal and in_full
        )
        if shared:
            abdada.withdraw(work, mark, False)
        if principal and not in_full and above(score, alpha) and above(beta, score):
            in_full = True
            continue
        if above(score, best):
            best, best_place = score, place
        if not above(beta, score):
            move_ordering.learn(work, int(work.states[ply].turn), ply, first, tried, depth)
            break
        if principal and above(score, alpha):
            alpha = score
            principal_variation.extend(work, ply, first + place)
        tried += 1
        in_full = False
    return best, best_place
