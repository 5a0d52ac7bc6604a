"""Backgammon: the `plays` of a roll, `rules`, `bearoff`, `evaluation`, and the `game` as met."""

from outply.games.backgammon.game import Backgammon

__all__ = ["Backgammon"]
