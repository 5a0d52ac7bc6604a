"""CFR's record, in which each information set also has a route to one of its states."""

from outply.algorithms.common import infosets
from outply.algorithms.common.infosets import BEFORE, COUNT, NONE, PLIES, ROUTE, SET_WORDS, fact
from outply.native.primitives import Words
from outply.runtime import nodes
from outply.runtime.table_memory import table_words
from outply.runtime.workspace import halt, per_slot


class Regrets(infosets.InfoSets):
    places: Words = per_slot()
    """Of the move made at each ply, among its position's moves."""
    routes: Words
    route_count: int
    ends: Words
    end_count: int
    mean_result: float


def new_table(work: Regrets, memory_bytes: float) -> None:
    words = infosets.new_table(work, memory_bytes)
    work.routes, work.ends = table_words(words), table_words(words)
    work.route_count = work.end_count = 0


def find_root(work: Regrets) -> None:
    """The kernel that finds the root's set."""
    nodes.begin(work)
    work.ply = 0
    work.found = infosets.find(work, work.states[0], work.player, False)


def enter(work: Regrets, slot: int, ply: int, first: int, count: int, before: int) -> int:
    """The set of a player's state, held to perfect recall; or NONE."""
    state = work.states[slot]
    index = infosets.find(work, state, nodes.mover(work, state), before != NONE)
    if index == NONE:
        return NONE
    if not fact(work, index, COUNT):
        if not infosets.take_room(work, ply):
            return NONE
        at = index * SET_WORDS
        work.sets[at + BEFORE], work.sets[at + PLIES] = before, ply
        work.sets[at + ROUTE] = work.route_count
        for earlier in range(ply):
            work.routes[work.route_count + earlier] = work.places[earlier]
        work.route_count += ply
    if not infosets.give_choices(work, index, first, count):
        return NONE
    if before != NONE and fact(work, index, BEFORE) != before:
        work.found = index
        halt(work, infosets.FORGETS)
    return index
