"""Exact null-window search: is a position's true score above a cut?

A cut lies between two possible scores, so nothing ever equals it. A result above the cut is a true
lower bound, and one below it a true upper bound. There is no depth and no estimate. A cut such as
"a win within 9 plies" limits the depth by itself.

Every cut favours one player, the attacker, who has something to prove. Endless play is a draw and
so a failure for the attacker, and a repeated position is assumed to be one. Successes never rest
on that. Failures that do are stored apart, under a stamp, and if a repeated position
turns out a success after all, the stamp changes and they are forgotten.
"""

import math

from outply.algorithms.common import move_ordering, repetition
from outply.algorithms.common.search_record import Search
from outply.algorithms.solver import lemmas
from outply.core import hooks
from outply.core.bounded_wins import latest_win
from outply.core.game import UNBOUNDED_PLIES, Game
from outply.runtime import abdada, nodes, scores, tablebase_probe, workspace
from outply.runtime import transposition_table as table
from outply.runtime.scores import Score, above
from outply.runtime.workspace import ROOT_MOVE, halt

_NODES_BETWEEN_LOOKS = 40
_NEVER = 1 << 62


class Proof(Search, lemmas.Lemmas):
    least_utility: float
    most_utility: float
    cut_utility: float
    cut_tiebreak: float
    assumptions: int
    """Goes up whenever a repeated position is assumed to fail."""

    shared_ply: int
    """The nodes of the line as far as this one are large enough to share with other threads."""
    next_look: int
    abandoned_ply: int
    """That of a node which another thread has settled, while this one goes back to it."""


def prove_move(work: Proof) -> None:
    """The kernel: bound the root's move, on one side of the cut."""
    nodes.begin(work)
    repetition.forget_line(work)
    is_alone, work.abandoned_ply, work.logged_ply = work.thread_count == 1, 0, 0
    work.shared_ply, work.next_look = -int(is_alone), _NEVER if is_alone else work.nodes
    cut = (work.cut_utility, work.cut_tiebreak)
    score = _prove_moves(work, 0, 0, ROOT_MOVE, 1, cut, table.NO_MOVE)[0]
    work.score_utility, work.score_tiebreak = score


def _prove(work: Proof, slot: int, ply: int, free: int, cut: Score) -> Score:
    """A bound for the player to move in an identified slot. Slots from `free` on are unused."""
    entry, known = table.probe(work, slot, table.PROVED)
    if table.settles(entry, known, cut, cut):
        return known
    if _is_assumed_to_fail(work, slot, cut):
        work.assumptions += 1
        return _failure(cut)
    if work.nodes >= work.next_look and _is_called_off(work, ply):
        return cut

    nodes_before, assumptions_before = work.nodes, work.assumptions
    count = nodes.list_moves(work, work.states[slot], ply, free, False)
    repetition.enter(work, slot, ply)
    score, place = _prove_moves(work, slot, ply, free, count, cut, table.move_of(entry))
    was_repeated = repetition.leave(work, slot, ply)

    succeeded = above(score, cut) == above(cut, scores.DRAW)
    if was_repeated and (succeeded or work.abandoned_ply):
        _forget_assumptions(work)
    is_sure = succeeded or work.assumptions == assumptions_before
    facts = table.details(place, 0, work.nodes - nodes_before)
    facts |= table.LOWER if above(score, cut) else table.UPPER
    if is_sure and score == known:  # Both bounds have met.
        facts |= entry & table.EXACT
    if not work.abandoned_ply:
        table.store(work, slot, table.PROVED if is_sure else table.ASSUMED, facts, score)
    if work.keeps_lemmas and (ply == 1 or work.nodes - nodes_before >= work.lemma_nodes):
        # At the first ply every repetition lies within the proof, so nothing is left assumed.
        is_true = (is_sure or ply == 1) and not work.abandoned_ply
        lemmas.log(work, ply, facts if is_true else 0, score)
    return score


def _is_called_off(work: Proof, ply: int) -> bool:
    """Now and then a thread shares one more node of its line, and leaves any that is settled."""
    work.next_look = work.nodes + _NODES_BETWEEN_LOOKS
    for earlier in range(work.shared_ply + 1 if work.shared_ply < ply else ply):
        if abdada.is_settled(work, work.hashes[work.path[earlier]]):
            work.abandoned_ply = earlier + 1
            return True
    if work.shared_ply + 1 < ply:
        work.shared_ply += 1
        abdada.announce(work, work.hashes[work.path[work.shared_ply]])
    return False


def _prove_moves(
    work: Proof, slot: int, ply: int, first: int, count: int, cut: Score, table_move: int
) -> tuple[Score, int]:
    """A bound on the best of some moves, and that move's place. A child shares its move's slot."""
    side = int(work.states[slot].turn)
    best, place, end = _make_children(work, slot, ply, first, count, cut)
    if end > first + 1:  # Meanwhile the children's buckets arrive from memory.
        if work.has_endgames:
            table_move = _quickest(work, side, first, end, table_move)
        move_ordering.rank(work, slot, ply, first, end, table_move, not work.has_priorities)
    if not above(best, cut):
        best, place, end = _look_up_children(work, side, first, end, cut, best)
    tried = 0
    while first + tried < end and not above(best, cut):
        place = move_ordering.pick(work, first + tried, end)
        child = first + place
        if ply <= work.shared_ply:
            if move_ordering.is_deferred(work, first + tried, work.hashes[child], tried > 0):
                continue
            work.shared_ply += abdada.is_taken(work, work.hashes[child])
            abdada.announce(work, work.hashes[child])
        work.path[ply] = child
        nodes_before, assumptions_before = work.nodes, work.assumptions
        score = _prove(work, child, ply + 1, first + count, _to_child(work, child, side, cut))
        if ply <= work.shared_ply:
            work.shared_ply = ply
            if not work.abandoned_ply:
                abdada.withdraw(work, work.hashes[child], work.assumptions == assumptions_before)
            elif abdada.is_taken(work, work.hashes[child]):
                abdada.withdraw(work, work.hashes[child], False)
        if work.abandoned_ply:
            if work.abandoned_ply <= ply:
                break
            work.abandoned_ply = 0
            continue
        best = scores.better(best, _from_child(work, child, side, score))
        if not work.has_priorities and above(best, cut):
            move_ordering.learn(
                work, side, ply, first, tried, (work.nodes - nodes_before).bit_length()
            )
        tried += 1
    return best, place if above(best, cut) else table_move


def _make_children(
    work: Proof, slot: int, ply: int, first: int, count: int, cut: Score
) -> tuple[Score, int, int]:
    """Play each move, and list in `ranks` those whose bounds leave the question open.

    Returns the best bound among the others, its move's place, and the end of that list.
    """
    side = int(work.states[slot].turn)
    best, end = scores.WORST, first
    for place in range(count):
        child = nodes.make_child(work, slot, first + place, first + place, ply)
        while True:
            bound = _bound(work, child, side, 1 + work.forced[first + place], cut)
            if bound != cut or not work.has_candidates:
                break
            if not nodes.play_if_forced(work, child, first + place, first + count):
                break
        if bound != cut:
            if above(bound, cut):
                return bound, place, first
            best = scores.better(best, bound)
            continue
        table.identify(work, first + place)
        work.ranks[end] = move_ordering.unranked(place)
        end += 1
    return best, 0, end


def _look_up_children(
    work: Proof, side: int, first: int, end: int, cut: Score, best: Score
) -> tuple[Score, int, int]:
    """Ask the table about every open move before searching any. Returns as `_make_children`."""
    still_open = first
    for index in range(first, end):
        rank = work.ranks[index]
        child = first + move_ordering.place_of(rank)
        entry, known = table.probe(work, child, table.PROVED)
        if entry:
            own_cut = _to_child(work, child, side, cut)
            if table.settles(entry, known, own_cut, own_cut):
                best = scores.better(best, _from_child(work, child, side, known))
                if above(best, cut):
                    return best, child - first, first
                continue
        work.ranks[still_open] = rank
        still_open += 1
    return best, 0, still_open


def _quickest(work: Proof, side: int, first: int, end: int, otherwise: int) -> int:
    """The place of the open move that the endgame tables like best."""
    best, chosen = scores.WORST, otherwise
    for index in range(first, end):
        place = move_ordering.place_of(work.ranks[index])
        certainty, score = tablebase_probe.look_up(work.tablebase, work.states[first + place], side)
        if certainty != tablebase_probe.UNKNOWN and above(score, best):
            best, chosen = score, place
    return chosen


def _to_child(work: Proof, child: int, side: int, cut: Score) -> Score:
    cut = scores.earlier(cut, -1 - work.forced[child])
    return cut if work.states[child].turn == side else scores.flip(cut)


def _from_child(work: Proof, child: int, side: int, score: Score) -> Score:
    score = scores.earlier(score, 1 + work.forced[child])
    return score if work.states[child].turn == side else scores.flip(score)


def _bound(work: Proof, state: Game, side: int, plies: int, cut: Score) -> Score:
    """For `side`, of a position `plies` away: a floor above the cut, a ceiling below, or the cut.

    It takes no search, and asks how long a result takes only if its utility is that of the cut.
    """
    if state.is_over():
        return scores.earlier(nodes.result(work, state, side), plies)
    nodes.mover(work, state)
    if work.has_endgames:
        certainty, score = tablebase_probe.look_up(work.tablebase, state, side)
        if certainty != tablebase_probe.UNKNOWN:
            score = scores.earlier(score, plies)
            other = score if certainty == tablebase_probe.SURE else scores.DRAW
            low, high = (other, score) if score[0] > 0 else (score, other)
            return low if above(low, cut) else high if above(cut, high) else cut
    least, most = work.least_utility, work.most_utility
    if work.has_bounds:
        for_min, for_max = hooks.value_bounds(state)
        least, most = max(least, float(for_min)), min(most, float(for_max))
    if side:
        least, most = -most, -least
    if least >= cut[0]:
        floor = scores.flip(_ceiling(work, state, 1 - side, -least, plies))
        if above(floor, cut):
            return floor
    if most <= cut[0]:
        ceiling = _ceiling(work, state, side, most, plies)
        if above(cut, ceiling):
            return ceiling
    return cut


def _ceiling(work: Proof, state: Game, player: int, utility: float, plies: int) -> Score:
    """The best score for `player` that has this utility."""
    if utility > 0:
        return (utility, -float(plies + hooks.soonest_win(state, player)))
    if utility == 0:
        return scores.DRAW
    left = latest_win(state, 1 - player) if work.has_latest else hooks.max_plies_left(state)
    return (utility, float(plies + left) if left < UNBOUNDED_PLIES else math.inf)


def _is_assumed_to_fail(work: Proof, slot: int, cut: Score) -> bool:
    if not work.may_cycle:
        return False
    if repetition.repeats(work, slot, 0, False):
        return True
    if not work.wide_scores:
        return False
    entry, known = table.probe(work, slot, table.ASSUMED)
    return table.stamp_of(entry) == work.stamp and table.settles(entry, known, cut, cut)


def _failure(cut: Score) -> Score:
    """The best score that the attacker can have without passing the cut."""
    if above(cut, scores.DRAW):
        return (cut[0], min(cut[1] - 0.5, 0.0))
    return (cut[0], max(cut[1] + 0.5, 0.0))


def _forget_assumptions(work: Proof) -> None:
    work.stamp += work.thread_count
    if work.stamp >= table.STAMPS:
        halt(work, workspace.NEEDS_WIDER_SCORES)  # A new table starts the stamps again.
