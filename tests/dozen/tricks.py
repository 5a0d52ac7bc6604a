"""A trick-taking game with open hands, and a frozen dataclass for a card."""

from dataclasses import dataclass

import outply

RANKS = {"7": 7, "9": 9, "J": 11, "Q": 12, "K": 13, "A": 14}


@dataclass(frozen=True)
class Card:
    rank: str
    suit: str

    def beats(self, other, trumps="spades"):
        if self.suit == other.suit:
            return RANKS[self.rank] > RANKS[other.rank]
        return self.suit == trumps


class Tricks(outply.Game):
    def __init__(self):
        deck = [Card(rank, suit) for suit in ("hearts", "clubs", "spades") for rank in RANKS]
        self.hands = [deck[0:16:2], deck[1:17:2]]
        self.led = None
        self.tricks = [0, 0]

    def moves(self):
        hand = self.hands[self.turn]
        if self.led is not None:
            following = [card for card in hand if card.suit == self.led.suit]
            if following:
                return following
        return hand[:]

    def play(self, card):
        self.hands[self.turn].remove(card)
        if self.led is None:
            self.led = card
            self.turn = 1 - self.turn
        else:
            if not card.beats(self.led):
                self.turn = 1 - self.turn
            self.tricks[self.turn] += 1
            self.led = None

    def is_over(self):
        return not self.hands[0] and not self.hands[1]

    def utility(self):
        return self.tricks[0] - self.tricks[1]
