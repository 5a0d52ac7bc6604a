"""The values in a trace, and how they are written."""

import functools
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

MINUS = "\u2212"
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
"""A number or a `Finish`. They compare with each other."""


def _rank(value: Value) -> tuple[float, float]:
    if isinstance(value, Finish):
        return value.utility, -value.plies if value.utility > 0 else value.plies
    return (value, 0) if math.isinf(value) else (0, value)


def plain(value: Value) -> float:
    """A value as a number."""
    number: float = value.utility if isinstance(value, Finish) else value
    return number


def tidy(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def show(value: Value) -> str:
    if isinstance(value, Finish):
        size = "" if abs(value.utility) == 1 else f"({show(abs(value.utility))})"
        return f"{'W' if value.utility > 0 else 'L'}{value.plies}{size}"
    if isinstance(value, int):
        return str(value).replace("-", MINUS)
    if math.isinf(value):
        return f"{'+' if value > 0 else MINUS}∞"
    near = Fraction(value).limit_denominator(1000)
    if round(value, 6) != value and math.isclose(near, value, rel_tol=1e-14):
        return str(near).replace("-", MINUS)
    # One that was typed is shown whole. One that has no end is cut short.
    is_whole = math.isclose(float(f"{value:.10g}"), value, rel_tol=1e-14)
    digits = 10 if is_whole or abs(value) >= 1e4 else 6
    return f"{value + 0:.{digits}g}".replace("-", MINUS) if value else "0"


def show_window(alpha: Value, beta: Value) -> str:
    return f"[{show(alpha)}, {show(beta)}]"
