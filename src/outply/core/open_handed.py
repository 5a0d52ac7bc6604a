"""The hooks by which a game with secrets names a faster game for `pimc` to solve."""

from typing import Any

from outply.core import hooks
from outply.core.game import Game

open_game = hooks.Hook[Game]("open_game", hooks.Group.OPEN_GAME, declared_by="OpenHanded")
open_result = hooks.Hook[Any](
    "open_result", hooks.Group.OPEN_GAME, declared_by="OpenHanded", is_auxiliary=True
)


@hooks.declaration
class OpenHanded(Game):
    """The base class of a game that defines `open_game`."""

    def open_game(self) -> Game:
        """This position as a game with nothing hidden, which has the same moves."""
        return self

    def open_result(self, value: Any) -> Any:
        """The utility that best play gives here, where the open game has this value."""
        return value
