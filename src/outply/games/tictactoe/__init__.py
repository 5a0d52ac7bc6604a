"""Tic-tac-toe."""

from outply.games.tictactoe.game import TicTacToe

__all__ = ["TicTacToe"]
