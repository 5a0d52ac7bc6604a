"""Three men's morris. Each side places three men and then slides them, so play may never end.

Try: outply solve examples/morris.py --moves 0
"""

import outply

EMPTY = -1
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
STEPS = [(line[1], end) for line in LINES for end in (line[0], line[2])]
STEPS += [(end, middle) for middle, end in STEPS]


class Morris(outply.Game):
    player_names = ("X", "O")
    board: list[int] = [EMPTY] * 9

    def moves(self):
        """A move is (from, to). A man that is placed comes from where it goes."""
        if self.board.count(self.turn) < 3:
            return [(cell, cell) for cell in range(9) if self.board[cell] == EMPTY]
        return [(a, b) for a, b in STEPS if self.board[a] == self.turn and self.board[b] == EMPTY]

    def play(self, move):
        self.board[move[0]] = EMPTY
        self.board[move[1]] = self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        last = 1 - self.turn
        has_a_line = any(all(self.board[cell] == last for cell in line) for line in LINES)
        return has_a_line or not self.moves()

    def utility(self):
        return 1 if self.turn == 1 else -1

    def move_name(self, move):
        return str(move[1]) if move[0] == move[1] else f"{move[0]}-{move[1]}"

    def __str__(self):
        rows = (self.board[start : start + 3] for start in (0, 3, 6))
        return "\n".join(" ".join("XO."[man] for man in row) for row in rows)
