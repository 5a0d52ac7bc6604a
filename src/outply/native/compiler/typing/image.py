"""Marshalling: Python's values to and from the memory in which compiled code holds them."""

import ctypes
import struct
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, cast

from outply.native.compiler.lib.intrinsics import Address, Buffer, Items, Text
from outply.native.compiler.typing import values, widths
from outply.native.compiler.typing.types import (
    ADDRESS,
    COUNT,
    FLOAT,
    INT,
    ITEM,
    NO_POINTER,
    POINTER,
    UNBOUND,
    Const,
    Object,
    Opaque,
    Scalar,
    Struct,
    Type,
    Union,
    members,
)
from outply.native.compiler.typing.values import Parts

_DOUBLE, _INT64 = struct.Struct("d"), struct.Struct("q")
_LEAST_MEANT_NEGATIVE = -(1 << 32)


class Misfit(Exception):
    """A value is not of the type that the code was compiled for."""


class Offset(int):
    """A pointer to a word of the image itself."""


class Image:
    """Objects, laid out one after another."""

    def __init__(
        self, tags: dict[Hashable, int], *, is_unsigned: bool = False, stands_alone: bool = False
    ) -> None:
        """Unless it `stands_alone`, it points to memory that never changes, and holds no copy."""
        self.words: list[int] = []
        self._stands_alone, self.has_history = stands_alone, False
        self._tags, self._is_unsigned = tags, is_unsigned
        self._placed: dict[tuple[int, Object], tuple[Any, Offset | None]] = {}
        """Where each object lies; or None if it is embedded, so that nothing may point to it."""

    def located(self, address: int) -> list[int]:
        """The words, for when the first lies at this address."""
        return relocated(self.words, address)

    def words_of(self, value: Any, wanted: Type) -> list[int]:
        """Whatever they point to is added to the image."""
        value = values.wrapped(value) if self._is_unsigned else value
        if self._stands_alone and wanted is ADDRESS and type(value) is Address and value:
            return [self._chain(value.words[::2])]
        if isinstance(wanted, Scalar) and type(value) is wanted.cls is not memoryview:
            return _number_words(value, wanted)
        if isinstance(wanted, Const) and not isinstance(wanted, Opaque):
            is_same = values.is_literal(value) and Const(value).key() == wanted.key()
            if is_same or value is wanted.value:
                return []
            raise Misfit
        for member in members(wanted):
            try:
                found = self._member(value, member, is_alone=member is wanted)
            except Misfit:
                continue
            if not isinstance(wanted, Union):
                return found
            words = [self._tags[member.kind]] + [0] * (len(wanted.words) - 1)
            for place, word in zip(wanted.places(member), found, strict=True):
                words[place] = word
            return words
        raise Misfit

    def _member(self, value: Any, wanted: Type, *, is_alone: bool) -> list[int]:
        if wanted is NO_POINTER and type(value) is memoryview and not len(value):
            return []
        if wanted is POINTER and type(value) is memoryview:
            if value.readonly and not self._stands_alone:
                (lent := Address(cast(Any, value.obj).buffer_info()[0])).words = value
                return [lent]
            return [self._add(value.tolist()) if len(value) else 0]
        if isinstance(wanted, Scalar | Const) and not isinstance(wanted, Opaque):
            if is_alone:
                raise Misfit
            return self.words_of(value, wanted)
        if type(value) is Items:
            return [self._add(self._items(value, wanted) or [0])]
        if values.is_symbol(value) or (type(value) is not str and values.is_literal(value)):
            raise Misfit
        if isinstance(wanted, Object) and (id(value), wanted.root) in self._placed:
            if (at := self._placed[id(value), wanted.root][1]) is None:
                raise Misfit
            return [at]
        is_fixed = isinstance(wanted, Struct) and wanted.cls is tuple
        parts = values.parts_of(value, is_fixed=is_fixed)
        if parts is None and isinstance(wanted, Opaque):
            return []
        if parts is None or not isinstance(wanted, Struct | Object) or parts.cls is not wanted.cls:
            raise Misfit
        if isinstance(wanted, Object):
            return [self.place(value, wanted, parts)]
        if len(parts.values) != len(wanted.items):
            raise Misfit
        pairs = zip(parts.values.values(), wanted.items, strict=True)
        return [word for part, item in pairs for word in self.words_of(part, item)]

    def reserve(self, value: Any, wanted: Object, size: int) -> Offset:
        """Add room for an object."""
        at = self._add([0] * max(size, 1))
        self._placed[id(value), wanted.root] = value, at
        return at

    def place(self, value: Any, wanted: Object, parts: Parts) -> Offset:
        """Add an object."""
        at = self.reserve(value, wanted, wanted.offsets()[1])
        words = self._contents(wanted, parts.values)
        self.words[at : at + len(words)] = words
        return at

    def _contents(self, wanted: Object, given: dict[str, Any]) -> list[int]:
        if not given.keys() <= wanted.root.fields.keys():
            raise Misfit
        return [
            word
            for name in wanted.root.fields
            for word in (
                self.field_words(given.get(name, UNBOUND.value), wanted, name)
                if wanted.is_open or name in given
                else [0] * wanted.size_of(name)
            )
        ]

    def field_words(self, value: Any, holder: Object, name: str) -> list[int]:
        field = holder.root.fields[name]
        if field is INT and type(value) is int and -(1 << 63) <= value < 1 << 63:
            return [value]
        if name not in holder.root.embeds or not isinstance(field, Object):
            return self.words_of(value, field)
        if type(value) is Items:
            if Const(len(value) + value.spare).key() != field.root.fields[COUNT].key():
                raise Misfit
            return self._items(value, field) or [0]
        parts = (
            values.parts_of(value) if type(value) is list or not values.is_symbol(value) else None
        )
        if parts is None or parts.cls is not field.cls:
            raise Misfit
        self.embed(value, field)
        return self._contents(field, parts.values) or [0]

    def embed(self, value: Any, held: Any) -> None:
        """Note that an object lies inside another, so that nothing else may hold it."""
        if (id(value), held.root) in self._placed:
            raise Misfit
        self._placed[id(value), held.root] = value, None

    def _items(self, items: Items, wanted: Type) -> list[int]:
        if not isinstance(wanted, Object) or wanted.cls is not Buffer:
            raise Misfit
        if items and ITEM not in wanted.root.fields:
            raise Misfit
        is_plain = wanted.root.fields.get(ITEM) is INT and {*map(type, items)} == {int}
        if is_plain and min(items) >= -(1 << 63) and max(items) < 1 << 63:
            return items + [0] * items.spare
        words = [word for each in items for word in self.field_words(each, wanted, ITEM)]
        return words + [0] * items.spare * wanted.size_of(ITEM)

    def _chain(self, keys: Iterable[int]) -> int:
        """A `History`'s nodes. Returns the last."""
        latest = 0
        for key in keys:
            latest = self._add([values.wrapped(key), latest])
        self.has_history = True
        return latest

    def _add(self, words: list[int]) -> Offset:
        self.words += words
        return Offset(len(self.words) - len(words))


def _number_words(number: Any, wanted: Scalar) -> list[int]:
    if wanted is FLOAT:
        return [_INT64.unpack(_DOUBLE.pack(number))[0]]
    if -(1 << 63) <= number < 1 << 63 and len(wanted.words) == 1:
        return [number if type(number) is Address else int(number)]
    if widths.of_int(number) > 64 * len(wanted.words):
        raise Misfit
    data = number.to_bytes(8 * len(wanted.words), "little", signed=True)
    return list(struct.unpack(f"<{len(wanted.words)}q", data))


def relocated(words: list[int], address: int) -> list[int]:
    return [address + 8 * word if type(word) is Offset else word for word in words]


class _Array:
    """A `Buffer` or a `Pointer`, as a class's `value_of` is given it."""

    def __init__(self, read: Callable[[int], Any]) -> None:
        self._read = read

    def __getitem__(self, index: int) -> Any:
        return self._read(index)


class Reader:
    def __init__(self, tags: dict[Hashable, int], *, is_unsigned: bool = False) -> None:
        self._tags, self._is_unsigned = tags, is_unsigned
        self._made: dict[int, Any] = {}

    def read(self, address: int, held: Type) -> Any:
        words = (ctypes.c_int64 * len(held.words)).from_address(address)
        return self._value(iter(words), held)

    def field(self, address: int, holder: Object, name: str) -> Any:
        held = holder.root.fields[name]
        if name in holder.root.embeds and isinstance(held, Object):
            return Reader(self._tags, is_unsigned=self._is_unsigned)._object(address, held.root)
        return self.read(address, held)

    def _value(self, words: Iterator[int], held: Type) -> Any:
        if isinstance(held, Const):
            return held.value
        if isinstance(held, Union):
            own = [next(words) for _ in held.words]
            member = next(x for x in members(held) if self._tags[x.kind] == own[0])
            return self._value((own[place] for place in held.places(member)), member)
        if isinstance(held, Struct):
            return self._struct(held.cls, [self._value(words, each) for each in held.items])
        if held.kind is int:
            data = struct.pack(f"<{len(held.words)}q", *(next(words) for _ in held.words))
            number = int.from_bytes(data, "little", signed=True)
            is_bitboard = self._is_unsigned and number < _LEAST_MEANT_NEGATIVE
            return number + (1 << 64) if is_bitboard else number
        word = next(words) if held.words else 0
        if isinstance(held, Object):
            return self._object(word, held.root)
        if held.kind is memoryview:
            return _Array(lambda index: self.read(word + 8 * index, INT))
        assert isinstance(held, Scalar)
        return _DOUBLE.unpack(_INT64.pack(word))[0] if held is FLOAT else held.cls(word)

    def _struct(self, cls: Any, parts: list[Any]) -> Any:
        if cls is Text:
            code, letters = parts
            if code >= 0:
                return code.to_bytes(8, "little")[: code >> 56].decode("latin-1")
            return "".join(chr(letters[index]) for index in range(-code))
        if isinstance(cls, type) and issubclass(cls, tuple):
            return tuple.__new__(cls, parts)
        if not hasattr(cls, "value_of"):
            raise Misfit
        return cls.value_of(**dict(zip(values.part_names(cls), parts, strict=True)))

    def _object(self, address: int, held: Object) -> Any:
        if held.cls is Buffer:
            return _Array(lambda at: self.field(address + 8 * at * held.size_of(ITEM), held, ITEM))
        if address not in self._made:
            if held.is_open:
                self._made[address] = object.__new__(held.cls)
            elif not hasattr(held.cls, "value_of"):
                raise Misfit
            offsets = held.offsets()[0]
            fields = {x: self.field(address + 8 * at, held, x) for x, at in offsets.items()}
            if not held.is_open:
                self._made[address] = held.cls.value_of(**fields)
            for name, value in fields.items() if held.is_open else ():
                if value is not UNBOUND.value:
                    object.__setattr__(self._made[address], name, value)
        return self._made[address]
