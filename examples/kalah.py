"""Kalah. A player whose last seed lands in their own store moves again.

docs/tutorial/your-own-game.md builds this step by step.
Try: outply play examples/kalah.py --level 4
"""

import outply


class Kalah(outply.Game):
    player_names = ("South", "North")

    def __init__(self, size=6, seeds=4):
        self.size = size
        self.pits = [[seeds] * size, [seeds] * size]
        self.stores = [0, 0]

    def moves(self):
        return [pit for pit in range(self.size) if self.pits[self.turn][pit]]

    def play(self, pit):
        me = side = self.turn
        seeds, self.pits[me][pit] = self.pits[me][pit], 0
        while seeds:
            pit += 1
            if pit == self.size and side == me:
                self.stores[me] += 1
            else:
                if pit >= self.size:
                    side, pit = 1 - side, 0
                self.pits[side][pit] += 1
            seeds -= 1
        if pit == self.size:
            return  # The turn stays as it is, which is all that an extra move takes.
        facing = self.size - 1 - pit
        if side == me and self.pits[me][pit] == 1 and self.pits[1 - me][facing]:
            self.stores[me] += 1 + self.pits[1 - me][facing]
            self.pits[me][pit] = self.pits[1 - me][facing] = 0
        self.turn = 1 - me

    def is_over(self):
        return not any(self.pits[0]) or not any(self.pits[1])

    def utility(self):
        return self.stores[0] + sum(self.pits[0]) - self.stores[1] - sum(self.pits[1])

    def evaluate(self):
        return self.stores[0] - self.stores[1]

    def value_bounds(self):
        lead, in_play = self.stores[0] - self.stores[1], sum(self.pits[0]) + sum(self.pits[1])
        return lead - in_play, lead + in_play

    def move_priority(self, pit):
        moves_again = self.pits[self.turn][pit] == self.size - pit
        return 100 * moves_again + pit

    def __str__(self):
        north = " ".join(f"{seeds:2}" for seeds in reversed(self.pits[1]))
        south = " ".join(f"{seeds:2}" for seeds in self.pits[0])
        return (
            f"North {self.stores[1]:2} | {north} |\n         | {south} | {self.stores[0]:2} South"
        )
