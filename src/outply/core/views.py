"""Views as text, and the record of play that a state with hidden information carries."""

import dataclasses
import enum
import numbers
import re
from typing import Any

from outply.core import fields, hooks

PAST = "_past"
"""The name under which a state keeps its `Past`. It is not one of the fields."""


@dataclasses.dataclass(frozen=True)
class Past(fields.Constant):
    """How a state was set up, and the moves that `after` has made since. It affects no equality."""

    arguments: tuple[Any, ...] = dataclasses.field(compare=False)
    keywords: dict[str, Any] = dataclasses.field(compare=False)
    moves: tuple[Any, ...] = dataclasses.field(default=(), compare=False)

    start: Any = dataclasses.field(default=None, compare=False)
    """Where those moves began, if that is known. `movers` then has who made each."""
    movers: tuple[int, ...] = dataclasses.field(default=(), compare=False)

    def after(self, *moves: Any) -> "Past":
        return Past(self.arguments, self.keywords, (*self.moves, *moves))

    def after_move_in(self, state: Any, move: Any) -> "Past":
        start = self.start if self.moves else hooks.copy(state)
        moves, movers = (*self.moves, move), (*self.movers, state.turn)
        return Past(self.arguments, self.keywords, moves, start, movers)


def text_of(view: Any) -> str:
    """Equal for equal views, and for no others."""
    if isinstance(view, str) and re.match(r"(?!None$)[^\W\d]", view):
        return view
    text = _spelled(view)
    return text[1:-1] if type(view) in (tuple, list) and len(view) > 1 else text


def _spelled(value: Any) -> str:
    if type(value) is int or value is None:
        return str(value)
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, str):
        return value if value.isidentifier() and value != "None" else repr(value)
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_spelled, value))})"
    if isinstance(value, numbers.Real):
        return str(int(value) if value % 1 == 0 else value)  # type: ignore[call-overload]
    if isinstance(value, set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        return f"{{{', '.join(sorted(map(_spelled, items)))}}}"
    if hasattr(value, "tolist"):
        return _spelled(value.tolist())
    if dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
        return type(value).__name__ + _spelled(parts)
    if " at 0x" in repr(value):
        return type(value).__name__ + _spelled(getattr(value, "__dict__", {}))
    return repr(value)
