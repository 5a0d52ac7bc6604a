"""Quiescence search: tactical moves are played out until the position is quiet."""

from outply.algorithms.selective import estimates, int_scores, move_picker, techniques
from outply.algorithms.selective import transposition_table as table
from outply.algorithms.selective.int_scores import NO_ESTIMATE
from outply.algorithms.selective.record import Selective
from outply.core import hooks
from outply.runtime import nodes
from outply.runtime.transposition_table import LOWER, UPPER

MAX_PLY = 160


def settle(work: Selective, ply: int, free: int, alpha: int, beta: int) -> int:
    """The score of an unfinished, identified state. Slots from `free` on are unused."""
    state = work.states[ply]
    if ply >= MAX_PLY or not techniques.uses(work, techniques.QUIESCENCE):
        return int_scores.estimate(work, state, ply)
    # The mover need not take anything, and may stand on the estimate. Meanwhile the entry arrives.
    best = NO_ESTIMATE if hooks.in_danger(state) else estimates.estimate(work, ply)
    if best >= beta:
        return best
    facts, known = table.probe(work, ply)
    if table.settles(facts, known, alpha, beta):
        return known
    best = best if best == NO_ESTIMATE else table.refined(facts, known, best)
    best, tag = _best_tactic(work, ply, free, best, alpha, beta, table.tag_of(facts))
    table.store(work, ply, 0, LOWER if best >= beta else UPPER, best, tag)
    return best


def _best_tactic(
    work: Selective, ply: int, first: int, standing: int, alpha: int, beta: int, table_tag: int
) -> tuple[int, int]:
    """The best score and its move's tag. With nothing to stand on, every move is considered."""
    state, must_move = work.states[ply], standing == NO_ESTIMATE
    side = int(state.turn)
    if must_move:
        count = nodes.list_moves(work, state, ply, first, True)
    else:
        count = nodes.list_tactics(work, state, ply, first)
    move_picker.begin(work, first, count, table_tag)
    best, tag, end = standing, 0, first + count
    for index in range(first, end):
        move = move_picker.pick(work, ply, first, index, end)
        alpha = max(alpha, best)
        if work.has_gains and best > -int_scores.DECIDED:
            gain = move_picker.gain(work, ply, move)
            if must_move and gain <= 0:
                break
            if not must_move and techniques.cannot_catch_up(work, standing, gain, alpha):
                if not move_picker.is_forcing(work, ply, move):
                    best = max(best, techniques.at_most(work, standing, gain))
                    continue
            if techniques.loses_too_much(work, ply, move, 0, gain):
                continue
        work.codes[ply] = move_picker.code_of(work, move)
        child = nodes.make_child(work, ply, move, ply + 1, ply)
        table.identify(work, ply + 1)
        score = int_scores.known(work, child, side, ply + 1)
        if score == int_scores.UNKNOWN:
            again = nodes.mover(work, child) == side
            score = settle(work, ply + 1, end, alpha if again else -beta, beta if again else -alpha)
            score = score if again else -score
        best = max(best, score)
        if score >= beta:
            return best, move_picker.tag_of(work.codes[ply])
    return best, tag
