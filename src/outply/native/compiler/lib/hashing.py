"""Hashes. Those of numbers and tuples are CPython's own, so that a set has CPython's order.

Python hashes a string or a plain object anew in each process. Here such a hash is *arbitrary*:
tables may use it, but the rules may not see it.
"""

import enum
import math
import numbers
import sys
import zlib
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    context,
    dispatch,
    fold,
    is_constant,
    is_fixed,
    is_object,
    is_wide,
    llvm,
    models,
    shared,
    special,
    trap,
    unchecked,
)

_MODULUS = (1 << 61) - 1
_PRIME_1, _PRIME_2, _PRIME_5 = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x27D4EB2F165667C5
"""Of xxHash."""
_FNV_PRIME = 0x100000001B3


def hash_of(value: Any) -> int:
    """Never -1. It sets the context's `is_arbitrary` if that is so."""
    return dispatch(_hash_of_one, value)


@models(hash)
def _hash(value: Any) -> int:
    if context().hashing:
        return hash_of(value)
    if not is_reproducible(value):
        trap(
            "takes hash() of a string or an object, which changes from run to run",
            "Use the value itself.",
        )
    return hash_of(value)


def is_reproducible(value: Any) -> bool:
    context().is_arbitrary = 0
    hash_of(value)
    return not context().is_arbitrary


def is_plain(value: Any) -> bool:
    """Whether `plain_hash` is sure to know values of its type."""
    return dispatch(_is_plain_one, value)


def _is_plain_one(value: Any) -> bool:
    if is_constant(value):
        return fold(plain_hash, value) is not None
    if is_fixed(value) and special(value, "__hash__") is None:
        return not len(value) or (is_plain(value[0]) and is_plain(value[1:]))
    return isinstance(value, (int, float, str))


@unchecked
def _hash_of_one(value: Any) -> int:
    if type(value) is int or type(value) is bool:
        return value + 0 if not is_wide(value) and 0 <= value < _MODULUS else _of_int(value + 0)
    if isinstance(value, float):
        return _of_float(value)
    if is_constant(value) and fold(plain_hash, value) is not None:
        context().is_arbitrary |= fold(_is_arbitrary, value)
        return fold(plain_hash, value) or 0
    if isinstance(value, str):
        context().is_arbitrary = 1
        return _of_short_text(value.code) if value.code >= 0 else _of_long_text(value)
    method = special(value, "__hash__")
    if method is not None:
        context().hashing += 1
        found = llvm(int, "add i64 {}, 0", method())
        context().hashing -= 1
        return -2 if found == -1 else found
    if isinstance(value, tuple):
        return _of_tuple(value)
    if not (is_object(value) and fold(_hashes_by_identity, type(value))):
        raise TypeError
    context().is_arbitrary = 1
    return 0  # An object's address changes whenever its state is copied.


@shared
def _of_int(number: int) -> int:
    found = llvm(int, "add i64 {}, 0", number % (-_MODULUS if number < 0 else _MODULUS))
    return -2 if found == -1 else found


@shared
@unchecked
def _of_float(number: float) -> int:
    if not math.isfinite(number) or 0 < abs(number) < 1e-300:
        trap("hashes a float that is infinite, tiny or NaN")
    bits = llvm(int, "bitcast double {} to i64", number)
    digits, turn = bits & (1 << 52) - 1 | 1 << 52, ((bits >> 52 & 2047) - 1075) % 61
    found = (digits << turn & _MODULUS | digits >> 61 - turn) if number else 0
    return _of_int(-found if number < 0 else found)


@unchecked
def _of_short_text(code: int) -> int:
    return code * _FNV_PRIME + (code >> 29) & _MODULUS


@shared
@unchecked
def _of_long_text(text: Any) -> int:
    found = 0
    for at in range(len(text)):
        found = (found ^ text.letters[at]) * _FNV_PRIME & _MODULUS
    return found


@shared
@unchecked
def _of_tuple(items: Any) -> int:
    found = _PRIME_5
    if is_fixed(items):
        found = _with_parts(found, items[:])
    else:
        for item in items:
            found = _with_item(found, item)
    found += len(items) ^ _PRIME_5 ^ 3527539
    return 1546275796 if found == -1 else found


def _with_parts(found: int, parts: Any) -> int:
    return _with_parts(_with_item(found, parts[0]), parts[1:]) if len(parts) else found


@unchecked
def _with_item(found: int, item: Any) -> int:
    found += hash_of(item) * _PRIME_2
    return llvm(int, "call i64 @llvm.fshl.i64(i64 {}, i64 {}, i64 31)", found, found) * _PRIME_1


# Python runs the rest.


class _Hashed:
    def __init__(self, number: int) -> None:
        self._number = number

    def __hash__(self) -> int:
        return self._number


def plain_hash(value: Any) -> int | None:
    """What `hash_of` gives; or None if that takes code of the user's."""
    method = type(value).__hash__
    if method is str.__hash__:
        if len(value) < 8 and max(value, default="") <= "\xff":
            code = int.from_bytes(value.encode("latin-1"), "little") | len(value) << 56
            return _of_short_text(code)
        found = 0
        for letter in value:
            found = (found ^ ord(letter)) * _FNV_PRIME & _MODULUS
        return found
    if method is tuple.__hash__ or method is frozenset.__hash__:
        parts = list(map(plain_hash, value))
        kind = tuple if isinstance(value, tuple) else frozenset
        return None if None in parts else hash(kind(map(_Hashed, parts)))
    if _has_fixed_hash(value) and not hasattr(method, "__code__"):
        return hash(value)
    if value is None or method is enum.Enum.__hash__ or isinstance(value, type):
        return zlib.crc32(ascii(getattr(value, "_name_", None)).encode())
    return 0 if method is object.__hash__ else None


def _has_fixed_hash(value: Any) -> bool:
    """Whether every process gives it the same one."""
    is_fixed_none = value is None and sys.version_info >= (3, 12)
    return isinstance(value, numbers.Real) or hasattr(value, "dtype") or is_fixed_none


def _is_arbitrary(value: Any) -> bool:
    return any(map(_is_arbitrary, value)) if type(value) is tuple else not _has_fixed_hash(value)


def _hashes_by_identity(cls: type) -> bool:
    return cls.__hash__ is object.__hash__
