"""How one value of a field or constant lies in 64-bit words."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from outply.native.primitives import float_to_bits
from outply.native.refusal import NUMBERS_ONLY, Refusal

NUMBER_KINDS = ("bool", "int", "float")
"""From narrowest to widest."""
MAX_TUPLE_LENGTH = 16
MAX_NESTING = 16
INT64_RANGE = range(-(1 << 63), 1 << 63)


@dataclass(frozen=True)
class Shape:
    """A number; a `tuple` of parts; a `list` of items; or a NumPy `array`.

    A list whose length is None differs in length from its siblings. It lies elsewhere, and in its
    place stand two words: how far on it starts, and its length.
    """

    kind: str
    parts: tuple["Shape", ...] = ()
    length: int | None = None
    was_list: bool = True
    """False for a long tuple or a set that is laid out as a list."""
    dtype: str = ""
    dimensions: tuple[int, ...] = ()

    @property
    def item(self) -> "Shape":
        return self.parts[0]

    @property
    def words(self) -> int:
        if self.kind == "tuple":
            return sum(part.words for part in self.parts)
        if self.kind == "list":
            return 2 if self.length is None else self.length * self.item.words
        if self.kind == "array":
            return -(-math.prod(self.dimensions) * np.dtype(self.dtype).itemsize // 8)
        return 1

    @property
    def rank(self) -> int:
        """How many levels of list there are."""
        return 1 + self.item.rank if self.kind == "list" else 0

    @property
    def is_ragged(self) -> bool:
        return self.kind == "list" and (self.length is None or self.item.is_ragged)

    def widened(self, kind: str) -> "Shape":
        """The same shape, able to hold numbers of this kind."""
        if self.kind in NUMBER_KINDS:
            return Shape(max(self.kind, kind, key=NUMBER_KINDS.index))
        return replace(self, parts=tuple(part.widened(kind) for part in self.parts))

    def __str__(self) -> str:
        if self.kind == "list":
            return f"{'list' if self.was_list else 'sequence'}[{self.item}; {self.length}]"
        if self.kind == "tuple":
            return f"({', '.join(map(str, self.parts))})"
        return f"array[{self.dtype}; {self.dimensions}]" if self.kind == "array" else self.kind


def shape_of(value: Any, nesting: int = 0) -> Shape:
    """The shape of a value, or a Refusal that says what the value holds."""
    kind = type(value)
    if kind is bool or kind is np.bool_:
        return Shape("bool")
    if kind is int or isinstance(value, np.signedinteger):
        if int(value) not in INT64_RANGE:
            raise Refusal("holds an int of more than 63 bits", "Split it into smaller ints.")
        return Shape("int")
    if kind is float or kind is np.float64:
        return Shape("float")
    if kind is np.ndarray and nesting == 0:
        if value.dtype.kind not in "biuf" or value.dtype.name in ("uint64", "float16"):
            raise Refusal(f"is an array of {value.dtype}", "Use a dtype such as int8 or float64.")
        return Shape("array", dtype=value.dtype.name, dimensions=value.shape)
    if kind not in (list, tuple, range, set, frozenset) or nesting > MAX_NESTING:
        raise Refusal(f"holds {_describe(value)}", NUMBERS_ONLY)
    parts = tuple(shape_of(item, nesting + 1) for item in value)
    fits_registers = 0 < len(parts) <= MAX_TUPLE_LENGTH and not any(part.rank for part in parts)
    is_uneven = {part.kind for part in parts} == {"tuple"} and len(set(parts)) > 1
    if kind is tuple and fits_registers and not is_uneven:
        return Shape("tuple", parts)
    item = _EMPTY
    for part in set(parts):
        item = _common(item, part)
    return Shape("list", (item,), len(parts), was_list=kind is list)


# The item of an empty list, until a sibling shows what such lists hold.
_EMPTY = Shape("int", was_list=False)


def _common(one: Shape, other: Shape) -> Shape:
    if one in (_EMPTY, other):
        return other
    if other == _EMPTY:
        return one
    if one.kind in NUMBER_KINDS and other.kind in NUMBER_KINDS:
        return one.widened(other.kind)
    if one.kind == other.kind == "tuple" and len(one.parts) == len(other.parts):
        return Shape("tuple", tuple(map(_common, one.parts, other.parts)))
    if one.kind in NUMBER_KINDS or other.kind in NUMBER_KINDS:
        raise Refusal("mixes numbers with lists or tuples", "Give every item the same shape.")
    one, other = as_list(one), as_list(other)
    length = one.length if one.length == other.length else None
    return Shape("list", (_common(one.item, other.item),), length, one.was_list and other.was_list)


def as_list(shape: Shape) -> Shape:
    """A tuple's shape as a list's, which can be indexed in memory."""
    if shape.kind != "tuple":
        return shape
    item = _EMPTY
    for part in shape.parts:
        item = _common(item, part)
    return Shape("list", (item,), len(shape.parts), was_list=False)


def _describe(value: Any) -> str:
    if value is None:
        return "None"
    name = "string" if isinstance(value, str) else type(value).__name__
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"


def write(value: Any, shape: Shape, words: list[int], at: int) -> None:
    """Lay a value out from `words[at]`. Ragged lists are appended to `words`."""
    if shape.kind == "float":
        words[at] = float_to_bits(float(value))
    elif shape.kind in NUMBER_KINDS:
        words[at] = int(value)
    elif shape.kind == "array":
        data = np.ascontiguousarray(value, shape.dtype).tobytes().ljust(shape.words * 8, b"\0")
        words[at : at + shape.words] = np.frombuffer(data, np.int64).tolist()
    elif shape.kind == "tuple":
        for part, part_shape in zip(value, shape.parts, strict=True):
            write(part, part_shape, words, at)
            at += part_shape.words
    else:
        stride = shape.item.words
        if shape.length is None:
            words[at : at + 2] = len(words) - at, len(value)
            at = len(words)
            words.extend([0] * (len(value) * stride))
        for index, item in enumerate(value):
            write(item, shape.item, words, at + index * stride)


def to_words(value: Any, shape: Shape) -> list[int]:
    words = [0] * shape.words
    write(value, shape, words, 0)
    return words
