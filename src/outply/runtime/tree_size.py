"""Knuth's estimate of a tree's size, which tells whether it is far too large to walk."""

import contextlib
import random
import weakref
from typing import Any

from outply.core import fields, hooks
from outply.core.game import Game
from outply.runtime import rule_errors

_ESTIMATING_GAMES = 5
_VERDICTS_KEPT = 8
_verdicts: weakref.WeakKeyDictionary[type, dict[Any, bool]] = weakref.WeakKeyDictionary()


def seems_larger(first: Game, ends: float) -> bool:
    """By Knuth's estimate. It is 1,000 times too high in at most one game of 1,000."""
    known, key = _verdicts.setdefault(type(first), {}), (fields.freeze(vars(first)), ends)
    if key not in known:
        if len(known) >= _VERDICTS_KEPT:
            known.clear()
        known[key] = _is_often_larger(first, ends)
    return known[key]


def _is_often_larger(first: Game, ends: float) -> bool:
    chooser, verdicts = random.Random(0), []
    for _ in range(_ESTIMATING_GAMES):
        state, size = hooks.copy(first), 1
        with contextlib.suppress(Exception):  # The walk reports what raises, with the moves.
            for _ in range(1000):
                if state.is_over() or size > 1000 * ends:
                    break
                moves = rule_errors.legal_moves(state)
                size *= len(moves)
                state.play(chooser.choice(moves))
        verdicts.append(size > 1000 * ends)
    return 2 * sum(verdicts) > len(verdicts)
