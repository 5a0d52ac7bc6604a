"""Games of stones, dice and cards, and the matrix."""

from typing import Any

from outply.core import hooks
from outply.core.game import CHANCE
from outply.games.kuhn import Kuhn
from outply.games.leduc import Leduc
from outply.games.liars_dice import LIAR, LiarsDice
from outply.games.matrix import Matrix
from outply.games.nim import Nim
from outply.games.pig import Pig
from outply.web.boards.board import UNIT, Board

_WIDE = 440
_SUITS = {"s": "♠", "h": "♥", "": ""}


class NimBoard(Board[Nim]):
    """A click takes a stone and all to its right."""

    is_round = True

    def fits(self) -> bool:
        return len(self.state.heaps) <= 12 and max(self.state.heaps) <= 20

    def draw(self) -> tuple[float, float]:
        heaps, before = self.state.heaps, self.state.heaps
        if self.place.choice is not None and isinstance(self.place.choice[0], Nim):
            before = self.place.choice[0].heaps
        wide = (max(*before, 7) + 1) * UNIT
        self.box("felt", 0, 0, wide, (len(heaps) + 0.5) * UNIT, 10)
        for heap, size in enumerate(heaps):
            y = (heap + 0.75) * UNIT
            self.text("on-black", heap, 16, y)
            for stone in range(min(before[heap], 20)):
                x = (stone + 1.2) * UNIT
                self.disc("white" if stone < size else "ghost", x, y, UNIT * 0.38)
                label = f"take {size - stone} from heap {heap}"
                self.cell(f"{heap},{stone}", label, x, y, UNIT * 0.9)
        return wide, (len(heaps) + 0.5) * UNIT

    def cells_of(self, move: tuple[int, int]) -> list[str]:
        return [f"{move[0]},{self.state.heaps[move[0]] - move[1]}"]


class PigBoard(Board[Pig]):
    def draw(self) -> tuple[float, float]:
        state, scale = self.state, (_WIDE - 40) / self.state.goal
        self.box("felt", 0, 0, _WIDE, 260, 10)
        for player, y in ((1 - self.side, 42), (self.side, 196)):
            score, total = state.scores[player], state.total * (player == state.roller)
            self.box("tray", 20, y, _WIDE - 40, 22, 4)
            self.box("yellow", 20, y, min(score + total, state.goal) * scale, 22, 4)
            self.box("white", 20, y, min(score, state.goal) * scale, 22, 4)
            words = f"{hooks.player_names(state)[player]}: {score} of {state.goal}"
            words += f", and {total} at stake" * bool(total)
            self.text("on-black start", words, 20, y + (40 if player == self.side else -18), 16)
        if self.place.throw is not None:
            self.die(self.place.throw, _WIDE / 2, 130, 72)
        elif self.place.choice is not None and state.turn != CHANCE:
            self.text(
                "on-black",
                f"{hooks.player_names(state)[1 - state.roller]} held.",
                _WIDE / 2,
                130,
                16,
            )
        return _WIDE, 260


class PokerBoard(Board[Kuhn | Leduc]):
    """The other card is turned over only at a showdown."""

    def draw(self) -> tuple[float, float]:
        state = self.state
        view: Any = hooks.view(state, self.side)
        public = view[1]
        is_shown = state.is_over() and "fold" not in public
        self.box("felt", 0, 0, _WIDE, 330, 24)
        for player, y in ((1 - self.side, 60), (self.side, 270)):
            if player < len(state.cards):
                self._draw_card(
                    state.cards[player] if is_shown or player == self.side else "", 70, y
                )
            name = f"{hooks.player_names(state)[player]}{' (you)' * (player == self.side)}"
            words = f"{name} has put in {self._stake(player)}"
            self.text("on-black start", words, 125, y, 16)
        if len(state.cards) > 2:
            self._draw_card(state.cards[2], 70, 165)
        shared = public.index(state.cards[2]) if len(state.cards) > 2 else len(public)
        for line, actions in enumerate((public[:shared], public[shared + 1 :])):
            self.text("on-black start bold", ", ".join(actions), 125, 153 + 24 * line, 17)
        return _WIDE, 330

    def _stake(self, player: int) -> int:
        if isinstance(self.state, Leduc):
            return self.state.stakes[player]
        return 1 + sum(action in ("bet", "call") for action in self.state.actions[player::2])

    def _draw_card(self, card: str, x: float, y: float) -> None:
        self.box("white" if card else "back", x - 32, y - 45, 64, 90, 7)
        look = "heart" if card.endswith("h") else "on-white"
        self.text(f"{look} bold", card[:1] + _SUITS[card[1:]], x, y, 27)


class DiceBoard(Board[LiarsDice]):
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
            self.text("on-black start", hooks.player_names(state)[player], 20, y, 15)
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


class MatrixBoard(Board[Matrix]):
    def fits(self) -> bool:
        return max(len(self.state.payoffs), len(self.state.payoffs[0])) <= 12

    def draw(self) -> tuple[float, float]:
        payoffs = self.state.payoffs
        for row in range(len(payoffs) + 1):
            for column in range(not row, len(payoffs[0]) + 1):
                x, y = (column + 0.5) * UNIT, (row + 0.5) * UNIT
                if row and column:
                    self.square("tile", x, y, UNIT - 2, 4)
                    self.text("ink bold", f"{float(payoffs[row - 1][column - 1]):.3g}", x, y, 14)
                else:
                    self.text("soft", f"row {row}" if row else f"col {column}", x, y - 4, 10)
                label = f"row {row}" if row else f"column {column}"
                self.cell(f"{row},{column}", label, x, y, occupied=True)
        return (len(payoffs[0]) + 1) * UNIT, (len(payoffs) + 1) * UNIT

    def cells_of(self, move: int) -> list[str]:
        return [f"0,{move}" if self.state.turn else f"{move},0"]

    def last_cells(self) -> list[str]:
        return ["{},{}".format(*self.state.chosen)] if self.state.is_over() else []
