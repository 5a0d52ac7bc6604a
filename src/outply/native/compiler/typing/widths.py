"""The widths of ints. An int is one word, unless it has been seen to need more.

Each site of arithmetic has a width. When one overflows, the game is compiled again with that site
twice as wide, and type inference carries the wide ints to wherever they flow.
"""

from typing import Any

WORD, WIDEST = 64, 1024
SHIFTS = "<<"
"""The one site of all the rules' left shifts, since a large bitboard has many."""


def of_int(number: int) -> int:
    """The least width that holds it, with its sign."""
    return max(WORD, 1 << (~number if number < 0 else number).bit_length().bit_length())


def needed_by(value: Any) -> int:
    """For the ints in nested tuples, as far as there is such a width."""
    if type(value) is tuple:
        return max(map(needed_by, value), default=WORD)
    return min(of_int(value), WIDEST) if type(value) is int else WORD
