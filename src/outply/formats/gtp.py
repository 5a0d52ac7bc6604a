"""The arguments of the Go Text Protocol's commands."""

import re

from outply.errors import OutplyError

_COLOURS = {"b": "B", "black": "B", "w": "W", "white": "W"}


class Failure(OutplyError):
    """Its text is the answer, after a ?."""


def colour(text: str) -> str:
    if text.lower() not in _COLOURS:
        raise Failure("syntax error")
    return _COLOURS[text.lower()]


def whole(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise Failure("syntax error")
    return int(text)


def number(text: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,10}\.?[0-9]*|\.[0-9]+)", text):
        raise Failure("syntax error")
    return float(text)
