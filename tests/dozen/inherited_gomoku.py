"""A family of games: m,n,k, then gravity, then the losing form. Each overrides the last."""

import outply

EMPTY, BLACK, WHITE = ".", "b", "w"


class MNK(outply.Game):
    def __init__(self, m, n, k):
        self.m, self.n, self.k = m, n, k
        self.cells = list(EMPTY * (m * n))
        self.result = None

    def moves(self):
        return [i for i, cell in enumerate(self.cells) if cell == EMPTY]

    def run(self, x, y, dx, dy, stone):
        inside = 0 <= x < self.m and 0 <= y < self.n
        if not inside or self.cells[y * self.m + x] != stone:
            return 0
        return 1 + self.run(x + dx, y + dy, dx, dy, stone)

    def play(self, move):
        stone = (BLACK, WHITE)[self.turn]
        self.cells[move] = stone
        y, x = divmod(move, self.m)
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if self.run(x, y, dx, dy, stone) + self.run(x, y, -dx, -dy, stone) > self.k:
                self.result = stone
        if self.result is None and EMPTY not in self.cells:
            self.result = "draw"
        self.turn = 1 - self.turn

    def is_over(self):
        return self.result is not None

    def utility(self):
        return {BLACK: 1, WHITE: -1}.get(self.result, 0)


class Gravity(MNK):
    def moves(self):
        return [i for i in super().moves() if i < self.m or self.cells[i - self.m] != EMPTY]


class Losing(Gravity):
    def __init__(self):
        super().__init__(5, 4, 3)
        self.plies = 0

    def play(self, move):
        super().play(move)
        self.plies += 1

    def utility(self):
        return -super().utility()
