"""A first tic-tac-toe: letters in a grid, and a helper that returns the winner or None."""

import outply


class TicTacToe(outply.Game):
    def __init__(self):
        self.board = [[" " for _ in range(3)] for _ in range(3)]
        self.current = "X"

    def moves(self):
        return [(r, c) for r in range(3) for c in range(3) if self.board[r][c] == " "]

    def play(self, move):
        row, col = move
        assert self.board[row][col] == " ", f"{move} is taken"
        self.board[row][col] = self.current
        self.current = "O" if self.current == "X" else "X"
        self.turn = 0 if self.current == "X" else 1

    def winner(self):
        for row in self.board:
            if row[0] == row[1] == row[2] != " ":
                return row[0]
        for col in range(3):
            if self.board[0][col] == self.board[1][col] == self.board[2][col] != " ":
                return self.board[0][col]
        if self.board[0][0] == self.board[1][1] == self.board[2][2] != " ":
            return self.board[1][1]
        if self.board[0][2] == self.board[1][1] == self.board[2][0] != " ":
            return self.board[1][1]
        return None

    def is_over(self):
        return self.winner() is not None or all(" " not in row for row in self.board)

    def utility(self):
        return {"X": 1, "O": -1, None: 0}[self.winner()]
