"""The built-in games. They use only what a user's game can use."""

import importlib

from outply.core.game import Game

BUILT_IN = {
    "tictactoe": "TicTacToe",
    "nim": "Nim",
    "connect4": "ConnectFour",
    "chess": "Chess",
    "checkers": "Checkers",
    "go": "Go",
    "pig": "Pig",
    "backgammon": "Backgammon",
    "kuhn": "Kuhn",
    "leduc": "Leduc",
    "liars_dice": "LiarsDice",
    "battleship": "Battleship",
    "matrix": "Matrix",
}
"""Each game's name, which is also its module's, and its class."""


def game_class(name: str) -> type[Game]:
    game: type[Game] = getattr(importlib.import_module(f"outply.games.{name}"), BUILT_IN[name])
    return game
