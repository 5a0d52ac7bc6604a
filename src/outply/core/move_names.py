"""The default notation of moves, for a game that has none of its own."""

import dataclasses
import enum
import re
from collections.abc import Callable, Sequence
from typing import Any

from outply.errors import IllegalMoveError, excerpt

_MOVES_LISTED = 20


def name_of(move: Any) -> str:
    """A move's own `__str__` names it."""
    is_written = getattr(type(move).__str__, "__module__", "enum") != "enum"
    return str(move) if is_written else _spelled(move, name_of)


def parts_of(move: Any) -> str:
    """The name that a move would have if neither it nor its parts had a `__str__`."""
    return _spelled(move, parts_of)


def _spelled(move: Any, name_part: Callable[[Any], str]) -> str:
    if move is None:
        return "pass"
    if dataclasses.is_dataclass(move):
        move = tuple(getattr(move, field.name) for field in dataclasses.fields(move))
    if not isinstance(move, tuple | list):
        return move.name if isinstance(move, enum.Enum) else str(move)
    joint = "-" if any(isinstance(part, tuple | list) for part in move) else ","
    return joint.join("None" if part is None else name_part(part) for part in move)


def place_of(text: str, names: list[str], others: Sequence[str] = ()) -> int:
    """Which of the legal moves' names is meant; or, if none is, which of their other names."""
    if text.strip() in names:
        return names.index(text.strip())
    wanted = _words(text)
    alike = [index for index, name in enumerate(names) if _words(name) == wanted]
    alike = alike or [index for index, name in enumerate(others) if _words(name) == wanted]
    if len(alike) == 1:
        return alike[0]
    if alike:
        options = " or ".join(names[index] for index in alike)
        raise IllegalMoveError(f"{excerpt(text)} could mean {options}.")
    raise illegal(excerpt(text), names)


def illegal(wanted: str, names: list[str]) -> IllegalMoveError:
    gap = " | " if any(" " in name and name[0] not in "([" for name in names) else " "
    listed = gap.join(names[:_MOVES_LISTED]) + (" ..." if len(names) > _MOVES_LISTED else "")
    return IllegalMoveError(f"{wanted} is not a legal move here. Legal moves: {listed}")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,()\[\]'\"]+", text.casefold())
