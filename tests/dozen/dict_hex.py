"""Hex on a dict of cells, with an IntEnum and a flood fill."""

from enum import IntEnum

import outply

SIZE = 4
CELLS = [(q, r) for q in range(SIZE) for r in range(SIZE)]
STEPS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]
NEIGHBOURS = {
    (q, r): [(q + dq, r + dr) for dq, dr in STEPS if (q + dq, r + dr) in CELLS] for q, r in CELLS
}


class Player(IntEnum):
    RED = 0
    BLUE = 1

    def other(self):
        return Player(1 - self.value)


class Hex(outply.Game):
    def __init__(self):
        self.owner = dict.fromkeys(CELLS)
        self.mover = Player.RED

    def moves(self):
        return [cell for cell, owner in self.owner.items() if owner is None]

    def play(self, move):
        self.owner[move] = self.mover
        self.mover = self.mover.other()
        self.turn = int(self.mover)

    def connects(self, player):
        stack = [cell for cell in CELLS if cell[player] == 0 and self.owner[cell] == player]
        seen = set()
        while stack:
            cell = stack.pop()
            if cell[player] == SIZE - 1:
                return True
            seen.add(cell)
            for near in NEIGHBOURS[cell]:
                if near not in seen and self.owner[near] == player:
                    stack.append(near)
        return False

    def is_over(self):
        return any(self.connects(player) for player in Player)

    def utility(self):
        return 1 if self.connects(Player.RED) else -1
