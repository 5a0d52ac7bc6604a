"""Values as text: as JSON in UTF-8 on the heap, and as `views.text_of` spells them."""

import dataclasses
import enum
import math
from typing import Any

from outply.core import views
from outply.core.int_table import IntTable
from outply.exporting.lib import session, stands_for
from outply.native import primitives
from outply.native.compiler.lib import copying
from outply.native.compiler.lib.intrinsics import (
    address,
    cold,
    context,
    dispatch,
    fold,
    game_setting,
    is_constant,
    is_fixed,
    is_object,
    is_opaque,
    is_wide,
    llvm,
    pointer_at,
    shared,
    special,
    unchecked,
    visit,
    visit_attributes,
)

_EXACT_INTS = 1 << 53
_LEAST_MEANT_NEGATIVE = -(1 << 32)
_DIGITS = 19
"""A float that is cut off after so many reads back as it was."""
_OPENERS = ord("["), ord("{")


def begin() -> None:
    own = context()
    own.text_start = session.reserve(1)
    own.text_end = address(own.text_start)


def end() -> int:
    put(0)
    return address(context().text_start)


@cold
@unchecked
def put(byte: int) -> None:
    own = context()
    if own.text_end >= address(own.limit):
        session.lack_memory()
    llvm(
        None,
        "store volatile i8 {}, ptr {}",
        llvm(int, "trunc i64 {} to i8", byte),
        pointer_at(own.text_end),
    )
    own.text_end += 1


@cold
@unchecked
def _put_bytes(word: int) -> None:
    """From the lowest, up to one that is 0."""
    while word:
        put(word & 255)
        word >>= 8


def _packed(text: str) -> int:
    return int.from_bytes(text.encode(), "little")


def _put_text(text: str) -> None:
    """A constant of up to seven letters."""
    _put_bytes(fold(_packed, text))


@cold
@unchecked
def _separate() -> None:
    last = llvm(int, "load volatile i8, ptr {}", pointer_at(context().text_end - 1))
    if llvm(int, "zext i8 {} to i64", last) not in _OPENERS:
        put(ord(","))


@cold
@unchecked
def _put_digits(number: int) -> None:
    if number >= 10:
        _put_digits(number // 10)
    put(48 + number % 10)


@cold
@unchecked
def _write_int(number: int) -> None:
    """One that JavaScript would round is written as a string."""
    is_large = not -_EXACT_INTS <= number <= _EXACT_INTS
    if is_wide(number):
        return (
            _write_string(str(number))
            if is_large
            else _write_int(llvm(int, "add i64 {}, 0", number))
        )
    if number < 0 and not (game_setting("unsigned_ints") and number < _LEAST_MEANT_NEGATIVE):
        _put_bytes(_packed_sign(is_large))
        number = -number
    elif is_large or number < 0:
        is_large = True
        _put_text('"')
    if tens := llvm(int, "udiv i64 {}, 10", number):
        _put_digits(tens)
    put(48 + number - 10 * tens)
    return _put_text('"') if is_large else None


def _packed_sign(is_quoted: bool) -> int:
    return fold(_packed, '"-') if is_quoted else fold(_packed, "-")


@cold
@unchecked
def _write_float(number: float) -> None:
    """Exactly, as digits times a power of ten. JSON has no infinity, but 1e999 reads as one."""
    if math.isnan(number):
        return _put_text("null")
    if math.isinf(number):
        return _put_text("1e999") if number > 0 else _put_text("-1e999")
    if abs(number) <= _EXACT_INTS and number == int(number):
        return _write_int(int(number))
    bits = primitives.float_to_bits(abs(number))
    carry, power = bits & (1 << 52) - 1 | (bits >> 52 > 0) << 52, max(bits >> 52, 1) - 1075
    digits, count = session.pointer_at(address(context().scratch)), 0
    for _ in range(abs(power) + 1):
        for at in range(count):
            carry += digits[at] * (5 if power < 0 else 2)
            digits[at], carry = carry % 10, carry // 10
        while carry:
            digits[count], carry, count = carry % 10, carry // 10, count + 1
    first = max(count - _DIGITS, 0)
    while not digits[first]:
        first += 1
    if number < 0:
        _put_text("-")
    for at in range(count - 1, first - 1, -1):
        put(48 + digits[at])
    _put_text("e")
    return _write_int(first + min(power, 0))


@cold
@unchecked
def _put_letter(code: int) -> None:
    if code < 32 or code in (34, 92) or 0xD800 <= code < 0xE000:
        _put_text("\\u")
        for shift in range(12, -4, -4):
            digit = code >> shift & 15
            put(digit + (48 if digit < 10 else 87))
        return
    more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
    put((0xFF80 >> more & 255 if more else 0) | code >> 6 * more)
    for shift in range(6 * more - 6, -6, -6):
        put(0x80 | code >> shift & 63)


@cold
def _write_string(text: str) -> None:
    _put_text('"')
    for letter in text:
        _put_letter(ord(letter))
    _put_text('"')


@shared
def write(value: Any) -> None:
    dispatch(_write_one, value)


def write_item(value: Any) -> None:
    _separate()
    write(value)


def write_items(items: Any) -> None:
    _put_text("[")
    if is_fixed(items):
        visit(items, write_item)
    else:
        for item in items:
            write_item(item)
    _put_text("]")


def _write_one(value: Any) -> None:
    if value is None or is_opaque(value) or isinstance(value, IntTable):
        _put_text("null")
    elif isinstance(value, enum.Enum):
        _write_string(value.name)
    elif isinstance(value, bool):
        _put_bytes(fold(_packed, "true") if value else fold(_packed, "false"))
    elif isinstance(value, int):
        _write_int(value)
    elif isinstance(value, float):
        _write_float(value)
    elif isinstance(value, str):
        _write_string(value)
    elif isinstance(value, tuple):
        write_items(value)
    elif is_constant(value):
        _put_text("null")
    elif isinstance(value, dict):
        _write_dict(value)
    elif special(value, "tolist") is not None:
        write(value.tolist())
    elif isinstance(value, (list, set, frozenset, range)) or fold(_is_builtin, type(value)):
        write_items(value) if special(value, "__len__") is not None else _put_text("null")
    elif is_object(value):
        _write_object(value)
    else:
        _put_text("null")


def _is_builtin(cls: type) -> bool:
    return cls.__module__ in ("builtins", "collections", "array")


def _write_dict(pairs: Any) -> None:
    if not all(isinstance(key, (int, str)) for key in pairs):
        return write_items(pairs.items())
    _put_text("{")
    for key, item in pairs.items():
        if isinstance(key, (int, str)):
            _write_member(str(key), item)
    return _put_text("}")


def _write_member(name: str, value: Any) -> None:
    _separate()
    _write_string(name)
    _put_text(":")
    write(value)


def _write_object(value: Any) -> None:
    """Within itself, it is null."""
    if (note := copying.memo_entry(value))[0]:
        return _put_text("null")
    note[0] = 1
    _put_text("{")
    visit_attributes(value, _write_member)
    note[0] = 0
    return _put_text("}")


@stands_for(views.text_of)
@shared
def _text_of(view: Any) -> str:
    return dispatch(_outer_text, view)


def _outer_text(view: Any) -> str:
    if isinstance(view, str) and view != "None" and view and _is_initial(view[0]):
        return view
    text = _spelled(view)
    is_row = type(view) is tuple or type(view) is list
    return text[1:-1] if is_row and len(view) > 1 else text


def _is_initial(letter: str) -> bool:
    return letter.isalpha() or letter == "_"


@shared
def _spelled(value: Any) -> str:
    return dispatch(_spelled_one, value)


def _add_spelled(value: Any, parts: list[str]) -> None:
    parts.append(_spelled(value))


def _spelled_one(value: Any) -> str:
    if is_constant(value):
        return fold(views._spelled, value)
    if isinstance(value, (int, float)):
        return str(int(value) if value % 1 == 0 else value)
    if isinstance(value, str):
        is_name = value and _is_initial(value[0]) and value.replace("_", "a").isalnum()
        return value if is_name and value != "None" else "'" + value + "'"
    if special(value, "tolist") is not None:
        return _spelled(value.tolist())
    parts: list[str] = []
    if is_fixed(value):
        visit(value, _add_spelled, parts)
    elif fold(dataclasses.is_dataclass, type(value)):
        visit_attributes(value, lambda _, part: _add_spelled(part, parts))
        return type(value).__name__ + "(" + ", ".join(parts) + ")"
    else:
        for item in value.items() if isinstance(value, dict) else value:
            _add_spelled(item, parts)
    if isinstance(value, (set, frozenset, dict)):
        return "{" + ", ".join(sorted(parts)) + "}"
    return "(" + ", ".join(parts) + ")"
