"""Go."""

from outply.games.go.game import Go

__all__ = ["Go"]
