"""`str`. Only ASCII has case here, and is a letter, a digit or a space."""

import operator
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib import formatting
from outply.native.compiler.lib.intrinsics import (
    Text,
    fold,
    is_constant,
    is_fixed,
    is_short,
    llvm,
    models,
    shared,
    short_text,
    trap,
    unchecked,
)
from outply.native.compiler.lib.letters import joined_text, letter_at, of_letter, spelled
from outply.native.compiler.lib.lists import place

_ONE_LETTER = 1 << 56


def _is_latin(text: str) -> bool:
    """Python runs this."""
    return max(text, default="") <= "\xff"


def _ascii(text: Any, at: int) -> int:
    letter = letter_at(text, at)
    if letter > 127:
        trap("asks the case or the kind of a letter outside ASCII", "Compare it with ==.")
    return letter


def _is_upper(letter: int) -> bool:
    return 65 <= letter <= 90


def _is_lower(letter: int) -> bool:
    return 97 <= letter <= 122


def _is_digit(letter: int) -> bool:
    return 48 <= letter <= 57


def _is_alpha(letter: int) -> bool:
    return _is_lower(letter | 32)


def _is_space(text: Any, at: int) -> bool:
    letter = letter_at(text, at)
    if letter in (0x85, 0xA0, 0x1680, 0x3000) or 0x2000 <= letter <= 0x205F:
        _ascii(text, at)
    return 9 <= letter <= 13 or 28 <= letter <= 32


def _all(test: Any) -> Any:
    def method(self: Any) -> bool:
        if is_constant(self) and fold(str.isascii, self):
            return fold(lambda text: bool(text) and all(map(test, text.encode())), self)
        for at in range(len(self)):
            if not test(_ascii(self, at)):
                return False
        return len(self) > 0

    return method


def _recased(changes: Any) -> Any:
    def method(self: Any) -> Any:
        made = spelled(len(self), lambda at: letter_at(self, at) ^ 32 * changes(self, at))
        return short_text(made.code) if is_short(self) else made

    return method


def _compared(compare: Any) -> Any:
    return lambda self, other: (
        compare(_order(self, other), 0) if isinstance(other, str) else NotImplemented
    )


@models(str)
class Str:
    @unchecked
    def __len__(self: Any) -> Any:
        return self.code >> 56 if self.code >= 0 else -self.code

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, str):
            return NotImplemented
        if is_short(self) or is_short(other):
            return self.code == other.code
        return self.code == other.code and (self.code >= 0 or _matches(self, other, 0))

    __lt__, __le__ = _compared(operator.lt), _compared(operator.le)
    __gt__, __ge__ = _compared(operator.gt), _compared(operator.ge)

    @unchecked
    def _letter(self: Any, at: int) -> Any:
        letter = letter_at(self, at)
        if is_short(self) or (is_constant(self) and fold(_is_latin, self)) or letter < 256:
            return short_text(_ONE_LETTER | letter)
        return Text(-1, self.letters + at)

    def __start__(self: Any) -> int:
        return 0

    @unchecked
    def __step__(self: Any, at: int) -> Any:
        return (self._letter(at), at + 1) if at < len(self) else None

    def __getitem__(self: Any, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._letter(place(index, len(self)))
        made = _slice(self, *index.span(len(self)))
        return short_text(made.code) if is_short(self) else made

    def __add__(self: Any, other: Any) -> Any:
        return _concatenated(self, other) if isinstance(other, str) else NotImplemented

    def __mul__(self: Any, times: Any) -> Any:
        return _repeated(self, max(operator.index(times), 0))

    __rmul__ = __mul__

    def __mod__(self: Any, values: Any) -> Any:
        return formatting.by_percent(self, values)

    def format(self: Any, *values: Any, **named: Any) -> Any:
        return formatting.by_braces(self, values, named)

    def __int__(self: Any, base: Any = 10) -> int:
        return _parsed(self.strip(), base)

    def __float__(self: Any) -> float:
        if not self.isdigit():
            trap("makes a float of a string", "Use math.inf, or int().")
        return float(int(self))

    def __contains__(self: Any, part: Any) -> bool:
        return self.find(part) >= 0

    def _within(self: Any, part: Any, start: Any, end: Any) -> Any:
        """The places where a part may start."""
        if not isinstance(part, str):
            raise TypeError
        first, stop, _ = slice(start, end).indices(len(self))
        is_beyond = start is not None and start > len(self)
        return first, first if is_beyond else stop - len(part) + 1

    def find(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        return _find(self, part, *self._within(part, start, end))

    def rfind(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        first, stop = self._within(part, start, end)
        for at in range(stop - 1, first - 1, -1):
            if _matches(self, part, at):
                return at
        return -1

    def index(self: Any, *given: Any) -> int:
        return _found(self.find(*given))

    def rindex(self: Any, *given: Any) -> int:
        return _found(self.rfind(*given))

    def count(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        (at, stop), count = self._within(part, start, end), 0
        while (at := _find(self, part, at, stop)) >= 0:
            at, count = at + max(len(part), 1), count + 1
        return count

    def startswith(self: Any, part: Any, start: Any = None) -> bool:
        if isinstance(part, tuple):
            return any(self.startswith(each, start) for each in part)
        first, stop = self._within(part, start, None)
        return first < stop and _matches(self, part, first)

    def endswith(self: Any, part: Any) -> bool:
        if isinstance(part, tuple):
            return any(self.endswith(each) for each in part)
        last = self._within(part, None, None)[1] - 1
        return last >= 0 and _matches(self, part, last)

    def removeprefix(self: Any, part: Any) -> Any:
        return self[len(part) :] if self.startswith(part) else self

    def removesuffix(self: Any, part: Any) -> Any:
        return self[: len(self) - len(part)] if self.endswith(part) else self

    def join(self: Any, parts: Any) -> Any:
        return joined_text(self, parts if isinstance(parts, list) else list(parts))

    def split(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        return list(_words(self, maxsplit) if sep is None else _parts(self, sep, maxsplit))

    def splitlines(self: Any) -> Any:
        if not all(each == "\n" or " " <= each <= "~" for each in self):
            trap("splits lines that hold more than plain ASCII", "Use .split('\\n').")
        return self.removesuffix("\n").split("\n") if self else []

    def partition(self: Any, sep: Any) -> Any:
        parts = self.split(sep, 1)
        return (parts[0], sep, parts[1]) if len(parts) > 1 else (self, "", "")

    def replace(self: Any, old: Any, new: Any, count: Any = -1) -> Any:
        if not old:
            trap("replaces the empty string", "Use .join().")
        return new.join(self.split(old, count))

    def _is_stripped(self: Any, at: int, letters: Any) -> bool:
        return _is_space(self, at) if letters is None else self._letter(at) in letters

    def lstrip(self: Any, letters: Any = None) -> Any:
        at = 0
        while at < len(self) and self._is_stripped(at, letters):
            at += 1
        return self[at:]

    def rstrip(self: Any, letters: Any = None) -> Any:
        at = len(self)
        while at and self._is_stripped(at - 1, letters):
            at -= 1
        return self[:at]

    def strip(self: Any, letters: Any = None) -> Any:
        return self.lstrip(letters).rstrip(letters)

    def ljust(self: Any, width: Any, fill: Any = " ") -> Any:
        return self + of_letter(ord(fill)) * (width - len(self))

    def rjust(self: Any, width: Any, fill: Any = " ") -> Any:
        return of_letter(ord(fill)) * (width - len(self)) + self

    def center(self: Any, width: Any, fill: Any = " ") -> Any:
        spare = width - len(self)
        return self.rjust(len(self) + spare // 2 + (spare & width & 1), fill).ljust(width, fill)

    def zfill(self: Any, width: Any) -> Any:
        signs = 1 if self.startswith(("+", "-")) else 0
        return self[:signs] + self[signs:].rjust(width - signs, "0")

    upper = _recased(lambda text, at: _is_lower(_ascii(text, at)))
    lower = casefold = _recased(lambda text, at: _is_upper(_ascii(text, at)))
    swapcase = _recased(lambda text, at: _is_alpha(_ascii(text, at)))

    def capitalize(self: Any) -> Any:
        return self[:1].upper() + self[1:].lower()

    isalpha = _all(_is_alpha)
    isdigit = isdecimal = isnumeric = _all(_is_digit)
    isalnum = _all(lambda letter: _is_alpha(letter) or _is_digit(letter))

    def isspace(self: Any) -> bool:
        return len(self) > 0 and not self.lstrip()

    def isupper(self: Any) -> bool:
        return _has_only(self, _is_upper, _is_lower)

    def islower(self: Any) -> bool:
        return _has_only(self, _is_lower, _is_upper)


def _has_only(text: Any, is_wanted: Any, is_barred: Any) -> bool:
    has_some = False
    for at in range(len(text)):
        if is_barred(_ascii(text, at)):
            return False
        has_some |= is_wanted(letter_at(text, at))
    return has_some


def _found(at: int) -> int:
    if at < 0:
        raise ValueError
    return at


@shared
@unchecked
def _slice(text: Any, first: int, count: int, stride: int) -> Any:
    if stride == 1 and count > 7:
        return Text(-count, text.letters + first)
    return spelled(count, lambda at: letter_at(text, first + at * stride))


@shared
@unchecked
def _concatenated(one: Any, other: Any) -> Any:
    length = len(one)
    if one.code >= 0 and other.code >= 0 and length + len(other) < 8:
        letters = other.code & _ONE_LETTER - 1
        return short_text(one.code + other.code - letters + (letters << 8 * length))
    return spelled(
        length + len(other),
        lambda at: letter_at(one, at) if at < length else letter_at(other, at - length),
    )


@shared
def _repeated(text: Any, times: int) -> Any:
    length = len(text)
    return spelled(length * times, lambda at: letter_at(text, at % length if length > 1 else 0))


@shared
@unchecked
def _matches(text: Any, part: Any, first: int) -> bool:
    for at in range(len(part)):
        if letter_at(text, first + at) != letter_at(part, at):
            return False
    return True


@shared
@unchecked
def _find(text: Any, part: Any, first: int, end: int) -> int:
    mask = (1 << 8 * len(part)) - 1
    for at in range(first, end):
        if text.code >= 0 and part.code >= 0:
            if (text.code >> 8 * at ^ part.code) & mask == 0:
                return at
        elif _matches(text, part, at):
            return at
    return -1


@shared
def _order(one: Any, other: Any) -> int:
    for at in range(min(len(one), len(other))):
        if letter_at(one, at) != letter_at(other, at):
            return letter_at(one, at) - letter_at(other, at)
    return len(one) - len(other)


def _parts(text: Any, separator: Any, most: int) -> Iterator[Any]:
    if not separator:
        raise ValueError
    first = 0
    while most and (at := text.find(separator, first)) >= 0:
        yield text[first:at]
        first, most = at + len(separator), most - 1
    yield text[first:]


def _words(text: Any, most: int) -> Iterator[Any]:
    while text := text.lstrip():
        at = 0 if most else len(text)
        while at < len(text) and not _is_space(text, at):
            at += 1
        yield text[:at]
        text, most = text[at:], most - 1


@shared
def _parsed(text: Any, base: int) -> int:
    signs, number = 1 if text.startswith(("+", "-")) else 0, 0
    if len(text) == signs:
        raise ValueError
    for at in range(signs, len(text)):
        letter = _ascii(text, at)
        digit = letter - 48 if _is_digit(letter) else (letter | 32) - 87 if _is_alpha(letter) else 99
        if not 2 <= base <= 36 or letter == 95 or (digit >= base != 10 and at == signs + 1):
            trap("reads an int with a prefix or an underscore", "Take it off first.")
        if digit >= base:
            raise ValueError
        number = number * base + digit
    return -number if text.startswith("-") else number


@models(ord)
def _ord(text: Any) -> int:
    if is_constant(text):
        return fold(ord, text)
    if not isinstance(text, str) or len(text) != 1:
        raise TypeError
    return letter_at(text, 0)


@models(chr)
def _chr(letter: Any) -> Any:
    if not 0 <= letter < 0x110000:
        raise ValueError
    return of_letter(operator.index(letter))
