"""Adapters for games that were written for other libraries."""

from collections.abc import Callable
from typing import Any

from outply.core.game import Game
from outply.errors import OptionError, OutplyError, RulesError, describe_exception
from outply.interop import aima, cs50, easyai, openspiel

__all__ = ["adapt", "aima", "cs50", "easyai", "is_foreign_class", "openspiel"]


def adapt(game: Any, state: Any = None, *, evaluate: Callable[..., float] | None = None) -> Game:
    """A state of a game written for easyAI, AIMA, OpenSpiel, or as CS50's module of functions.

    `state` is where to start, in a library that keeps it apart from the game. `evaluate` takes
    what that library's own search would pass it, and answers from that library's usual side.
    The first player is MAX.
    """
    if isinstance(game, Game) and state is None and evaluate is None:
        return game
    if isinstance(game, type):
        raise OptionError(f"adapt() takes a game, such as {game.__name__}(...), and not its class.")
    for style in (easyai, openspiel, aima, cs50):
        if style.suits(game):
            try:
                adapted: Game = style.adapt(game, state, evaluate)
            except OutplyError:
                raise
            except Exception as error:
                raise RulesError(f"The game to adapt raised {describe_exception(error)}") from error
            return adapted
    raise OptionError(
        f"Cannot adapt {type(game).__name__}. It needs possible_moves and make_move (easyAI); "
        "actions, result and utility (AIMA); those, initial_state, player and terminal (CS50); "
        "or to be an OpenSpiel game or state."
    )


def is_foreign_class(value: Any) -> bool:
    is_class = isinstance(value, type) and not value.__module__.startswith("easyAI.TwoPlayerGame")
    return is_class and not issubclass(value, Game) and (easyai.suits(value) or aima.suits(value))
