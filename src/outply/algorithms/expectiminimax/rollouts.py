"""One game to its end, with random dice, in which a shallow search chooses every move."""

from outply.algorithms.expectiminimax import outcomes, search
from outply.game import CHANCE, ENDLESS_PLIES
from outply.native import primitives
from outply.runtime import dice, nodes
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
            if state.turn == CHANCE:
                throws = dice.shaken(throws)
                count = nodes.list_moves(work, state, ply, free, True)
                chosen = outcomes.throw(work, ply, free, count, dice.roll_of(throws))
            elif work.depth:
                nodes.mover(work, state)
                chosen = free + search.best_place(work, ply, ply, free)
            else:
                whims = dice.shaken(whims)
                nodes.mover(work, state)
                nodes.list_moves(work, state, ply, free, True)
                primitives.write_playout_move(state, dice.roll_of(whims), work.moves, free)
        work.moves[free] = work.moves[chosen]
        child = nodes.make_child(work, ply, free, free, ply)
        if child.is_over():
            work.score_utility = nodes.result(work, child, 0)[0]
            return
