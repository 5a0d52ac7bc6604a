"""easyAI's games. A state holds a copy of the game in a field."""

from typing import Any, TypeVar

from outply.core import fields, sources
from outply.core.annotations import signature_of
from outply.core.game import Game
from outply.errors import OptionError
from outply.interop.adapter import Foreign, printed

T = TypeVar("T")

_LOST = -100
"""What easyAI's own games score for a loss."""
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
    own = _instance(type(game), fields.clone(values, {}))
    return _instance(EasyAiGame, {"game": own, "scorer": evaluate, "turn": game.current_player - 1})


def _without_algorithms(owner: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if name not in _NOT_POSITION}


def _seated(player: Any) -> Any:
    has_fields = hasattr(player, "__dict__")
    return _instance(type(player), _without_algorithms(player)) if has_fields else player


def _instance(kind: type[T], values: dict[str, Any]) -> T:
    instance = object.__new__(kind)
    vars(instance).update(values)
    return instance


class EasyAiGame(Foreign):
    player_names = ("Player 1", "Player 2")
    glossary = (
        "moves() is your possible_moves() and play() your make_move(). utility() and evaluate() "
        "are your scoring(), which must answer for the player to move."
    )
    game: Any
    scorer: Any

    def title(self) -> str:
        return type(self.game).__name__

    def moves(self) -> Any:
        return self.game.possible_moves()

    def play(self, move: Any) -> None:
        self.game.make_move(move)
        self.game.switch_player()
        self.turn = self.game.current_player - 1

    def is_over(self) -> Any:
        return self.game.is_over()

    def utility(self) -> Any:
        return self.evaluate()

    def evaluate(self) -> Any:
        score = _score_for_mover(self.game) if self.scorer is None else self.scorer(self.game)
        return -score if self.turn else score

    def __str__(self) -> str:
        return printed(self.game.show) if hasattr(self.game, "show") else repr(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """The game's class may lie in a file that another process has yet to load."""
        own = {name: value for name, value in vars(self).items() if name != "game"}
        return _unpickled, (sources.class_reference(type(self.game)), vars(self.game)), own


def _unpickled(kind: Any, values: dict[str, Any]) -> EasyAiGame:
    game = sources.blank_instance(kind)
    vars(game).update(values)
    return _instance(EasyAiGame, {"game": game})


def _score_for_mover(game: Any) -> Any:
    if hasattr(game, "scoring"):
        return game.scoring()
    if hasattr(game, "lose"):
        return _LOST if game.lose() else 0
    return -_LOST if game.win() else 0
