"""Sums, extremes, counts and searches, over a whole array or along an axis."""

from collections.abc import Callable
from typing import Any

import numpy as np

from outply.native.compiler.lib import sorting
from outply.native.compiler.lib.arrays import kinds, shapes, ufuncs
from outply.native.compiler.lib.arrays.elementwise import for_pair
from outply.native.compiler.lib.arrays.kinds import FLOAT32, FLOAT64, FLOATS, INT64
from outply.native.compiler.lib.arrays.scalars import Operand, box
from outply.native.compiler.lib.arrays.storage import Array, new, offers, operand, renamed
from outply.native.compiler.lib.intrinsics import fold, llvm, models, trap, unchecked


def _result_kind(function: Any, kind: Any, is_whole: bool) -> Any:
    found = function(np.ones(1, kind), axis=None if is_whole else 0)
    return int if type(found) is int else found.dtype.type


def _lane(a: Any, axis: int, at: int) -> Any:
    """One of the rows that run along an axis."""
    first = shapes.offset(at, shapes.without(a.dims, axis), shapes.without(a.steps, axis))
    return a.window(first, (a.dims[axis],), (a.steps[axis],))


def _reduces(*names: str) -> Callable[[Any], Any]:
    """The function takes an operand and the kind of the result, and gives a raw item."""

    def register(reducer: Any) -> Any:
        original = getattr(np, names[0])

        def reduction(a: Any, axis: Any = None) -> Any:
            kind = fold(_result_kind, original, a.kind, axis is None)
            along = 0 if axis is None else shapes.axis_of(axis, len(a.dims))
            if axis is None or len(a.dims) == 1:
                return box(reducer(a, kind), kind)
            if not a.dims[along]:
                trap("reduces along an axis of no length", "Test for that first.")
            made = new(kind, shapes.without(a.dims, along)).follow(a)
            for at in range(made.count):
                made.items[at] = reducer(_lane(a, along, at), kind)
            return made

        offers(*names, owner=Operand)(renamed(reduction, names[0]))
        return reducer

    return register


@_reduces("any")
def _any(a: Any, _: Any) -> int:
    for at in range(a.size):
        if a.at(at) != 0:
            return 1
    return 0


@_reduces("all")
def _all(a: Any, _: Any) -> int:
    for at in range(a.size):
        if a.at(at) == 0:
            return 0
    return 1


@_reduces("count_nonzero")
@unchecked
def _count(a: Any, _: Any) -> int:
    count = 0
    for at in range(a.size):
        count += a.at(at) != 0
    return count


@_reduces("sum")
@unchecked
def _sum(a: Any, kind: Any) -> Any:
    if issubclass(kind, FLOATS):
        _require_exact(a, kind)
    total = 0.0 if issubclass(kind, FLOATS) else 0
    for at in range(a.size):
        total += kinds.cast(a.at(at), a.kind, kind)
    return total


def _require_exact(a: Any, kind: Any) -> None:
    """That no order of adding would round. NumPy's order depends on its version and the layout."""
    total, finest = 0.0, np.inf
    for at in range(a.size):
        size = abs(kinds.cast(a.at(at), a.kind, kind))
        bits = llvm(int, "bitcast double {} to i64", size)
        rest = llvm(float, "bitcast i64 {} to double", bits & bits - 1)
        total += size
        if size != 0:
            finest = min(finest, size - rest if bits & (1 << 52) - 1 else size)
    largest = 2.0**24 if kind is FLOAT32 else 2.0**53
    if not (total < finest * largest and total < 2.0**127):
        trap("adds up NumPy floats that must be rounded", "Add them in a loop.")


@_reduces("mean")
def _mean(a: Any, kind: Any) -> Any:
    if not a.size:
        trap("takes the mean of an empty array", "Test for that first.")
    return kinds.wrap(_sum(a, kind) / a.size, kind)


@_reduces("prod")
@unchecked
def _prod(a: Any, kind: Any) -> Any:
    total = 1
    for at in range(a.size):
        total *= a.at(at)
        if issubclass(kind, FLOATS) and not (a.at(at) % 1 == 0 and abs(total) < 2.0**24):
            trap("multiplies NumPy floats that may be rounded", "Multiply them in a loop.")
    return float(total) if issubclass(kind, FLOATS) else total


def _extreme(a: Any, is_greatest: bool) -> Any:
    """Its place and its value. A NaN beats all."""
    if not a.size:
        raise ValueError
    found, best = 0, a.at(0)
    for at in range(1, a.size):
        raw = a.at(at)
        low, high = (best, raw) if is_greatest else (raw, best)
        if ufuncs.is_less(low, high, a.kind) or (raw != raw and best == best):
            found, best = at, raw
    return found, best


_reduces("max", "amax")(lambda a, _: _extreme(a, True)[1])
_reduces("min", "amin")(lambda a, _: _extreme(a, False)[1])
_reduces("argmax")(lambda a, _: _extreme(a, True)[0])
_reduces("argmin")(lambda a, _: _extreme(a, False)[0])


@offers("nansum")
def _nansum(a: Any, axis: Any = None) -> Any:
    return np.where(a == a, a, 0).sum(axis)


@offers("trace")
def _trace(a: Any, offset: Any = 0) -> Any:
    return a.diagonal(offset).sum()


def _lanes(a: Any, axis: Any) -> Any:
    if len(a.dims) == 1:
        shapes.axis_of(axis, 1)
        return (a,)
    along = shapes.axis_of(axis, len(a.dims))
    return (_lane(a, along, at) for at in range(shapes.product(shapes.without(a.dims, along))))


@offers("cumsum")
def _cumsum(a: Any, axis: Any = None) -> Any:
    kind = fold(_result_kind, np.cumsum, a.kind, False)
    made = (a.ravel() if axis is None else a).converted(kind)
    for lane in _lanes(made, 0 if axis is None else axis):
        for at in range(1, len(lane)):
            lane[at] += lane[at - 1]
    return made


def _sort(a: Any, axis: Any = -1) -> None:
    kind = a.kind

    def is_before(one: Any, other: Any) -> Any:
        return ufuncs.is_less(one, other, kind) or (other != other and one == one)

    for lane in _lanes(a, axis):
        dense = lane.copy()
        sorting.sort(dense.items, dense.count, is_before)
        lane[:] = dense


Array.sort = _sort


@offers("sort")
def _sorted(a: Any, axis: Any = -1) -> Any:
    made = a.flatten() if axis is None else a.converted(a.kind)
    _sort(made, 0 if axis is None else axis)
    return made


@offers("unique")
def _unique(a: Any) -> Any:
    made, count = _sorted(a, None), 0
    for at in range(made.count):
        raw, last = made.items[at], made.items[max(count - 1, 0)]
        if not count or (raw != last and last == last):
            made.items[count] = raw
            count += 1
    return made.window(0, (count,), (1,))


@offers("flatnonzero")
@unchecked
def _flatnonzero(a: Any) -> Any:
    made, count = new(INT64, (a.count,)), 0
    for at in range(a.count):
        made.items[count] = at
        count += a.at(at) != 0
    return made.window(0, (count,), (1,))


@offers("argwhere")
@unchecked
def _argwhere(a: Any) -> Any:
    places, rank = _flatnonzero(a), len(a.dims)
    made = new(INT64, (places.count, rank))
    for at in range(places.count):
        index = places.items[at]
        for axis in range(rank - 1, -1, -1):
            outer = llvm(int, "udiv i64 {}, {}", index, a.dims[axis])
            made.items[at * rank + axis], index = index - outer * a.dims[axis], outer
    return made


@offers("nonzero")
def _nonzero(a: Any) -> Any:
    rows, rank = _argwhere(a), len(a.dims)
    return shapes.tabulated(rank, lambda axis: rows.window(axis, rows.dims[:1], (rank,)))


@models(np.array_equal)
def _array_equal(a1: Any, a2: Any) -> Any:
    return for_pair(_are_equal, operand(a1), operand(a2))


def _are_equal(one: Any, other: Any) -> bool:
    if one.dims != other.dims:
        return False
    for at in range(one.size):
        if not ufuncs.of_two(np.equal, one.at(at), one.kind, other.at(at), other.kind):
            return False
    return True


@models(np.isin)
def _isin(element: Any, test_elements: Any) -> Any:
    return (np.asarray(element)[..., None] == np.ravel(test_elements)).any(axis=-1)


@offers("diff")
def _diff(a: Any) -> Any:
    return a[..., 1:] != a[..., :-1] if a.kind is kinds.BOOL else a[..., 1:] - a[..., :-1]


@models(np.dot, np.matmul)
def _dot(a: Any, b: Any) -> Any:
    return for_pair(_product, np.asarray(a), np.asarray(b))


def _product(one: Any, other: Any) -> Any:
    if len(one.dims) > 2 or len(other.dims) > 2:
        trap("multiplies matrices of more than two dimensions", "Use a loop.")
    if one.dims[-1] != other.dims[0]:
        raise ValueError
    kind = fold(kinds.promoted, one.kind, other.kind)
    if issubclass(kind, FLOATS):  # Factors of 24 bits have a product that a float64 holds.
        _require_short(one)
        _require_short(other)
        one = one.converted(FLOAT64)
    terms = one * other if len(other.dims) == 1 else one[..., None] * other
    if kind is FLOAT32:
        _require_short(terms)
    return terms.converted(kind).sum(axis=-len(other.dims)).astype(kind)


def _require_short(a: Any) -> None:
    for at in range(a.count):
        real = kinds.cast(a.at(at), a.kind, FLOAT64)
        if kinds.wrap(real, FLOAT32) != real:
            trap("multiplies NumPy floats that may be rounded", "Multiply them in a loop.")


Array.dot = Array.__matmul__ = _dot
Array.__rmatmul__ = lambda self, other: _dot(other, self)
