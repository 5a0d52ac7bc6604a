"""The walk that builds the sequence form: each end with its chance and both last choices."""

import math

from outply.algorithms.cfr.record import Regrets, enter
from outply.algorithms.common import infosets, outcomes
from outply.algorithms.common.infosets import FIRST, NONE, fact
from outply.core.game import CHANCE
from outply.native import primitives
from outply.runtime import nodes, tickets
from outply.runtime.workspace import ROOT_MOVE, halt

END_WORDS = 4
"""MAX's choice, MIN's choice, the chance and the utility. A row that is unused has no chance."""
_WORKING_WORDS = 6
"""What `sequence_form` needs for each end, besides."""
_ENDS_AT_ONCE = 64
_MINE = math.inf


def flatten(work: Regrets) -> None:
    """The kernel. A ticket is for a node at which the tree seems to be `subtrees` wide."""
    nodes.begin(work)
    work.passed = 0
    _visit(work, 0, 0, ROOT_MOVE, 0, 0, 1.0, 1.0)


def _visit(
    work: Regrets,
    slot: int,
    ply: int,
    first: int,
    of_max: int,
    of_min: int,
    chance: float,
    width: float,
) -> int:
    state = work.states[slot]
    is_over = state.is_over()
    if width < _MINE and (is_over or width >= work.subtrees):
        if tickets.is_mine(work):
            work.ends_met = 0
            _visit(work, slot, ply, first, of_max, of_min, chance, _MINE)
            work.ticket = work.ends_kept = 0
        return 0
    if is_over:
        _keep_end(work, of_max, of_min, chance, nodes.result(work, state, 0)[0])
        return 0
    count, turn = nodes.list_moves(work, state, ply, first, True), int(state.turn)
    index, total = NONE, 1.0
    if turn == CHANCE:
        total = outcomes.weigh(work, slot, first, count)
    else:
        index = enter(work, slot, ply, first, count, of_min if turn else of_max)
        if index == NONE:
            halt(work, infosets.FULL)
    for place in range(count):
        move, share, work.ply = first + place, 1.0, ply
        if turn == CHANCE:
            share = outcomes.weight(work, move) / total
        else:
            move = infosets.slot_of(work, index, place, first)
            choice = fact(work, index, FIRST) + place
            of_max, of_min = (of_max, choice) if turn else (choice, of_min)
        if share > 0:
            work.places[ply] = move - first
            nodes.make_child(work, slot, move, move, ply)
            _visit(
                work, move, ply + 1, first + count, of_max, of_min, chance * share, width * count
            )
    return 0


def _keep_end(work: Regrets, of_max: int, of_min: int, chance: float, utility: float) -> None:
    work.ends_met += 1
    if work.ends_met <= work.ends_kept:  # The subtree has been begun again.
        return
    if work.next_end == work.last_end:
        start = infosets.allocate(work, infosets.ENDS, _ENDS_AT_ONCE, END_WORDS + _WORKING_WORDS)
        if start == NONE:
            halt(work, infosets.FULL)
        work.next_end, work.last_end = start, start + _ENDS_AT_ONCE
    at = work.next_end * END_WORDS
    work.ends[at], work.ends[at + 1] = of_max, of_min
    work.ends[at + 2] = primitives.float_to_bits(chance)
    work.ends[at + 3] = primitives.float_to_bits(utility)
    work.next_end, work.ends_kept = work.next_end + 1, work.ends_met
