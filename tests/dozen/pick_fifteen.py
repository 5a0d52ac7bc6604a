"""Pick numbers until three of yours make fifteen. A generator method offers the triples."""

import outply


class Fifteen(outply.Game):
    def __init__(self):
        self.free = list(range(1, 10))
        self.first = []
        self.second = []

    def moves(self):
        return sorted(self.free, reverse=True)

    def play(self, number):
        del self.free[self.free.index(number)]
        hand = self.first if self.turn == 0 else self.second
        hand += [number]
        hand.sort()
        self.turn = 1 - self.turn

    @staticmethod
    def triples(hand):
        for i, a in enumerate(hand):
            for j, b in enumerate(hand[i + 1 :], i + 1):
                for c in hand[j + 1 :]:
                    yield a, b, c

    def has_won(self, hand):
        return any(sum(triple) == 15 for triple in self.triples(hand))

    def is_over(self):
        return len(self.free) == 0 or self.has_won(self.first) or self.has_won(self.second)

    def utility(self):
        return self.has_won(self.first) - self.has_won(self.second)
