"""A small trick-taking game: four cards each from a pack of twelve, and follow suit if you can.

Try: outply play examples/tricks.py
"""

import outply

SUITS, RANKS = "SHD", "JQKA"
HAND = 4


class Tricks(outply.Game):
    player_names = ("North", "South")
    turn: int = outply.CHANCE
    holders: list[int] = [-1] * 12  # Who was dealt each card. A card is 4 * suit + rank.
    played: list[int] = []
    lead: int = 0  # North's tricks less South's.

    def hand(self, player):
        return [c for c in range(12) if self.holders[c] == player and c not in self.played]

    def moves(self):
        if self.turn == outply.CHANCE:
            return self.hand(-1)
        cards = self.hand(self.turn)
        if len(self.played) % 2 == 1:
            following = [card for card in cards if card // 4 == self.played[-1] // 4]
            if following:
                return following
        return cards

    def play(self, card):
        if self.turn == outply.CHANCE:
            dealt = 12 - self.holders.count(-1)
            self.holders[card] = dealt % 2
            self.turn = 0 if dealt + 1 == 2 * HAND else outply.CHANCE
            return
        self.played.append(card)
        if len(self.played) % 2 == 1:
            self.turn = 1 - self.turn
            return
        led = self.played[-2]
        if card // 4 != led // 4 or card < led:  # The leader takes it, and leads again.
            self.turn = 1 - self.turn
        self.lead += 1 - 2 * self.turn

    def is_over(self):
        return len(self.played) == 2 * HAND

    def utility(self):
        return self.lead

    def view(self, player):
        return tuple(self.hand(player)), tuple(self.played)

    # How people read it.

    def move_name(self, card):
        return RANKS[card % 4] + SUITS[card // 4]

    def view_text(self, player):
        hand, played = (" ".join(map(self.move_name, cards)) for cards in self.view(player))
        return f"Your hand: {hand}. Played: {played or 'nothing'}. North leads by {self.lead}."
