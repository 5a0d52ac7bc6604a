"""The dice game Pig."""

from outply.games.pig.game import Pig

__all__ = ["Pig"]
