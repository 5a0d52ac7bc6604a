"""The card table of the web app, for both games of bridge."""

from collections.abc import Container
from typing import Any

from outply.games.double_dummy import DoubleDummy
from outply.games.double_dummy.notation import (
    RANKS,
    SEATS,
    STRAIN_WORDS,
    SYMBOLS,
    card_name,
    cards_in,
)
from outply.render.board import Board

_WIDE, _HIGH, _MIDDLE = 600, 520, 270
_CARD, _SIDE_WIDE = 42, 204
_PLACES = ((0, 1), (-1, 0), (0, -1), (1, 0))
"""Clockwise from the bottom."""
_RANK_WORDS = (*map(str, range(2, 11)), "jack", "queen", "king", "ace")


class CardTable(Board[Any]):
    def draw(self) -> tuple[float, float]:
        title = STRAIN_WORDS[self.state.strain()].capitalize()
        return self.draw_deal(self.state, title, range(len(SEATS)), SEATS.index("South"))

    def draw_deal(
        self, deal: DoubleDummy, title: str, shown: Container[int], bottom: int
    ) -> tuple[float, float]:
        self.box("felt", 0, 0, _WIDE, _HIGH, 18)
        heading = f"{title} by {SEATS[deal.declaring]}. {deal.tally()}"
        self.text("on-black bold", heading, _WIDE / 2, 20, 16)
        last, trick = map(dict, deal.last_tricks())
        for seat, name in enumerate(SEATS):
            across, down = _PLACES[seat - bottom]
            cards: list[Any] = cards_in(deal.hands[seat])
            cards = cards if seat in shown else [None] * len(cards)
            (self._draw_side if across else self._draw_row)(cards, across or down)
            is_next = seat == deal.seat and not deal.is_over()
            label = name + " (dummy)" * (seat == deal.declaring ^ 2) + " to play" * is_next
            x, y = _WIDE / 2 + across * 190, _MIDDLE + (down * 146 or -112)
            self.text("yellow bold" if is_next else "on-black", label, x, y, 16)
            x, y = _WIDE / 2 + across * 48, _MIDDLE + down * 48
            if seat in trick:
                self._draw_card(trick[seat], x, y, _CARD, 60)
            else:
                self.box("ghost", x - _CARD / 2, y - 30, _CARD, 60, 5)
        cards = [f"{SEATS[x][0]} {SYMBOLS[card >> 4]}{_rank(card)}" for x, card in last.items()]
        self.text("on-black", f"Last trick: {', '.join(cards)}" * bool(last), _WIDE / 2, 505, 14)
        return _WIDE, _HIGH

    def _draw_row(self, cards: list[int | None], down: int) -> None:
        for place, card in enumerate(cards):
            x = _WIDE / 2 + (place - (len(cards) - 1) / 2) * (_CARD + 2)
            self._draw_card(card, x, _MIDDLE + down * 190, _CARD, 60)

    def _draw_side(self, cards: list[int | None], across: int) -> None:
        """A row for each suit. The backs of cards lie in one fan, which tells nothing."""
        rows: list[list[Any]] = [
            [x for x in cards if x is not None and x >> 4 == suit] for suit in range(4)
        ]
        start = 14 if across < 0 else _WIDE - 14 - _SIDE_WIDE
        rows = [[], cards] if None in cards else rows
        for suit, row in enumerate(rows):
            pitch = min(34, _SIDE_WIDE / max(len(row), 1))
            for place, card in enumerate(row):
                x, y = start + (place + 0.5) * pitch, _MIDDLE - 72 + 48 * suit
                self._draw_card(card, x, y, pitch - 2, 45)

    def _draw_card(self, card: int | None, x: float, y: float, wide: float, high: float) -> None:
        area = [x - wide / 2, y - high / 2, wide, high]
        self.box("back" if card is None else "white", area[0], area[1], wide, high, 5)
        if card is not None:
            look, size = "heart" if card >> 4 in (1, 2) else "on-white", min(high / 2.6, wide * 0.8)
            self.text(f"{look} bold", _rank(card), x, y - high / 5, size)
            self.text(look, SYMBOLS[card >> 4], x, y + high / 5, size)
            label = f"{_RANK_WORDS[card & 15]} of {STRAIN_WORDS[card >> 4]}"
            self.cell(card_name(card), label, x, y, max(wide, 28), area=area, occupied=True)

    def cells_of(self, card: int) -> list[str]:
        return [card_name(card)]

    def last_cells(self) -> list[str]:
        return []


def _rank(card: int) -> str:
    return RANKS[card & 15].replace("T", "10")
