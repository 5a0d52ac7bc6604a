"""Liar's dice."""

from outply.games.liars_dice.game import LiarsDice

__all__ = ["LiarsDice"]
