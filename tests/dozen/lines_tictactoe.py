"""Four by four, None for an empty cell, and every line gathered into one list."""

import outply

MARKS = "XO"


class BigTicTacToe(outply.Game):
    grid: list = [[None] * 4 for _ in range(4)]

    def lines(self):
        columns = [list(column) for column in zip(*self.grid)]
        diagonals = [[self.grid[i][i] for i in range(4)], [self.grid[i][-1 - i] for i in range(4)]]
        return self.grid + columns + diagonals

    def winner(self):
        for line in self.lines():
            if line[0] and len(set(line)) == 1:
                return line[0]

    def moves(self):
        for i, row in enumerate(self.grid):
            for j, cell in enumerate(row):
                if cell is None:
                    yield i, j

    def play(self, move):
        self.grid[move[0]][move[1]] = MARKS[self.turn]
        self.turn ^= 1

    def is_over(self):
        return bool(self.winner()) or not any(None in row for row in self.grid)

    def utility(self):
        winner = self.winner()
        if not winner:
            return 0
        return 1 if winner == "X" else -1

    def evaluate(self):
        return sum(line.count("X") ** 2 - line.count("O") ** 2 for line in self.lines())
