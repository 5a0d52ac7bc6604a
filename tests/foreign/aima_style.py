"""Games in the two styles of AIMA's code, and a plain search over that protocol."""

import collections

State = collections.namedtuple("State", "to_move utility board moves")
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class TicTacToe:
    """Its states are unhashable, and still list moves after a win."""

    initial = State("X", 0, {}, list(range(9)))

    def actions(self, state):
        return state.moves

    def result(self, state, move):
        board, mark = {**state.board, move: state.to_move}, state.to_move
        won = any(all(board.get(cell) == mark for cell in line) for line in LINES)
        left = [cell for cell in state.moves if cell != move]
        return State("O" if mark == "X" else "X", won * (1 if mark == "X" else -1), board, left)

    def utility(self, state, player):
        return state.utility if player == "X" else -state.utility

    def terminal_test(self, state):
        return state.utility != 0 or not state.moves

    def to_move(self, state):
        return state.to_move


class Board(collections.defaultdict):
    """A dict whose attributes are part of the state."""


class Countdown:
    """Take one to three; whoever takes the last wins. The dict itself stays empty."""

    def __init__(self, stones=10):
        self.initial = self._board(stones, "me")

    def _board(self, stones, to_move):
        board = Board(int)
        board.stones, board.to_move = stones, to_move
        return board

    def actions(self, board):
        return {take for take in (1, 2, 3) if take <= board.stones}

    def result(self, board, take):
        return self._board(board.stones - take, "you" if board.to_move == "me" else "me")

    def is_terminal(self, board):
        return board.stones == 0

    def utility(self, board, player):
        return -1 if board.to_move == player else 1


def minimax(game, state, player):
    if (getattr(game, "terminal_test", None) or game.is_terminal)(state):
        return game.utility(state, player)
    values = [minimax(game, game.result(state, move), player) for move in game.actions(state)]
    return max(values) if state.to_move == player else min(values)
