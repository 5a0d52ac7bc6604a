"""The spec of backgammon."""

from outply.games.backgammon import Backgammon
from outply.games.backgammon.web_board import BackgammonBoard
from outply.games.spec import Conventions, GameSpec


class BackgammonConventions(Conventions):
    def position(self, state: Backgammon) -> str:
        return state.position(with_side=True)


SPEC = GameSpec(Backgammon, "backgammon", BackgammonBoard, BackgammonConventions())
