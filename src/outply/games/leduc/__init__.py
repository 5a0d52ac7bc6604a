"""Leduc poker."""

from outply.games.leduc.game import Leduc

__all__ = ["Leduc"]
