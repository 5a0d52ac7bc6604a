"""The spec of Go."""

from typing import Any

from outply.core import hooks
from outply.core.game import Game
from outply.errors import IllegalMoveError, PositionError
from outply.formats.record import NULL_MOVE
from outply.games.go import Go
from outply.games.go.adjudication import GoAdjudicator
from outply.games.go.gtp import GoGtp
from outply.games.go.records import GoSgf
from outply.games.go.web_board import GoBoard
from outply.games.spec import Conventions, GameSpec


class GoConventions(Conventions):
    """Play may go on after two passes, and stones may be added between moves."""

    def step(self, state: Go, text: str) -> tuple[Game, Any, str, Game]:
        before, state, (setup, _, last) = state, hooks.copy(state), text.rpartition(" ")
        try:
            state.set_up(text if "=" in last else setup)
        except PositionError as error:
            raise IllegalMoveError(str(error).partition(": ")[2]) from None
        if "=" in last:
            return before, None, NULL_MOVE, state
        state.passes %= 2
        return super().step(state, last)

    def reopened(self, state: Go, *, is_played_on: bool) -> Go:
        return state.unclaimed()


SPEC = GameSpec(Go, "Go", GoBoard, GoConventions(), GoSgf(), GoAdjudicator, gtp=GoGtp)
