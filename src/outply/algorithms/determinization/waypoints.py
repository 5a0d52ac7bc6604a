"""Which moves keep to the views that the mover has had."""

from outply.algorithms.common import merits, outcomes
from outply.algorithms.common.infosets import step
from outply.algorithms.determinization.record import AT_RANDOM, Guesses
from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.runtime import nodes, rng


def note(work: Guesses) -> None:
    """The kernel. It plays the root's moves in turn, and notes each view that differs."""
    nodes.begin(work)
    state, work.ply, work.waypoint_count = work.states[0], 0, 0
    for ply in range(work.root_count + 1):
        add(work, state)
        if ply < work.root_count:
            state = nodes.make_child(work, ply, ply + 1, ply + 1, ply)


def add(work: Guesses, state: Game) -> None:
    code, at = view_code(work, state), work.waypoint_count
    if not at or not is_at(work, code, at - 1):
        work.waypoints[2 * at], work.waypoints[2 * at + 1] = code
        work.waypoint_count = at + 1


def view_code(work: Guesses, state: Game) -> tuple[int, int]:
    return primitives.digest(hooks.view(state, work.player))


def is_at(work: Guesses, code: tuple[int, int], waypoint: int) -> bool:
    return code[0] == work.waypoints[2 * waypoint] and code[1] == work.waypoints[2 * waypoint + 1]


def first_slot(ply: int) -> int:
    """Of the moves that are listed at a ply. The slot before it is for trying each."""
    return ply + 2


def list_moves(work: Guesses, ply: int) -> tuple[int, float]:
    """Their number and their total weight. That is 0 if it tells nothing which was chosen."""
    count = nodes.list_moves(work, work.states[ply], ply, first_slot(ply), True)
    if work.states[ply].turn == CHANCE:
        return count, outcomes.weigh(work, ply, first_slot(ply), count)
    if work.infers and work.temperature and work.states[ply].turn != work.player:
        return count, merits.weigh(work, ply, first_slot(ply), count)
    return count, 0.0


def choose(
    work: Guesses, ply: int, count: int, total: float, reached: int, may_stay: bool
) -> tuple[int, bool, float, int]:
    """At random, a listed move after which the view is the next one, or if it `may_stay` the same.

    Returns its slot or 0, whether the view has changed, and the share and number of those that fit.
    """
    allowed, chosen, arrives, fitting = 0.0, 0, False, 0
    for slot in range(first_slot(ply), first_slot(ply) + count):
        share, goes_on = outcomes.weight(work, slot) / total if total else 1.0, False
        if share > 0 and work.method != AT_RANDOM:
            code = view_code(work, step(work, ply, slot))
            goes_on = reached + 1 < work.waypoint_count and is_at(work, code, reached + 1)
            share = share if goes_on or (may_stay and is_at(work, code, reached)) else 0.0
        allowed, fitting = allowed + share, fitting + (share > 0)
        if share > 0 and rng.fraction(rng.roll(work)) * allowed < share:
            chosen, arrives = slot, goes_on
    return chosen, arrives, allowed, fitting
