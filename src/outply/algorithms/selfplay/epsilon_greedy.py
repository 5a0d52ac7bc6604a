"""Epsilon-greedy self-play: each move is the best by a shallow search, or now and then random."""

import math

from outply.algorithms.common import outcomes
from outply.algorithms.expectiminimax import rollouts, search
from outply.algorithms.selfplay import game_log
from outply.core.game import CHANCE
from outply.runtime import nodes, rng, scores

_LAMBDA = 0.6


class GreedyGame(search.ChanceSearch, game_log.Log):
    rng_state: int
    largest: float
    """See `scores.counted`."""
    epsilon: float
    """The share of moves that are random."""


def play_game(work: GreedyGame) -> None:
    """The kernel. Each state lies in the slot of its ply."""
    nodes.begin(work)
    throws, result, work.lengths[work.game] = work.rng_state, 0.0, 0
    for ply in range(work.longest):
        state, free, throws = work.states[ply], ply + 1, rng.advanced(rng.advanced(throws))
        count, roll = nodes.list_moves(work, state, ply, free, True), rng.roll_of(throws)
        if state.turn == CHANCE:
            chosen, value, trust = outcomes.throw(work, ply, free, count, roll), 0.0, 1.0
        else:
            sign = -1.0 if nodes.mover(work, state) else 1.0
            rollouts.shuffle(work, free, count, roll)
            best, place = search.best_of(work, ply, ply, free, count)
            if math.isinf(best):
                best = scores.counted(work, best)
            chosen, value, trust = free + place, sign * best, _LAMBDA
            if place and rng.fraction(rng.roll_of(throws + 1)) < work.epsilon:
                chosen, trust = free, 0.0  # What follows says nothing of this position.
        slot = game_log.note(work, work.game, value, trust)
        work.moves[free] = work.played[slot] = work.moves[chosen]
        child = nodes.make_child(work, ply, free, free, ply)
        if child.is_over():
            result = scores.counted(work, nodes.result(work, child, 0)[0])
            break
    game_log.finish(work, work.game, result)
