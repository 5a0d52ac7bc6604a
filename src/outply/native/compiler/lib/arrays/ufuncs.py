"""Universal functions on raw items. NumPy itself says which kinds they take and give."""

from typing import Any

import numpy as np

from outply.native.compiler.lib.arrays import kinds
from outply.native.compiler.lib.arrays.kinds import BOOL, FLOAT32, FLOATS, INT64, UINT64
from outply.native.compiler.lib.intrinsics import fold, llvm, shared, trap, unchecked

_COMPARISONS = {
    np.equal: lambda one, other, _: one == other,
    np.not_equal: lambda one, other, _: one != other,
    np.less: lambda one, other, _: one < other,
    np.less_equal: lambda one, other, _: one <= other,
    np.greater: lambda one, other, _: one > other,
    np.greater_equal: lambda one, other, _: one >= other,
}


def _divided(one: Any, other: Any, kind: Any) -> Any:
    if issubclass(kind, FLOATS):
        if other == 0 or kind is FLOAT32:
            trap("takes // or % of a float32, or of a float by zero", "Use ints.")
        return one // other, one % other
    if other == 0:
        return 0, 0
    if kind is UINT64:
        return llvm(int, "udiv i64 {}, {}", one, other), llvm(int, "urem i64 {}, {}", one, other)
    return (llvm(int, "sub i64 0, {}", one), 0) if other == -1 else (one // other, one % other)


@unchecked
def _power(base: Any, exponent: Any, kind: Any) -> Any:
    if issubclass(kind, FLOATS):
        if exponent != 2:  # Its last bit depends on the processor.
            trap("raises a NumPy float to a power other than 2", "Take float() of it first.")
        return base * base
    if exponent < 0:
        trap("raises a NumPy int to a negative power", "Make the base a float.")
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        base, exponent = base * base, exponent >> 1
    return result


@unchecked
def _shifted_right(one: int, count: int, kind: Any) -> int:
    if kind is not UINT64:
        return one >> (count if count >= 0 else 63)
    return llvm(int, "lshr i64 {}, {}", one, count) if 0 <= count < 64 else 0


def is_less(one: Any, other: Any, kind: Any) -> Any:
    return llvm(bool, "icmp ult i64 {}, {}", one, other) if kind is UINT64 else one < other


def _sign(one: Any, kind: Any) -> Any:
    sign = (one != 0) + 0 if kind is UINT64 else (one > 0) - (one < 0)
    return sign if not issubclass(kind, FLOATS) else one if one != one else float(sign)


def _rounding(name: str) -> Any:
    call = f"call double @llvm.{name}.f64(double {{}})"
    return lambda one, kind: llvm(float, call, one) if issubclass(kind, FLOATS) else one


@unchecked
def _absolute(one: Any, kind: Any) -> Any:
    return abs(one) if issubclass(kind, FLOATS) else -one if one < 0 and kind is not UINT64 else one


KERNELS: dict[Any, Any] = {
    **_COMPARISONS,
    np.add: unchecked(lambda one, other, _: one + other),
    np.subtract: unchecked(lambda one, other, _: one - other),
    np.multiply: unchecked(lambda one, other, _: one * other),
    np.divide: lambda one, other, _: llvm(float, "fdiv double {}, {}", one, other),
    np.floor_divide: lambda one, other, kind: _divided(one, other, kind)[0],
    np.remainder: lambda one, other, kind: _divided(one, other, kind)[1],
    np.power: _power,
    np.left_shift: unchecked(lambda one, count, _: one << count if 0 <= count < 64 else 0),
    np.right_shift: _shifted_right,
    np.bitwise_and: lambda one, other, _: one & other,
    np.bitwise_or: lambda one, other, _: one | other,
    np.bitwise_xor: lambda one, other, _: one ^ other,
    np.logical_and: lambda one, other, _: (one != 0) & (other != 0),
    np.logical_or: lambda one, other, _: (one != 0) | (other != 0),
    np.logical_xor: lambda one, other, _: (one != 0) ^ (other != 0),
    np.maximum: lambda one, other, kind: one if one != one or is_less(other, one, kind) else other,
    np.minimum: lambda one, other, kind: one if one != one or is_less(one, other, kind) else other,
    np.negative: unchecked(lambda one, _: -one),
    np.positive: lambda one, _: one,
    np.invert: lambda one, kind: one ^ 1 if kind is BOOL else ~one,
    np.logical_not: lambda one, _: one == 0,
    np.absolute: _absolute,
    np.sign: _sign,
    np.square: unchecked(lambda one, _: one * one),
    np.isnan: lambda one, _: one != one,
    np.sqrt: _rounding("sqrt"),
    np.floor: _rounding("floor"),
    np.ceil: _rounding("ceil"),
}
"""Each takes its operands and the kind of the first."""


def signature(ufunc: Any, *given: Any) -> tuple[Any, ...]:
    """The kind that each operand is cast to, and the result's. Python runs this."""
    if ufunc in _COMPARISONS and not any(issubclass(each, FLOATS) for each in given):
        return (*(UINT64 if each is UINT64 else INT64 for each in given), BOOL)
    is_weak = all(each in (int, float) for each in given)
    dtypes = (x if x in (int, float) and not is_weak else np.dtype(x) for x in given)
    return tuple(map(kinds.kind_named, ufunc.resolve_dtypes((*dtypes, None))))


def result_kind(ufunc: Any, *given: Any) -> Any:
    return signature(ufunc, *given)[-1]


def _kernel(ufunc: Any) -> tuple[Any, bool]:
    return KERNELS[ufunc], ufunc in _COMPARISONS


@shared
def of_one(ufunc: Any, raw: Any, given: Any) -> Any:
    kind, result = fold(signature, ufunc, given)
    return kinds.wrap(fold(_kernel, ufunc)[0](kinds.cast(raw, given, kind), kind), result)


@shared
def of_two(ufunc: Any, one: Any, one_kind: Any, other: Any, other_kind: Any) -> Any:
    first, second, result = fold(signature, ufunc, one_kind, other_kind)
    one, other = kinds.cast(one, one_kind, first), kinds.cast(other, other_kind, second)
    kernel, is_comparison = fold(_kernel, ufunc)
    if is_comparison and (first is UINT64 or second is UINT64):
        is_huge, is_other_huge = first is UINT64 and one < 0, second is UINT64 and other < 0
        if is_huge != is_other_huge:
            one, other = is_huge + 0, is_other_huge + 0
    return kinds.wrap(kernel(one, other, first), result)
