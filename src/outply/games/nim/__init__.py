"""Nim."""

from outply.games.nim.game import Nim

__all__ = ["Nim"]
