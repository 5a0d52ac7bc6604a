"""Gambit's .efg and .nfg files as games, and export to the extensive form."""

from outply.core.game import Game


def to_efg(state: Game) -> str:
    """The whole game from this state on, as the text of an .efg file."""
    from outply.interop.efg import writer

    return writer.write(state)
