"""Chess: `rules` on the bitboards of `geometry`, `endgames`, `evaluation`, `tactics`, `game`."""

from outply.games.chess.game import Chess

__all__ = ["Chess"]
