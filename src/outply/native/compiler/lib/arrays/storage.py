"""An array in memory, and its making from Python's sequences."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from outply.native.compiler.lib import keys
from outply.native.compiler.lib.arrays import kinds, shapes
from outply.native.compiler.lib.arrays.scalars import Operand, scalar, to_python
from outply.native.compiler.lib.intrinsics import (
    CLASSES,
    Buffer,
    ByValue,
    Items,
    buffer_like,
    dispatch,
    fold,
    joined,
    models,
    trap,
    unchecked,
)
from outply.native.compiler.lib.lists import List

MAX_RANK = 5
SEQUENCES = (list, tuple, range)


@models(np.ndarray)
class Array(Operand):
    """There is a subclass for each kind and rank. A view is an array that shares a buffer."""

    exact_fields = ("dims", "steps", "count", "step", "is_locked")

    items: Any
    dims: Any
    steps: Any
    """The strides, in items."""
    count: int
    step: int
    """See `shapes.even_step`."""
    is_locked: bool
    """Whether it is read-only, as a diagonal is."""

    size = property(lambda self: self.count)
    __hash__ = None

    def __init__(
        self, items: Any, dims: Any, steps: Any, count: int, step: int, is_locked: bool
    ) -> None:
        self.items, self.dims, self.steps = items, dims, steps
        self.count, self.step, self.is_locked = count, step, is_locked

    @staticmethod
    def model_for(value: Any) -> Any:
        return CLASSES.get((value.dtype.type, value.ndim))

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        steps = tuple(math.prod(value.shape[at + 1 :]) for at in range(value.ndim))
        layout = {"dims": value.shape, "steps": steps, "count": value.size, "step": 1}
        return {"items": Items(kinds.raw_items(value)), **layout, "is_locked": False}

    @classmethod
    def value_of(cls, items: Any, dims: Any, steps: Any, **_: Any) -> Any:
        places = (sum(map(int.__mul__, each, steps)) for each in np.ndindex(dims))
        return kinds.array_of(cls.kind, [items[at] for at in places]).reshape(dims)

    def __clone__(self) -> None:
        items = buffer_like(self.items, self.count)
        write_items(items, self, self.kind)
        self.items, self.steps = items, shapes.dense_steps(self.dims)
        self.step, self.is_locked = 1, False

    def __key__(self) -> None:
        keys.write(self.dims)
        for at in range(self.count):
            keys.write(self.at(at))

    def __len__(self) -> int:
        return self.dims[0]

    @unchecked
    def offset(self, index: int) -> int:
        return index * self.step if self.step else shapes.offset(index, self.dims, self.steps)

    def at(self, index: int) -> Any:
        return self.items[index if self.step == 1 else self.offset(index)]

    def window(self, first: int, dims: Any, steps: Any, is_locked: bool = False) -> Any:
        """A view. The caller vouches that it lies within the buffer."""
        count, step = shapes.product(dims), shapes.even_step(dims, steps)
        cls = fold(class_for, self.kind, len(dims))
        return cls(self.items + first, dims, steps, count, step, is_locked or self.is_locked)

    def spread(self, dims: Any) -> Any:
        """Broadcast to a shape."""
        if self.dims == dims:
            return self.window(0, dims, self.steps)
        return self.window(0, dims, shapes.spread_steps(self.dims, self.steps, dims))

    def converted(self, kind: Any) -> Any:
        made = new(kind, self.dims)
        write_items(made.items, self, kind)
        return made

    def copy(self) -> Any:
        return self.converted(self.kind)

    __copy__ = copy

    def tolist(self) -> Any:
        return _listed(self.items, self.dims, self.steps, self.kind)


for _kind in kinds.KINDS:
    for _rank in range(1, MAX_RANK + 1):
        _members = {"kind": _kind, "__module__": __name__}
        CLASSES[_kind, _rank] = type(f"{_kind.__name__}_{_rank}d", (Array,), _members)


def class_for(kind: Any, rank: int) -> Any:
    """Python runs this."""
    return CLASSES[kind, rank]


def new(kind: Any, dims: Any) -> Any:
    """Its items are yet to be set."""
    if not 0 < len(dims) <= MAX_RANK:
        trap("has an array of no dimensions, or of more than five", "Use a number, or reshape it.")
    count = shapes.product(dims)
    cls = fold(class_for, kind, len(dims))
    return cls(Buffer(count), dims, shapes.dense_steps(dims), count, 1, False)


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
        hidden = f"_{names[0]}"

        def call(a: Any, *rest: Any, **named: Any) -> Any:
            return getattr(operand(a), hidden)(*rest, **named)

        setattr(owner, hidden, function)
        for name in names:
            if hasattr(np.ndarray, name) and name not in vars(owner):
                setattr(owner, name, function)
            if hasattr(np, name):
                models(getattr(np, name))(call)
        return function

    return register
