"""Battleship: the `rules`, `fleets` that fit what a player has seen, and the `game` as met."""

from outply.games.battleship.game import Battleship

__all__ = ["Battleship"]
