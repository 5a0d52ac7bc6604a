"""Chess: `rules` on the bitboards of `geometry`, then `evaluation`, `tactics` and the `game`."""

from outply.games.chess.game import Chess

__all__ = ["Chess"]
