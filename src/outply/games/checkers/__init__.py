"""English checkers."""

from outply.games.checkers.game import Checkers

__all__ = ["Checkers"]
