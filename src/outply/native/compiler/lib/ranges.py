"""`range` and `slice`."""

import operator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    ByValue,
    is_constant,
    llvm,
    models,
    shared,
    unchecked,
)


@models(range)
class Range(ByValue):
    first: int
    end: int
    stride: int

    start = property(lambda self: self.first)
    stop = property(lambda self: self.end)
    step = property(lambda self: self.stride)

    @staticmethod
    def parts_of(value: range) -> dict[str, Any]:
        return {"first": value.start, "end": value.stop, "stride": value.step}

    @staticmethod
    def value_of(first: int, end: int, stride: int) -> range:
        return range(first, end, stride)

    def __start__(self) -> int:
        return self.first

    def __step__(self, at: int) -> tuple[int, int] | None:
        if at < self.end if self.stride > 0 else at > self.end:
            return at, at + self.stride
        return None

    def __len__(self) -> int:
        if self.stride > 0:
            return max(0, (self.end - self.first - 1) // self.stride + 1)
        return max(0, (self.first - self.end - 1) // -self.stride + 1)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            first, end, stride = index.indices(len(self))
            own = self.stride
            return Range(self.first + first * own, self.first + end * own, stride * own)
        index = operator.index(index)
        index += len(self) if index < 0 else 0
        if not 0 <= index < len(self):
            raise IndexError
        return self.first + index * self.stride

    def __contains__(self, value: Any) -> bool:
        if not isinstance(value, int):
            return any(each == value for each in self)
        if self.stride > 0:
            return self.first <= value < self.end and (value - self.first) % self.stride == 0
        return self.end < value <= self.first and (value - self.first) % self.stride == 0

    def count(self, value: Any) -> int:
        return int(value in self)

    def index(self, value: Any) -> int:
        if value not in self:
            raise ValueError
        return (int(value) - self.first) // self.stride

    def __eq__(self, other: Any) -> Any:
        return list(self) == list(other) if isinstance(other, range) else NotImplemented

    def __reversed__(self) -> Any:
        last = self.first + (len(self) - 1) * self.stride
        return iter(Range(last, self.first - self.stride, -self.stride))


@models(range)
def _range(first: Any, end: Any = None, stride: Any = 1) -> Range:
    if end is None:
        return Range(0, operator.index(first), 1)
    if stride == 0:
        raise ValueError
    return Range(operator.index(first), operator.index(end), operator.index(stride))


@models(slice)
class Slice(ByValue):
    first: Any
    end: Any
    stride: Any

    start = property(lambda self: self.first)
    stop = property(lambda self: self.end)
    step = property(lambda self: self.stride)

    @staticmethod
    def parts_of(value: slice) -> dict[str, Any]:
        return {"first": value.start, "end": value.stop, "stride": value.step}

    def indices(self, length: int) -> tuple[int, int, int]:
        stride = 1 if self.stride is None else operator.index(self.stride)
        if stride == 0:
            raise ValueError
        low, high = (0, length) if stride > 0 else (-1, length - 1)
        first = _bound(self.first, low if stride > 0 else high, low, high, length)
        return first, _bound(self.end, high if stride > 0 else low, low, high, length), stride

    def span(self, length: int) -> tuple[int, int, int]:
        """The first index, how many there are, and the stride."""
        first, end, stride = self.indices(length)
        if is_constant((first, end, stride)):
            return first, len(Range(first, end, stride)), stride
        return first, max(0, end - first) if stride == 1 else _count(first, end, stride), stride


@shared
def _count(first: int, end: int, stride: int) -> int:
    return len(Range(first, end, stride))


@unchecked
def _bound(given: Any, default: int, low: int, high: int, length: int) -> int:
    if given is None:
        return default
    index = operator.index(given)
    if not is_constant(index):  # Without branches there is less to compile.
        index = llvm(
            int, "call i64 @llvm.smax.i64(i64 {}, i64 {})", index + (index < 0) * length, low
        )
        return llvm(int, "call i64 @llvm.smin.i64(i64 {}, i64 {})", index, high)
    if index < 0:
        return index + length if index + length > low else low
    return index if index < high else high


@models(slice)
def _slice(first: Any, *rest: Any) -> Slice:
    if not len(rest):
        return Slice(None, first, None)
    return Slice(first, rest[0], rest[1] if len(rest) > 1 else None)
