"""Battleship."""

from outply.games.battleship.game import Battleship

__all__ = ["Battleship"]
