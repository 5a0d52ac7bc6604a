"""Plain searches to check the engine against. They use the game's four rules and nothing else.

An outcome is a pair that sorts as MAX ranks it: (utility, -plies) for a win, (utility, plies) for
a loss, and (0, estimate) otherwise.
"""

import copy


def child(state, move):
    later = copy.deepcopy(state)
    later.play(move)
    return later


def perft(state, depth):
    if depth == 0:
        return 1
    if state.is_over():
        return 0
    return sum(perft(child(state, move), depth - 1) for move in state.moves())


def one_ply_earlier(outcome):
    utility, rest = outcome
    return utility, rest - 1 if utility > 0 else rest + 1 if utility < 0 else rest


def minimax(state, depth=float("inf")):
    if state.is_over():
        return state.utility(), 0
    if depth == 0:
        return 0, state.evaluate()
    return (min if state.turn else max)(move_outcomes(state, depth).values())


def move_outcomes(state, depth=float("inf")):
    return {move: one_ply_earlier(minimax(child(state, move), depth - 1)) for move in state.moves()}


def tree_value(tree, is_max=True):
    if not isinstance(tree, list):
        return tree
    return (max if is_max else min)(tree_value(child, not is_max) for child in tree)


def value_and_plies(outcome):
    """An outcome as a Result gives it."""
    utility, rest = outcome
    return (utility, abs(rest)) if utility else (rest, None)
