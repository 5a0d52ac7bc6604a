"""Matrix games."""

from outply.games.matrix.game import Matrix

__all__ = ["Matrix"]
