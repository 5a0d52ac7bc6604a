"""The contract for any number of players, and values as one number for each."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from outply.core import hooks
from outply.core.game import Game
from outply.errors import RulesError

MAX_PLAYERS = 32
Values = tuple[float, ...]


class MultiplayerGame(Game):
    """One state of a game for `players` players, whose `turn` runs from 0.

    `utility()` and `evaluate()` give one number for each player, on one scale. Each player wants
    its own to be high, and the sum need not be zero.
    """

    players: ClassVar[int]
    """A constant, or a field that never changes."""
    teams: ClassVar[Sequence[Any] | None] = None
    """Each player's team. Partners have the same utility."""
    max_total: ClassVar[float] = math.inf
    """No result or estimate adds up to more. With `value_bounds`, it lets `maxn` prune."""

    _is_multiplayer = True


def require_players(state: Any) -> None:
    name, count, teams = type(state).__name__, getattr(state, "players", None), state.teams
    if not isinstance(count, int) or not 1 <= count <= MAX_PLAYERS:
        given = "" if count is None else f", not {count!r:.40}"
        raise RulesError(f"{name}.players must be a whole number from 1 to {MAX_PLAYERS}{given}.")
    is_listed = isinstance(teams, tuple | list | str) and len(teams) == count
    if teams is not None and not (is_listed and all(isinstance(x, int | str) for x in teams)):
        raise RulesError(
            f"{name}.teams must name a team for each of the {count} players, as (0, 1, 0, 1) "
            f"does for four. It is {teams!r:.60}."
        )


def teams_of(state: Any) -> tuple[int, ...]:
    """Each player's team, numbered in the order of their first players."""
    named = (state._is_multiplayer and state.teams) or range(hooks.player_count(state))
    return tuple(map(list(dict.fromkeys(named)).index, named))


@functools.singledispatch
def even_utility(state: Game) -> float:
    """The utility of a draw: MAX has won above it, and MIN below. It is 0 if the sum is zero."""
    return 0


def values_of(value: Any) -> Values:
    """A utility or a value of any game, as a number for each player."""
    return tuple(value) if isinstance(value, Iterable) else (value, -value)


def lead_of(value: Any, player: int) -> float:
    """What a player has above the mean, or a lone player's own. With two sides, their value."""
    values = values_of(value)
    if not isinstance(value, Iterable) or len(values) == 1 or math.isinf(sum(map(abs, values))):
        return values[player]
    return values[player] - sum(values) / len(values)


def winners_of(values: Values) -> list[int]:
    """Those who have the most, unless all do."""
    best = [player for player, value in enumerate(values) if value == max(values)]
    return best if len(best) < len(values) else []
