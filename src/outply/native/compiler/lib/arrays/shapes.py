"""Shapes and strides, as fixed tuples. Where their parts are constants, so are the results."""

import operator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    dispatch,
    is_constant,
    is_fixed,
    joined,
    llvm,
    mapped,
    trap,
    unchecked,
)


def tabulated(count: int, function: Any) -> Any:
    """`(function(0), function(1), ...)`"""
    return joined(tabulated(count - 1, function), (function(count - 1),)) if count else ()


def as_ints(given: Any) -> Any:
    """A shape or some axes, as a caller may write them."""
    if is_fixed(given):
        return mapped(given[:], operator.index)
    if not isinstance(given, (list, tuple)):
        return (operator.index(given),)
    count = len(given)
    if not is_constant(count):
        trap("has an array whose number of dimensions varies", "Write its shape as a tuple.")
    return tabulated(count, lambda at: operator.index(given[at]))


def as_shape(given: Any) -> Any:
    return mapped(dispatch(as_ints, given), _length)


def _length(length: int) -> int:
    if length < 0:
        raise ValueError
    return length


def product(dims: Any) -> int:
    return dims[0] * product(dims[1:]) if len(dims) > 1 else dims[0] if len(dims) else 1


@unchecked
def dense_steps(dims: Any, step: int = 1) -> Any:
    """The strides of C order."""
    return joined(dense_steps(dims[:-1], step * dims[-1]), (step,)) if len(dims) > 1 else (step,)


@unchecked
def even_step(dims: Any, steps: Any) -> int:
    """The distance between any item and the next in C order, or 0 if that varies."""
    if len(dims) == 1:
        return 1 if dims[0] == 1 else steps[0]
    if dims[-1] == 1:
        return even_step(dims[:-1], steps[:-1])
    outer = even_step(dims[:-1], steps[:-1])
    return steps[-1] if outer == steps[-1] * dims[-1] or product(dims[:-1]) == 1 else 0


@unchecked
def offset(index: int, dims: Any, steps: Any) -> int:
    """Of the item that has this place in C order."""
    if len(dims) == 1:
        return index * steps[0]
    outer = llvm(int, "udiv i64 {}, {}", index, dims[-1])
    return offset(outer, dims[:-1], steps[:-1]) + (index - outer * dims[-1]) * steps[-1]


def broadcast(one: Any, other: Any) -> Any:
    if not len(one) or not len(other):
        return one if len(one) else other
    if one[-1] != other[-1] and one[-1] != 1 and other[-1] != 1:
        raise ValueError
    return joined(broadcast(one[:-1], other[:-1]), other[-1:] if one[-1] == 1 else one[-1:])


def spread_steps(dims: Any, steps: Any, wanted: Any) -> Any:
    """The strides that broadcast an array to a shape."""
    if not len(wanted):
        if product(dims) != 1:
            raise ValueError
        return ()
    if len(dims) and dims[-1] != 1 and dims[-1] != wanted[-1]:
        raise ValueError
    last = steps[-1] if len(dims) and dims[-1] != 1 else 0
    return joined(spread_steps(dims[:-1], steps[:-1], wanted[:-1]), (last,))


def axis_of(given: Any, rank: int) -> int:
    axis = operator.index(given)
    if not -rank <= axis < rank:
        trap("names an axis that its array lacks")
    return axis + rank if axis < 0 else axis


def without(parts: Any, axis: int) -> Any:
    return tabulated(len(parts) - 1, lambda at: parts[at] if at < axis else parts[at + 1])


def changed(parts: Any, axis: int, part: int) -> Any:
    return tabulated(len(parts), lambda at: part if at == axis else parts[at])


def inserted(parts: Any, axis: int, part: int) -> Any:
    return tabulated(
        len(parts) + 1, lambda at: part if at == axis else parts[at if at < axis else at - 1]
    )


def coordinates(index: int, dims: Any) -> Any:
    if len(dims) < 2:
        return (index,) if len(dims) else ()
    return joined(coordinates(index // dims[-1], dims[:-1]), (index % dims[-1],))
