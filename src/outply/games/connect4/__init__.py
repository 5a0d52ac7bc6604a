"""Connect four: `rules` on bitboards, `strategy` for the hooks, `notation` for text."""

from outply.games.connect4.notation import ConnectFour

__all__ = ["ConnectFour"]
