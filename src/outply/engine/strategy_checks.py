"""Checks a stored strategy against the rules themselves, where no digest vouches for it."""

import collections
import math
import random
import statistics
from typing import Any

from outply.algorithms.cfr.strategy_table import StrategyTable
from outply.core import hooks, views
from outply.core.game import CHANCE, ENDLESS_PLIES, Game
from outply.errors import OptionError

_GAMES, _FEWEST_VALUING_GAMES = 200, 50
_Choice = tuple[str, Any] | None
"""A view and one of its moves."""


def holds(strategy: StrategyTable, first: Game) -> bool:
    """Whether it has these rules' views and moves, and is worth what it says under them."""
    try:
        if strategy.exploitability is None:
            return _plays_as_it_says(strategy, first)
        value, exploitability = _judge(strategy, first)
    except OptionError:
        return False
    claims = (value, strategy.value), (exploitability, strategy.exploitability)
    return all(math.isclose(*pair, rel_tol=1e-6, abs_tol=1e-9) for pair in claims)


def _shares(strategy: StrategyTable, state: Game) -> list[tuple[Any, float]]:
    moves = list(state.moves())
    if state.turn == CHANCE:
        odds = [float(hooks.odds(state, move)) for move in moves]
    elif strategy._lacks(state):
        odds = [1.0] * len(moves)
    else:
        odds = strategy._shares(state, moves)
    return [(move, each / sum(odds)) for move, each in zip(moves, odds, strict=True)]


def _judge(strategy: StrategyTable, first: Game) -> tuple[float, float]:
    """Its value and exploitability, by one walk over the tree and a best response to each side."""
    worths = [collections.defaultdict[_Choice, float](float) for _ in range(2)]
    sets: list[dict[str, tuple[_Choice, int]]] = [{}, {}]
    value, start = 0.0, list[_Choice]([None, None])
    waiting = [(first, start, [1.0, 1.0, 1.0])]  # The reach of MAX, of MIN and of chance.
    while waiting:
        state, last, reach = waiting.pop()
        if state.is_over():
            payoff = reach[CHANCE] * float(state.utility())
            value += payoff * reach[0] * reach[1]
            worths[0][last[0]] += payoff * reach[1]
            worths[1][last[1]] -= payoff * reach[0]
            continue
        shares, side = _shares(strategy, state), state.turn
        view = "" if side == CHANCE else views.text_of(hooks.view(state, side))
        for place, (move, share) in enumerate(shares):
            child, choices, reaches = hooks.copy(state), list(last), list(reach)
            child.play(move)
            reaches[side] *= share
            if side != CHANCE:
                sets[side].setdefault(view, (last[side], len(shares)))
                choices[side] = view, place
            waiting.append((child, choices, reaches))
    for worth, own in zip(worths, sets, strict=True):
        for view, (before, count) in reversed(own.items()):
            worth[before] += max(worth[view, place] for place in range(count))
    return value, max(worths[0][None] + worths[1][None], 0) / 2


def _plays_as_it_says(strategy: StrategyTable, first: Game) -> bool:
    """A sampled strategy claims only a mean of some games."""
    chooser, results, has_met_a_view = random.Random(0), [], False
    for _ in range(_GAMES):
        state = hooks.copy(first)
        for _ in range(ENDLESS_PLIES):
            if state.is_over():
                break
            if state.turn != CHANCE and not has_met_a_view:
                view = views.text_of(hooks.view(state, state.turn))
                has_met_a_view = (state.turn, view) in strategy.table
            moves, shares = zip(*_shares(strategy, state), strict=True)
            state.play(chooser.choices(moves, shares)[0])
        results.append(float(state.utility()) if state.is_over() else 0.0)
    error = statistics.pstdev(results) / math.sqrt(_FEWEST_VALUING_GAMES)
    return has_met_a_view and abs(statistics.fmean(results) - strategy.value) <= 5 * error + 1e-9
