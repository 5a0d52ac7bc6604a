"""The making of strings from their letters. See `intrinsics.Text`."""

from typing import Any

from outply.native.compiler.lib.intrinsics import (
    Text,
    allocate,
    is_short,
    shared,
    short_text,
    unchecked,
)


@unchecked
def letter_at(text: Any, at: int) -> int:
    return text.code >> 8 * at & 255 if is_short(text) or text.code >= 0 else text.letters[at]


@unchecked
def spelled(count: int, letter_of: Any) -> Any:
    if count < 8:
        code, widest = count << 56, 0
        for at in range(count):
            letter = letter_of(at)
            code, widest = code | letter << 8 * at, widest | letter
        if widest < 256:
            return short_text(code)
    letters = allocate(count)
    for at in range(count):
        letters[at] = letter_of(at)
    return Text(-count, letters)


def of_letter(letter: int) -> Any:
    return spelled(1, lambda _: letter)


@shared
@unchecked
def joined_text(separator: Any, parts: Any) -> Any:
    count = len(separator) * max(len(parts) - 1, 0)
    for part in parts:
        if not isinstance(part, str):
            raise TypeError
        count += len(part)
    letters, done = allocate(count), 0
    for number in range(len(parts)):
        done = _put(letters, _put(letters, done, separator) if number else 0, parts[number])
    return Text(-count, letters) if count > 7 else spelled(count, lambda at: letters[at])


@unchecked
def _put(letters: Any, done: int, text: Any) -> int:
    if not isinstance(text, str):
        raise TypeError
    for at in range(len(text)):
        letters[done + at] = letter_at(text, at)
    return done + len(text)
