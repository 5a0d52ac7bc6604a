"""Tic-tac-toe as a module of functions."""

import copy

X, O, EMPTY = "X", "O", None  # noqa: E741


def initial_state():
    return [[EMPTY] * 3 for _ in range(3)]


def player(board):
    return X if sum(row.count(EMPTY) for row in board) % 2 else O


def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is EMPTY}


def result(board, action):
    later = copy.deepcopy(board)
    later[action[0]][action[1]] = player(board)
    return later


def winner(board):
    diagonals = [[board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
    lines = [*board, *zip(*board, strict=True), *diagonals]
    return next((line[0] for line in lines if line[0] and len(set(line)) == 1), None)


def terminal(board):
    return winner(board) is not None or not actions(board)


def utility(board):
    return {X: 1, O: -1, None: 0}[winner(board)]


def minimax_value(board):
    if terminal(board):
        return utility(board)
    values = [minimax_value(result(board, action)) for action in actions(board)]
    return max(values) if player(board) == X else min(values)
