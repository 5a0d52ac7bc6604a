"""Gambit's files: `reading` them, their `game`, and `writing` one in extensive form."""

from outply.core.game import Game


def to_efg(state: Game) -> str:
    """The whole game from this state on, as the text of an .efg file."""
    from outply.interop.efg import writer

    return writer.write(state)
