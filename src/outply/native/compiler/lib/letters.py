"""The making and comparing of strings, letter by letter. See `intrinsics.Text`."""

from typing import Any

from outply.native.compiler.lib.intrinsics import (
    Text,
    allocate,
    is_short,
    shared,
    short_text,
    unchecked,
)

ONE_LETTER = 1 << 56


@unchecked
def letter_at(text: Any, at: int) -> int:
    return text.code >> 8 * at & 255 if is_short(text) or text.code >= 0 else text.letters[at]


def general(text: Any) -> Any:
    """In the one type that holds any string, so that a shared function is compiled only once."""
    return Text(text.code, text.letters)


@unchecked
def spelled(count: int, letter_of: Any) -> Any:
    letters = allocate(count)
    for at in range(count):
        letters[at] = letter_of(at)
    return of_letters(letters, count)


@shared
@unchecked
def of_letters(letters: Any, count: int) -> Any:
    if count < 8:
        code, widest = count << 56, 0
        for at in range(count):
            code, widest = code | letters[at] << 8 * at, widest | letters[at]
        if widest < 256:
            return short_text(code)
    return Text(-count, letters)


def of_letter(letter: int) -> Any:
    return short_text(ONE_LETTER | letter) if letter < 256 else spelled(1, lambda _: letter)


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
    return of_letters(letters, count)


def _put(letters: Any, done: int, text: Any) -> int:
    if not isinstance(text, str):
        raise TypeError
    return put(letters, done, general(text))


@shared
@unchecked
def put(letters: Any, done: int, text: Any) -> int:
    for at in range(len(text)):
        letters[done + at] = letter_at(text, at)
    return done + len(text)


@shared
@unchecked
def sliced(text: Any, first: int, count: int, stride: int) -> Any:
    if stride == 1 and count > 7:
        return Text(-count, text.letters + first)
    if count < 8:
        code, widest = count << 56, 0
        for at in range(count):
            letter = letter_at(text, first + at * stride)
            code, widest = code | letter << 8 * at, widest | letter
        if widest < 256:
            return short_text(code)
    return spelled(count, lambda at: letter_at(text, first + at * stride))


@shared
@unchecked
def concatenated(one: Any, other: Any) -> Any:
    length = len(one)
    if one.code >= 0 and other.code >= 0 and length + len(other) < 8:
        letters = other.code & ONE_LETTER - 1
        return short_text(one.code + other.code - letters + (letters << 8 * length))
    letters = allocate(length + len(other))
    return of_letters(letters, put(letters, put(letters, 0, one), other))


@shared
def repeated(text: Any, times: int) -> Any:
    count = len(text) * times
    if text.code >= 0 and count < 8:
        return _shortly_repeated(text, count)
    letters, done = allocate(count), 0
    while done < count:
        done = put(letters, done, text)
    return of_letters(letters, count)


@unchecked
def _shortly_repeated(text: Any, count: int) -> Any:
    code, done = count << 56, 0
    while done < count:
        code, done = code | (text.code & ONE_LETTER - 1) << 8 * done, done + len(text)
    return short_text(code)


@shared
@unchecked
def matches(text: Any, part: Any, first: int) -> bool:
    for at in range(len(part)):
        if letter_at(text, first + at) != letter_at(part, at):
            return False
    return True


@shared
@unchecked
def find(text: Any, part: Any, first: int, end: int) -> int:
    mask = (1 << 8 * len(part)) - 1
    for at in range(first, end):
        if text.code >= 0 and part.code >= 0:
            if (text.code >> 8 * at ^ part.code) & mask == 0:
                return at
        elif matches(text, part, at):
            return at
    return -1


@shared
def order(one: Any, other: Any) -> int:
    for at in range(min(len(one), len(other))):
        if letter_at(one, at) != letter_at(other, at):
            return letter_at(one, at) - letter_at(other, at)
    return len(one) - len(other)
