"""Leduc hold'em (Southey and others, 2005)."""

from outply.core.game import CHANCE
from outply.games import poker_story
from outply.games.dealt import Dealt

CARDS = ["Js", "Jh", "Qs", "Qh", "Ks", "Kh"]
_PAIR = 10


class Leduc(Dealt):
    """Leduc poker: six cards, one each and one shared, and two rounds with bets of 2 and 4."""

    player_names = ("First", "Second")
    turn: int = CHANCE
    cards: list[str] = []
    """The first player's, the second's, and the board."""
    public: list[str] = []
    stakes: list[int] = [1, 1]
    bets: int = 0
    has_ended: bool = False

    def moves(self) -> list[str]:
        if self.turn == CHANCE:
            return [card for card in CARDS if card not in self.cards]
        if not self.bets:
            return ["check", "bet"]
        return ["fold", "call", "raise"] if self.bets == 1 else ["fold", "call"]

    def play(self, move: str) -> None:
        if self.turn == CHANCE:
            self.cards.append(move)
            if len(self.cards) == 3:
                self.public.append(move)
            self.turn, self.bets = CHANCE if len(self.cards) == 1 else 0, 0
            return
        self.public.append(move)
        is_last_round = len(self.cards) == 3
        if move != "fold":
            self.stakes[self.turn] = self.stakes[1 - self.turn]
        if move == "bet" or move == "raise":
            self.stakes[self.turn] += 4 if is_last_round else 2
            self.bets += 1
        is_settled = move == "call" or (move == "check" and self.turn == 1)
        self.has_ended = move == "fold" or (is_settled and is_last_round)
        self.turn = CHANCE if is_settled and not is_last_round else 1 - self.turn

    def is_over(self) -> bool:
        return self.has_ended

    def utility(self) -> int:
        if self.public[-1] == "fold":
            return -self.stakes[0] if self.turn else self.stakes[1]
        lead = self._strength(0) - self._strength(1)
        return self.stakes[0] * ((lead > 0) - (lead < 0))

    def _strength(self, player: int) -> int:
        rank = CARDS.index(self.cards[player]) // 2
        return _PAIR if rank == CARDS.index(self.cards[2]) // 2 else rank

    def view(self, player: int) -> tuple[str | None, tuple[str, ...]]:
        return self.cards[player] if player < len(self.cards) else None, tuple(self.public)

    def view_text(self, player: int) -> str:
        card, public = self.view(player)
        return (
            f"Your card: {card or 'none yet'}. So far: {' '.join(public) or 'nothing'}. "
            f"You have put in {self.stakes[player]}, and the other {self.stakes[1 - player]}."
        )

    def narrate(self, move: str, player: int) -> str:
        if self.turn == CHANCE and len(self.cards) == 2:
            return f"The shared card is {poker_story.card(move)}."
        if self.turn == CHANCE:
            return f"You were dealt {poker_story.card(move)}." * (len(self.cards) == player)
        later = self.after(move)
        text = poker_story.action(self.turn, move, max(later.stakes) - max(self.stakes))
        if not later.is_over():
            return text
        return f"{text} {poker_story.ending(move, self.cards, later.utility(), sum(later.stakes))}"

    def _played(self) -> list[str]:
        return self.cards[:2] + self.public

    def __str__(self) -> str:
        return self.position() or "Nothing is dealt yet."
