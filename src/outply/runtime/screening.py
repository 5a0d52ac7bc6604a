"""Quick checks on a game before a search, for slips that would otherwise give nonsense."""

import contextlib
import itertools
import math
from typing import Any

from outply import fields, sources
from outply.errors import OptionError, RulesError, UnsuitableGameError
from outply.game import REQUIRED_METHODS, Game, defines, has_network
from outply.networks import attaching
from outply.networks.network import network_of
from outply.runtime import faults
from outply.weights import weights_of

_PLAYOUT_PLIES = 200
_MOVES_COMPARED = 1000


def screen(state: Game) -> None:
    require_rules(state)
    with faults.blamed(state):
        trial = state.copy()
    _require_state_in_fields(trial)
    _require_play_in_place(trial)
    require_weights(trial)
    _require_unit(trial)


def require_rules(state: object) -> None:
    if not isinstance(state, Game):
        is_class = isinstance(state, type) and issubclass(state, Game)
        example = (
            f"{getattr(state, '__name__', '')}()"
            if is_class
            else "what outply.load() or outply.adapt() gives"
        )
        if isinstance(state, list | dict):
            example = "outply.Tree(...)"
        raise OptionError(f"Expected a state of an outply.Game, such as {example}, not {state!r}.")
    name = type(state).__name__
    if any(vars(base).get("__slots__") for base in type(state).__mro__):
        raise RulesError(f"{name} has __slots__, which hide its fields. Remove `slots=True`.")
    for method in REQUIRED_METHODS:
        if method in vars(state):
            raise RulesError(f"{name} has a field {method!r}, which hides the method. Rename it.")
        if not defines(type(state), method):
            raise RulesError(f"{name} needs a method {method}(). See help(outply.Game.{method}).")


def require_perfect_information(state: Game, algorithm: str) -> None:
    if defines(type(state), "view"):
        raise UnsuitableGameError(
            f"{type(state).__name__} defines view(), so it has hidden information, "
            f"and {algorithm} would look at what the player to move cannot see. Use cfr or ismcts."
        )


def _require_play_in_place(state: Game) -> None:
    """Refuse two slips that would pass for a game that is over, or that never ends."""
    over = returned = None
    later = state.copy()
    with contextlib.suppress(Exception):  # The search reports what raises, with the moves.
        over = state.is_over()
        if not over:
            returned = later.play(next(iter(state.moves())))  # type: ignore[func-returns-value]
    name = type(state).__name__
    if callable(over):
        raise RulesError(f"{name}.is_over returns a function, not its result. Add the missing ().")
    if isinstance(returned, Game) and returned is not later:
        raise RulesError(f"{name}.play returns a new state. It must change `self` in place.")


def require_weights(state: Game) -> None:
    if has_network(game := type(state)) and sources.written_class(game) is game:
        origin = f"The network_file {str(game.network_file)!r}"
        attaching.require_fit(state, network_of(game), origin)
    if not defines(type(state), "features"):
        return
    name = type(state).__name__
    try:
        count = len(weights_of(state).pairs)
    except (TypeError, ValueError):
        problem = "must be a dict from each name to a number, or to a pair of numbers"
        raise RulesError(f"{name}.feature_weights {problem}.") from None
    with faults.blamed(state):
        given = state.features()
        amounts = None if isinstance(given, dict) else list(given)
    if amounts is None or not (
        len(amounts) == count or all(isinstance(each, tuple) for each in amounts)
    ):
        raise RulesError(
            f"{name}.features must return a list or a tuple, with one number for "
            f"each of the {count} entries in its dict `feature_weights`, or (place, amount) pairs."
        )


def _require_unit(state: Game) -> None:
    unit = state.evaluation_unit
    if not isinstance(unit, int | float) or not 0 < unit < math.inf:
        raise RulesError(f"{type(state).__name__}.evaluation_unit must be a number above 0.")


def _require_state_in_fields(state: Game) -> None:
    """Refuse a board without an annotation: a constant through which one state alters another."""
    constants = {
        (base, name): value
        for base in type(state).__mro__
        for name, value in vars(base).items()
        if (isinstance(value, list | dict | set) or fields.is_array(value))
        and name not in vars(state)
        and not name.startswith("__")
        and name not in ("feature_weights", "named_weights")
    }
    if not constants:
        return
    saved = {place: fields.clone(value, {}) for place, value in constants.items()}

    def changed() -> list[tuple[type, str]]:
        return [at for at in saved if fields.freeze(constants[at]) != fields.freeze(saved[at])]

    altered = False
    with contextlib.suppress(Exception):  # The search reports what raises, with the moves.
        before, later = _outlook(state), state.copy()
        for _ in range(_PLAYOUT_PLIES):
            if later.is_over():
                break
            later.play(next(iter(later.moves())))
            if not changed():
                return
        altered = _outlook(state) != before
    if altered:
        culprits = changed()
        for base, name in culprits:
            setattr(base, name, saved[base, name])
        name, kind = culprits[0][1], type(saved[culprits[0]]).__name__
        raise RulesError(
            f"{type(state).__name__}.play changes {name!r}, which has no annotation, so all states "
            f"share it. Make it a field: `{name}: {kind} = ...`."
        )


def _outlook(state: Game) -> Any:
    return state.is_over() or sorted(map(repr, itertools.islice(state.moves(), _MOVES_COMPARED)))
