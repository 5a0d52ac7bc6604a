"""A student's work: alpha-beta in its negamax form, and an agent that uses it."""

import math


def negamax(state, alpha, beta):
    if state.is_over():
        return state.utility() * (1 if state.turn == 0 else -1)
    best = -math.inf
    for each in state.moves():
        best = max(best, -negamax(state.after(each), -beta, -alpha))
        alpha = max(alpha, best)
        if alpha >= beta:
            break
    return best


def alphabeta(state):
    return negamax(state, -math.inf, math.inf) * (1 if state.turn == 0 else -1)


def move(state):
    return min(state.moves(), key=lambda each: negamax(state.after(each), -1, 1))
