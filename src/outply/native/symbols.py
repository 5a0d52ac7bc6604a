"""Values other than numbers, as compiled code knows them.

A *symbol* is None, a string or an enum's member. A *mixed* word holds either an int n, as 2n, or a
symbol, as an odd number. A *record* is a named tuple or a dataclass, and is known as a plain tuple.
A dataclass equals no tuple, so its class is a symbol too, and stands last in that tuple.
"""

import dataclasses
import enum
from collections.abc import Hashable, Iterable, Iterator
from types import FunctionType
from typing import Any, cast

from outply.native.refusal import Refusal

NONE_WORD = -1
MIXED_INTS = range(-(1 << 62), 1 << 62)
_NUMBERS = frozenset({int, bool, float})
_HARMLESS = ("__str__", "__repr__", "__format__", "_generate_next_value_")
_LONGEST_SPELLED = 256


def record_fields(kind: type) -> tuple[str, ...] | None:
    if issubclass(kind, tuple):
        return getattr(kind, "_fields", None)
    if dataclasses.is_dataclass(kind) and not hasattr(kind, "_declared_fields"):
        return tuple(field.name for field in dataclasses.fields(kind))
    return None


def record_parts(record: Any) -> tuple[Any, ...]:
    if isinstance(record, tuple):
        return tuple(record)
    return *(getattr(record, name) for name in record_fields(type(record)) or ()), type(record)


def is_value_class(kind: Any) -> bool:
    is_class = isinstance(kind, type)
    return is_class and (issubclass(kind, enum.Enum) or record_fields(kind) is not None)


def own_members(kind: type) -> Iterator[tuple[str, Any]]:
    """The methods and constants that a class's author wrote."""
    for base in kind.__mro__:
        if base.__module__ not in ("builtins", "enum", "typing"):
            for name, value in vars(base).items():
                function = getattr(value, "__func__", value)
                if isinstance(function, FunctionType):
                    code, home = function.__code__, function.__globals__.get("__name__")
                    is_own = code.co_name == name and home == base.__module__
                    if is_own and code.co_filename != "<string>" and name not in _HARMLESS:
                        yield name, value
                elif not name.startswith("_"):
                    yield name, value


def require_plain_class(kind: type) -> None:
    """Refuse a class whose instances do not behave as bare symbols or tuples do."""
    special = [name for name, _ in own_members(kind) if name[:2] == "__" or name == "_missing_"]
    if dataclasses.is_dataclass(kind):
        is_by_value = kind.__dataclass_params__.eq  # type: ignore[attr-defined]
        if not is_by_value or not all(x.compare and x.init for x in dataclasses.fields(kind)):
            special.append("equality")
    if special or issubclass(kind, enum.Flag):
        what = f"has its own {special[0]}" if special else "is a Flag"
        raise Refusal(f"holds {kind.__name__}, which {what}", "Use a plain enum, a tuple or ints.")


def plain(value: Any) -> Any:
    """A value as compiled code gives it back."""
    if type(value) in _NUMBERS:
        return value
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value, int | str) else value
    if record_fields(type(value)):
        return tuple(map(plain, record_parts(value)))
    return tuple(map(plain, value)) if type(value) is tuple else value


def move_key(move: Any) -> Hashable:
    """Equal for a move of the game's and for what compiled code gives back for it."""
    if isinstance(move := plain(move), tuple | list):
        return tuple(map(move_key, move))
    is_object = hasattr(move, "__dict__") or hasattr(move, "__slots__") or move.__hash__ is None
    return cast(Hashable, fields.freeze(move) if is_object else move)


def is_symbol(value: Any) -> bool:
    return value is None or isinstance(value, str | enum.Enum) or is_value_class(value)


def found_in(value: Any, nesting: int = 20) -> Iterator[Any]:
    """The strings, the members and the records' classes anywhere inside a value."""
    if value is not None and is_symbol(value):
        yield value
        return
    parts: Iterable[Any] = ()
    if type(value) is dict:
        parts = (*value, *value.values())
    elif type(value) in (list, tuple):
        parts = value
    elif type(value) in (set, frozenset):
        parts = sorted(value, key=ascii)
    elif type(value) not in _NUMBERS and (names := record_fields(type(value))):
        yield type(value)
        parts = [getattr(value, name, None) for name in names]
    if nesting and not _NUMBERS.issuperset(map(type, parts)):
        for part in parts:
            yield from found_in(part, nesting - 1)


def describe(value: Any) -> str:
    """Text that is the same in every process, and differs for different values."""
    if isinstance(value, type):
        return f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, enum.Enum):
        return f"{type(value).__module__}.{type(value).__qualname__}.{value.name}"
    return f"({', '.join(map(describe, value))})" if type(value) is tuple else ascii(value)


class Alphabet:
    """Every symbol that a game can mention. Likely cells come first, so that keys stay short."""

    def __init__(self, mentioned: Iterable[Any], held: Iterable[Any]) -> None:
        written = dict.fromkeys(map(plain, mentioned))
        ranked = sorted(filter(is_symbol, written), key=lambda x: isinstance(x, str) and len(x) > 1)
        known = _with_letters(ranked)
        new = {each for each in map(plain, held) if is_symbol(each) and each not in known}
        self.unmentioned = sorted(new, key=describe)
        """Those that only the state holds, on which the machine code therefore depends."""
        self.symbols = list({None: None, **known, **_with_letters(self.unmentioned)})
        self._words = {symbol: 2 * place + NONE_WORD for place, symbol in enumerate(self.symbols)}

    def __contains__(self, symbol: Any) -> bool:
        return symbol in self._words

    def word(self, value: Any) -> int:
        value = plain(value)
        if not is_symbol(value):
            if int(value) not in MIXED_INTS:
                raise Refusal("an int of more than 62 bits stands beside None, a string or an enum")
            return 2 * int(value)
        if value not in self._words:
            reason = f"the rules make up the string {value!r:.40}"
            raise Refusal(reason, "Use strings written out in full.")
        return self._words[value]

    def value(self, word: int) -> Any:
        return self.symbols[(word + 1) // 2] if word & 1 else word // 2


def _with_letters(symbols: list[Any]) -> dict[Any, None]:
    texts = [each for each in symbols if isinstance(each, str) and len(each) <= _LONGEST_SPELLED]
    letters = dict.fromkeys("".join(texts))
    return dict.fromkeys((*symbols, *letters, *"".join(letters).swapcase(), ""))
