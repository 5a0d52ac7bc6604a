"""The spec of Pig, with its clickable board."""

from outply.games.pig import Pig
from outply.games.spec import GameSpec
from outply.render.board import Board

_WIDE = 440


class PigBoard(Board[Pig]):
    def draw(self) -> tuple[float, float]:
        state, scale = self.state, (_WIDE - 40) / self.state.goal
        self.box("felt", 0, 0, _WIDE, 260, 10)
        for player, y in ((1 - self.side, 42), (self.side, 196)):
            score, total = state.scores[player], state.total * (player == state.roller)
            self.box("tray", 20, y, _WIDE - 40, 22, 4)
            self.box("yellow", 20, y, min(score + total, state.goal) * scale, 22, 4)
            self.box("white", 20, y, min(score, state.goal) * scale, 22, 4)
            words = f"{self.name_of(player)}: {score} of {state.goal}"
            words += f", and {total} at stake" * bool(total)
            self.text("on-black start", words, 20, y + (40 if player == self.side else -18), 16)
        if self.throw is not None:
            self.die(self.throw, _WIDE / 2, 130, 72)
        return _WIDE, 260


SPEC = GameSpec(Pig, "Pig", PigBoard)
