"""Write a game's rules once, as an ordinary Python class, and search it at the speed of C++."""

from outply.engine import Engine, perft, search, solve
from outply.errors import (
    IllegalMoveError,
    InterpretedWarning,
    LimitError,
    LoadError,
    OptionError,
    OutplyError,
    PositionError,
    RulesError,
    UnsuitableGameError,
)
from outply.game import CHANCE, Game
from outply.loading import load
from outply.result import Result

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "Engine",
    "Game",
    "IllegalMoveError",
    "InterpretedWarning",
    "LimitError",
    "LoadError",
    "OptionError",
    "OutplyError",
    "PositionError",
    "Result",
    "RulesError",
    "UnsuitableGameError",
    "load",
    "perft",
    "search",
    "solve",
]
