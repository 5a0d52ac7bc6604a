"""Epsilon-greedy self-play for any number of players, by a shallow max^n search."""

import math

from outply.algorithms.common import outcomes
from outply.algorithms.expectiminimax import rollouts
from outply.algorithms.maxn import search
from outply.algorithms.maxn.record import ROW, Maxn
from outply.algorithms.selfplay import game_log
from outply.core.game import CHANCE
from outply.runtime import nodes, payoffs, rng, scores
from outply.runtime.workspace import real, set_real


class VectorGame(Maxn, game_log.Log):
    rng_state: int
    largest: float
    """See `scores.counted`."""
    epsilon: float
    trust: float
    """The λ of TD(λ)."""


def play_game(work: VectorGame) -> None:
    """The kernel. Each state lies in the slot of its ply."""
    nodes.begin(work)
    throws, work.lengths[work.game] = work.rng_state, 0
    for ply in range(work.longest):
        state, free, throws = work.states[ply], ply + 1, rng.advanced(rng.advanced(throws))
        count, roll = nodes.list_moves(work, state, ply, free, True), rng.roll_of(throws)
        if state.turn == CHANCE:
            chosen, trust = outcomes.throw(work, ply, free, count, roll), 1.0
            payoffs.clear(work, ply * ROW)
        else:
            rollouts.shuffle(work, free, count, roll)
            chosen, trust = free + search.best_of(work, ply, ply, free, count), work.trust
            if chosen != free and rng.fraction(rng.roll_of(throws + 1)) < work.epsilon:
                chosen, trust = free, 0.0  # What follows says nothing of this position.
        slot = game_log.note(work, work.game, 0.0, trust)
        for player in range(work.players):
            value = real(work.payoffs, ply * ROW + player)
            value = scores.counted(work, value) if math.isinf(value) else value
            set_real(work.vectors, slot * work.players + player, value)
        work.moves[free] = work.played[slot] = work.moves[chosen]
        child = nodes.make_child(work, ply, free, free, ply)
        payoffs.clear(work, 0)
        if child.is_over():
            payoffs.result(work, child, 0)
            break
    for player in range(work.players):
        result = scores.counted(work, real(work.payoffs, player))
        game_log.blend(work, work.game, result, work.vectors, work.players, player)
