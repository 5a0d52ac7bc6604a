"""How the numbers in a tree are written."""

import math
import re
from fractions import Fraction

MINUS = "\u2212"


def tidy(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def read(text: str) -> float | None:
    """A finite number, such as -3, 2.5 or 1/3."""
    text = text.strip().replace(MINUS, "-")
    is_number = re.fullmatch(r"[-+]?(?:[0-9]+/[1-9][0-9]*|[0-9]+\.?[0-9]*|\.[0-9]+)", text)
    return tidy(float(Fraction(text))) if is_number else None


def show(value: float) -> str:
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
