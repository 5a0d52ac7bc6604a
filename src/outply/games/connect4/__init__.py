"""Connect four: `rules` on bitboards, `strategy` and `inputs` for hooks, `notation` for text."""

from outply.games.connect4.notation import ConnectFour

__all__ = ["ConnectFour"]
