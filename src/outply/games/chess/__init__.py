"""Chess, and Chess960."""

from outply.games.chess.game import Chess

__all__ = ["Chess"]
