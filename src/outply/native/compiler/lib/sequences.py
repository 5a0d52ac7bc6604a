"""What lists and tuples share: indexing, searching and comparing."""

import operator
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    address,
    game_setting,
    is_fixed,
    is_object,
    llvm,
    shared,
    trap,
    unchecked,
)


@unchecked
def place(index: Any, length: int) -> int:
    """An index from either end, checked."""
    at = index + 0 if isinstance(index, int) else operator.index(index)
    if not game_setting("runtime_checks"):
        return at + length if is_rarely(at < 0) else at
    if is_rarely(llvm(bool, "icmp uge i64 {}, {}", at, length)):
        at += length
        if llvm(bool, "icmp uge i64 {}, {}", at, length):
            raise IndexError
    return at


def is_rarely(condition: bool) -> bool:
    return llvm(int, "call i64 @llvm.expect.i64(i64 {}, i64 0)", condition) != 0


def is_same(one: Any, other: Any) -> Any:
    """Containers take an item for equal to itself, whatever its `==` says."""
    if isinstance(one, float) and isinstance(other, float) and one != one and other != other:
        trap("looks for a NaN among items", "Use math.isnan().")
    return (is_object(one) and is_object(other) and address(one) == address(other)) or one == other


class Sequence:
    """What lists and tuples share. A fixed tuple has no fields, so all goes by `len` and index."""

    def __start__(self: Any) -> int:
        return 0

    @unchecked
    def __step__(self: Any, at: int) -> Any:
        if at >= len(self):
            return None
        return self[at] if is_fixed(self) else self.items[at], at + 1

    def __reversed__(self: Any) -> Iterator[Any]:
        return _backwards(self, len(self))

    def count(self: Any, wanted: Any) -> int:
        count = 0
        for item in self:
            if is_same(item, wanted):
                count += 1
        return count

    def index(self: Any, wanted: Any, start: Any = None, stop: Any = None) -> int:
        first, end, _ = slice(start, stop).indices(len(self))
        for at in range(first, end):
            if is_same(self[at], wanted):
                return at
        raise ValueError

    def __eq__(self: Any, other: Any) -> Any:
        return _equal(self, other) if _is_like(self, other) else NotImplemented

    def __lt__(self: Any, other: Any) -> Any:
        return _ordered(self, other, operator.lt) if _is_like(self, other) else NotImplemented

    def __le__(self: Any, other: Any) -> Any:
        return _ordered(self, other, operator.le) if _is_like(self, other) else NotImplemented

    def __gt__(self: Any, other: Any) -> Any:
        return _ordered(self, other, operator.gt) if _is_like(self, other) else NotImplemented

    def __ge__(self: Any, other: Any) -> Any:
        return _ordered(self, other, operator.ge) if _is_like(self, other) else NotImplemented


def _is_like(one: Any, other: Any) -> bool:
    return isinstance(other, list) if isinstance(one, list) else isinstance(other, tuple)


def _backwards(items: Any, at: int) -> Iterator[Any]:
    while 0 < at <= len(items):
        at -= 1
        yield items[at]


@shared
def _equal(one: Any, other: Any) -> bool:
    if len(one) != len(other):
        return False
    for at in range(len(one)):
        if not is_same(one[at], other[at]):
            return False
    return True


@shared
def _ordered(one: Any, other: Any, compare: Any) -> Any:
    if is_fixed(one) and is_fixed(other):
        return _ordered_parts(one, other, compare)
    for at in range(min(len(one), len(other))):
        if not is_same(one[at], other[at]):
            return compare(one[at], other[at])
    return compare(len(one), len(other))


def _ordered_parts(one: Any, other: Any, compare: Any) -> Any:
    if not len(one) or not len(other):
        return compare(len(one), len(other))
    if is_same(one[0], other[0]):
        return _ordered_parts(one[1:], other[1:], compare)
    return compare(one[0], other[0])
