"""A student's work: alpha-beta with one slip, and an agent that forgets to return."""

import math


def alphabeta(state, alpha=-math.inf, beta=math.inf):
    if state.is_over():
        return state.utility()
    for each in state.moves():
        value = alphabeta(state.after(each))
        if state.turn == 0:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if state.turn == 0 else beta


def move(state):
    max(state.moves())
