"""Connect four as a first draft: nested lists, helper functions and no hooks.

Try it with: outply best examples/plain_connect4.py --depth 8
"""

import outply

ROWS, COLUMNS = 6, 7
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


def inside(row, column):
    return 0 <= row < ROWS and 0 <= column < COLUMNS


def run_length(board, row, column, row_step, column_step):
    """How many of the same stones follow the one at (row, column), in one direction."""
    stone = board[row][column]
    length = 0
    row, column = row + row_step, column + column_step
    while inside(row, column) and board[row][column] == stone:
        length += 1
        row, column = row + row_step, column + column_step
    return length


def makes_four(board, row, column):
    for row_step, column_step in DIRECTIONS:
        ahead = run_length(board, row, column, row_step, column_step)
        behind = run_length(board, row, column, -row_step, -column_step)
        if 1 + ahead + behind >= 4:
            return True
    return False


class PlainConnectFour(outply.Game):
    board: list[list[int]] = [[0] * COLUMNS for _ in range(ROWS)]
    stones: int = 0
    winner: int = 0

    def moves(self):
        moves = []
        for column in range(COLUMNS):
            if self.board[ROWS - 1][column] == 0:
                moves.append(column)
        return moves

    def play(self, move):
        row = 0
        while self.board[row][move] != 0:
            row += 1
        stone = 1 if self.turn == 0 else -1
        self.board[row][move] = stone
        self.stones += 1
        if makes_four(self.board, row, move):
            self.winner = stone
        self.turn = 1 - self.turn

    def is_over(self):
        return self.winner != 0 or self.stones == ROWS * COLUMNS

    def utility(self):
        return self.winner

    def __str__(self):
        return "\n".join(" ".join(".XO"[stone] for stone in row) for row in reversed(self.board))
