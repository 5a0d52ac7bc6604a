"""Connect three, with each column a list that grows."""

import outply


class Stacks(outply.Game):
    winner = None

    def __init__(self, width=5, height=4):
        self.height = height
        self.columns = [[] for _ in range(width)]
        self.history = []

    def at(self, x, y):
        if 0 <= x < len(self.columns) and 0 <= y < len(self.columns[x]):
            return self.columns[x][y]
        return None

    def moves(self):
        return [x for x, column in enumerate(self.columns) if len(column) < self.height]

    def play(self, x):
        self.columns[x].append(self.turn)
        self.history.append(x)
        y = len(self.columns[x]) - 1
        for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]:
            for start in range(-2, 1):
                steps = range(start, start + 3)
                if all(self.at(x + i * dx, y + i * dy) == self.turn for i in steps):
                    self.winner = self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return self.winner is not None or len(self.history) == self.height * len(self.columns)

    def utility(self):
        return 0 if self.winner is None else (1, -1)[self.winner]
