"""Breakthrough from a picture of the board. Capitals are White's."""

import outply

START = ["ppppp", "ppppp", "-----", "PPPPP", "PPPPP"]
FORWARD = {"P": -1, "p": 1}
VALUES = {"P": 1, "p": -1, "-": 0}


class Breakthrough(outply.Game):
    def __init__(self):
        self.board = [list(row) for row in START]

    def is_mine(self, piece):
        return piece.isupper() if self.turn == 0 else piece.islower()

    def moves(self):
        found = []
        for r, row in enumerate(self.board):
            for c, piece in enumerate(row):
                if piece not in "Pp" or not self.is_mine(piece):
                    continue
                ahead = r + FORWARD[piece]
                for side in (c - 1, c, c + 1):
                    if side in range(5):
                        target = self.board[ahead][side]
                        if target == "-" or (side != c and target == piece.swapcase()):
                            found.append(((r, c), (ahead, side)))
        return found or [None]

    def play(self, move):
        if move is not None:
            (r, c), (to_r, to_c) = move
            self.board[to_r][to_c], self.board[r][c] = self.board[r][c], "-"
        self.turn = 1 - self.turn

    def is_over(self):
        return "P" in self.board[0] or "p" in self.board[-1]

    def utility(self):
        return 1 if "P" in self.board[0] else -1

    def evaluate(self):
        return sum(VALUES[piece] for row in self.board for piece in row)
