"""OpenSpiel's games as states, and an engine as its bot. OpenSpiel is imported only when used."""

import contextlib
import functools
import math
import numbers
import sys
from collections.abc import Callable, Hashable
from typing import Any

from outply.core import fields
from outply.core.game import CHANCE
from outply.core.multiplayer import MultiplayerGame
from outply.errors import LoadError, OptionError, UnsuitableGameError, excerpt, suggestion
from outply.interop.adapter import FunctionalGame, Rules

_TOLD_BY_THEIR_TEXT = {"tic_tac_toe", "nim", "hex", "y", "connect_four", "othello", "breakthrough"}
"""In others the text may hide part of the state, so only equal histories are one position."""
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def suits(game: Any) -> bool:
    pyspiel = sys.modules.get("pyspiel")
    return pyspiel is not None and isinstance(game, pyspiel.Game | pyspiel.State)


def load(name: str, parameters: dict[str, Any]) -> "OpenSpielGame":
    try:
        import pyspiel
    except ImportError:
        raise LoadError("OpenSpiel is not installed. Run: pip install open-spiel") from None
    known = {each.short_name: each for each in pyspiel.registered_games()}
    if name not in known:
        raise LoadError(f"OpenSpiel has no game {name!r}.{suggestion(name, known)}")
    accepted = known[name].parameter_specification
    for parameter in parameters.keys() - accepted.keys():
        raise OptionError(
            f"{name} has no parameter {parameter!r}. "
            f"Its parameters are: {', '.join(accepted) or 'none'}."
        )
    typed = {key: _typed(key, value, type(accepted[key])) for key, value in parameters.items()}
    try:
        return adapt(pyspiel.load_game(name, typed), None, None)
    except (pyspiel.SpielError, TypeError) as error:
        raise OptionError(f"OpenSpiel cannot set up {name}: {error}") from None


def _typed(name: str, given: Any, kind: type) -> Any:
    """OpenSpiel takes a parameter only in the very type of its default."""
    value = fields.read_value(given) if isinstance(given, str) and kind is not str else given
    if kind not in _KINDS or type(value) is kind:
        return value
    with contextlib.suppress(OverflowError, ValueError):
        if isinstance(value, numbers.Real) and (kind is str or kind(value) == value):
            return kind(value)
    raise OptionError(f"{name} must be {_KINDS[kind]}, not {excerpt(str(given))}.")


def adapt(game: Any, state: Any, evaluate: Any) -> "OpenSpielGame":
    """`evaluate(state)` answers for player 0; or for each player, unless there are two sides."""
    if hasattr(game, "get_game"):
        game, state = game.get_game(), game
    name = str(game)
    if game.get_type().dynamics.name == "SIMULTANEOUS":
        game = sys.modules["pyspiel"].convert_to_turn_based(game)  # Each choice is then a secret.
    kind = game.get_type()
    is_hidden = kind.information.name != "PERFECT_INFORMATION"
    needs = {
        "turns": kind.dynamics.name == "SEQUENTIAL",
        "its chance as explicit moves": kind.chance_mode.name != "SAMPLED_STOCHASTIC",
        "information states as text": not is_hidden or kind.provides_information_state_string,
    }
    for need in (need for need, is_met in needs.items() if not is_met):
        raise UnsuitableGameError(f"Cannot adapt {name.partition('(')[0]}: it must have {need}.")
    rules = _GameRules(game, evaluate, name)
    if is_hidden:
        history = () if state is None else state.history()
        return functools.reduce(HiddenOpenSpielGame.after, history, _start_of(rules))
    adapted = (OpenSpielGame if rules.has_two_sides else MultiplayerOpenSpielGame)(rules=rules)
    adapted.move_to(game.new_initial_state() if state is None else state.clone())
    return adapted


class _GameRules(Rules):
    def __init__(self, game: Any, evaluate: Any, name: str) -> None:
        super().__init__(game, evaluate, 0)
        self.name, self.players = name, game.num_players()
        is_opposed = game.get_type().utility.name in ("ZERO_SUM", "CONSTANT_SUM")
        self.has_two_sides = self.players == 2 and is_opposed
        self.is_told_by_text = game.get_type().short_name in _TOLD_BY_THEIR_TEXT
        self.has_chance = game.get_type().chance_mode.name != "DETERMINISTIC"
        self.even = (game.utility_sum() or 0) / 2 if self.has_two_sides else 0
        self.bounds = game.min_utility() - self.even, game.max_utility() - self.even

    def _identity(self) -> tuple[Any, ...]:
        return self.name, id(self.evaluate)

    def __reduce__(self) -> tuple[Any, ...]:
        return _GameRules, (self.game, self.evaluate, self.name)


class _Position(fields.Constant):
    """OpenSpiel's state, equal to another when it is sure to be the same position."""

    def __init__(self, spiel: Any, by_text: bool) -> None:
        self.spiel = spiel
        self._by_text = by_text

    @functools.cached_property
    def key(self) -> Hashable:
        if self._by_text:
            return str(self.spiel), *self.spiel.legal_actions()
        return tuple(self.spiel.history())

    @functools.cached_property
    def odds(self) -> dict[int, float]:
        return dict(self.spiel.chance_outcomes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Position) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return str(self.spiel)


class OpenSpielGame(FunctionalGame):
    always_interpret = True
    player_names = ("Player 0", "Player 1")
    rules: _GameRules

    def title(self) -> str:
        return self.rules.name.partition("(")[0]

    @property
    def _has_chance(self) -> bool:
        return bool(self.rules.has_chance)

    def move_to(self, spiel: Any) -> None:
        self.state = _Position(spiel, self.rules.is_told_by_text)
        if not spiel.is_terminal():
            self.turn = CHANCE if spiel.is_chance_node() else spiel.current_player()

    def moves(self) -> Any:
        return self.state.spiel.legal_actions()

    def play(self, move: int) -> None:
        self.move_to(self.state.spiel.child(move))

    def is_over(self) -> Any:
        return self.state.spiel.is_terminal()

    def utility(self) -> Any:
        return self.state.spiel.returns()[0] - self.rules.even

    def evaluate(self) -> Any:
        return self.rules.evaluate(self.state.spiel) if self.rules.evaluate else 0

    def odds(self, move: int) -> Any:
        return self.state.odds[move]

    def table_key(self) -> Any:
        return self.state.key

    def value_bounds(self) -> tuple[float, float]:
        is_sound = not (self.rules.has_chance and self.rules.evaluate)  # It may have any scale.
        return self.rules.bounds if is_sound else (-math.inf, math.inf)

    def move_name(self, move: int) -> str:
        return str(self.state.spiel.action_to_string(move))


class HiddenOpenSpielGame(OpenSpielGame):
    def view(self, player: int) -> str:
        return str(self.state.spiel.information_state_string(player))

    def first_state(self) -> Any:
        return _start_of(self.rules)


class MultiplayerOpenSpielGame(OpenSpielGame, MultiplayerGame):
    @property
    def players(self) -> Any:  # type: ignore[override]
        return self.rules.players

    @property
    def player_names(self) -> Any:  # type: ignore[override]
        return [f"Player {player}" for player in range(self.players)]

    def utility(self) -> Any:
        return self.state.spiel.returns()

    def value_bounds(self) -> tuple[float, float]:
        return (-math.inf, math.inf) if self.rules.evaluate else self.rules.bounds

    def evaluate(self) -> Any:
        return self.rules.evaluate(self.state.spiel) if self.rules.evaluate else [0] * self.players


class HiddenMultiplayerGame(HiddenOpenSpielGame, MultiplayerOpenSpielGame):
    pass


def _start_of(rules: _GameRules) -> HiddenOpenSpielGame:
    start = (HiddenOpenSpielGame if rules.has_two_sides else HiddenMultiplayerGame)(rules=rules)
    start.move_to(rules.game.new_initial_state())
    return start


def bot(choose: Callable[[Any], Any]) -> Any:
    import pyspiel

    class OutplyBot(pyspiel.Bot):  # type: ignore[misc]
        def step(self, state: Any) -> Any:
            return choose(state)

        def restart_at(self, state: Any) -> None:
            """It keeps nothing between moves that a new game would spoil."""

    return OutplyBot()
