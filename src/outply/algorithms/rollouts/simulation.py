"""The kernel: after each candidate, all players move greedily until the horizon."""

from outply.algorithms.common import outcomes
from outply.algorithms.maxn import search
from outply.algorithms.maxn.record import ROW, Maxn
from outply.core.game import CHANCE
from outply.native.primitives import Words
from outply.runtime import nodes, payoffs, rng
from outply.runtime.workspace import ROOT_MOVE

_LONGEST = 200
"""Greedy play may never come to the dice."""


class Rollouts(Maxn):
    seeds: Words
    seed_count: int
    horizon: int
    """In throws. At 0, a candidate gets its own estimate."""
    results: Words
    """For each seed and candidate, each player's value."""


def simulate(work: Rollouts) -> None:
    nodes.begin(work)
    for sample in range(work.thread, work.seed_count, work.thread_count):
        for place in range(work.root_count):
            row = _roll_out(work, ROOT_MOVE + place, work.seeds[sample]) * ROW
            at = (sample * work.root_count + place) * work.players
            for player in range(work.players):
                work.results[at + player] = work.payoffs[row + player]


def _roll_out(work: Rollouts, slot: int, throws: int) -> int:
    """Returns the ply whose row has the value. Each state lies in the slot of its move."""
    parent, free, left = 0, ROOT_MOVE + work.root_count, work.horizon
    for ply in range(1, _LONGEST):
        state, parent = nodes.make_child(work, parent, slot, slot, ply - 1), slot
        if state.is_over():
            payoffs.result(work, state, ply * ROW)
            return ply
        if not work.horizon or ply == _LONGEST - 1:
            payoffs.estimate(work, state, ply * ROW)
            return ply
        count = nodes.list_moves(work, state, ply, free, True)
        if state.turn == CHANCE:
            throws, left = rng.advanced(throws), left - 1
            slot = outcomes.throw(work, parent, free, count, rng.roll_of(throws))
        elif left <= 0:
            search.best_of(work, parent, ply, free, count)
            return ply
        else:
            slot = free + (search.best_of(work, parent, ply, free, count) if count > 1 else 0)
        free += count
    return 0
