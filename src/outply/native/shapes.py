"""The types of fields, constants and moves, with their sizes in 64-bit words."""

import functools
import math
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any

import numpy as np

from outply.core.fields import ATOMS
from outply.core.history import History
from outply.native import symbols
from outply.native.refusal import PLAIN_DATA, Refusal

NUMBER_KINDS = ("bool", "int", "float")
"""From narrowest to widest."""
MAX_TUPLE_LENGTH = 16
MAX_NESTING = 16
MAX_KEYS = 4096
INT64_RANGE = range(-(1 << 63), 1 << 63)
SMALLER_INTS = "Split it into smaller ints, or for 64-bit boards set `unsigned_ints = True`."


@dataclass(frozen=True)
class Shape:
    """A number; a `mixed` word; a `tuple` of parts; an `optional` tuple, after a word that says
    whether it is there; a `list` of items; a `dict`, as the list of its values; an `array`;
    or the digest of a `history`.

    A list with a capacity is its length, and then that much room. Any other list whose length is
    None differs in length from its siblings. It lies elsewhere, and in its place stand two words:
    how far on it starts, and its length.
    """

    kind: str
    parts: tuple["Shape", ...] = ()
    length: int | None = None
    flavour: str = "list"
    """What Python takes a list to be: a list, a tuple, or some other thing such as a set."""
    capacity: int = 0
    keys: tuple[Any, ...] = ()
    dtype: str = ""
    dimensions: tuple[int, ...] = ()
    numpy_scalars: frozenset[type] = field(default=frozenset(), compare=False)
    """The types of those in a whole field. They lie in it as Python's numbers do."""

    @property
    def item(self) -> "Shape":
        return self.parts[0]

    @functools.cached_property
    def words(self) -> int:
        if self.kind in ("tuple", "optional"):
            return sum(part.words for part in self.parts) + (self.kind == "optional")
        if self.capacity:
            return 1 + self.capacity * self.item.words
        if self.rank:
            return 2 if self.length is None else self.length * self.item.words
        if self.kind == "array":
            return -(-math.prod(self.dimensions) * np.dtype(self.dtype).itemsize // 8)
        return 1

    @property
    def rank(self) -> int:
        """How many levels of list or dict there are."""
        return 1 + self.item.rank if self.kind in ("list", "dict") else 0

    @property
    def leaf(self) -> "Shape":
        return self.item.leaf if self.rank else self

    @property
    def is_ragged(self) -> bool:
        has_no_capacity = bool(self.rank) and not self.capacity
        return has_no_capacity and (self.length is None or self.item.is_ragged)

    def holds(self, kind: str) -> bool:
        return self.kind == kind or any(part.holds(kind) for part in self.parts)

    def __str__(self) -> str:
        if self.numpy_scalars:
            names = " ".join(sorted(kind.__name__ for kind in self.numpy_scalars))
            return f"with {names} {replace(self, numpy_scalars=frozenset())}"
        if self.kind == "dict":
            return f"dict[{self.item}; {symbols.describe(self.keys)}]"
        if self.kind == "list":
            name = "list" if self.flavour == "list" else f"{self.flavour} sequence"
            length = f"up to {self.capacity}" if self.capacity else self.length
            return f"{name}[{self.item}; {length}]"
        if self.parts:
            return f"{'optional' * (self.kind == 'optional')}({', '.join(map(str, self.parts))})"
        return f"array[{self.dtype}; {self.dimensions}]" if self.kind == "array" else self.kind

    def as_data(self) -> list[Any]:
        """A shape without lists, for JSON."""
        return [self.kind, self.flavour, *(part.as_data() for part in self.parts)]

    @staticmethod
    def from_data(data: list[Any]) -> "Shape":
        return Shape(data[0], tuple(map(Shape.from_data, data[2:])), flavour=data[1])


BOOL, INT, FLOAT, MIXED = (Shape(kind) for kind in (*NUMBER_KINDS, "mixed"))
EMPTY = Shape("int", flavour="none")
"""The item of an empty list, until something shows what such lists hold."""


def shape_of(value: Any, nesting: int = 0) -> Shape:
    """The shape of a value, or a Refusal that says what the value holds."""
    kind = type(value)
    if kind is bool or kind is np.bool_:
        return BOOL
    if kind is int or isinstance(value, np.signedinteger):
        if int(value) not in INT64_RANGE:
            raise Refusal("holds an int of more than 63 bits", SMALLER_INTS)
        return INT
    if kind is float or kind is np.float64:
        return FLOAT
    if kind is str or value is None or (nesting and kind is type and is_dataclass(value)):
        return MIXED
    if kind is History and nesting == 0:
        return Shape("history")
    if kind is np.ndarray and nesting == 0:
        if value.dtype.kind not in "biuf" or value.dtype.name in ("uint64", "float16"):
            raise Refusal(f"is an array of {value.dtype}", "Use a dtype such as int8 or float64.")
        return Shape("array", dtype=value.dtype.name, dimensions=value.shape)
    if symbols.is_value_class(kind) and nesting <= MAX_NESTING:
        symbols.require_plain_class(kind)
        if isinstance(value, tuple):
            return shape_of(tuple(value), nesting)
        if symbols.record_fields(kind):
            return _shape_of_dataclass(value, nesting)
        return INT if isinstance(value, int) else MIXED
    if kind not in (list, tuple, range, set, frozenset, dict) or nesting > MAX_NESTING:
        article = "an" if kind.__name__[0] in "aeiouAEIOU" else "a"
        raise Refusal(f"holds {article} {kind.__name__}", PLAIN_DATA)
    return _shape_of_items(value, nesting)


def numpy_scalars(value: Any) -> frozenset[type]:
    """The types of the NumPy scalars anywhere in a value that has a shape."""
    if isinstance(value, np.generic):
        return frozenset({type(value)})
    if isinstance(value, dict):
        value = [*value, *value.values()]
    elif symbols.record_fields(type(value)):
        value = symbols.record_parts(value)
    if not isinstance(value, list | tuple | set | frozenset) or ATOMS.issuperset(map(type, value)):
        return frozenset()
    return frozenset().union(*map(numpy_scalars, value))


def signed(value: Any) -> Any:
    """The value with each int that has 64 bits as the negative int that has the same ones."""
    kind = type(value)
    if kind is int:
        return value - (1 << 64) if value >> 63 == 1 else value
    if kind is History:
        return History(map(signed, value.tolist()))
    if kind is dict:
        return {signed(key): signed(item) for key, item in value.items()}
    return kind(map(signed, value)) if kind in (list, tuple) else value


def _shape_of_dataclass(value: Any, nesting: int) -> Shape:
    shape = shape_of(symbols.record_parts(value)[:-1], nesting)
    if shape.kind != "tuple":
        raise Refusal(f"holds {type(value).__name__}, which has lists or many fields", PLAIN_DATA)
    return Shape("tuple", (*shape.parts, MIXED))


def _shape_of_items(value: Any, nesting: int) -> Shape:
    kind = type(value)
    items = value.values() if kind is dict else value
    parts = tuple(shape_of(item, nesting + 1) for item in items)
    fits_registers = 0 < len(parts) <= MAX_TUPLE_LENGTH and not any(part.rank for part in parts)
    lengths = {len(part.parts) for part in parts} if fits_registers else ()
    is_uneven = len(lengths) > 1 and all(part.kind == "tuple" for part in parts)
    if kind is tuple and fits_registers and not is_uneven:
        return Shape("tuple", parts)
    item = functools.reduce(common, dict.fromkeys(parts), EMPTY)
    if kind is not dict:
        flavour = kind.__name__ if kind in (list, tuple) else "other"
        return Shape("list", (item,), len(parts), flavour)
    keys = shape_of(list(value), nesting + 1).item
    if keys.rank or keys.holds("float") or keys.holds("optional") or not 0 < len(parts) <= MAX_KEYS:
        raise Refusal(
            "holds a dict that is empty, huge or has unlike keys",
            f"Give it all its keys from the start: up to {MAX_KEYS:,} ints, strings or tuples.",
        )
    return Shape("dict", (item,), len(parts), keys=tuple(map(symbols.plain, value)))


def common(one: Shape, other: Shape) -> Shape:
    """The least shape that holds the values of both."""
    if one in (EMPTY, other):
        return other
    if other == EMPTY:
        return one
    kinds = {one.kind, other.kind}
    if kinds.issubset(NUMBER_KINDS):
        return Shape(max(kinds, key=NUMBER_KINDS.index))
    if kinds <= {"bool", "int", "mixed"}:
        return MIXED
    if kinds == {"tuple"} and len(one.parts) == len(other.parts):
        return Shape("tuple", tuple(map(common, one.parts, other.parts)))
    if kinds <= {"tuple", "optional", "mixed"} and kinds != {"tuple"}:
        present = [x.item if x.kind == "optional" else x for x in (one, other) if x != MIXED]
        if (inner := common(present[0], present[-1])).kind == "tuple":
            return Shape("optional", (inner,))
    if kinds == {"dict"} and one.keys == other.keys:
        return replace(one, parts=(common(one.item, other.item),))
    if not kinds <= {"tuple", "list"}:
        names = {"mixed": "strings or None", "optional": "tuples or None"}
        mixed = " with ".join(sorted(names.get(kind, f"{kind}s") for kind in kinds))
        reason = f"mixes {mixed}" if len(kinds) > 1 else f"has {mixed} that differ"
        raise Refusal(reason, "Give every item the same shape.")
    one, other = as_list(one), as_list(other)
    length = one.length if one.length == other.length else None
    flavour = one.flavour if one.flavour == other.flavour else "other"
    return Shape("list", (common(one.item, other.item),), length, flavour)


def as_list(shape: Shape) -> Shape:
    """A tuple's shape as a list's, which can be indexed in memory."""
    if shape.kind != "tuple":
        return shape
    return Shape("list", (functools.reduce(common, shape.parts),), len(shape.parts), "tuple")
