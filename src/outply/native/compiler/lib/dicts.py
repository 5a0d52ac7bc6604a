"""`dict` and its views. The entries lie in order, and an open-addressed index leads to them."""

import array
import types
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib import tables
from outply.native.compiler.lib.hashing import hash_of, plain_hash
from outply.native.compiler.lib.intrinsics import (
    Buffer,
    ByValue,
    Items,
    Pointer,
    allocate,
    buffer_like,
    cold,
    dispatch,
    keywords_of,
    models,
    new_like,
    note,
    shared,
    special,
    trap,
    unchecked,
    visit,
)
from outply.native.compiler.lib.iterables import MISSING
from outply.native.compiler.lib.sequences import is_same
from outply.native.compiler.lib.tables import DELETED, Table

_LEAST_INDEX, _SPARE = 16, 2
_SPREAD = 0x2545F4914F6CDD1D


@models(dict)
class Dict(Table):
    room: int
    """For entries."""
    mask: int
    index: Pointer
    """Each word is an entry's place, or -1."""

    def __init__(self) -> None:
        self.length = self.size = 0
        self.is_foreign, self.room, self.mask = False, _LEAST_INDEX // 2, _LEAST_INDEX - 1
        self.hashes, self.entries = allocate(_LEAST_INDEX // 2), Buffer(_LEAST_INDEX // 2)
        self.index = tables.filled_words(_LEAST_INDEX, -1)

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        own = list(map(plain_hash, value))
        hashes, index = [each or 0 for each in own], [-1] * _index_size(len(own))
        for at, each in enumerate(() if None in own else hashes):
            _link(index, len(index) - 1, each, at)
        return {
            "length": len(own),
            "size": len(own),
            "room": len(own),
            "mask": len(index) - 1,
            "is_foreign": None in own,
            "entries": Items(value.items()),
            "hashes": _words(hashes),
            "index": _words(index),
        }

    @classmethod
    def value_of(cls, size: int, hashes: Any, entries: Any, **_: Any) -> Any:
        return cls.python_type(dict(entries[at] for at in range(size) if hashes[at] != DELETED))

    def key_at(self, at: int) -> Any:
        return self.entries[at][0]

    def __clone__(self) -> None:
        self._detach(True)

    @unchecked
    def _detach(self, is_deep: bool) -> None:
        self.room = min(self.size + _SPARE, self.mask + 1 >> 1)
        self.detach(self.room, is_deep)
        self.index = tables.copied_words(self.index, self.mask + 1, self.mask + 1)

    def copy(self) -> Any:
        twin = new_like(self)
        twin._detach(False)
        return twin

    __copy__ = copy

    def find(self, key: Any) -> int:
        """Its place, or -1."""
        hashed = hash_of(key)
        return self.scan(key) if self.is_foreign else self._probe(key, hashed)

    @shared
    @unchecked
    def _probe(self, key: Any, hashed: int) -> int:
        slot = _first_slot(hashed)
        while True:
            at = self.index[slot & self.mask]
            if at < 0 or (self.hashes[at] == hashed and is_same(self.entries[at][0], key)):
                return at
            slot += 1

    @cold
    @unchecked
    def _rebuild(self) -> None:
        """With no deleted entries, and room for more."""
        mask = _index_size(self.length + (self.length >> 2)) - 1
        room, count = mask + 1 >> 1, 0
        hashes, entries = allocate(room), buffer_like(self.entries, room)
        index = tables.filled_words(mask + 1, -1)
        for at in range(self.size):
            if self.hashes[at] != DELETED:
                hashed = hash_of(self.entries[at][0]) if self.is_foreign else self.hashes[at]
                hashes[count], entries[count] = hashed, self.entries[at]
                _link(index, mask, hashed, count)
                count += 1
        self.hashes, self.entries, self.index, self.mask = hashes, entries, index, mask
        self.size, self.room, self.is_foreign = count, room, False

    @shared
    @unchecked
    def __setitem__(self, key: Any, value: Any) -> None:
        if self.is_foreign:
            self._rebuild()
        hashed = hash_of(key)
        at = self._probe(key, hashed)
        if at >= 0:
            self.entries[at] = self.entries[at][0], value
            return
        if self.size == self.room:
            self._rebuild()
        self.admit(key)
        at = self.size
        self.length, self.size = self.length + 1, at + 1
        self.hashes[at], self.entries[at] = hashed, (key, value)
        _link(self.index, self.mask, hashed, at)

    def __getitem__(self, key: Any) -> Any:
        at = self.find(key)
        return self.entries[at][1] if at >= 0 else self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError

    def __contains__(self, key: Any) -> bool:
        return self.find(key) >= 0

    def get(self, key: Any, default: Any = None) -> Any:
        at = self.find(key)
        return self.entries[at][1] if at >= 0 else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        at = self.find(key)
        if at >= 0:
            return self.entries[at][1]
        self[key] = default
        return default

    def take(self, at: int) -> Any:
        """Delete an entry, and return it."""
        self.length -= 1
        self.hashes[at] = DELETED
        return self.entries[at]

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        at = self.find(key)
        if at >= 0:
            return self.take(at)[1]
        if default is MISSING:
            raise KeyError
        return default

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def popitem(self) -> Any:
        for at in self.backwards():
            return self.take(at)
        raise KeyError

    def clear(self) -> None:
        self.length = self.size = 0
        self._rebuild()

    def update(self, other: Any = (), /, **named: Any) -> None:
        for key, value in dispatch(_pairs_of, other):
            self[key] = value
        visit(keywords_of(named), lambda pair: self.__setitem__(*pair))

    @staticmethod
    def fromkeys(given: Any, value: Any = None) -> Any:
        made = Dict()
        for key in given:
            made[key] = value
        return made

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        Dict.update(self, other)
        return self

    def __eq__(self, other: Any) -> Any:
        return self._equals(other) if isinstance(other, dict) else NotImplemented

    @shared
    def _equals(self, other: Any) -> bool:
        for at in range(self.size if self.length == other.length else 0):
            if self.holds(at):
                found = other.find(self.entries[at][0])
                if found < 0 or not is_same(self.entries[at][1], other.entries[found][1]):
                    return False
        return self.length == other.length

    def backwards(self) -> Iterator[int]:
        note(self)
        for at in range(self.size - 1, -1, -1):
            if at < self.size and self.holds(at):
                yield at

    def __start__(self) -> Any:
        note(self)
        return 0, self.length

    def __step__(self, cursor: Any) -> Any:
        return Keys(self).__step__(cursor)

    def __reversed__(self) -> Any:
        return reversed(Keys(self))

    def keys(self) -> Any:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Pairs(self)


def _pairs_of(other: Any) -> Any:
    if isinstance(other, Dict):
        return other.items()
    return other if special(other, "keys") is None else ((x, other[x]) for x in other.keys())  # noqa: SIM118


@models(dict)
def _dict(other: Any = (), /, **named: Any) -> Any:
    if type(other) is dict and not len(named):
        return other.copy()
    made = Dict()
    made.update(other, **named)
    return made


@models(types.MappingProxyType)
class Proxy(Dict):
    """It is only ever read."""


class View(ByValue):
    source: Any

    def __clone__(self) -> Any:
        trap("copies a view of a dict, or keeps one in a state", "Make a list of it.")

    def __len__(self) -> int:
        return self.source.length

    def __start__(self) -> Any:
        return self.source.__start__()

    def __step__(self, cursor: Any) -> Any:
        found = self.source.step_from(cursor)
        return None if found is None else (self.part(self.source.entries[found[0]]), found[1])

    def __reversed__(self) -> Iterator[Any]:
        return (self.part(self.source.entries[at]) for at in self.source.backwards())

    def in_any_order(self) -> Iterator[Any]:
        for at in range(self.source.size):
            if self.source.holds(at):
                yield self.part(self.source.entries[at])

    def __contains__(self, wanted: Any) -> bool:
        return any(is_same(each, wanted) for each in self.in_any_order())


@models(type({}.values()))
class Values(View):
    def part(self, entry: Any) -> Any:
        return entry[1]


@models(type({}.items()))
class Pairs(View):
    def part(self, entry: Any) -> Any:
        return entry

    def _as_set(self) -> Any:
        return set(self)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, (set, frozenset, Pairs)):
            return NotImplemented
        return len(self) == len(other) and self <= other

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, (set, frozenset, Pairs)):
            return NotImplemented
        return all(each in other for each in self.in_any_order())

    def __ge__(self, other: Any) -> Any:
        if not isinstance(other, (set, frozenset, Pairs)):
            return NotImplemented
        return all(each in self for each in other.in_any_order())

    def __sub__(self, other: Any) -> Any:
        return self._as_set()._subtract(other)

    def __rsub__(self, other: Any) -> Any:
        return set(other)._subtract(self)

    def __or__(self, other: Any) -> Any:
        return self._as_set()._update(other)

    def __ror__(self, other: Any) -> Any:
        return set(other)._update(self)

    def __and__(self, other: Any) -> Any:
        if type(other) is set and len(self) <= len(other):
            return other.intersection(self)
        if isinstance(other, Pairs) and len(other) > len(self):
            return {each for each in self if each in other}
        return {each for each in other if each in self}

    __rand__ = __and__

    def isdisjoint(self, other: Any) -> bool:
        return not any(each in self for each in other)


@models(type({}.keys()))
class Keys(Pairs):
    def __xor__(self, other: Any) -> Any:
        return self._as_set()._toggle(other)

    def part(self, entry: Any) -> Any:
        return entry[0]

    def _as_set(self) -> Any:
        return set(self.source if type(self.source) is dict else self)

    def __contains__(self, key: Any) -> bool:
        return key in self.source


def _index_size(length: int) -> int:
    return max(_LEAST_INDEX, 2 << length.bit_length())


@unchecked
def _first_slot(hashed: int) -> int:
    return hashed * _SPREAD >> 32 & (1 << 31) - 1


@unchecked
def _link(index: Pointer, mask: int, hashed: int, at: int) -> None:
    """Python runs this too."""
    slot = _first_slot(hashed)
    while index[slot & mask] >= 0:
        slot += 1
    index[slot & mask] = at


def _words(numbers: list[int]) -> memoryview:
    return memoryview(array.array("q", numbers))
