"""GNU Backgammon's position IDs: 80 bits in base 64, with the side that is not on roll first."""

import base64
import re

from outply.games.backgammon import plays
from outply.games.backgammon.plays import BAR, CHECKERS, HOME, OFF, Checkers

_WHOSE = ("the side that is not on roll", "the side on roll")


def write(on_roll: Checkers, other: Checkers) -> str:
    counts = (plays.count(side, point) for side in (other, on_roll) for point in range(1, BAR + 1))
    bits = "".join("1" * count + "0" for count in counts)
    return base64.b64encode(int(bits[::-1], 2).to_bytes(10, "little")).decode().rstrip("=")


def read(text: str) -> tuple[Checkers, Checkers]:
    """The side on roll, and the other. Raises ValueError with the rule that is broken."""
    if stray := re.search("[^A-Za-z0-9+/]", text):
        raise ValueError(f"An ID has only letters, digits, + and /, and no {stray[0]!r}")
    if len(text) != 14:
        raise ValueError(f"An ID has 14 characters, not {len(text)}")
    bits = f"{int.from_bytes(base64.b64decode(text + '=='), 'little'):080b}"[::-1]
    counts = [len(run) for run in (bits + "0" * 2 * BAR).split("0")]
    sides = [counts[:BAR], counts[BAR : 2 * BAR]]
    for whose, side in zip(_WHOSE, sides, strict=True):
        if sum(side) > CHECKERS:
            raise ValueError(f"It gives {whose} {sum(side)} checkers, and a side has {CHECKERS}")
    if any(counts[2 * BAR :]):
        raise ValueError("It goes on after the last point of the second side")
    _require_possible(*sides)
    return _packed(sides[1]), _packed(sides[0])


def _require_possible(other: list[int], on_roll: list[int]) -> None:
    for point in range(1, BAR):
        if on_roll[point - 1] and other[BAR - point - 1]:
            raise ValueError(f"Both sides have checkers on the roller's point {point}")
    if not any(other + on_roll):
        raise ValueError("Both sides have borne off all their checkers")
    if all(side[-1] and min(side[:HOME]) > 1 for side in (other, on_roll)):
        raise ValueError("Both sides are on the bar against a closed board")


def _packed(counts: list[int]) -> Checkers:
    checkers = plays.added((0, 0), OFF, CHECKERS - sum(counts))
    for point, count in enumerate(counts, 1):
        checkers = plays.added(checkers, point, count)
    return checkers
