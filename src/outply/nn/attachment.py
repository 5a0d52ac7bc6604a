"""Gives a state a network as its `evaluate`, by making it an instance of a subclass."""

import functools
import math
import types
from typing import Any, TypeVar

from outply.core import hooks, sources
from outply.core.game import (
    Game,
    defines,
    has_network,
    has_secrets,
    is_multiplayer,
    learned_evaluate,
    weighted_sum,
)
from outply.core.hooks import Group
from outply.core.learned import value_of
from outply.errors import LoadError, excerpt
from outply.nn.network import Network, network_if_any

GameT = TypeVar("GameT", bound=Game)

_UNITS_TO_WIN = 10


def with_network(state: GameT, network: Network, origin: str = "The network") -> GameT:
    require_fit(state, network, origin)
    state = hooks.copy(state)
    game: Any = sources.written_class(type(state))
    state.__class__ = _subclass(game, network, id(network))
    return state


def with_features(state: GameT) -> GameT:
    """With the weighted sum of its features, where its class has a network beside them."""
    state = without_network(state)
    game: Any = type(state)
    if has_network(game) and defines(game, "features"):
        state.__class__ = _subclass(game, None, 0)
    return state


def without_network(state: GameT) -> GameT:
    """With the evaluation that its class was written with."""
    state = hooks.copy(state)
    state.__class__ = sources.written_class(type(state))
    return state


def require_fit(state: Game, network: Network, origin: str) -> None:
    game = type(state)
    if network.game not in [kind.__name__ for kind in game.__mro__] or has_secrets(state):
        name = excerpt(network.game)
        raise LoadError(f"{origin} holds weights for {name}, not for {game.__name__}.")
    if network.players != (count := hooks.player_count(state)) * is_multiplayer(state):
        raise LoadError(f"{origin} is for {network.players or 2} players, not for {count}.")
    for name, trained in network.settings.items():
        if (found := setting_of(vars(state).get(name))) != trained:
            raise LoadError(
                f"{origin} is for {game.__name__} with {_words(name, trained)}, "
                f"but this one has {_words(name, found)}."
            )
    missing = [field.name for field in network.encoding.fields if field.name not in vars(state)]
    missing += (f"{hook}()" for hook in network.hooks if not defines(game, hook))
    if missing:
        raise LoadError(f"{origin} reads {missing[0]!s:.60}, which {game.__name__} does not have.")


def setting_of(value: Any) -> Any:
    """A number; or the lengths of a list, of its first row, and so on; or None."""
    if isinstance(value, int | float):
        return value
    lengths = list(getattr(value, "shape", ()))
    while isinstance(value, list):
        lengths.append(len(value))
        value = value[0] if value and all(type(row) is list for row in value) else None
    return lengths or None


def _words(name: str, setting: Any) -> str:
    if isinstance(setting, list):
        return f"{name:.60} of {' by '.join(map(str, setting)):.60}"
    return f"no {name:.60}" if setting is None else f"{name:.60}={setting!r:.60}"


def _in_units(self: Any) -> float:
    """A selective search weighs `evaluate` against `move_gain`, so it keeps the game's scale."""
    value: float = value_of(self, -math.inf, math.inf) * self._units_per_value
    return value + hooks.network_bonus(self)


def _reduce(self: Game) -> tuple[Any, ...]:
    reference = sources.class_reference(sources.written_class(type(self)))
    return _blank_instance, (reference, network_if_any(type(self))), self.__dict__


def _blank_instance(reference: Any, network: Network | None) -> Any:
    game: Any = type(sources.blank_instance(reference))
    return object.__new__(_subclass(game, network, 0))


@functools.lru_cache(maxsize=8)
def _subclass(game: type[Game], network: Network | None, identity: int) -> Any:
    """Networks that are equal may differ in the record of their training."""
    name = hooks.evaluate.free_name(game)
    evaluation: dict[str, Any] = {name: learned_evaluate(game) if network else weighted_sum}
    if type(network) is Network and hooks.uses(game, Group.SELECTIVE) and not is_multiplayer(game):
        units = _UNITS_TO_WIN * game.evaluation_unit / network.scale
        evaluation = {name: _in_units, "_units_per_value": units}
    if network and network.encoding.fields and defines(game, "network_inputs"):
        # It reads the fields, so it was trained before the game had its network hooks.
        evaluation |= {
            x.free_name(game): x.default for x in (hooks.network_side, hooks.network_bonus)
        }
    members = {
        "__module__": game.__module__,
        "__qualname__": game.__qualname__,
        "__doc__": game.__doc__,
        "__reduce__": _reduce,
        "_network": network and staticmethod(lambda: network),
        sources.WRITTEN_CLASS: game,
        **evaluation,
    }
    return types.new_class(game.__name__, (game,), exec_body=lambda body: body.update(members))
