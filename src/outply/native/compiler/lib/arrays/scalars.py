"""NumPy's scalars, and its dtypes."""

import operator
from typing import Any

import numpy as np

from outply.native.compiler.lib.arrays import kinds
from outply.native.compiler.lib.arrays.kinds import BOOL, FLOATS, UINT64
from outply.native.compiler.lib.intrinsics import ByValue, dispatch, fold, llvm, models, trap


class Operand:
    """A scalar or an array. Each has a `kind`, `dims`, a `size`, and its raw items `at` 0 on."""

    shape = property(lambda self: self.dims)
    ndim = property(lambda self: len(self.dims))
    dtype = property(lambda self: DType(self.kind))


class Scalar(Operand, ByValue):
    """There is a subclass for each kind."""

    raw: Any

    dims = ()
    size = 1

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        return {"raw": kinds.raw_items(value)[0]}

    @classmethod
    def value_of(cls, raw: Any) -> Any:
        return kinds.array_of(cls.kind, [raw])[0]

    def at(self, _: int) -> Any:
        return self.raw

    def spread(self, _: Any) -> Any:
        return self

    def item(self) -> Any:
        return to_python(self.raw, self.kind)

    tolist = item

    def copy(self) -> Any:
        return self

    def astype(self, dtype: Any) -> Any:
        kind = kind_of(dtype)
        return box(kinds.cast(self.raw, self.kind, kind), kind)

    def __bool__(self) -> Any:
        return self.raw != 0

    def __index__(self) -> Any:
        if self.kind is BOOL or issubclass(self.kind, FLOATS):
            raise TypeError
        return self.item() if self.kind is UINT64 else self.raw

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> Any:
        return kinds.cast(self.raw, self.kind, kinds.FLOAT64)

    def __floor__(self) -> Any:
        return float(self).__floor__()

    def __ceil__(self) -> Any:
        return float(self).__ceil__()

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is not None:
            trap("rounds a NumPy number to some digits", "Take float() of it first.")
        return round(self.raw) if issubclass(self.kind, FLOATS) else operator.index(self)

    def __hash__(self) -> int:
        return hash(self.item())

    def __str__(self) -> str:
        return str(self._printed())

    def __format__(self, specification: str) -> str:
        return format(self._printed(), specification)

    def __repr__(self) -> str:
        trap("takes repr() of a NumPy number", "Take int() or float() of it first.")

    def _printed(self) -> Any:
        if self.kind is kinds.FLOAT32:
            trap("makes text of a float32", "Take float() of it first.")
        return self.item()


class WeakInt(Scalar):
    """A Python int, as an operand."""

    kind = int


class WeakFloat(Scalar):
    kind = float


def _model(kind: Any) -> type:
    def convert(value: Any = 0) -> Any:
        return box(dispatch(_converted, value, kind), kind)

    models(kind)(convert)
    return models(kind)(type(kind.__name__, (Scalar,), {"kind": kind, "__module__": __name__}))


def _converted(value: Any, kind: Any) -> Any:
    number = scalar(value)
    return kinds.cast(number.raw, number.kind, kind)


_CLASSES = {kind: _model(kind) for kind in kinds.KINDS} | {int: int}
NUMBERS = (int, float, Scalar)


def _class_for(kind: Any) -> Any:
    return _CLASSES[kind]


def box(raw: Any, kind: Any) -> Any:
    return fold(_class_for, kind)(raw)


def scalar(value: Any) -> Any:
    """A number of one type, as an operand."""
    if isinstance(value, Scalar):
        return value
    if isinstance(value, bool):
        return box(value + 0, BOOL)
    if isinstance(value, int):
        return WeakInt(llvm(int, "add i64 {}, 0", value))
    if not isinstance(value, float):
        trap("gives NumPy a value that is not a number", "Keep arrays to numbers and bools.")
    return WeakFloat(value)


def to_python(raw: Any, kind: Any) -> Any:
    if kind is UINT64:
        return raw & (1 << 64) - 1
    return raw != 0 if kind is BOOL else raw


@models(np.dtype, *(type(np.dtype(kind)) for kind in kinds.KINDS))
class DType(ByValue):
    static_parts = 1
    scalar_type: Any

    type = property(lambda self: self.scalar_type)

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        return {"scalar_type": value.type}

    @staticmethod
    def value_of(scalar_type: Any) -> Any:
        return np.dtype(scalar_type)

    def __eq__(self, other: Any) -> bool:
        return self.scalar_type is kind_of(other)


def kind_of(dtype: Any, default: Any = kinds.FLOAT64) -> Any:
    """For an argument named `dtype`."""
    if dtype is None:
        return default
    return dtype.scalar_type if isinstance(dtype, DType) else fold(kinds.kind_named, dtype)
