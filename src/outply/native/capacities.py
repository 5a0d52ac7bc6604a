"""Capacities of fields: wider items, room to grow, and other strings than they hold now.

They are kept for each set of rules, so that every position of a game gets one layout, and the
game compiles once however its lists grow and shrink.
"""

import contextlib
import functools
from dataclasses import dataclass, replace
from typing import Any

from outply.native import cache, marshalling, shapes
from outply.native.refusal import Place, Refusal
from outply.native.shapes import Shape

MAX_CAPACITY = 1024
_LEAST_CAPACITY = 4
_MOST_STRINGS = 1024
_FIXED_SIZE = "Keep a list of fixed size, and count its used items in another field."
_remembered: dict[str, tuple["Capacities", list[str]]] = {}


@dataclass(frozen=True)
class Capacity:
    rank: int
    leaf: Shape
    capacity: int = 0
    """Of the innermost lists. Without one, their length is fixed."""

    def fitted(self, shape: Shape, rank: int | None = None) -> Shape:
        rank = self.rank if rank is None else rank
        if rank == 0:
            return shapes.common(shape, self.leaf)
        shape = shapes.as_list(shape)
        if not shape.rank:
            return shape
        shape = replace(shape, parts=(self.fitted(shape.item, rank - 1),))
        if rank == 1 and self.capacity and shape.kind == "list" and not shape.item.rank:
            return replace(shape, length=None, capacity=self.capacity)
        return shape


Capacities = dict[str, Capacity]


def capacity_of(shape: Shape) -> Capacity:
    inner = shape
    while inner.rank > 1:
        inner = inner.item
    return Capacity(shape.rank, shape.leaf, inner.capacity)


def longest(value: Any, rank: int) -> int:
    """The length of the longest innermost list."""
    items = marshalling.items_of(value)
    return len(items) if rank <= 1 else max((longest(item, rank - 1) for item in items), default=0)


def grown(name: str, shape: Shape, length: int) -> Capacity:
    """Capacity for lists of this length, and for a little more."""
    shape = inner = shapes.as_list(shape)
    while inner.rank > 1 and inner.length is not None:
        inner = inner.item
    if inner.kind != "list" or inner.item.rank:
        raise Refusal(f"field {name!r} gains or loses whole lists or keys", _FIXED_SIZE)
    if length > MAX_CAPACITY:
        raise too_long(name)
    capacity = -(-(length + length // 8) // _LEAST_CAPACITY) * _LEAST_CAPACITY
    return Capacity(shape.rank, shape.leaf, min(max(capacity, _LEAST_CAPACITY), MAX_CAPACITY))


def too_long(name: str, place: Place | None = None) -> Refusal:
    return Refusal(f"field {name!r} outgrows {MAX_CAPACITY:,} items", _FIXED_SIZE, place)


def observed(name: str, values: list[Any]) -> Capacity | None:
    """What a field that takes all these values needs, if one capacity can hold them."""
    with contextlib.suppress(Refusal):
        shape = functools.reduce(shapes.common, {shapes.shape_of(value) for value in values})
        if shape.is_ragged:
            return grown(name, shape, max(longest(value, shape.rank) for value in values))
        return capacity_of(shape) if shape.kind != "array" else None
    return None


def fit(found: dict[str, Shape], values: dict[str, Any], known: Capacities) -> dict[str, Shape]:
    """The shapes to lay out. A capacity that these values overfill is enlarged."""
    fitted = dict(found)
    for name in known.keys() & found.keys():
        try:
            fitted[name] = known[name].fitted(found[name])
        except Refusal as refusal:
            raise Refusal(f"field {name!r} {refusal.reason}", refusal.remedy) from None
        capacity = capacity_of(fitted[name]).capacity
        if capacity and (length := longest(values[name], fitted[name].rank)) > capacity:
            known[name] = grown(name, fitted[name], length)
            fitted[name] = known[name].fitted(found[name])
    for name, shape in fitted.items():
        if scalars := shapes.numpy_scalars(values[name]):
            fitted[name] = replace(shape, numpy_scalars=scalars)
    return fitted


def recall(family: str) -> tuple[Capacities, list[str]]:
    """The capacities, and the strings that earlier states held but the rules never mention."""
    if family not in _remembered:
        entry = cache.read(family)
        kept, strings = (entry.facts["capacities"], entry.facts["strings"]) if entry else ({}, [])
        known = {
            name: Capacity(rank, Shape.from_data(leaf), size)
            for name, (rank, leaf, size) in kept.items()
        }
        _remembered[family] = known, strings
    return dict(_remembered[family][0]), _remembered[family][1]


def remember(family: str, known: Capacities, strings: list[str]) -> None:
    strings = strings if len(strings) <= _MOST_STRINGS else []
    if (known, strings) != _remembered.get(family):
        _remembered[family] = dict(known), strings
        kept = {name: [x.rank, x.leaf.as_data(), x.capacity] for name, x in known.items()}
        cache.write(family, cache.Entry({"capacities": kept, "strings": strings}, b""))
