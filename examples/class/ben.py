"""A student's work: alpha-beta with one slip, and an agent that takes the first move."""

import math


def alphabeta(state, alpha=-math.inf, beta=math.inf):
    if state.is_over():
        return state.utility()
    best = 0 if state.turn == 0 else math.inf
    for each in state.moves():
        value = alphabeta(state.after(each), alpha, beta)
        if state.turn == 0:
            best = max(best, value)
            alpha = max(alpha, best)
        else:
            best = min(best, value)
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best


def move(state):
    return state.moves()[0]
