"""Seeded random play, to see what a game's rules do."""

import contextlib
import itertools
import random
from collections.abc import Iterable, Iterator
from typing import Any

from outply.core import fields, hooks
from outply.core.game import Game

_MOST_MOVES = 10_000


def sample(start: Game, plies: int, longest: int = 200) -> Iterator[tuple[Game, list[Any]]]:
    """Each state of some random games, with its moves, until `plies` have been seen.

    The state is played on afterwards, so copy what is to be kept. Rules that raise end their game
    quietly: it is for a search or `check` to report that.
    """
    chooser = random.Random(0)
    while plies > 0:
        plies -= 1
        with contextlib.suppress(Exception):
            state = hooks.copy(start)
            for _ in range(longest):
                legal = () if state.is_over() else state.moves()
                moves = list(itertools.islice(legal, _MOST_MOVES))
                yield state, moves
                if not moves or plies <= 0:
                    break
                state.play(chooser.choice(moves))
                plies -= 1


def lengths(start: Game, games: int, longest: int) -> list[int]:
    """The plies in some random games, each cut off at `longest`."""
    found, game = list[int](), None
    for state, _ in sample(start, games * (longest + 1), longest):
        if state is not game:
            found, game = [*found, -1], state
        found[-1] += 1
    return found


def changed_fields(start: Game, names: Iterable[str], plies: int) -> set[str]:
    """Those of the named fields that some random games change."""
    before = {name: fields.key_of(vars(start)[name]) for name in names}
    seen = (vars(later) for later, _ in sample(start, plies))
    return {name for now in seen for name in before if fields.key_of(now.get(name)) != before[name]}
