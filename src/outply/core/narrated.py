"""The hooks by which a game tells a person what happened."""

from collections.abc import Iterable
from typing import Any

from outply.core import hooks
from outply.core.game import Game

narrate = hooks.Hook[str | None]("narrate", hooks.Group.STORY, declared_by="Narrated")
winning_cells = hooks.Hook[Iterable[tuple[int, int]]](
    "winning_cells", hooks.Group.STORY, declared_by="Narrated"
)


@hooks.declaration
class Narrated(Game):
    """The base class of a game that defines `narrate` or `winning_cells`."""

    def narrate(self, move: Any, player: int) -> str | None:
        """What `player` learns of a move from this state, in the past tense.

        `{0}`, `{1}` and so on stand for the players. None gives the usual sentence, and "" none.
        """
        return None

    def winning_cells(self) -> Iterable[tuple[int, int]]:
        """In a finished game, the row and column of each cell of `grid` that won it."""
        return ()
