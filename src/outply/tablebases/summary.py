"""The summary of one endgame table."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Slice:
    """One table. Wins and losses are those of the player to move."""

    name: str
    pieces: int | None
    positions: int
    wins: int
    draws: int
    losses: int
    longest_win: int
    """In plies."""
    path: Path
    bytes: int
