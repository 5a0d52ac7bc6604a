"""Kuhn's poker (1950), the smallest with a bluff."""

from outply.core.game import CHANCE
from outply.games import poker_story
from outply.games.dealt import Dealt

CARDS = ["J", "Q", "K"]


class Kuhn(Dealt):
    """Kuhn poker: three cards, an ante of 1 and one bet of 1."""

    player_names = ("First", "Second")
    turn: int = CHANCE
    cards: list[str] = []
    actions: list[str] = []

    def moves(self) -> list[str]:
        if self.turn == CHANCE:
            return [card for card in CARDS if card not in self.cards]
        return ["fold", "call"] if "bet" in self.actions else ["check", "bet"]

    def play(self, move: str) -> None:
        if self.turn == CHANCE:
            self.cards.append(move)
        else:
            self.actions.append(move)
        self.turn = CHANCE if len(self.cards) < 2 else len(self.actions) % 2

    def is_over(self) -> bool:
        return len(self.actions) > 1 and self.actions[-1] != "bet"

    def utility(self) -> int:
        if self.actions[-1] == "fold":
            return -1 if self.turn else 1
        stake = 2 if "bet" in self.actions else 1
        return stake if CARDS.index(self.cards[0]) > CARDS.index(self.cards[1]) else -stake

    def view(self, player: int) -> tuple[str | None, tuple[str, ...]]:
        return self.cards[player] if player < len(self.cards) else None, tuple(self.actions)

    def view_text(self, player: int) -> str:
        card, actions = self.view(player)
        return f"Your card: {card or 'none yet'}. Betting: {' '.join(actions) or 'none yet'}."

    def narrate(self, move: str, player: int) -> str:
        if self.turn == CHANCE:
            return f"You were dealt {poker_story.card(move)}." * (len(self.cards) == player)
        text, later = poker_story.action(self.turn, move, 1), self.after(move)
        if not later.is_over():
            return text
        pot = 2 + sum(action in ("bet", "call") for action in later.actions)
        return f"{text} {poker_story.ending(move, self.cards, later.utility(), pot)}"

    def _played(self) -> list[str]:
        return self.cards + self.actions

    def __str__(self) -> str:
        return self.position() or "Nothing is dealt yet."
