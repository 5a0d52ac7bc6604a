"""The spec of Landlord, with its clickable board."""

from outply.games.landlord import Landlord, notation, rules
from outply.games.landlord.estates import HOTEL
from outply.games.landlord.rules import Move
from outply.games.landlord.squares import FERRIES, GROUP_OF, NAMES, PRICES, TAXES
from outply.games.spec import GameSpec
from outply.render.board import Board

_SIZE = 60
_SETS = ("#b08968", "#a8dadc", "#e0aaff", "#ffb26b", "#f4897f", "#f7e36d", "#95d5a0", "#8aa9f0")
_TOKENS = ("#c1272d", "#1d5fbf", "#1b7a3d", "#946200")


def _centre(square: int) -> tuple[float, float]:
    side, step = divmod(square, 10)
    column, row = ((10 - step, 10), (0, 10 - step), (step, 0), (10, step))[side]
    return (column + 0.5) * _SIZE, (row + 0.5) * _SIZE


class LandlordBoard(Board[Landlord]):
    def draw(self) -> tuple[float, float]:
        state, wide = self.state, 11 * _SIZE
        self.box("felt", 0, 0, wide, wide, 6)
        for square in range(len(NAMES)):
            self._draw_square(square, *_centre(square))
        self.text("on-black", notation.supplies(state), wide / 2, 100, 16)
        for player in range(state.players):
            y = 160.0 + 56 * player
            self._token(player, 100, y + 8, 12)
            self.text("on-black start bold", self.name_of(player), 124, y, 17)
            self.text("on-black start", notation.standing(state, player), 124, y + 21, 15)
            if not state.bankrupt[player]:
                x, y = _centre(state.places[player])
                self._token(player, x - 21 + 14 * player, y + 15, 7)
        self.text("on-black bold", notation.at_stake(state), wide / 2, 420, 15)
        if self.throw is not None and self.throw[0] == rules.THROW:
            total, is_double = self.throw[1:3]
            low = total // 2 if is_double else (total - 1) // 2
            self.die(low, wide / 2 - 32, 500, 52)
            self.die(total - low, wide / 2 + 32, 500, 52)
        return wide, wide

    def _painted(self, colour: str, x: float, y: float, wide: float, high: float) -> None:
        self._shape("rect", "", x=x, y=y, width=wide, height=high, fill=colour)

    def _token(self, player: int, x: float, y: float, radius: float) -> None:
        self._shape("circle", "", cx=x, cy=y, r=radius, fill=_TOKENS[player], stroke="#fff")

    def _draw_square(self, square: int, x: float, y: float) -> None:
        state, left, top = self.state, x - _SIZE / 2 + 1, y - _SIZE / 2 + 1
        self._painted("#c9c9c9" if state.mortgaged[square] else "#fbf8ef", left, top, 58, 58)
        if 0 <= GROUP_OF[square] < FERRIES:
            self._painted(_SETS[GROUP_OF[square]], left, top, 58, 12)
        level, label = state.buildings[square], NAMES[square]
        for house in range(1 if level == HOTEL else level):
            self._painted("#222", left + 4 + 13 * house, top + 2, 50 if level == HOTEL else 9, 8)
        for row, word in enumerate(label.split(maxsplit=1)):
            self.text("on-white", word, x, y - 10 + 11 * row, 11)
        if (owner := state.owners[square]) >= 0:
            self._painted(_TOKENS[owner], left, top + 52, 58, 6)
            rent = "mortgaged" if state.mortgaged[square] else f"rent {state.rent(square, 7)}"
            label += f", {self.name_of(owner)}, {rent}"
        elif cost := PRICES[square] or TAXES[square]:
            self.text("on-white bold", cost, x, y + 20, 11)
        self.cell(str(square), label, x, y, _SIZE, occupied=True)

    def cells_of(self, move: Move) -> list[str]:
        return [str(move[1])] if rules.BUILD <= move[0] <= rules.LIFT else []


SPEC = GameSpec(Landlord, "Landlord", LandlordBoard)
