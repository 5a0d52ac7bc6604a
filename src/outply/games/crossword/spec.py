"""The spec of the crossword game."""

from typing import Any

from outply.core.game import Game
from outply.games.crossword import Crossword, gcg
from outply.games.crossword.web_board import TileBoard
from outply.games.spec import Conventions, GameSpec


class Scoring(Conventions):
    def step(self, state: Any, text: str) -> tuple[Game, Any, str, Game]:
        return gcg.step(state, text) or super().step(state, text)

    def ending(self, state: Any) -> str:
        how = "six scoreless turns" if state.scoreless else "the last tile"
        return f"{max(state.scores)} to {min(state.scores)} after {how}"

    def worth(self, state: Any, value: float) -> str:
        winner = state.player_names[value < 0]
        return f"{winner} wins by {abs(value):g}" if value else "It is a tie"


SPEC = GameSpec(Crossword, "crossword", TileBoard, Scoring(), gcg.GCG)
