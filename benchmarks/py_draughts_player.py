"""py-draughts' engine. It reads a game's moves on each line, and answers with the next.

Its package has the name of pydraughts', so it runs in a process of its own. It numbers the squares
from the other end, and its captures are optional unless they are filtered.
"""

import sys

from draughts import SimpleEngine
from draughts.boards.american import Board
from loguru import logger


class EnglishBoard(Board):
    @property
    def legal_moves(self):
        moves = super().legal_moves
        return [move for move in moves if move.captured_list] or moves

    @property
    def is_draw(self):
        return self.halfmove_clock >= 80 or self.is_threefold_repetition


def name_of(move):
    return ("x" if move.captured_list else "-").join(str(32 - each) for each in move.square_list)


logger.remove()
engine = SimpleEngine(depth_limit=64, time_limit=float(sys.argv[1]))
for line in sys.stdin:
    board = EnglishBoard()
    for name in line.split():
        board.push(next(move for move in board.legal_moves if name_of(move) == name))
    print(name_of(engine.get_best_move(board)), flush=True)
