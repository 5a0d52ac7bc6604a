"""Kuhn poker."""

from outply.games.kuhn.game import Kuhn

__all__ = ["Kuhn"]
