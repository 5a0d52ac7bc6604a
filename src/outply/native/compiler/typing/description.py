"""Types as JSON, so that cached code can be given values without being compiled again."""

import enum
from collections.abc import Hashable, Iterable
from types import FunctionType
from typing import Any

from outply.native.compiler.lib.intrinsics import CLASSES, Buffer, Text, is_library
from outply.native.compiler.typing.lattice import Lattice
from outply.native.compiler.typing.types import (
    ADDRESS,
    BOOL,
    FLOAT,
    INTS,
    NO_POINTER,
    POINTER,
    UNBOUND,
    Const,
    Marker,
    Object,
    Opaque,
    Struct,
    Type,
    Union,
)
from outply.native.compiler.typing.values import BoundMethod

_OWN = (None, tuple, Buffer, Text, BoundMethod)
_FIXED = [BOOL, FLOAT, POINTER, NO_POINTER, ADDRESS, UNBOUND, Opaque(""), *INTS.values()]


class Names:
    """Names for classes, functions and members of enums, which hold in any process."""

    def __init__(self, symbols: Iterable[Any]) -> None:
        self._by_name: dict[str, Any] = {}
        self._by_id: dict[int, str] = {}
        for symbol in (*_OWN, *symbols):
            self._add(symbol)
            members: Iterable[Any] = symbol if isinstance(symbol, enum.EnumType) else ()
            for member in members:
                self._add(member)

    def _add(self, symbol: Any) -> None:
        if id(symbol) not in self._by_id:
            name = symbol.__qualname__ if isinstance(symbol, type | FunctionType) else ""
            name = symbol.name if isinstance(symbol, enum.Enum) else name
            name = f"{type(symbol).__qualname__} {name}"
            while name in self._by_name:
                name += "'"
            self._by_name[name], self._by_id[id(symbol)] = symbol, name

    def name(self, symbol: Any) -> str | None:
        return (
            _name_of_model(symbol)
            if is_library(symbol) and symbol not in _OWN
            else self._by_id.get(id(symbol))
        )

    def symbol(self, name: str | None) -> Any:
        """What has no name comes back as something that no value of Python's is."""
        if name in self._by_name:
            return self._by_name[name]
        return next((x for x in CLASSES.values() if _name_of_model(x) == name), Marker("unnamed"))


def _name_of_model(model: type) -> str:
    return f"{model.__module__} {model.__name__}"


def describe(roots: list[Object], lattice: Lattice, names: Names) -> list[Any]:
    """A table of objects, which starts with these."""
    objects, fixed = [each.root for each in roots], [each.key() for each in _FIXED]

    def of(given: Type) -> Any:
        if (key := given.key()) in fixed:
            return fixed.index(key)
        if isinstance(given, Const):
            return (
                ["literal", given.value] if given.general else ["symbol", names.name(given.value)]
            )
        if isinstance(given, Struct):
            return ["struct", names.name(given.cls), list(map(of, given.items))]
        if isinstance(given, Union):
            return ["union", [[lattice.tag(x), of(x)] for x in given.members.values()]]
        assert isinstance(given, Object)
        if given.root not in objects:
            objects.append(given.root)
        return ["object", objects.index(given.root)]

    return [
        [
            names.name(each.cls),
            each.is_open,
            sorted(each.embeds),
            {name: of(x) for name, x in each.fields.items()},
        ]
        for each in objects  # It grows meanwhile.
    ]


def restore(table: list[Any], names: Names) -> tuple[list[Object], dict[Hashable, int]]:
    """The objects, and the tag of each kind that is in a union."""
    objects = [Object(names.symbol(cls), 0, is_open=is_open) for cls, is_open, *_ in table]
    tags: dict[Hashable, int] = {}

    def of(data: Any) -> Type:
        match data:
            case ["literal", value]:
                return Const(value)
            case ["symbol", name]:
                return Const(names.symbol(name))
            case ["struct", name, items]:
                return Struct(names.symbol(name), map(of, items))
            case ["object", place]:
                return objects[int(place)]
            case ["union", tagged]:
                members = [(of(member), tag) for tag, member in tagged]
                tags.update((member.kind, tag) for member, tag in members)
                return Union(member for member, _ in members)
        return _FIXED[int(data)]

    for made, (_, _, embeds, fields) in zip(objects, table, strict=True):
        made.embeds = set(embeds)
        made.fields = {name: of(field) for name, field in fields.items()}
    return objects, tags
