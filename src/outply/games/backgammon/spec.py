"""The spec of backgammon."""

from outply.games.backgammon import Backgammon, notation
from outply.games.backgammon.web_board import BackgammonBoard
from outply.games.spec import Conventions, GameSpec


class BackgammonConventions(Conventions):
    def shown(self, name: str, mover: int, viewer: int) -> str:
        return notation.mirrored(name) if mover == 1 - viewer else name

    def position(self, state: Backgammon) -> str:
        return state.position(with_side=True)


SPEC = GameSpec(Backgammon, "backgammon", BackgammonBoard, BackgammonConventions())
