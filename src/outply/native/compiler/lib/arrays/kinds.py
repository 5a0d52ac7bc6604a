"""The kinds of item, and the casts between them."""

from typing import Any

import numpy as np

from outply.native.compiler.lib.intrinsics import fold, llvm, shared, trap, unchecked

SIGNED = (np.int8, np.int16, np.int32, np.int64)
UNSIGNED = (np.uint8, np.uint16, np.uint32, np.uint64)
KINDS = (np.bool_, *SIGNED, *UNSIGNED, np.float32, np.float64)
FLOATS = (float, np.floating)
BOOL, INT64, UINT64, FLOAT32, FLOAT64 = np.bool_, np.int64, np.uint64, np.float32, np.float64


def kind_named(dtype: Any) -> Any:
    """Python runs this, and the two that follow."""
    return KINDS[KINDS.index(np.dtype(dtype).type)]


def promoted(*kinds: Any) -> Any:
    return kind_named(np.result_type(*(x() if x in (int, float) else x for x in kinds)))


def size_of(kind: Any) -> int:
    return np.dtype(kind).itemsize


def raw_items(array: Any) -> list[Any]:
    """Python runs this, on an array or a scalar."""
    return np.ravel(array).astype(float if array.dtype.kind == "f" else np.int64).tolist()


def array_of(kind: Any, raw: list[Any]) -> Any:
    """The reverse of `raw_items`."""
    return np.array(raw, float if issubclass(kind, FLOATS) else np.int64).astype(kind)


@unchecked
def wrap(raw: Any, kind: Any) -> Any:
    """The result of arithmetic on whole words, as the kind holds it."""
    if kind is INT64 or kind is UINT64 or kind is FLOAT64:
        return raw
    if kind is BOOL:
        return (raw != 0) + 0
    if kind is FLOAT32:
        narrow = llvm(float, "fptrunc double {} to float", raw)
        return llvm(float, "fpext float {} to double", narrow)
    spare = 64 - 8 * fold(size_of, kind)
    return raw << spare >> spare if issubclass(kind, SIGNED) else raw & (1 << 64 - spare) - 1


def cast(raw: Any, source: Any, target: Any) -> Any:
    """As `astype` does it. A Python number must fit."""
    return raw if source is target else _cast(raw, source, target)


@shared
def _cast(raw: Any, source: Any, target: Any) -> Any:
    if target is BOOL:
        return wrap(raw, target)
    if issubclass(target, FLOATS):
        if issubclass(source, FLOATS):
            return wrap(raw, target)
        real = llvm(float, "uitofp i64 {} to double", raw) if source is UINT64 else float(raw)
        if target is FLOAT32 and abs(real) >= 2.0**53:  # It would be rounded twice.
            _misfit()
        return wrap(real, target)
    if issubclass(source, FLOATS):
        if not abs(raw) < 2.0**63:
            _misfit()
        return fit(llvm(int, "fptosi double {} to i64", raw), INT64, target)
    return fit(raw, INT64, target) if source is int else wrap(raw, target)


def fit(raw: Any, source: Any, target: Any) -> Any:
    """A cast that must not wrap, since NumPy raises there, or else differs between versions."""
    if source is target or not (issubclass(source, np.integer) and issubclass(target, np.integer)):
        return cast(raw, source, target)
    if wrap(raw, target) != raw or ((source is UINT64 or target is UINT64) and raw < 0):
        _misfit()
    return raw


def _misfit() -> None:
    trap("gives NumPy a number that its dtype cannot hold", "Use a wider dtype.")
