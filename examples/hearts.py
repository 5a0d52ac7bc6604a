"""Hearts for four, with a full pack and no hooks. Each heart costs 1, and the queen of spades 13.

Try: outply play examples/hearts.py
"""

import outply

SUITS, RANKS = "CDHS", "23456789TJQKA"
TWO_OF_CLUBS, QUEEN_OF_SPADES = 0, 49  # A card is 13 * suit + rank.


def points(card):
    return 13 if card == QUEEN_OF_SPADES else int(SUITS[card // 13] == "H")


class Hearts(outply.MultiplayerGame):
    players = 4
    player_names = ("North", "East", "South", "West")
    turn: int = outply.CHANCE
    pack: list[int] = list(range(52))
    hands: list[list[int]] = [[], [], [], []]
    played: list[int] = []
    taken: list[int] = [0, 0, 0, 0]

    def moves(self):
        if self.turn == outply.CHANCE:
            return self.pack[:]
        if not self.played:
            return [TWO_OF_CLUBS]
        hand, place = self.hands[self.turn], len(self.played) % 4
        if place == 0:  # Hearts may not be led until a point has been taken.
            return [card for card in hand if any(self.taken) or card // 13 != 2] or hand[:]
        following = [card for card in hand if card // 13 == self.played[-place] // 13]
        harmless = [card for card in hand if len(self.played) > 3 or not points(card)]
        return following or harmless or hand[:]

    def play(self, card):
        if self.turn == outply.CHANCE:
            self.hands[len(self.pack) % 4].append(card)
            self.pack.remove(card)
            if not self.pack:
                self.turn = [TWO_OF_CLUBS in hand for hand in self.hands].index(True)
            return
        self.hands[self.turn].remove(card)
        self.played.append(card)
        self.turn = (self.turn + 1) % 4
        if len(self.played) % 4 == 0:
            trick = self.played[-4:]
            best = max(card for card in trick if card // 13 == trick[0] // 13)
            self.turn = (self.turn + trick.index(best)) % 4
            self.taken[self.turn] += sum(map(points, trick))

    def is_over(self):
        return len(self.played) == 52

    def utility(self):
        if 26 in self.taken:  # Whoever takes every point gives 26 to each of the others.
            return [taken - 26 for taken in self.taken]
        return [-taken for taken in self.taken]

    def view(self, player):
        return tuple(sorted(self.hands[player])), tuple(self.played), self.turn

    # How people read it.

    def move_name(self, card):
        return RANKS[card % 13] + SUITS[card // 13]

    def view_text(self, player):
        hand, played = (" ".join(map(self.move_name, cards)) for cards in self.view(player)[:2])
        return f"Your hand: {hand}\nPlayed: {played or 'nothing'}\nPoints: {self.taken}"
