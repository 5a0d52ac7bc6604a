"""The rollout kernel: one game to its end, in which a shallow search chooses every move."""

from outply.algorithms.common import outcomes
from outply.algorithms.expectiminimax import search
from outply.core.game import CHANCE, ENDLESS_PLIES
from outply.native import primitives
from outply.runtime import nodes, rng
from outply.runtime.workspace import Record


class Rollout(search.ChanceSearch):
    chance_rng: int
    player_rng: int
    """A stream apart from chance's, so that every first move can meet the same throws."""


def roll_out(work: Rollout) -> None:
    """The kernel. It starts with the root's move, if it has one. A depth of 0 plays at random."""
    nodes.begin(work)
    throws, choices = work.chance_rng, work.player_rng
    work.score_utility = 0.0
    for ply in range(ENDLESS_PLIES):
        state, free, chosen = work.states[ply], ply + 1, ply + 1
        if ply or not work.root_count:
            count = nodes.list_moves(work, state, ply, free, True)
            if state.turn == CHANCE:
                throws = rng.advanced(throws)
                chosen = outcomes.throw(work, ply, free, count, rng.roll_of(throws))
            else:
                choices = rng.advanced(choices)
                chosen = free + _choose(work, ply, free, count, rng.roll_of(choices))
        work.moves[free] = work.moves[chosen]
        child = nodes.make_child(work, ply, free, free, ply)
        if child.is_over():
            work.score_utility = nodes.result(work, child, 0)[0]
            return


def _choose(work: Rollout, ply: int, first: int, count: int, roll: int) -> int:
    """The place of a player's move."""
    state = work.states[ply]
    nodes.mover(work, state)
    if work.depth:
        shuffle(work, first, count, roll)  # Else the first of equal moves would always be played.
        return search.best_of(work, ply, ply, first, count)[1] if count > 1 else 0
    work.moves[first] = work.moves[first + rng.below(roll, count)]
    primitives.write_playout_move(state, roll, work.moves, first)
    return 0


def shuffle(work: Record, first: int, count: int, roll: int) -> None:
    for place in range(1, count):
        other = first + rng.below(rng.roll_of(roll + place), place + 1)
        move = work.moves[other]
        work.moves[other] = work.moves[first + place]
        work.moves[first + place] = move
