"""The functions that make new arrays."""

import operator
from typing import Any

import numpy as np

from outply.native.compiler.lib.arrays import kinds, shapes
from outply.native.compiler.lib.arrays.indexing import assign
from outply.native.compiler.lib.arrays.kinds import BOOL, UINT64
from outply.native.compiler.lib.arrays.scalars import kind_of
from outply.native.compiler.lib.arrays.storage import (
    SEQUENCES,
    Array,
    from_sequence,
    new,
    offers,
    operand,
)
from outply.native.compiler.lib.intrinsics import dispatch, fold, models, trap


@models(np.array)
def _array(object: Any, dtype: Any = None, *, copy: Any = True) -> Any:
    return dispatch(_from_value, object, kind_of(dtype, None), copy)


@models(np.asarray)
def _asarray(a: Any, dtype: Any = None) -> Any:
    return dispatch(_from_value, a, kind_of(dtype, None), None)


def _from_value(given: Any, kind: Any, copies: Any) -> Any:
    is_array = isinstance(given, Array)
    if is_array and not copies and (kind is None or kind is given.kind):
        return given
    if copies is False or not (is_array or isinstance(given, SEQUENCES)):
        trap("makes an array of what is no list, tuple or array", "Make a list of it first.")
    if is_array:
        return given.converted(given.kind if kind is None else kind)
    return from_sequence(given, kind)


@offers("astype")
def _astype(a: Any, dtype: Any, *, copy: bool = True) -> Any:
    return _from_value(a, kind_of(dtype), True if copy else None)


offers("copy")(Array.__copy__)


@models(np.full)
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    def of(value: Any) -> Any:
        kind = kind_of(dtype, fold(kinds.kind_named, operand(value).kind))
        made = new(kind, shapes.as_shape(shape))
        assign(made, value)
        return made

    return dispatch(of, fill_value)


@models(np.zeros, np.empty)
def _zeros(shape: Any, dtype: Any = None) -> Any:
    return _full(shape, 0, kind_of(dtype))


@models(np.ones)
def _ones(shape: Any, dtype: Any = None) -> Any:
    return _full(shape, 1, kind_of(dtype))


@offers("full_like")
def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    return _full(a.dims, fill_value, kind_of(dtype, a.kind)).follow(a)


@offers("zeros_like", "empty_like")
def _zeros_like(a: Any, dtype: Any = None) -> Any:
    return _full_like(a, 0, dtype)


@offers("ones_like")
def _ones_like(a: Any, dtype: Any = None) -> Any:
    return _full_like(a, 1, dtype)


@models(np.arange)
def _arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    is_unsigned = isinstance(start, UINT64) or isinstance(stop, UINT64) or isinstance(step, UINT64)
    if is_unsigned or kind_of(dtype) is BOOL:
        trap("calls arange() with uint64s or for bools", "Use ints.")
    if step == 0:
        raise ZeroDivisionError
    numbers = range(0, start, step) if stop is None else range(start, stop, step)
    return from_sequence(numbers, kind_of(dtype, kinds.INT64))


@models(np.eye)
def _eye(N: Any, M: Any = None, k: Any = 0, dtype: Any = None) -> Any:
    made = _zeros((N, N if M is None else M), dtype)
    for row in range(len(made)):
        if 0 <= row + operator.index(k) < made.dims[1]:
            made[row, row + operator.index(k)] = 1
    return made


@models(np.identity)
def _identity(n: Any, dtype: Any = None) -> Any:
    return _eye(n, None, 0, dtype)
