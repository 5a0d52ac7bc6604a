"""An array in memory, and its making from Python's sequences."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from outply.native.compiler.lib import copying, keys
from outply.native.compiler.lib.arrays import kinds, shapes
from outply.native.compiler.lib.arrays.scalars import Operand, scalar, to_python
from outply.native.compiler.lib.intrinsics import (
    CLASSES,
    IN_STATE,
    Buffer,
    ByValue,
    Items,
    address,
    buffer_like,
    context,
    dispatch,
    fold,
    is_among_constants,
    joined,
    models,
    object_at,
    pointer_at,
    trap,
    unchecked,
)
from outply.native.compiler.lib.lists import List

MAX_RANK = 5
SEQUENCES = (list, tuple, range)


@models(np.ndarray)
class Array(Operand):
    """There is a subclass for each kind and rank. A view is an array that shares a buffer."""

    exact_fields = ("dims", "steps", "count", "step", "is_locked", "first", "extent", "is_turned")

    items: Any
    dims: Any
    steps: Any
    """The strides, in items."""
    count: int
    step: int
    """See `shapes.even_step`."""
    is_locked: bool
    """Whether it is read-only, as a diagonal is."""
    first: int
    extent: int
    """How far into the whole buffer `items` is, and the length of that."""

    is_turned: bool
    """Whether NumPy may have laid it out in another order, so that it would copy to reshape it."""

    size = property(lambda self: self.count)
    __hash__ = None

    def __init__(
        self, items: Any, dims: Any, steps: Any, count: int, step: int, is_locked: bool, whole: Any
    ) -> None:
        self.items, self.dims, self.steps = items, dims, steps
        self.first, self.extent, self.is_turned = whole
        self.count, self.step, self.is_locked = count, step, is_locked

    @staticmethod
    def model_for(value: Any) -> Any:
        return CLASSES.get((value.dtype.type, value.ndim))

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        steps = tuple(math.prod(value.shape[at + 1 :]) for at in range(value.ndim))
        layout = {"dims": value.shape, "steps": steps, "count": value.size, "step": 1}
        layout |= {"is_locked": False, "first": 0, "extent": value.size}
        layout["is_turned"] = _are_turned(value.strides)
        return {"items": Items(kinds.raw_items(value)), **layout}

    @classmethod
    def value_of(cls, items: Any, dims: Any, steps: Any, **_: Any) -> Any:
        places = (sum(map(int.__mul__, each, steps)) for each in np.ndindex(dims))
        return kinds.array_of(cls.kind, [items[at] for at in places]).reshape(dims)

    def __clone__(self) -> None:
        """Python's copies of views stand alone. Where it makes no copy, they must stay views."""
        own, whole = context(), self.items + -self.first
        is_moved = own.copying == copying.VERBATIM and own.filling == IN_STATE
        if is_moved and self.count and not is_among_constants(pointer_at(address(whole))):
            note = copying.memo_entry(whole)
            if not note[0]:
                note[0] = address(copying.cloned_items(whole, self.extent, 0))
            self.items = object_at(pointer_at(note[0]), whole) + self.first
            return
        items = buffer_like(self.items, self.count)
        write_items(items, self, self.kind)
        self.follow(self)
        self.items, self.steps = items, shapes.dense_steps(self.dims)
        self.step, self.is_locked, self.first, self.extent = 1, False, 0, self.count

    def __key__(self) -> None:
        keys.write(self.dims)
        for at in range(self.count):
            keys.write(self.at(at))

    def follow(self, *sources: Any) -> Any:
        """NumPy gives a new array the order of those that it is made from."""
        if len(self.dims) > 1 and len(sources):
            if isinstance(sources[0], Array):
                if sources[0].is_turned or _are_turned(sources[0].steps):
                    self.is_turned = True
            self.follow(*sources[1:])
        return self

    def __len__(self) -> int:
        return self.dims[0]

    @unchecked
    def offset(self, index: int) -> int:
        return index * self.step if self.step else shapes.offset(index, self.dims, self.steps)

    def at(self, index: int) -> Any:
        return self.items[index if self.step == 1 else self.offset(index)]

    @unchecked
    def window(self, first: int, dims: Any, steps: Any, is_locked: bool = False) -> Any:
        """A view. The caller vouches that it lies within the buffer."""
        count, step = shapes.product(dims), shapes.even_step(dims, steps)
        cls = fold(class_for, self.kind, len(dims))
        is_locked = is_locked or self.is_locked
        whole = self.first + first, self.extent, self.is_turned
        return cls(self.items + first, dims, steps, count, step, is_locked, whole)

    def spread(self, dims: Any) -> Any:
        """Broadcast to a shape."""
        if self.dims == dims:
            return self.window(0, dims, self.steps)
        return self.window(0, dims, shapes.spread_steps(self.dims, self.steps, dims))

    def converted(self, kind: Any) -> Any:
        made = new(kind, self.dims)
        write_items(made.items, self, kind)
        return made.follow(self)

    def copy(self) -> Any:
        made = new(self.kind, self.dims)
        write_items(made.items, self, self.kind)
        return made

    def __copy__(self) -> Any:
        return self.converted(self.kind)

    def tolist(self) -> Any:
        return _listed(self.items, self.dims, self.steps, self.kind)


for _kind in kinds.KINDS:
    for _rank in range(1, MAX_RANK + 1):
        _members = {"kind": _kind, "__module__": __name__}
        CLASSES[_kind, _rank] = type(f"{_kind.__name__}_{_rank}d", (Array,), _members)


def _are_turned(steps: Any) -> bool:
    """Python runs this too."""
    return len(steps) > 1 and (0 < abs(steps[0]) < abs(steps[1]) or _are_turned(steps[1:]))


def class_for(kind: Any, rank: int) -> Any:
    """Python runs this."""
    return CLASSES[kind, rank]


def new(kind: Any, dims: Any) -> Any:
    """Its items are yet to be set."""
    if not 0 < len(dims) <= MAX_RANK:
        trap("has an array of no dimensions, or of more than five", "Use a number, or reshape it.")
    count = shapes.product(dims)
    cls = fold(class_for, kind, len(dims))
    return cls(Buffer(count), dims, shapes.dense_steps(dims), count, 1, False, (0, count, False))


def write_items(items: Any, source: Any, kind: Any) -> None:
    for at in range(source.count):
        items[at] = kinds.cast(source.at(at), source.kind, kind)


@unchecked
def _listed(items: Any, dims: Any, steps: Any, kind: Any) -> Any:
    if not len(dims):
        return to_python(items[0], kind)
    made = List(dims[0])
    for at in range(dims[0]):
        made.items[at] = _listed(items + at * steps[0], dims[1:], steps[1:], kind)
    return made


class Outline(ByValue):
    """The array that a nested sequence would make."""

    static_parts = 1
    kind: Any
    dims: Any


def from_sequence(given: Any, kind: Any = None, if_empty: Any = kinds.FLOAT64) -> Any:
    if not len(given):
        return new(if_empty if kind is None else kind, (0,))
    outline = _outline(given, kind)
    return dispatch(_filled, outline.dims, outline.kind, given)


def _outline(given: Any, kind: Any) -> Any:
    if not isinstance(given, SEQUENCES):
        own = given if isinstance(given, Array) else scalar(given)
        return Outline(fold(kinds.kind_named, own.kind) if kind is None else kind, own.dims)
    if not len(given):
        trap("makes an array of empty lists", "Use np.zeros() with its shape.")
    whole = dispatch(_outline, given[0], kind)
    for item in given:
        whole = dispatch(_merged, whole, dispatch(_outline, item, kind))
    return dispatch(lambda x: Outline(x.kind, dispatch(_longer, x.dims, len(given))), whole)


def _longer(dims: Any, length: int) -> Any:
    return joined((length,), dims)


def _merged(one: Any, others: Any) -> Any:
    if one.dims != others.dims:
        raise ValueError
    return dispatch(lambda x: Outline(fold(kinds.promoted, one.kind, x.kind), one.dims), others)


def _filled(dims: Any, kinds_met: Any, given: Any) -> Any:
    def of(kind: Any) -> Any:
        made = new(kind, dims)
        _fill(given, made.items, kind)
        return made

    return dispatch(of, kinds_met)


def _fill(given: Any, items: Any, kind: Any) -> Any:
    """Returns the rest of the buffer."""
    if isinstance(given, Array):
        write_items(items, given, kind)
        return items + given.count
    if not isinstance(given, SEQUENCES):
        items[0] = fitted(given, kind)
        return items + 1
    for item in given:
        items = dispatch(_fill, item, items, kind)
    return items


def fitted(value: Any, kind: Any) -> Any:
    """A number of one type, as the raw item that assigning it gives."""
    number = scalar(value)
    return kinds.fit(number.raw, number.kind, kind)


def operand(value: Any) -> Any:
    return value if isinstance(value, Operand) else dispatch(_operand, value)


def _operand(value: Any) -> Any:
    if isinstance(value, Operand):
        return value
    return from_sequence(value) if isinstance(value, SEQUENCES) else scalar(value)


def offers(*names: str, owner: type = Array) -> Callable[[Any], Any]:
    """A function of one array stands for NumPy's functions, and methods, of these names."""

    def register(function: Any) -> Any:
        def call(a: Any, *rest: Any, **named: Any) -> Any:
            return dispatch(lambda x: function(x, *rest, **named), _owned(operand(a), owner))

        for name in names:
            if hasattr(np.ndarray, name) and name not in vars(owner):
                setattr(owner, name, call)
            if hasattr(np, name):
                models(getattr(np, name))(call)
        return function

    return register


def _owned(given: Any, owner: type) -> Any:
    if owner is Array and not isinstance(given, Array):
        trap("gives NumPy a number in place of an array", "Put it in a list.")
    return given


def renamed(function: Any, name: str) -> Any:
    """For a warning about its arguments."""
    function.__code__ = function.__code__.replace(co_name=name)
    return function
