"""Odds as people write them: 1/3, 0.25, 25% or p=0.25."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from outply.core import fractions
from outply.formats.tree_text import numerals

WRITTEN = r"(?:p *= *)?-?(?:[0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:/[1-9][0-9]{0,19}| ?%)?"
_ALONE = re.compile(WRITTEN, re.IGNORECASE)
_IN_NAME = re.compile(rf"(.*?)\s*[(\[]({WRITTEN})[)\]](.*)", re.IGNORECASE)
_ROUNDING = Fraction(1, 200)
"""How far off each of some decimals may be, as 0.33 is."""


def read(text: str) -> Fraction | None:
    if not _ALONE.fullmatch(text := text.strip()):
        return None
    top, _, bottom = text.rpartition("=")[2].strip(" %").partition("/")
    return Fraction(top) / int(bottom or (100 if text.endswith("%") else 1))


def of(given: object) -> Fraction:
    """From a number or its text. What is neither counts as below 0, which `shares` refuses."""
    if isinstance(given, int | float | Fraction) and math.isfinite(given):
        return fractions.nearest(given)
    found = read(str(given))
    return Fraction(-1) if found is None else found


def is_unmistakable(text: str) -> bool:
    """A plain number may as well be a name."""
    return read(text) is not None and any(mark in text for mark in "/%=")


def split(text: str) -> tuple[str, Fraction | None]:
    """A name, and the odds in it: `B (1/3)`, `B (0.5)`, or `1/3` alone."""
    if is_unmistakable(text):
        return "", read(text)
    found = _IN_NAME.fullmatch(text) if len(text) < 200 else None
    if found is None or found[2].isdecimal():
        return text, None
    return f"{found[1]}{found[3]}".strip(), read(found[2])


def shares(given: Sequence[Fraction | None]) -> tuple[Fraction, ...]:
    """They sum to 1. Whole numbers are weights. Raises ValueError."""
    known = [each for each in given if each is not None] or [Fraction(1)] * len(given)
    if len(known) < len(given):
        raise ValueError("only some children of this chance node have odds. Expected all or none")
    if min(known) < 0 or not any(known):
        raise ValueError("expected odds of 0 or more under this chance node, and not all 0")
    total = sum(known, Fraction(0))
    if any(each.denominator > 1 for each in known) and abs(total - 1) > _ROUNDING * len(known):
        raise ValueError(f"the odds under this chance node sum to {show(total)}. Expected 1")
    return tuple(each / total for each in known)


def show(share: Fraction | int) -> str:
    parts = share.denominator
    if (parts > 4 and 1000 % parts == 0 and parts != 8) or parts > 10_000:
        return numerals.show(float(f"{float(share):.4g}"))
    return str(share)


def average(shares: Sequence[Fraction], worths: Sequence[float]) -> float:
    """In fractions, so that a third of 1, 2 and 3 is just 2."""
    total = sum(share * of(worth) for share, worth in zip(shares, worths, strict=True))
    return numerals.tidy(float(total))
