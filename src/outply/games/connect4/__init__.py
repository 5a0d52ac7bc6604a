"""Connect four."""

from outply.games.connect4.notation import ConnectFour

__all__ = ["ConnectFour"]
