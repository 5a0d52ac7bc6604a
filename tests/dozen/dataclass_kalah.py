"""Mancala as a dataclass, with slices."""

from dataclasses import dataclass, field

import outply


@dataclass
class Mancala(outply.Game):
    pits: list[int] = field(default_factory=lambda: [4] * 6 + [0] + [4] * 6 + [0])
    turn: int = 0

    def side(self, player):
        return self.pits[:6] if player == 0 else self.pits[7:-1]

    def moves(self):
        return [7 * self.turn + i for i, seeds in enumerate(self.side(self.turn)) if seeds]

    def play(self, pit):
        store, other_store = (6, 13) if self.turn == 0 else (13, 6)
        seeds, self.pits[pit] = self.pits[pit], 0
        while seeds:
            pit = (pit + 1) % len(self.pits)
            if pit != other_store:
                self.pits[pit] += 1
                seeds -= 1
        if pit != store:
            self.turn = 1 - self.turn

    def is_over(self):
        return not any(self.side(0)) or self.side(1) == [0] * 6

    def utility(self):
        return sum(self.pits[:7]) - sum(self.pits[7:])

    def evaluate(self):
        return self.pits[6] - self.pits[-1]
