"""The values in a trace, and how they are written."""

import functools
import math
from dataclasses import dataclass
from typing import Any, Literal

from outply.formats.tree_text import numerals

Bound = Literal["exact", "lower", "upper"]
SIGNS: dict[Bound | None, str] = {"exact": "", "lower": "≥", "upper": "≤", None: ""}


@functools.total_ordering
@dataclass(frozen=True)
class Finish:
    """A game won or lost, some plies below the root. It outranks every estimate, and the winner
    prefers it sooner."""

    utility: float
    plies: int

    def __lt__(self, other: "Value") -> bool:
        return _rank(self) < _rank(other)

    def __neg__(self) -> "Finish":
        return Finish(-self.utility, self.plies)

    def __float__(self) -> float:
        return float(self.utility)


Value = Any
"""A number or a `Finish`, which compare with each other; or in max^n, a tuple of payoffs."""


def _rank(value: Value) -> tuple[float, float]:
    if isinstance(value, Finish):
        return value.utility, -value.plies if value.utility > 0 else value.plies
    return (value, 0) if math.isinf(value) else (0, value)


def plain(value: Value) -> Any:
    """A value as a number, or as payoffs."""
    return value.utility if isinstance(value, Finish) else value


def show(value: Value) -> str:
    if isinstance(value, Finish):
        size = "" if abs(value.utility) == 1 else f"({show(abs(value.utility))})"
        return f"{'W' if value.utility > 0 else 'L'}{value.plies}{size}"
    return f"({', '.join(map(show, value))})" if type(value) is tuple else numerals.show(value)
