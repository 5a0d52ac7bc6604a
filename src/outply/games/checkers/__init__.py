"""English checkers: `rules` on the `board`, then `endgames`, `evaluation` and the `game`."""

from outply.games.checkers.game import Checkers

__all__ = ["Checkers"]
