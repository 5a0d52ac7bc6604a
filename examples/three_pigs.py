"""Pig for three: roll to add to the turn's total, or hold to bank it. A 1 loses that total."""

import outply

ROLL, HOLD = 0, 1


class ThreePigs(outply.MultiplayerGame):
    players = 3

    goal: int = 100
    scores: list[int] = [0, 0, 0]
    total: int = 0
    roller: int = 0

    def moves(self):
        if self.turn == outply.CHANCE:
            return [1, 2, 3, 4, 5, 6]
        if self.scores[self.roller] + self.total >= self.goal:
            return [HOLD]
        return [ROLL, HOLD]

    def play(self, move):
        if self.turn != outply.CHANCE and move == ROLL:
            self.turn = outply.CHANCE
            return
        if self.turn == outply.CHANCE and move > 1:
            self.total += move
        else:
            self.scores[self.roller] += 0 if self.turn == outply.CHANCE else self.total
            self.roller, self.total = (self.roller + 1) % self.players, 0
        self.turn = self.roller

    def is_over(self):
        return max(self.scores) >= self.goal

    def utility(self):
        return [1 if score >= self.goal else -0.5 for score in self.scores]

    def move_name(self, move):
        return str(move) if self.turn == outply.CHANCE else ("roll", "hold")[move]
