"""Whether a `MultiplayerGame` is searched as a game of two sides."""

import contextlib
from typing import Any

from outply.algorithms.registry import ALGORITHMS, MANY, MANY_HIDDEN, PUZZLE
from outply.core import multiplayer
from outply.core.game import Game, has_network, has_secrets, is_multiplayer
from outply.core.simulated import Simulated
from outply.errors import UnsuitableGameError
from outply.runtime import chance
from outply.runtime.options import Settings


def needs_two_sides(settings: Settings) -> str | None:
    """What was asked for that does."""
    for name in ("strategy", "cluster", "resume"):
        if getattr(settings, name) is not None:
            return f"`{name}`"
    asked = ALGORITHMS.get(settings.algorithm)
    is_two_sided = asked and {MANY, MANY_HIDDEN, PUZZLE}.isdisjoint(asked.suits)
    return settings.algorithm if is_two_sided else None


def searched_form(state: Any, settings: Settings, *, exact: bool) -> Game:
    if not is_multiplayer(state):
        return state  # type: ignore[no-any-return]
    from outply.interop.two_sided import two_sided

    if wanted_by := needs_two_sides(settings):
        return two_sided(state, wanted_by)
    if settings.algorithm == "auto" and has_secrets(state) and exact:
        return two_sided(state, "solving a game with hidden information")
    if isinstance(state, Simulated) and not exact:
        return state
    teams = multiplayer.teams_of(state)
    if has_secrets(state):
        is_better = settings.algorithm == "auto" and teams == (0, 1)
    elif settings.algorithm == "auto" and len(teams) == 1:
        is_better = exact and chance.has_chance(state)  # Value iteration copes with cycles.
    else:
        suits = ("auto",) if has_network(type(state)) else ("auto", "mcts")
        is_better = settings.algorithm in suits and state.teams is not None and max(teams) == 1
    with contextlib.suppress(UnsuitableGameError):
        return two_sided(state, settings.algorithm) if is_better else state
    return state  # type: ignore[no-any-return]
