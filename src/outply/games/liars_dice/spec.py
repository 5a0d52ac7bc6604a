"""The spec of liar's dice, with its clickable board."""

from outply.games.liars_dice import LIAR, LiarsDice
from outply.games.spec import GameSpec
from outply.render.board import UNIT, Board

_WIDE = 440


class LiarsDiceBoard(Board[LiarsDice]):
    """Bids lie in a table, with a row for each count."""

    def fits(self) -> bool:
        return self.state.dice <= 5 and self.state.sides <= 8

    def draw(self) -> tuple[float, float]:
        state = self.state
        high, left = 2 * state.dice * UNIT + 150, (_WIDE - (state.sides - 1) * UNIT) / 2
        self.box("felt", 0, 0, _WIDE, high, 24)
        for player, y in ((1 - self.side, 38), (self.side, high - 38)):
            faces = state.faces[player * state.dice : (player + 1) * state.dice]
            for place, face in enumerate(sorted(faces)):
                x = _WIDE / 2 + (place - (state.dice - 1) / 2) * UNIT
                is_seen = face and (player == self.side or state.is_over())
                self.die(face if is_seen else None, x, y)
            self.text("on-black start", self.name_of(player), 20, y, 15)
        for count in range(1, 2 * state.dice + 1):
            for face in range(1, state.sides + 1):
                x, y, bid = left + (face - 1) * UNIT, 51 + count * UNIT, 100 * count + face
                is_past = bid <= max(state.bids)
                look = "yellow" if bid in state.bids else "white spent" if is_past else "white"
                self.square(look, x, y, UNIT - 6, 6)
                self.text("on-white bold", f"{count}×{face}", x, y, 14)
                self.cell(str(bid), f"bid {count} of {face}", x, y, UNIT - 4, occupied=True)
        return _WIDE, high

    def cells_of(self, move: int) -> list[str]:
        return [] if move == LIAR else [str(move)]

    def last_cells(self) -> list[str]:
        return [str(max(self.state.bids))] if self.state.made else []


SPEC = GameSpec(LiarsDice, "liar's dice", LiarsDiceBoard)
