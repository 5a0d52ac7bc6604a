"""Python's own values as the compiler sees them: their parts and their types."""

import array
import enum
import functools
from collections.abc import Container
from types import (
    CellType,
    CodeType,
    MethodType,
    ModuleType,
    NoneType,
    NotImplementedType,
    UnionType,
)
from typing import Any, NamedTuple

from outply.core.annotations import annotations_of
from outply.core.fields import is_part_of_rules
from outply.core.reachability import introspection
from outply.core.reachability.purity import is_foreign, is_ours
from outply.native.compiler.lib.intrinsics import CLASSES, Address, Buffer, ByValue, Items, Text
from outply.native.compiler.typing import widths
from outply.native.compiler.typing.lattice import Lattice
from outply.native.compiler.typing.types import (
    ADDRESS,
    COUNT,
    ITEM,
    LITERALS,
    POINTER,
    Const,
    Object,
    Opaque,
    Struct,
    Type,
    is_short,
    widened,
)

LONGEST_FIXED = 8
"""A longer tuple is held in memory, unless it is a named one."""
ALIASED = "$aliased"
"""A fact of an object that Python holds in two places."""
_SYMBOLS = (
    type,
    ModuleType,
    CodeType,
    CellType,
    enum.Enum,
    UnionType,
    NoneType,
    NotImplementedType,
)


class Parts(NamedTuple):
    cls: Any
    values: dict[Any, Any]
    is_object: bool = False


class BoundMethod(ByValue):
    static_parts = 1
    function: Any
    receiver: Any


@functools.cache
def part_names(cls: type) -> tuple[str, ...]:
    """Of a named tuple or a `ByValue`."""
    if issubclass(cls, tuple):
        return tuple(getattr(cls, "_fields", ()))
    own = cls.__mro__[: cls.__mro__.index(ByValue)]
    return tuple(name for base in own[::-1] for name in annotations_of(base))


def is_symbol(value: Any) -> bool:
    """Whether compiled code knows it only as itself."""
    if isinstance(value, _SYMBOLS) or type(value) is object or value is Ellipsis:
        return True
    if is_part_of_rules(value) or type(value).__module__ == "dataclasses":  # Its sentinels.
        return True
    is_known = is_foreign(type(value)) or is_ours(type(value)) or introspection.wrapped_by(value)
    is_code = callable(value) and bool(is_known) and type(value) not in CLASSES
    is_descriptor = isinstance(value, property | staticmethod | classmethod)
    return (is_code and not isinstance(value, MethodType)) or is_descriptor


def text_parts(text: str) -> tuple[int, memoryview]:
    letters = array.array("q", map(ord, text))
    if is_short(text):
        code = int.from_bytes(text.encode("latin-1"), "little") | len(text) << 56
        return code, memoryview(array.array("q"))
    return -len(text), memoryview(letters)


def model_of(value: Any) -> Any:
    model: Any = CLASSES.get(type(value))
    return model.model_for(value) if hasattr(model, "model_for") else model


def parts_of(value: Any, *, is_fixed: bool | None = None) -> Parts | None:
    """None if compiled code cannot use it. A plain tuple has two forms, of which one is usual."""
    cls = type(value)
    if cls is str:
        return Parts(Text, dict(enumerate(text_parts(value))))
    if cls is tuple and (len(value) <= LONGEST_FIXED if is_fixed is None else is_fixed):
        return Parts(tuple, dict(enumerate(value)))
    if isinstance(value, tuple) and hasattr(cls, "_fields"):
        return Parts(cls, dict(enumerate(value)))
    if cls is MethodType:
        return Parts(BoundMethod, {0: value.__func__, 1: value.__self__})
    if hasattr(model := model_of(value), "parts_of"):
        found = model.parts_of(value)
        return None if found is None else Parts(model, found, not issubclass(model, ByValue))
    return Parts(cls, attributes_of(value), True) if has_only_attributes(cls) else None


def has_only_attributes(cls: type) -> bool:
    """Whether it is a user's class, whose instances hold nothing else."""
    return not is_foreign(cls) and all(
        base.__module__ in ("abc", "typing", "collections.abc")
        if is_foreign(base)
        else introspection.is_written_in_python(base)
        for base in cls.__mro__[:-1]
    )


def attributes_of(value: Any) -> dict[str, Any]:
    slots = (
        name
        for base in type(value).__mro__
        for name, member in vars(base).items()
        if type(member).__name__ == "member_descriptor" and hasattr(value, name)
    )
    return {name: getattr(value, name) for name in slots} | getattr(value, "__dict__", {})


def is_literal(value: Any) -> bool:
    return type(value) in LITERALS and (
        type(value) is not int or widths.of_int(value) <= widths.WIDEST
    )


def wrapped(value: Any) -> Any:
    """An int of 64 bits without a sign, as the word that holds it."""
    return value - (1 << 64) if type(value) is int and 1 << 63 <= value < 1 << 64 else value


def _described(value: Any) -> str:
    """A value that does not compile, in a warning's words."""
    if type(value) is int:
        return f"an int of more than {widths.WIDEST - 1:,} bits"
    if isinstance(value, type | ModuleType) or hasattr(value, "__code__"):
        return f"{value.__name__}, from another library"
    if hasattr(value, "dtype"):
        items = {"U": "strings", "S": "bytes", "O": "objects"}.get(value.dtype.kind, value.dtype)
        return f"a NumPy array of {items} in {value.ndim} dimensions"
    cls = type(value)
    base = next(each for each in cls.__mro__ if is_foreign(each) or each is cls.__mro__[-1])
    origin = f", a subclass of {base.__name__}" if base not in (cls, object) else ""
    return f"a value of class {cls.__name__}{origin}"


class Typist:
    """Gives types to Python's values. An object keeps its type, however often it is met."""

    def __init__(
        self,
        lattice: Lattice,
        fact: str,
        skipped: Container[int] = (),
        *,
        is_unsigned: bool = False,
        is_exact: bool = True,
    ) -> None:
        """Unless `is_exact`, a type leaves the lengths of lists open. See `Reach.skipped`."""
        self._is_exact, self._skipped = is_exact, skipped
        self._lattice, self._fact, self._is_unsigned = lattice, fact, is_unsigned
        self._known: dict[int, tuple[Any, Type]] = {}

    def type_of(self, value: Any) -> Type:
        value = wrapped(value) if self._is_unsigned else value
        if id(value) in self._skipped:
            return Opaque(_described(value))
        if is_literal(value) or is_symbol(value):
            return Const(value)
        if type(value) in (memoryview, Address):
            return POINTER if type(value) is memoryview else ADDRESS
        if id(value) not in self._known:
            self._known[id(value)] = value, self._compound(value)
        elif isinstance(met := self._known[id(value)][1], Object):
            met.root.facts.add(ALIASED)
        return self._known[id(value)][1]

    def types(self) -> list[Type]:
        """All that it has given to values with parts."""
        return [given for _, given in self._known.values()]

    def _compound(self, value: Any) -> Type:
        if type(value) is Items:
            buffer = self._new(Buffer, value)
            self._lattice.write(
                buffer, COUNT, Const(len(value) + value.spare if self._is_exact else -1)
            )
            for item in value:
                self._lattice.write(buffer, ITEM, widened(self.type_of(item)))
            return buffer
        if (parts := parts_of(value)) is None:
            return Opaque(_described(value))
        if not parts.is_object:
            return Struct(parts.cls, map(self.type_of, parts.values.values()))
        return self.object_of(value, parts.cls, parts.values)

    def object_of(self, value: Any, cls: type, fields: dict[str, Any]) -> Object:
        made = self._new(cls, value)
        # An attribute that this instance has is not unbound, as a new one otherwise may be.
        was_open, made.is_open = made.is_open, False
        for name, each in fields.items():
            found = self.type_of(each)
            is_kept = name in getattr(cls, "_final_fields", ()) or (
                self._is_exact and name in getattr(cls, "exact_fields", ())
            )
            self._lattice.write(made, name, found if is_kept else widened(found))
        made.is_open = was_open
        return made

    def _new(self, cls: type, value: Any) -> Object:
        made = self._lattice.new_object(cls)
        made.facts.add(self._fact)
        self._known[id(value)] = value, made
        return made
