"""Rational approximation of floats."""

import math
from collections.abc import Sequence
from fractions import Fraction


def nearest(number: float | Fraction) -> Fraction:
    """A third, and not the float's own fraction, if it is that near to one."""
    exact = Fraction(number if isinstance(number, int | Fraction) else float(number))
    near = exact.limit_denominator(10**6)
    return near if math.isclose(near, exact, rel_tol=1e-12) else exact


def shares(weights: Sequence[float]) -> list[Fraction]:
    exact = list(map(nearest, weights))
    total = sum(exact)
    return [each / total for each in exact]
