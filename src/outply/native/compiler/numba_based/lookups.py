"""Operations on dicts and strings, written in the Python that compiles."""

from typing import Any

from outply.native.compiler.numba_based.mixed import LETTERS
from outply.native.compiler.numba_based.tables import CELLS, KEYS, PLACE, REQUIRE_KEY


def has_key(table: Any, key: Any) -> bool:
    return bool(PLACE(table, key) >= 0)


def entry(table: Any, key: Any) -> Any:
    at = PLACE(table, key)
    if at < 0:
        raise KeyError
    return CELLS(table)[at]


def entry_or(table: Any, key: Any, default: Any = None) -> Any:
    at = PLACE(table, key)
    return default if at < 0 else CELLS(table)[at]


def set_entry(table: Any, key: Any, value: Any) -> None:
    at = PLACE(table, key)
    REQUIRE_KEY(at)
    CELLS(table)[at] = value


def entry_count(table: Any) -> int:
    return len(CELLS(table))


def key_at(table: Any, at: int) -> Any:
    return KEYS(table)[at]


def pair_at(table: Any, at: int) -> Any:
    return KEYS(table)[at], CELLS(table)[at]


def letter_at(text: Any, at: int) -> Any:
    return LETTERS(text)[at]


def letter_count(text: Any) -> int:
    return len(LETTERS(text))


def text_find(text: Any, part: Any) -> int:
    letters, wanted = LETTERS(text), LETTERS(part)
    for start in range(len(letters) - len(wanted) + 1):
        if all(letters[start + at] == wanted[at] for at in range(len(wanted))):
            return start
    return -1


def text_contains(text: Any, part: Any) -> bool:
    return text_find(text, part) >= 0


def text_index(text: Any, part: Any) -> int:
    at = text_find(text, part)
    if at < 0:
        raise ValueError
    return at
