"""One game to its end, with random dice, in which a shallow search chooses every move."""

from outply.algorithms.expectiminimax import outcomes, search
from outply.core.game import CHANCE, ENDLESS_PLIES
from outply.native import primitives
from outply.runtime import nodes, rng
from outply.runtime.workspace import Workspace


def roll_out(work: Workspace) -> None:
    """The kernel. It starts with the root's move, if it has one. A depth of 0 plays at random.

    The players' whims leave the dice alone, so that every first move can meet the same throws.
    """
    nodes.begin(work)
    throws, whims = work.dice, work.whims
    work.score_utility = 0.0
    for ply in range(ENDLESS_PLIES):
        state, free, chosen = work.states[ply], ply + 1, ply + 1
        if ply or not work.root_count:
            count = nodes.list_moves(work, state, ply, free, True)
            if state.turn == CHANCE:
                throws = rng.shaken(throws)
                chosen = outcomes.throw(work, ply, free, count, rng.roll_of(throws))
            else:
                whims = rng.shaken(whims)
                chosen = free + _choose(work, ply, free, count, rng.roll_of(whims))
        work.moves[free] = work.moves[chosen]
        child = nodes.make_child(work, ply, free, free, ply)
        if child.is_over():
            work.score_utility = nodes.result(work, child, 0)[0]
            return


def _choose(work: Workspace, ply: int, first: int, count: int, roll: int) -> int:
    """The place of a player's move."""
    state = work.states[ply]
    nodes.mover(work, state)
    if work.depth:
        shuffle(work, first, count, roll)  # Else the first of equal moves would always be played.
        return search.best_of(work, ply, ply, first, count)[1] if count > 1 else 0
    work.moves[first] = work.moves[first + rng.below(roll, count)]
    primitives.write_playout_move(state, roll, work.moves, first)
    return 0


def shuffle(work: Workspace, first: int, count: int, roll: int) -> None:
    for place in range(1, count):
        other = first + rng.below(rng.roll_of(roll + place), place + 1)
        move = work.moves[other]
        work.moves[other] = work.moves[first + place]
        work.moves[first + place] = move
