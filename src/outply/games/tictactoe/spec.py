"""The spec of tic-tac-toe. Its board is drawn from its `grid`."""

from outply.games.spec import GameSpec
from outply.games.tictactoe import TicTacToe

SPEC = GameSpec(TicTacToe, "tic-tac-toe")
