"""Ultimate tic-tac-toe: nine small boards. The cell that you take names the next board.

A move is (board, cell), each from 0 to 8. Try: outply play examples/ultimate_tictactoe.py
"""

import outply

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
SIGNS = {"X": 1, "O": -1}
WORTH = [3, 2, 3, 2, 4, 2, 3, 2, 3]  # How many lines run through each cell.


def result_of(cells):
    """The winner's mark, "draw" for a full board, or None while it is open."""
    for a, b, c in LINES:
        if cells[a] in SIGNS and cells[a] == cells[b] == cells[c]:
            return cells[a]
    return None if None in cells else "draw"


class UltimateTicTacToe(outply.Game):
    player_names = ("X", "O")

    def __init__(self):
        self.boards = [[None] * 9 for _ in range(9)]
        self.results = [None] * 9
        self.forced = None

    def moves(self):
        for board in range(9):
            if self.results[board] is None and self.forced in (None, board):
                for cell in range(9):
                    if self.boards[board][cell] is None:
                        yield board, cell

    def play(self, move):
        board, cell = move
        self.boards[board][cell] = self.player_names[self.turn]
        self.results[board] = result_of(self.boards[board])
        self.forced = cell if self.results[cell] is None else None
        self.turn = 1 - self.turn

    def is_over(self):
        return result_of(self.results) is not None

    def utility(self):
        return SIGNS.get(result_of(self.results), 0)

    def evaluate(self):
        return sum(SIGNS.get(result, 0) * WORTH[board] for board, result in enumerate(self.results))

    def max_plies_left(self):
        return sum(board.count(None) for board in self.boards)

    def __str__(self):
        def cells(board, row):
            return " ".join(mark or "." for mark in self.boards[board][3 * row : 3 * row + 3])

        bands = [
            "\n".join(" | ".join(cells(3 * band + i, row) for i in range(3)) for row in range(3))
            for band in range(3)
        ]
        where = "any open board" if self.forced is None else f"board {self.forced}"
        return "\n------+-------+------\n".join(bands) + f"\nNext: {where}"
