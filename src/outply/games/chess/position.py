"""The fields of a chess position: bitboards, rights, counters and hashes."""

from outply.core.game import Game
from outply.core.history import History


class Position(Game):
    chess960: bool = False
    pieces: list[int]
    """The squares of each kind of piece."""
    sides: list[int]
    castling: int
    """The rooks that may still castle."""
    passant: int
    """Where a pawn may be taken en passant, or 0."""
    quiet_plies: int
    """Since the last capture or pawn move."""
    move_number: int
    checkers: int
    placement: int
    """A hash of where the pieces stand."""
    seen: History
    """A hash of each earlier position that could come up again."""
    repeats: int
    """How many of those are this position."""
    seen_twice: int
    """A hash of the positions that would now be drawn by coming up again."""
