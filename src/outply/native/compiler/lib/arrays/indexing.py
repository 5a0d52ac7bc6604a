"""Reading and writing items: by ints, slices, masks and arrays of indexes. Also iteration."""

from typing import Any

import numpy as np

from outply.native.compiler.lib.arrays import kinds, shapes
from outply.native.compiler.lib.arrays.kinds import BOOL, INT64
from outply.native.compiler.lib.arrays.scalars import NUMBERS, box, to_python
from outply.native.compiler.lib.arrays.storage import (
    SEQUENCES,
    Array,
    fitted,
    from_sequence,
    new,
)
from outply.native.compiler.lib.intrinsics import (
    ByValue,
    dispatch,
    is_fixed,
    joined,
    mapped,
    models,
    shared,
    trap,
    unchecked,
)
from outply.native.compiler.lib.sequences import place

_INTS = (int, np.integer)


class Selection(ByValue):
    """What the parts of an index have chosen so far."""

    first: int
    dims: Any
    steps: Any
    picks: Any
    """The offsets that arrays and masks give, as an array; or None."""
    axis: Any
    """Where the dimensions of `picks` go among the others; or None."""


def _parts(key: Any, rank: int) -> Any:
    if not isinstance(key, tuple):
        return (key,)
    if is_fixed(key):
        return key[:]
    if len(key) != rank:
        trap("indexes an array by a tuple whose length varies", "Write out each index.")
    return shapes.tabulated(rank, lambda at: key[at])


def _are_ints(keys: Any) -> bool:
    return not len(keys) or (isinstance(keys[0], _INTS) and _are_ints(keys[1:]))


def _place(key: Any, length: int) -> int:
    if isinstance(key, bool):
        trap("indexes an array by a bool", "Take int() of it first.")
    return place(key, length)


@unchecked
def _offset(keys: Any, dims: Any, steps: Any) -> int:
    own = _place(keys[0], dims[0]) * steps[0]
    return own + _offset(keys[1:], dims[1:], steps[1:]) if len(keys) > 1 else own


@shared
def _read(array: Any, keys: Any) -> Any:
    return box(array.items[_offset(keys, array.dims, array.steps)], array.kind)


@shared
def _write(array: Any, keys: Any, value: Any) -> None:
    at = _offset(keys, array.dims, array.steps)
    array.items[at] = dispatch(fitted, value, array.kind)


def _get(key: Any, array: Any) -> Any:
    keys, rank = _parts(key, len(array.dims)), len(array.dims)
    if len(keys) <= rank and _are_ints(keys):
        if len(keys) == rank:
            return _read(array, keys)
        first = _offset(keys, array.dims, array.steps)
        return array.window(first, array.dims[len(keys) :], array.steps[len(keys) :])
    return _select(array, keys, _gather, None)


def _set(key: Any, array: Any, value: Any) -> None:
    if array.is_locked:
        raise ValueError
    keys = _parts(key, len(array.dims))
    if len(keys) == len(array.dims) and _are_ints(keys):
        _write(array, keys, value)
    else:
        _select(array, keys, _scatter, value)


def _select(array: Any, keys: Any, action: Any, value: Any) -> Any:
    def finish(chosen: Any) -> Any:
        if chosen.picks is None and not len(chosen.dims):
            trap("has an array of no dimensions", "Index it by ints alone.")
        return action(array, chosen, value)

    keys = mapped(keys, lambda key: dispatch(_as_index, key))
    return _go_on(keys, array.dims, array.steps, Selection(0, (), (), None, None), finish)


def _as_index(key: Any) -> Any:
    return from_sequence(key, None, INT64) if isinstance(key, SEQUENCES) else key


def _go_on(keys: Any, dims: Any, steps: Any, chosen: Any, finish: Any) -> Any:
    if not len(keys):
        return finish(_keeping(chosen, 0, dims, steps))
    return dispatch(_take, keys[0], keys[1:], dims, steps, chosen, finish)


@unchecked
def _keeping(chosen: Any, first: int, dims: Any, steps: Any) -> Any:
    dims, steps = joined(chosen.dims, dims), joined(chosen.steps, steps)
    return Selection(chosen.first + first, dims, steps, chosen.picks, chosen.axis)


def _width(key: Any) -> int:
    """How many dimensions a part of an index stands for."""
    return 0 if key is None else len(key.dims) if isinstance(key, Array) and key.kind is BOOL else 1


def _total_width(keys: Any) -> int:
    return dispatch(_width, keys[0]) + _total_width(keys[1:]) if len(keys) else 0


@unchecked
def _take(key: Any, later: Any, dims: Any, steps: Any, chosen: Any, finish: Any) -> Any:
    used = len(dims) - _total_width(later) if key is Ellipsis else _width(key)
    if not 0 <= used <= len(dims):
        raise IndexError
    if key is None:
        chosen = _keeping(chosen, 0, (1,), (0,))
    elif key is Ellipsis:
        if any(each is Ellipsis for each in later) or (not used and chosen.axis is not None):
            trap("has an index with a needless ...", "Leave it out.")
        chosen = _keeping(chosen, 0, dims[:used], steps[:used])
    elif isinstance(key, slice):
        first, count, stride = key.span(dims[0])
        chosen = _keeping(chosen, first * steps[0], (count,), (stride * steps[0],))
    else:
        # Arrays and ints that stand apart have their dimensions put first.
        axis = len(chosen.dims) if chosen.axis is None or chosen.axis == len(chosen.dims) else 0
        first, picks = chosen.first, chosen.picks
        if isinstance(key, Array):
            own = _picks(key, dims[:used], steps[:used])
            picks = own if picks is None else _combined(picks, own)
        else:
            first += _place(key, dims[0]) * steps[0]
        chosen = Selection(first, chosen.dims, chosen.steps, picks, axis)
    return _go_on(later, dims[used:], steps[used:], chosen, finish)


@unchecked
def _picks(key: Any, dims: Any, steps: Any) -> Any:
    if issubclass(key.kind, kinds.FLOATS):
        raise IndexError
    if key.kind is not BOOL:
        made = new(INT64, key.dims)
        for at in range(key.count):
            index = kinds.fit(key.at(at), key.kind, INT64)
            if not -dims[0] <= index < dims[0]:  # It is no error if nothing is chosen in the end.
                trap("indexes an array by an array with an index out of range")
            made.items[at] = place(index, dims[0]) * steps[0]
        return made
    if key.dims != dims:
        trap("indexes an array by a mask of another shape")
    made, count = new(INT64, (key.count,)), 0
    for at in range(key.count):
        made.items[count] = shapes.offset(at, dims, steps)
        count += key.at(at)
    return made.window(0, (count,), (1,))


def _combined(one: Any, other: Any) -> Any:
    try:
        return one + other
    except ValueError:
        raise IndexError from None


@unchecked
def _offsets(chosen: Any) -> Any:
    """Of each item that is chosen, as a new array."""
    picks, axis = chosen.picks, chosen.axis
    if not len(chosen.dims):
        return picks
    before, after = chosen.dims[:axis], chosen.dims[axis:]
    made = new(INT64, joined(joined(before, picks.dims), after))
    still = shapes.tabulated(len(picks.dims), lambda _: 0)
    steps = joined(joined(chosen.steps[:axis], still), chosen.steps[axis:])
    inner = shapes.product(after)
    for at in range(made.count):
        made.items[at] = shapes.offset(at, made.dims, steps) + picks.at(at // inner % picks.count)
    return made


def _gather(array: Any, chosen: Any, _: None) -> Any:
    if chosen.picks is None:
        return array.window(chosen.first, chosen.dims, chosen.steps)
    offsets = _offsets(chosen)
    made, items = new(array.kind, offsets.dims), array.items + chosen.first
    if len(chosen.dims):
        made.is_turned = True
    for at in range(made.count):
        made.items[at] = items[offsets.at(at)]
    return made


def _scatter(array: Any, chosen: Any, value: Any) -> None:
    if chosen.picks is None:
        return assign(array.window(chosen.first, chosen.dims, chosen.steps), value)
    offsets, items = _offsets(chosen), array.items + chosen.first
    source = dispatch(_source, value, array.kind, offsets.dims)
    for at in range(offsets.count):
        items[offsets.at(at)] = source.at(at)
    return None


def assign(target: Any, value: Any) -> None:
    """To all of an array's items."""
    source = dispatch(_source, value, target.kind, target.dims)
    for at in range(target.count):
        target.items[target.offset(at)] = source.at(at)


def _source(value: Any, kind: Any, dims: Any) -> Any:
    """It is a copy, since the value may overlap its target."""
    if not isinstance(value, (Array, SEQUENCES)):
        return box(fitted(value, kind), kind)
    copy = value.converted(kind) if isinstance(value, Array) else from_sequence(value, kind)
    if len(copy.dims) > len(dims):
        trap("assigns an array to one of fewer dimensions", "Reshape it first.")
    return copy.spread(dims)


class Flat:
    """`array.flat`, which is an iterator as well."""

    python_type = np.flatiter

    def __init__(self, array: Any) -> None:
        self.array, self.done = array, 0

    def __len__(self) -> int:
        return self.array.count

    def __start__(self) -> None:
        return None

    def __step__(self, _: None) -> Any:
        if self.done >= self.array.count:
            return None
        self.done += 1
        return box(self.array.at(self.done - 1), self.array.kind), None

    def __getitem__(self, index: Any) -> Any:
        array, self.done = self.array, 0
        if isinstance(index, _INTS):
            return box(array.at(_place(index, array.count)), array.kind)
        return array.flatten()[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        array, self.done = self.array, 0
        array[shapes.coordinates(_place(index, array.count), array.dims)] = value

    def __eq__(self, other: Any) -> Any:
        return self.array.flatten() == other


@unchecked
def _step(array: Any, at: int) -> Any:
    if at >= array.dims[0]:
        return None
    if len(array.dims) == 1:
        return box(array.items[at * array.steps[0]], array.kind), at + 1
    return array.window(at * array.steps[0], array.dims[1:], array.steps[1:]), at + 1


def _item(array: Any, *keys: Any) -> Any:
    if not len(keys):
        if array.count != 1:
            raise ValueError
        return to_python(array.at(0), array.kind)
    index = keys[0] if len(keys) == 1 else keys
    found = array.flat[index] if isinstance(index, _INTS) else array[index]
    if isinstance(found, Array):
        raise TypeError
    return found.item()


def _fill(array: Any, value: Any) -> None:
    if array.is_locked or not isinstance(value, NUMBERS):
        trap("fills an array that is read-only, or with what is no number")
    assign(array, value)


def _truth(array: Any) -> Any:
    # Python raises for several items, but not in `in` or `.index()` if it finds that very array.
    if array.count != 1:
        trap("takes the truth of an array that has not just one item", "Use .any() or .size.")
    return bool(_item(array))


Array.__getitem__ = lambda self, key: dispatch(_get, key, self)
Array.__setitem__ = lambda self, key, value: dispatch(_set, key, self, value)
Array.__start__ = lambda self: 0
Array.__step__, Array.__bool__, Array.item, Array.fill = _step, _truth, _item, _fill
Array.__contains__ = lambda self, wanted: (self == wanted).any()
Array.flat = property(lambda self: Flat(self))


@models(np.ndindex)
def _ndindex(*shape: Any) -> Any:
    dims = shapes.as_shape(shape[0] if len(shape) == 1 else shape)
    return (shapes.coordinates(at, dims) for at in range(shapes.product(dims)))


@models(np.ndenumerate)
def _ndenumerate(arr: Any) -> Any:
    array = np.asarray(arr)
    for at in range(array.count):
        yield shapes.coordinates(at, array.dims), box(array.at(at), array.kind)


@models(np.unravel_index)
def _unravel_index(indices: Any, shape: Any) -> Any:
    dims, index = shapes.as_shape(shape), indices.__index__()
    if not 0 <= index < shapes.product(dims):
        raise ValueError
    return mapped(shapes.coordinates(index, dims), box, INT64)
