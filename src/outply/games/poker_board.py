"""The board of Kuhn and Leduc poker."""

import abc
from typing import Any

from outply.core import hooks
from outply.render.board import Board

_WIDE = 440
_SUITS = {"s": "♠", "h": "♥", "": ""}


class PokerBoard(Board[Any]):
    """The other card is turned over only at a showdown."""

    def draw(self) -> tuple[float, float]:
        state = self.state
        view: Any = hooks.view(state, self.side)
        public = view[1]
        is_shown = state.is_over() and "fold" not in public
        self.box("felt", 0, 0, _WIDE, 330, 24)
        for player, y in ((1 - self.side, 60), (self.side, 270)):
            if player < len(state.cards):
                is_seen = is_shown or player == self.side
                self._draw_card(state.cards[player] if is_seen else "", 70, y)
            words = f"{self.name_of(player)} put in {self.stake(player)}"
            self.text("on-black start", words, 125, y, 16)
        if len(state.cards) > 2:
            self._draw_card(state.cards[2], 70, 165)
        shared = public.index(state.cards[2]) if len(state.cards) > 2 else len(public)
        for line, actions in enumerate((public[:shared], public[shared + 1 :])):
            self.text("on-black start bold", ", ".join(actions), 125, 153 + 24 * line, 17)
        return _WIDE, 330

    @abc.abstractmethod
    def stake(self, player: int) -> int: ...

    def _draw_card(self, card: str, x: float, y: float) -> None:
        self.box("white" if card else "back", x - 32, y - 45, 64, 90, 7)
        look = "heart" if card.endswith("h") else "on-white"
        self.text(f"{look} bold", card[:1] + _SUITS[card[1:]], x, y, 27)
