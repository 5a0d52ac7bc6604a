"""The walk that builds the sequence form: each end with its chance and both last choices."""

from outply.algorithms.cfr.record import Regrets, enter
from outply.algorithms.common import infosets, outcomes
from outply.algorithms.common.infosets import FIRST, NONE, fact
from outply.core.game import CHANCE
from outply.native import primitives
from outply.runtime import nodes
from outply.runtime.workspace import ROOT_MOVE, halt

END_WORDS = 4
"""MAX's choice, MIN's choice, the chance and the utility."""
_WORKING_WORDS = 4
"""What `sequence_form` needs for each end, besides."""


def flatten(work: Regrets) -> None:
    """The kernel."""
    nodes.begin(work)
    work.room += work.end_count * (END_WORDS + _WORKING_WORDS)  # It may be starting again.
    work.end_count = 0
    _visit(work, 0, 0, ROOT_MOVE, 0, 0, 1.0)


def _visit(
    work: Regrets, slot: int, ply: int, first: int, of_max: int, of_min: int, chance: float
) -> int:
    state = work.states[slot]
    if state.is_over():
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
            _visit(work, move, ply + 1, first + count, of_max, of_min, chance * share)
    return 0


def _keep_end(work: Regrets, of_max: int, of_min: int, chance: float, utility: float) -> None:
    if not infosets.take_room(work, END_WORDS + _WORKING_WORDS):
        halt(work, infosets.FULL)
    at = work.end_count * END_WORDS
    work.ends[at], work.ends[at + 1] = of_max, of_min
    work.ends[at + 2] = primitives.float_to_bits(chance)
    work.ends[at + 3] = primitives.float_to_bits(utility)
    work.end_count += 1
