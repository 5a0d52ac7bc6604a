"""Backgammon for money, without the cube."""

from outply.games.backgammon.game import Backgammon

__all__ = ["Backgammon"]
