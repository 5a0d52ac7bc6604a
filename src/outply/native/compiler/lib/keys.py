"""Keys: a value as bytes that no other value has, so far as the rules can tell them apart.

A value of the library writes its contents with `__key__()`. Without one, each part is written.
"""

import dataclasses
from typing import Any

from outply.native.compiler.lib.copying import forget, memo_entry
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    address,
    cold,
    context,
    dispatch,
    fold,
    is_constant,
    is_embedded,
    is_fixed,
    is_object,
    is_opaque,
    is_wide,
    llvm,
    shared,
    special,
    tag_of,
    trap,
    unchecked,
    visit,
)

_BIAS = 16
_SHORT, _WORD, _NONE, _FALSE, _TRUE, _FLOAT, _LETTER, _TEXT, _TUPLE, _KIND = range(240, 250)
_AGAIN, _WIDE = range(250, 252)
"""The first bytes of all but small ints."""


def begin() -> None:
    """The bytes go in the free part of the arena."""
    own = context()
    own.cursor, own.cursor_end = own.top, own.end + -4
    forget()


@unchecked
def end() -> tuple[Pointer, int]:
    """The words that were written, and how many."""
    own = context()
    count = address(own.cursor) - address(own.top) + 7 >> 3
    put(0, 0)
    return own.top, count


@unchecked
def put(word: int, size: int) -> None:
    """The lowest bytes of a word. The others must be 0."""
    own = context()
    cursor = own.cursor
    if llvm(bool, "icmp ugt ptr {}, {}", cursor, own.cursor_end):
        trap("has a state too large for a key", "Make the state smaller.")
    llvm(None, "store i64 {}, ptr {}, align 1, !tbaa !2", word, cursor)
    own.cursor = llvm(memoryview, "getelementptr i8, ptr {}, i64 {}", cursor, size)


@shared
@unchecked
def write_int(number: int) -> None:
    if is_wide(number):
        while not -1 << 62 <= number < 1 << 62:
            put(_WIDE | (number & (1 << 48) - 1) << 8, 7)
            number >>= 48
        write_int(llvm(int, "add i64 {}, 0", number))
    elif -_BIAS <= number < _SHORT - _BIAS:
        put(number + _BIAS, 1)
    else:
        _write_large(number)


@cold
@unchecked
def _write_large(number: int) -> None:
    if 0 <= number < 1 << 24:
        put(_SHORT | number << 8, 4)
    else:
        put(_WORD, 1)
        put(number, 8)


@shared
def write(value: Any) -> None:
    dispatch(_write_one, value)


@unchecked
def _write_one(value: Any) -> None:
    if value is None:
        put(_NONE, 1)
    elif is_opaque(value) or (is_constant(value) and not is_fixed(value)):
        _write_kind(value)
    elif isinstance(value, bool):
        put(_FALSE + value, 1)
    elif isinstance(value, int):
        write_int(value)
    elif isinstance(value, float):
        put(_FLOAT, 1)
        put(llvm(int, "bitcast double {} to i64", value), 8)
    elif isinstance(value, str):
        _write_text(value)
    elif type(value) is tuple:
        _write_sequence(value, write)
    else:
        _write_compound(value)


def _write_kind(value: Any) -> None:
    put(_KIND, 1)
    write_int(tag_of(value))


@shared
@unchecked
def _write_text(text: Any) -> None:
    if text.code >> 56 == 1:
        put(_LETTER | (text.code & 255) << 8, 2)
        return
    put(_TEXT | len(text) << 8 if text.code >= 0 else _TEXT | 255 << 8, 2)
    if text.code >= 0:
        put(text.code & (1 << 56) - 1, len(text))
        return
    write_int(len(text))
    for at in range(len(text)):
        write_int(text.letters[at])


def _write_sequence(items: Any, write_item: Any) -> None:
    put(_TUPLE, 1)
    write_int(len(items))
    if is_fixed(items):
        visit(items, write_item)
    else:
        for item in items:
            write_item(item)


def _write_compound(value: Any) -> None:
    if is_object(value) and not is_embedded(value):
        note = memo_entry(value)
        if note[0]:
            put(_AGAIN, 1)
            return write_int(note[0])
        note[0] = context().memo_count
    _write_kind(value)
    method = special(value, "__key__")
    if method is None:
        return visit(value, write)
    method()
    return None


@shared
def write_view(value: Any) -> None:
    """As `views.text_of` tells values apart."""
    dispatch(_write_seen, value)


def _write_seen(value: Any) -> None:
    if isinstance(value, (tuple, list)):
        _write_sequence(value, write_view)
    elif isinstance(value, (set, frozenset, dict)):
        put(_AGAIN, 1)
        _write_sequence(sorted(value.items() if isinstance(value, dict) else value), write_view)
    elif hasattr(value, "tolist"):
        write_view(value.tolist())
    elif fold(dataclasses.is_dataclass, type(value)):
        _write_kind(value)
        visit(value, write_view)
    elif isinstance(value, (int, float)) and not is_constant(value) and value % 1 == 0:
        write_int(int(value))
    elif is_constant(value) or isinstance(value, (float, str)):
        write(value)
    else:
        trap("has a view or a move of a kind that does not compile", "Use tuples of plain values.")
