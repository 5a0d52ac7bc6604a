"""`list` and `tuple`."""

import operator
from typing import Any

from outply.native.compiler.lib import sorting
from outply.native.compiler.lib.copying import cloned_items
from outply.native.compiler.lib.intrinsics import (
    Buffer,
    ByValue,
    Items,
    address,
    buffer_like,
    cold,
    context,
    copy_items,
    count_parts,
    is_constant,
    is_fixed,
    is_noted,
    item_words,
    layout,
    models,
    object_at,
    replaced,
    shared,
    trap,
    unchecked,
    visit,
)
from outply.native.compiler.lib.keys import write, write_int
from outply.native.compiler.lib.sequences import Sequence, is_rarely, place

_EXACT = -1
"""The capacity of a list that has never grown. Its copies get no room to spare."""
_SPARE = 2
_FIRST_WORDS = 56
"""Room costs nothing until it is used, and this holds the moves of most positions."""


@shared
@unchecked
def _copy(target: Any, source: Any, count: int, stride: int) -> None:
    """Between buffers whose types may differ."""
    for at in range(count):
        target[at] = source[at * stride]


@models(list)
class List(Sequence):
    __hash__ = None
    exact_fields = ("length", "capacity")

    length: int
    capacity: int
    items: Any

    def __init__(self, length: int) -> None:
        """Its items are yet to be set."""
        self.length, self.capacity, self.items = length, _EXACT, Buffer(length)
        if is_constant(length) and length == 0:
            self._reserve()

    def _reserve(self) -> None:
        """The first list of moves is built where the kernel wants them. See `kernel._listed`."""
        own, size = context(), max(item_words(self.items), 1)
        if is_noted(self) and size == layout("flat_move") and own.offered >= _FIRST_WORDS:
            self.items, self.capacity, own.offered = (
                object_at(own.offer, self.items),
                own.offered,
                0,
            )
        else:
            self.capacity = _FIRST_WORDS // size
            self.items = buffer_like(self.items, self.capacity)

    @staticmethod
    def parts_of(value: list[Any]) -> dict[str, Any]:
        return {"length": len(value), "capacity": _EXACT, "items": Items(value)}

    @staticmethod
    def value_of(length: int, capacity: int, items: Any) -> list[Any]:
        return [items[at] for at in range(length)]

    @unchecked
    def __clone__(self) -> None:
        if self.capacity == _EXACT:
            self.items = cloned_items(self.items, self.length, 0)
        else:
            self.items = cloned_items(self.items, self.length, _SPARE)
            self.capacity = self.length + _SPARE

    def __key__(self) -> None:
        _write_items(self.items, self.length)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self.items[place(index, self.length)]
        first, count, stride = index.span(self.length)
        made = List(count)
        _copy(made.items, self.items + first, count, stride)
        return made

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            self._assign(index, list(value))
        else:
            self.items[place(index, self.length)] = value

    @shared
    def _assign(self, index: Any, given: Any) -> None:
        first, count, stride = index.span(self.length)
        if stride == 1:
            self._resize(first + count, len(given) - count)
        elif count != len(given):
            raise ValueError
        for at in range(len(given)):
            self.items[first + at * stride] = given.items[at]

    @shared
    def _resize(self, at: int, change: int) -> None:
        """Move the items from `at` on."""
        if change > 0 and self.length + change > self.capacity:
            self._grow(self.length + change)
        copy_items(self.items + (at + change), self.items + at, self.length - at)
        self.length += change

    @cold
    @unchecked
    def _grow(self, least: int) -> None:
        capacity = max(2 * self.length, least, 8)
        if self.capacity > 0 and address(self.items + self.capacity) == address(context().top):
            buffer_like(self.items, capacity - self.capacity)  # It was made last, so it can stay.
            self.capacity = capacity
            return
        items = buffer_like(self.items, capacity)
        copy_items(items, self.items, self.length)
        self.items, self.capacity = items, capacity

    def __delitem__(self, index: Any) -> None:
        if not isinstance(index, slice):
            return self._resize(place(index, self.length) + 1, -1)
        first, count, stride = index.span(self.length)
        if stride == 1:
            return self._resize(first + count, -count)
        for done in range(count):
            self._resize(first + done * stride - (done if stride > 0 else 0) + 1, -1)
        return None

    @unchecked
    def append(self, value: Any) -> None:
        length = self.length
        if is_rarely(length >= self.capacity):
            self._grow(length + 1)
        self.items[length] = value
        self.length = length + 1

    def extend(self, values: Any) -> None:
        if is_fixed(values):
            visit(values, self.append)
        elif isinstance(values, List):  # It may be this very list.
            for at in range(values.length):
                self.append(values.items[at])
        else:
            for value in values:
                self.append(value)

    def insert(self, index: Any, value: Any) -> None:
        at = slice(index, None).indices(self.length)[0]
        self._resize(at, 1)
        self.items[at] = value

    def pop(self, index: Any = None) -> Any:
        at = place(-1 if index is None else index, self.length)
        value = self.items[at]
        if index is None:
            self.length = at
        else:
            self._resize(at + 1, -1)
        return value

    def pop_first(self) -> Any:
        value = self[0]
        self.items, self.length = self.items + 1, self.length - 1
        self.capacity = max(self.capacity - 1, _EXACT)
        return value

    def remove(self, value: Any) -> None:
        self._resize(self.index(value) + 1, -1)

    def clear(self) -> None:
        self.length = 0

    def copy(self) -> Any:
        return self[:]

    __copy__ = copy

    @shared
    def reverse(self) -> None:
        for at in range(self.length // 2):
            other = self.length - 1 - at
            self.items[at], self.items[other] = self.items[other], self.items[at]

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        if key is None and not reverse:
            return sorting.sort(self.items, self.length, _less)
        pairs = Buffer(self.length)
        for at in range(self.length):
            pairs[at] = self.items[at] if key is None else key(self.items[at]), self.items[at]
        sorting.sort(pairs, self.length, _greater_key if reverse else _lesser_key)
        for at in range(self.length):
            self.items[at] = pairs[at][1]
        return None

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, List):
            return NotImplemented
        made = List(self.length + other.length)
        _copy(made.items, self.items, self.length, 1)
        _copy(made.items + self.length, other.items, other.length, 1)
        return made

    def __iadd__(self, other: Any) -> Any:
        self.extend(other)
        return self

    def __mul__(self, times: Any) -> Any:
        times = max(operator.index(times), 0) if self.length else 0
        made = List(self.length * times)
        for at in range(self.length):
            for done in range(times):
                made.items[done * self.length + at] = self.items[at]
        return made

    __rmul__ = __mul__

    def __imul__(self, times: Any) -> Any:
        self[:] = self * times
        return self


def _less(one: Any, other: Any) -> Any:
    if (isinstance(one, float) and one != one) or (isinstance(other, float) and other != other):
        trap("sorts a NaN", "Leave it out first.")
    return one < other


def _lesser_key(one: Any, other: Any) -> Any:
    return _less(one[0], other[0])


def _greater_key(one: Any, other: Any) -> Any:
    return _less(other[0], one[0])


@shared
def _write_items(items: Any, count: int) -> None:
    write_int(count)
    for at in range(count):
        write(items[at])


def list_of(items: Any) -> Any:
    """From a fixed tuple."""
    made = List(len(items))
    _put_parts(made.items, items, 0)
    return made


def _put_parts(buffer: Any, items: Any, at: int) -> None:
    if len(items) == 1:
        buffer[at] = items[0]
    elif len(items):
        half = len(items) // 2
        _put_parts(buffer, items[:half], at)
        _put_parts(buffer, items[half:], at + half)


@models(list)
def _list(items: Any = ()) -> Any:
    if is_fixed(items):
        return list_of(items)
    if isinstance(items, (List, Tuple)):
        made = List(items.length)
        _copy(made.items, items.items, items.length, 1)
    else:
        made = List(0)
        for item in items:
            made.append(item)
    return made


@models(tuple)
class Tuple(Sequence, ByValue):
    """A tuple whose length may vary. Its methods serve fixed tuples too."""

    length: int
    items: Any

    @staticmethod
    def parts_of(value: tuple[Any, ...]) -> dict[str, Any]:
        return {"length": len(value), "items": Items(value)}

    @staticmethod
    def value_of(length: int, items: Any) -> tuple[Any, ...]:
        return tuple(items[at] for at in range(length))

    def __len__(self) -> int:
        return count_parts(self) if is_fixed(self) else self.length

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self.items[place(index, self.length)]
        first, count, stride = index.span(self.length)
        items = self.items + first
        if stride != 1:
            items = buffer_like(items, count)
            _copy(items, self.items + first, count, stride)
        return Tuple(count, items)

    def __add__(self, other: Any) -> Any:
        return _frozen(_list(self) + _list(other)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        return _frozen(_list(self) * times)

    __rmul__ = __mul__

    @classmethod
    def _make(cls, items: Any) -> Any:
        return cls(*items)

    def _replace(self, **changes: Any) -> Any:
        return replaced(self, changes)


def _frozen(listed: List) -> Tuple:
    """From a list that nothing else holds."""
    return Tuple(listed.length, listed.items)


@models(tuple)
def _tuple(items: Any = ()) -> Any:
    if is_fixed(items):
        return items[:]
    return items if isinstance(items, Tuple) else _frozen(_list(items))
