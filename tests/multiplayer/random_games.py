"""Seeded random games of any number of players, and plain recursions over them."""

import outply
from outply import CHANCE


def scrambled(number):
    number = (number * 48271 + 11) % 2147483647
    return (number * number + number // 7) % 2147483647


class RandomGame(outply.MultiplayerGame):
    """Few nodes at each level make transpositions, and few payoffs make ties."""

    players: int = 3
    seed: int = 0
    dice: bool = False
    node: int = 0
    level: int = 0

    def draw(self, salt):
        return scrambled(scrambled(scrambled(self.seed * 99 + salt) + self.node) + self.level)

    def moves(self):
        return list(range(1 + self.draw(1) % 3 + (self.level == 0)))

    def play(self, move):
        self.node, self.level = self.draw(10 + move) % 7, self.level + 1
        self.turn = CHANCE if self.dice and self.draw(2) % 3 == 0 else self.draw(3) % self.players

    def odds(self, move):
        return 1 + move * (move - 1) // 2 if len(self.moves()) == 3 else 1

    def is_over(self):
        return self.level == 7 or (self.level > 1 and self.draw(4) % 9 == 0)

    def utility(self):
        return [self.draw(20 + player) % 5 for player in range(self.players)]

    def evaluate(self):
        return [self.draw(40 + player) % 5 for player in range(self.players)]


class SharedPot(RandomGame):
    """The payoffs are shares of 6, so shallow pruning applies."""

    max_total = 6

    def shares(self, salt):
        found = [0] * self.players
        for coin in range(3):
            found[self.draw(salt + coin) % self.players] += 2
        return found

    def utility(self):
        return self.shares(20)

    def evaluate(self):
        return self.shares(40)

    def value_bounds(self):
        return 0, 6


class Partners(RandomGame):
    players: int = 4
    teams = ("NS", "EW", "NS", "EW")

    def utility(self):
        tricks = self.draw(20) % 14
        return tricks, 13 - tricks, tricks, 13 - tricks

    def evaluate(self):
        tricks = self.draw(40) % 14
        return tricks, 13 - tricks, tricks, 13 - tricks


class Sticks(outply.MultiplayerGame):
    """Whoever takes the last of them wins, with its partner."""

    players, teams = 4, (0, 1, 0, 1)
    left: int = 10

    def moves(self):
        return list(range(1, min(self.left, 3) + 1))

    def play(self, move):
        self.left, self.turn = self.left - move, (self.turn + 1) % 4

    def is_over(self):
        return not self.left

    def utility(self):
        return (1, 0, 1, 0) if self.turn % 2 else (0, 1, 0, 1)


def plain(state, depth=99, paranoid=None):
    """The vector and the first best move, by max^n or for one paranoid player."""
    if state.is_over() or not depth:
        return tuple(state.utility() if state.is_over() else state.evaluate()), None
    moves = list(state.moves())
    below = [plain(state.after(x), depth - (state.turn != CHANCE), paranoid)[0] for x in moves]
    if state.turn == CHANCE:
        odds = list(map(state.odds, moves))
        columns = zip(*below, strict=True)
        return tuple(sum(map(lambda x, y: x * y, odds, c)) / sum(odds) for c in columns), None
    player = state.turn if paranoid is None else paranoid
    pick = max if player == state.turn else min
    return pick(zip(below, moves, strict=True), key=lambda pair: pair[0][player])
