"""Quick checks on a game before a search, for slips that would otherwise give nonsense."""

import contextlib
import itertools
import math
import numbers
from typing import Any

from outply.core import hooks, multiplayer, simulated, sources
from outply.core.game import (
    CHANCE,
    REQUIRED_METHODS,
    Game,
    defines,
    has_network,
    is_multiplayer,
    is_weighted,
)
from outply.core.known_rules import KnownRules, known_rules
from outply.core.weighted_moves import move_features
from outply.core.weights import weights_of
from outply.errors import OptionError, RulesError, UnsuitableGameError
from outply.nn import attachment, rules_check
from outply.nn.network import network_of
from outply.runtime import constant_guard, rule_errors


def screen(state: Game, known: KnownRules | None = None) -> bool:
    """Whether it got to try a move. A job gives `known`, and watches the constants as it runs."""
    require_rules(state)
    with rule_errors.blamed(state):
        trial = hooks.copy(state)
    with constant_guard.Watch(trial, known or known_rules(trial)) as watch:
        has_played = _require_play_in_place(trial)
        if known is None:
            watch.try_out()
    require_weights(trial)
    _require_bounds(trial)
    _require_unit(trial)
    simulated.require_settings(trial)
    return has_played


def case_of(state: Game) -> str:
    """What else than the rules `screen` depends on."""
    facts: list[Any] = [
        state.evaluation_unit,
        *(simulated.setting(state, x) for x in simulated.SETTINGS),
    ]
    if has_network(game := type(state)):
        facts += rules_check.circumstances(state, network_of(game))
    return repr(facts)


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
    if is_multiplayer(state):
        multiplayer.require_players(state)
        if is_weighted(type(state)):
            raise RulesError(
                f"{name}.features() would give one value, and each player needs its own. Write "
                "evaluate(), or let `outply train` learn a network."
            )


def require_perfect_information(state: Game, algorithm: str) -> None:
    if defines(type(state), "view"):
        raise UnsuitableGameError(
            f"{type(state).__name__} defines view(), so it has hidden information, "
            f"and {algorithm} would look at what the player to move cannot see. Use cfr or ismcts."
        )


def require_plain_sides(state: Game) -> None:
    require_rules(state)
    if is_multiplayer(state):
        raise UnsuitableGameError(
            f"{type(state).__name__} is a MultiplayerGame, and stored tables hold one value for a "
            "position. Use solve, whose algorithm may be retrograde if there are two teams."
        )


def _require_play_in_place(state: Game) -> bool:
    """Refuse two slips that would pass for a game that is over, or that never ends."""
    over = returned = None
    later = hooks.copy(state)
    with contextlib.suppress(Exception):  # The search reports what raises, with the moves.
        over = state.is_over()
        if not over:
            returned = later.play(next(iter(state.moves())))  # type: ignore[func-returns-value]
    name = type(state).__name__
    if callable(over):
        raise RulesError(f"{name}.is_over returns a function, not its result. Add the missing ().")
    if isinstance(returned, Game) and returned is not later:
        raise RulesError(f"{name}.play returns a new state. It must change `self` in place.")
    return not over


def require_weights(state: Game) -> None:
    if has_network(game := type(state)) and sources.written_class(game) is game:
        origin = f"The network_file {str(game.network_file)!r}"
        attachment.require_fit(state, network_of(game), origin)
        rules_check.require_same(state, network_of(game), origin)
    name, weighs_moves = game.__name__, defines(game, "move_features")
    if not (weighs_moves or defines(game, "features")):
        return
    if weighs_moves and (defines(game, "features") or defines(game, "phase")):
        raise RulesError(
            f"{name}.feature_weights are those of move_features(), so it cannot have features() "
            "or phase() too. Write evaluate() in their place."
        )
    try:
        count = len(weights_of(state).pairs)
    except (TypeError, ValueError):
        problem = "must be a dict from each name to a number, or to a pair of numbers"
        raise RulesError(f"{name}.feature_weights {problem}.") from None
    if weighs_moves:
        with rule_errors.blamed(state):
            moves = () if state.is_over() or state.turn == CHANCE else state.moves()
            rows = [list(move_features(state, move)) for move in itertools.islice(moves, 20)]
        require_places(state, rows)
        return
    with rule_errors.blamed(state):
        given = hooks.features(state)
        amounts = None if isinstance(given, dict) else list(given)
    if amounts is None or not (
        len(amounts) == count or all(isinstance(each, tuple) for each in amounts)
    ):
        raise RulesError(
            f"{name}.features must return a list or a tuple, with one number for "
            f"each of the {count} entries in its dict `feature_weights`, or (place, amount) pairs."
            + " If features() is a method of your own, rename it."
            * (count == 0)
        )


def require_places(state: Game, rows: list[list[Any]]) -> None:
    """Of what `move_features` gave for some moves."""
    places = range(len(weights_of(state)))
    for place in itertools.chain(*rows):
        if isinstance(place, float) or place not in places:
            raise RulesError(
                f"{type(state).__name__}.move_features gives {place!r:.60}. Give places among its "
                f"{len(places)} feature_weights, counted from 0."
            )


def _require_bounds(state: Game) -> None:
    with rule_errors.blamed(state):
        is_asked = is_multiplayer(state) and not state.is_over()
        bounds = hooks.value_bounds(state) if is_asked else ()
        if not all(isinstance(each, numbers.Real) for each in bounds):
            raise RulesError(
                f"{type(state).__name__}.value_bounds() must return two numbers, the least and the "
                f"most for any player. It returned {bounds!r:.100}."
            )


def _require_unit(state: Game) -> None:
    unit = state.evaluation_unit
    if not isinstance(unit, int | float) or not 0 < unit < math.inf:
        raise RulesError(f"{type(state).__name__}.evaluation_unit must be a number above 0.")
