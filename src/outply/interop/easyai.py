"""easyAI's games. Where no names clash, the game's own class becomes a `Game`."""

import types
from typing import Any, TypeVar

from outply.core import fields, sources
from outply.core.annotations import signature_of
from outply.core.game import Game
from outply.errors import OptionError
from outply.interop.adapter import Foreign, printed

T = TypeVar("T")

_LOST = -100
"""What easyAI's own games score for a loss."""
_BASES = ("TwoPlayerGame", "ABC", "object")
_NOT_POSITION = ("AI_algo", "ai_move")


class Seat:
    """Stands in for a player. Some games keep their pieces or scores there."""


def suits(game: Any) -> bool:
    return all(hasattr(game, name) for name in ("possible_moves", "make_move", "is_over"))


def usual_arguments(kind: type) -> dict[str, Any]:
    wants_players = suits(kind) and "players" in signature_of(kind).parameters
    return {"players": [Seat(), Seat()]} if wants_players else {}


def adapt(game: Any, state: Any, evaluate: Any) -> Game:
    """`evaluate(game)` answers for the player to move, as `scoring` does."""
    if state is not None:
        raise OptionError("An easyAI game holds its own position, so adapt() takes no state.")
    if evaluate is None and not any(hasattr(game, name) for name in ("scoring", "lose", "win")):
        raise OptionError(
            f"{type(game).__name__} has no scoring(), lose() or win(), so give adapt() `evaluate`."
        )
    if getattr(game, "current_player", None) not in (1, 2):
        raise OptionError(
            f"{type(game).__name__} must set current_player to 1 or 2 (once called nplayer)."
        )
    values = _without_algorithms(game)
    if isinstance(values.get("players"), list | tuple):
        values["players"] = [_seated(player) for player in values["players"]]
    values = fields.clone(values, {})
    adapted: _Adapted
    if evaluate is None and _has_no_clash(game):
        adapted = _instance(_merged(type(game)), values)
    else:
        adapted = _instance(_Wrapped, {"game": _instance(type(game), values), "scorer": evaluate})
    adapted.turn = adapted.game.current_player - 1
    return adapted


def _without_algorithms(owner: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if name not in _NOT_POSITION}


def _seated(player: Any) -> Any:
    has_fields = hasattr(player, "__dict__")
    return _instance(type(player), _without_algorithms(player)) if has_fields else player


def _instance(kind: type[T], values: dict[str, Any]) -> T:
    instance = object.__new__(kind)
    vars(instance).update(values)
    return instance


def _has_no_clash(game: Any) -> bool:
    written = (x for x in type(game).__mro__ if x.__name__ not in _BASES)
    names = {*vars(game), *(name for base in written for name in vars(base))}
    ours = {name for name in (*dir(_Merged), "turn") if not name.startswith("_")}
    return names & ours <= {"is_over"}


class _Adapted(Foreign):
    player_names = ("Player 1", "Player 2")
    glossary = (
        "moves() is your possible_moves() and play() your make_move(). utility() and evaluate() "
        "are your scoring(), which must answer for the player to move."
    )
    game: Any

    def moves(self) -> Any:
        return self.game.possible_moves()

    def play(self, move: Any) -> None:
        self.game.make_move(move)
        self.game.switch_player()
        self.turn = self.game.current_player - 1

    def utility(self) -> Any:
        return self.evaluate()

    def __str__(self) -> str:
        return printed(self.game.show) if hasattr(self.game, "show") else repr(self)


class _Wrapped(_Adapted):
    scorer: Any

    def title(self) -> str:
        return type(self.game).__name__

    def is_over(self) -> Any:
        return self.game.is_over()

    def evaluate(self) -> Any:
        score = (self.scorer or _scorer_of(type(self.game)))(self.game)
        return -score if self.turn else score


class _Merged(_Adapted):
    @property
    def game(self) -> Any:
        return self

    def evaluate(self) -> Any:
        score = self.game.score_for_mover()
        return -score if self.turn else score

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (sources.class_reference(type(self).__bases__[1]),), vars(self)


def _blank(reference: Any) -> Any:
    return object.__new__(_merged(type(sources.blank_instance(reference))))


_classes: dict[type, type[_Merged]] = {}


def _merged(kind: Any) -> type[_Merged]:
    if kind in _classes:
        return _classes[kind]
    members = {
        "is_over": kind.is_over,
        "score_for_mover": _scorer_of(kind),
        "__module__": kind.__module__,
    }
    made = types.new_class(kind.__name__, (_Merged, kind), exec_body=lambda x: x.update(members))
    return _classes.setdefault(kind, made)


def _scorer_of(kind: Any) -> Any:
    if hasattr(kind, "scoring"):
        return kind.scoring
    return _by_losing if hasattr(kind, "lose") else _by_winning


def _by_losing(game: Any) -> int:
    return _LOST if game.lose() else 0


def _by_winning(game: Any) -> int:
    return -_LOST if game.win() else 0
