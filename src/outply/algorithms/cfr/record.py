"""CFR's record, in which each information set also has a route to one of its states."""

from outply.algorithms.common import infosets
from outply.algorithms.common.infosets import BEFORE, NONE, PLIES, ROUTE, ROUTES, SET_WORDS
from outply.native.primitives import Words
from outply.native.record import Trait
from outply.runtime import nodes
from outply.runtime.tickets import Tickets
from outply.runtime.workspace import per_slot


class Regrets(infosets.InfoSets, Tickets):
    places: Words = per_slot()
    """Of the move made at each ply, among its position's moves."""
    routes: Words
    mean_result: float
    has_partners: Trait
    """Whether a side is a team, whose players may not know what their partners have seen."""
    seats: int
    min_seats: int
    """Where such a game is sampled: how many seats there are, and a bit for each of MIN's."""

    # See `tree_walk`.
    ends: Words
    next_end: int
    last_end: int
    ends_met: int
    ends_kept: int
    subtrees: float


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
    route = 0 if infosets.has_choices(work, index) else infosets.allocate(work, ROUTES, ply, 1)
    if route != NONE and infosets.give_choices(work, index, first, count):
        work.sets[index * SET_WORDS + ROUTE], work.sets[index * SET_WORDS + PLIES] = route, ply
        for earlier in range(ply):
            work.routes[route + earlier] = work.places[earlier]
    if not infosets.has_choices(work, index):
        return NONE
    if before != NONE and not work.seats:
        infosets.require_same(work, index, BEFORE, NONE, before, infosets.FORGETS)
    return index
