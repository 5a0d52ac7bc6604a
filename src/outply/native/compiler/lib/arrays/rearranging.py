"""Views that turn or reshape an array, and the functions that join or move its items."""

import operator
from typing import Any

import numpy as np

from outply.native.compiler.lib.arrays import kinds, shapes
from outply.native.compiler.lib.arrays.indexing import assign
from outply.native.compiler.lib.arrays.storage import Array, new, offers
from outply.native.compiler.lib.intrinsics import (
    ByValue,
    context,
    dispatch,
    fold,
    is_fixed,
    llvm,
    mapped,
    models,
    trap,
    unchecked,
)


@offers("flatten")
def _flatten(a: Any) -> Any:
    return a.copy().window(0, (a.count,), (1,))


@offers("ravel")
def _ravel(a: Any) -> Any:
    _require_plain_order(a)
    return a.window(0, (a.count,), (1,)) if a.step == 1 else _flatten(a)


def _reshape(a: Any, *shape: Any) -> Any:
    given = dispatch(shapes.as_ints, shape[0] if len(shape) == 1 else shape)
    known = shapes.product(mapped(given, lambda length: 1 if length < 0 else length))
    if _count_unknown(given) > 1 or (_count_unknown(given) and not known):
        raise ValueError
    dims = mapped(given, lambda length: a.count // known if length < 0 else length)
    if shapes.product(dims) != a.count:
        raise ValueError
    _require_plain_order(a)
    if a.step or not a.count:
        return a.window(0, dims, shapes.dense_steps(dims, a.step))
    if len(dims) != 1:
        trap("reshapes a view whose items are not evenly spaced", "Take its copy() first.")
    return _flatten(a).window(0, dims, (1,))


def _require_plain_order(a: Any) -> None:
    if len(a.dims) > 1 and a.is_turned:
        trap("reshapes an array that NumPy may lay out by columns", "Take its copy() first.")


def _count_unknown(dims: Any) -> int:
    return (dims[0] < 0) + _count_unknown(dims[1:]) if len(dims) else 0


def _transpose(a: Any, *axes: Any) -> Any:
    given, rank = axes[0] if len(axes) == 1 else axes if len(axes) else None, len(a.dims)
    if given is None:
        return a.window(0, a.dims[::-1], a.steps[::-1])
    order = mapped(shapes.as_ints(given), shapes.axis_of, rank)
    if len(order) != rank or not all(axis in order for axis in range(rank)):
        raise ValueError
    return a.window(0, mapped(order, lambda x: a.dims[x]), mapped(order, lambda x: a.steps[x]))


Array.reshape, Array.transpose, Array.T = _reshape, _transpose, property(_transpose)
offers("reshape")(lambda a, shape: _reshape(a, shape))
offers("transpose")(lambda a, axes=None: _transpose(a, axes))


@offers("swapaxes")
def _swapaxes(a: Any, axis1: Any, axis2: Any) -> Any:
    one, other = shapes.axis_of(axis1, len(a.dims)), shapes.axis_of(axis2, len(a.dims))

    def swapped(parts: Any) -> Any:
        return shapes.changed(shapes.changed(parts, one, parts[other]), other, parts[one])

    return a.window(0, swapped(a.dims), swapped(a.steps))


@offers("expand_dims")
def _expand_dims(a: Any, axis: Any) -> Any:
    at = shapes.axis_of(axis, len(a.dims) + 1)
    return a.window(0, shapes.inserted(a.dims, at, 1), shapes.inserted(a.steps, at, 0))


@offers("flip")
def _flip(a: Any, axis: Any = None) -> Any:
    if axis is None:
        last = a.offset(a.count - 1) if a.count else 0
        return a.window(last, a.dims, mapped(a.steps, lambda step: -step))
    at = shapes.axis_of(axis, len(a.dims))
    steps = shapes.changed(a.steps, at, -a.steps[at])
    return a.window((a.dims[at] - 1) * a.steps[at], a.dims, steps)


offers("flipud")(lambda a: _flip(a, 0))
offers("fliplr")(lambda a: _flip(a, 1))


@offers("rot90")
def _rot90(a: Any, k: Any = 1) -> Any:
    if len(a.dims) < 2:
        raise ValueError
    turns = operator.index(k) % 4
    if turns % 2:
        return _swapaxes(_flip(a, 1 if turns == 1 else 0), 0, 1)
    return _flip(_flip(a, 0), 1) if turns else a.window(0, a.dims, a.steps)


@offers("diagonal")
def _diagonal(a: Any, offset: Any = 0) -> Any:
    if len(a.dims) != 2:
        trap("takes a diagonal of an array that has not two dimensions", "Index it first.")
    above = operator.index(offset)
    row, column = max(-above, 0), max(above, 0)
    count = max(min(a.dims[0] - row, a.dims[1] - column), 0)
    down, across = a.steps
    return a.window(row * down + column * across, (count,), (down + across,), True)


@offers("diag")
def _diag(a: Any, k: Any = 0) -> Any:
    if len(a.dims) != 1:
        return _diagonal(a, k)
    above = operator.index(k)
    made = np.zeros((len(a) + abs(above), len(a) + abs(above)), a.kind)
    for at in range(len(a)):
        made[at + max(-above, 0), at + max(above, 0)] = a[at]
    return made


def _part(a: Any, axis: int, first: int, count: int) -> Any:
    return a.window(first * a.steps[axis], shapes.changed(a.dims, axis, count), a.steps)


@offers("roll")
def _roll(a: Any, shift: Any, axis: Any = None) -> Any:
    if axis is None:
        return _roll(a.ravel(), shift, 0).window(0, a.dims, shapes.dense_steps(a.dims))
    if is_fixed(shift) and is_fixed(axis) and len(shift) == len(axis):
        return _roll(_roll(a, shift[0], axis[0]), shift[1:], axis[1:]) if len(axis) else a.copy()
    along, made = shapes.axis_of(axis, len(a.dims)), new(a.kind, a.dims).follow(a)
    length = a.dims[along]
    moved = operator.index(shift) % max(length, 1)
    assign(_part(made, along, moved, length - moved), _part(a, along, 0, length - moved))
    assign(_part(made, along, 0, moved), _part(a, along, length - moved, moved))
    return made


def _joined(given: Any, prepare: Any, axis: Any) -> Any:
    """`prepare` gives each array the dimensions of the result."""
    if not isinstance(given, (list, tuple, Array)):
        raise TypeError
    arrays = [dispatch(prepare, np.asarray(each)) for each in given]
    if not arrays:
        raise ValueError
    kind = arrays[0].kind
    for each in arrays:
        kind = dispatch(lambda x, y: dispatch(_promoted, y, x), kind, each.kind)
    return dispatch(lambda x: dispatch(_concatenated, arrays[0], arrays, x, axis), kind)


def _promoted(one: Any, other: Any) -> Any:
    return fold(kinds.promoted, one, other)


def _concatenated(model: Any, arrays: Any, kind: Any, axis: Any) -> Any:
    along = shapes.axis_of(axis(model), len(model.dims))
    length = sum(each.dims[along] if each.ndim == model.ndim else 0 for each in arrays)
    made, done = new(kind, shapes.changed(model.dims, along, length)), 0
    for each in arrays:
        if each.ndim != model.ndim:
            raise ValueError
        part = _part(made, along, done, each.dims[along])
        if part.dims != each.dims:
            raise ValueError
        assign(part, each)
        made.follow(each)
        done += each.dims[along]
    return made


@models(np.concatenate)
def _concatenate(arrays: Any, axis: Any = 0) -> Any:
    return _joined(arrays, _ravel if axis is None else _itself, lambda _: axis or 0)


def _itself(a: Any) -> Any:
    return a.window(0, a.dims, a.steps)


@models(np.stack)
def _stack(arrays: Any, axis: Any = 0) -> Any:
    return _joined(arrays, lambda a: _expand_dims(a, axis), lambda _: axis)


@models(np.vstack)
def _vstack(tup: Any) -> Any:
    return _joined(tup, lambda a: _expand_dims(a, 0) if a.ndim == 1 else _itself(a), lambda _: 0)


@models(np.hstack)
def _hstack(tup: Any) -> Any:
    return _joined(tup, _itself, lambda a: 0 if a.ndim == 1 else 1)


@models(np.append)
def _append(arr: Any, values: Any, axis: Any = None) -> Any:
    is_many = isinstance(values, (list, tuple, range, Array))
    return _concatenate((arr, values if is_many or axis is not None else (values,)), axis)


@models(np.column_stack)
def _column_stack(tup: Any) -> Any:
    return _joined(tup, lambda a: _expand_dims(a, 1) if a.ndim == 1 else _itself(a), lambda _: 1)


@offers("pad")
def _pad(a: Any, pad_width: Any, mode: str = "constant", constant_values: Any = 0) -> Any:
    if mode != "constant" or not isinstance(pad_width, int) or not isinstance(constant_values, int):
        trap(
            "pads an array unevenly, or with other than one int", "Assign to a slice of np.full()."
        )
    if pad_width < 0:
        raise ValueError
    made = np.full(mapped(a.dims, lambda x: x + 2 * pad_width), constant_values, a.kind)
    assign(made.window(pad_width * sum(made.steps), a.dims, made.steps), a)
    return made


class Bytes(ByValue):
    """What `tobytes` gives. It serves only as a key."""

    python_type = bytes
    flat: Any

    @staticmethod
    def value_of(flat: Any) -> Any:
        return flat.tobytes()

    def __len__(self) -> int:
        return self.flat.count * fold(kinds.size_of, self.flat.kind)

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Bytes) or other.flat.kind is not self.flat.kind:
            trap("compares the bytes of an array with something else", "Use tuple(array.flat).")
        one, two = self.flat, other.flat
        return one.count == two.count and all(
            _bits(one.at(at)) == _bits(two.at(at)) for at in range(one.count)
        )

    @unchecked
    def __hash__(self) -> int:
        context().is_arbitrary, found = 1, 0
        for at in range(self.flat.count):
            found = 31 * found + _bits(self.flat.at(at))
        return found


def _bits(raw: Any) -> int:
    return raw if isinstance(raw, int) else llvm(int, "bitcast double {} to i64", raw)


offers("tobytes")(lambda a: Bytes(_flatten(a)))
models(np.shape)(lambda a: np.asarray(a).dims)
