"""Where the throws of Landlord end, when nobody buys anything."""

import collections
import random

import outply
from outply.games.landlord import rules
from outply.runtime import chance

_QUIET = (rules.ROLL, rules.DECLINE, rules.PASS)


def landings(throws, stays_in_jail):
    seen, chooser, state = collections.Counter(), random.Random(1), None
    while seen.total() < throws:
        if state is None or state.is_over():
            state = outply.load("landlord", rounds=10_000)
            state.cash[:2] = 10**6, 10**6
        player = state.roller
        if state.tries[player] and not stays_in_jail:
            state.play((rules.BAIL, 0, 0, 0))
        state.play((rules.ROLL, 0, 0, 0))
        while state.stage != rules.MANAGING:
            if state.turn == outply.CHANCE:
                state.play(chance.random_move(state, chooser))
            else:
                state.play(next(move for move in state.moves() if move[0] in _QUIET))
        seen["jail" if state.tries[player] else str(state.places[player])] += 1
    return seen
