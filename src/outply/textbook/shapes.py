"""The shape of an exercise's tree, and the range of its leaves, as people write them."""

import itertools
import operator
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from outply.core.arguments import whole_number
from outply.errors import OptionError
from outply.textbook import answer_key

MAX_LEAVES = 128
TENTHS = 10
"""Odds are in tenths, so that the sums can be done by hand."""
_LARGEST_LEAF = 10**6
Branching = int | range | str | Sequence[int | range | str]


class Level(NamedTuple):
    widths: range
    """The numbers of children that a node may have."""
    is_chance: bool


def has_chance(shape: list[Level]) -> bool:
    return any(level.is_chance for level in shape)


def against_chance(shape: list[Level]) -> list[Level]:
    """Chance takes the opponent's turns."""
    return _checked([Level(level.widths, at % 2 == 1) for at, level in enumerate(shape)])


def shape_of(branching: Branching, depth: int | None, usual_depth: int) -> list[Level]:
    parts: Sequence[Any] = [branching]
    if isinstance(branching, str):
        parts = re.split(r"[,x×]", branching)
    elif isinstance(branching, list | tuple):
        parts = branching
    if len(parts) == 1:
        parts = list(parts) * whole_number("depth", usual_depth if depth is None else depth, 1, 20)
    if depth not in (None, len(parts)):
        raise OptionError(f"branching gives {len(parts)} levels, but depth is {depth}.")
    shape = []
    for part in parts:
        is_chance = isinstance(part, str) and part.strip().lower().startswith("c")
        if isinstance(part, str):
            part = _written_widths(part.strip()[is_chance:])
        if not isinstance(part, range):
            width = whole_number("branching", part, 1, MAX_LEAVES)
            part = range(width, width + 1)
        if not part or min(part[0], part[-1]) < 1:
            raise OptionError("Every node needs at least one child, and a range goes upward.")
        shape.append(Level(part, is_chance))
    return _checked(shape)


def _checked(shape: list[Level]) -> list[Level]:
    if any(is_chance and max(widths) > TENTHS for widths, is_chance in shape):
        raise OptionError(f"In an exercise, chance has at most {TENTHS} outcomes.")
    widest = (max(widths[0], widths[-1]) for widths, _ in shape)
    sizes = list(itertools.accumulate(widest, operator.mul, initial=1))
    if sizes[-1] > MAX_LEAVES or sum(sizes) > answer_key.MAX_NODES:
        raise OptionError(
            f"That shape allows {sizes[-1]:,} leaves and {sum(sizes):,} nodes. An exercise has at "
            f"most {MAX_LEAVES} and {answer_key.MAX_NODES}. Use less branching or depth."
        )
    return shape


def _written_widths(text: str) -> range:
    found = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:[-\u2013]\s*([0-9]{1,4})\s*)?", text)
    if found is None:
        raise OptionError(
            f"branching is such as 3, 2-3, 3,2,2 or, with chance, 2,c2,2. Not {text!r}."
        )
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def leaves_of(given: range | str | None) -> range | None:
    ends = r"\s*(-?[0-9]{1,7})\s*(?:\.\.\.?|[-,:\u2013]|to)\s*(\+?-?[0-9]{1,7})\s*"
    found = re.fullmatch(ends, given.replace("−", "-")) if isinstance(given, str) else None
    values = range(int(found[1]), int(found[2].lstrip("+")) + 1) if found else given
    if values is None:
        return None
    if isinstance(values, range) and values[1:]:
        if max(abs(values[0]), abs(values[-1])) <= _LARGEST_LEAF:
            return values
    raise OptionError(
        f"leaves is a range of two or more whole numbers, such as -9..9, not {given!r}."
    )
