"""The primitives that read a number for each player or move. A game may have no use for them."""

from typing import Any

from outply.core import hooks, simulated
from outply.core.game import defines, is_multiplayer
from outply.native import primitives
from outply.native.compiler.lib.intrinsics import Pointer, fold, models


def _written(rule: Any, state: Any, words: Pointer, at: int, count: int) -> Any:
    if not fold(is_multiplayer, type(state.game)):
        return False
    mark = state.begin()
    return state.settled(mark, primitives._write_values(rule(state.game), words, at, count))


@models(primitives.write_merits)
def _write_merits(state: Any, words: Pointer, at: int, count: int) -> Any:
    mark, merits = state.begin(), simulated.move_merits(state.game)
    return state.settled(mark, primitives._write_values(merits, words, at, count))


@models(primitives.write_utilities)
def _write_utilities(state: Any, words: Pointer, at: int, count: int) -> Any:
    return _written(lambda game: game.utility(), state, words, at, count)


@models(primitives.write_playout_scores)
def _write_playout_scores(state: Any, words: Pointer, at: int, count: int) -> Any:
    return _written(hooks.playout_score, state, words, at, count)


@models(primitives.write_estimates)
def _write_estimates(state: Any, words: Pointer, at: int, count: int) -> Any:
    if not fold(defines, type(state.game), "evaluate"):
        return False
    return _written(hooks.evaluate, state, words, at, count)
