"""Connect four with an enum for the cells, properties and a static method."""

from enum import Enum, auto

import outply


class Disc(Enum):
    EMPTY = auto()
    RED = auto()
    YELLOW = auto()

    @property
    def opponent(self):
        return Disc.YELLOW if self is Disc.RED else Disc.RED


class ConnectFour(outply.Game):
    ROWS, COLS = 6, 7
    DIRECTIONS = {"across": (0, 1), "down": (1, 0), "falling": (1, 1), "rising": (-1, 1)}

    def __init__(self):
        self.board = [[Disc.EMPTY] * self.COLS for _ in range(self.ROWS)]
        self.player = Disc.RED
        self.last_move = None

    @staticmethod
    def inside(r, c):
        return 0 <= r < ConnectFour.ROWS and 0 <= c < ConnectFour.COLS

    @property
    def winner(self):
        if self.last_move is None:
            return None
        row, col = self.last_move
        disc = self.board[row][col]
        for dr, dc in self.DIRECTIONS.values():
            run = 1
            for sign in (1, -1):
                r, c = row + sign * dr, col + sign * dc
                while self.inside(r, c) and self.board[r][c] is disc:
                    run, r, c = run + 1, r + sign * dr, c + sign * dc
            if run >= 4:
                return disc
        return None

    def moves(self):
        return [c for c in range(self.COLS) if self.board[0][c] == Disc.EMPTY]

    def play(self, col):
        row = max(r for r in range(self.ROWS) if self.board[r][col] == Disc.EMPTY)
        self.board[row][col] = self.player
        self.last_move = (row, col)
        self.player = self.player.opponent
        self.turn = self.player.value - 2

    def is_over(self):
        return self.winner is not None or Disc.EMPTY not in self.board[0]

    def utility(self):
        if self.winner == Disc.RED:
            return 1
        elif self.winner == Disc.YELLOW:
            return -1
        return 0
