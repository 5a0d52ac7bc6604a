"""`str`. Only ASCII has case here, and is a letter, a digit or a space."""

import operator
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib import formatting, letters
from outply.native.compiler.lib.intrinsics import (
    Text,
    allocate,
    fold,
    is_constant,
    is_short,
    models,
    shared,
    short_text,
    trap,
    unchecked,
)
from outply.native.compiler.lib.letters import (
    general,
    joined_text,
    letter_at,
    of_letter,
    of_letters,
    put,
    spelled,
)
from outply.native.compiler.lib.sequences import place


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


def _changes_in_title(text: Any, at: int) -> bool:
    is_inside = at > 0 and _is_alpha(letter_at(text, at - 1))
    return _is_upper(_ascii(text, at)) if is_inside else _is_lower(_ascii(text, at))


def _all(test: Any) -> Any:
    def method(self: Any) -> bool:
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
        compare(letters.order(general(self), general(other)), 0)
        if isinstance(other, str)
        else NotImplemented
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
        return self.code == other.code and (
            self.code >= 0 or letters.matches(general(self), general(other), 0)
        )

    __lt__, __le__ = _compared(operator.lt), _compared(operator.le)
    __gt__, __ge__ = _compared(operator.gt), _compared(operator.ge)

    @unchecked
    def _letter(self: Any, at: int) -> Any:
        letter = letter_at(self, at)
        if is_short(self) or (is_constant(self) and fold(_is_latin, self)) or letter < 256:
            return short_text(letters.ONE_LETTER | letter)
        return Text(-1, self.letters + at)

    def __start__(self: Any) -> int:
        return 0

    @unchecked
    def __step__(self: Any, at: int) -> Any:
        return (self._letter(at), at + 1) if at < len(self) else None

    def __getitem__(self: Any, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._letter(place(index, len(self)))
        made = letters.sliced(general(self), *index.span(len(self)))
        return short_text(made.code) if is_short(self) else made

    def __add__(self: Any, other: Any) -> Any:
        if not isinstance(other, str):
            return NotImplemented
        return letters.concatenated(general(self), general(other))

    def __mul__(self: Any, times: Any) -> Any:
        return letters.repeated(general(self), max(operator.index(times), 0))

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
        if start is None and end is None:
            return 0, len(self) - len(part) + 1
        first, stop, _ = slice(start, end).indices(len(self))
        is_beyond = start is not None and start > len(self)
        return first, first if is_beyond else stop - len(part) + 1

    def find(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        first, stop = self._within(part, start, end)
        return letters.find(general(self), general(part), first, stop)

    def rfind(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        first, stop = self._within(part, start, end)
        for at in range(stop - 1, first - 1, -1):
            if letters.matches(general(self), general(part), at):
                return at
        return -1

    def index(self: Any, *given: Any) -> int:
        return _found(self.find(*given))

    def rindex(self: Any, *given: Any) -> int:
        return _found(self.rfind(*given))

    def count(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        (at, stop), count = self._within(part, start, end), 0
        while (at := letters.find(general(self), general(part), at, stop)) >= 0:
            at, count = at + max(len(part), 1), count + 1
        return count

    def startswith(self: Any, part: Any, start: Any = None, end: Any = None) -> bool:
        if isinstance(part, tuple):
            return any(self.startswith(each, start, end) for each in part)
        first, stop = self._within(part, start, end)
        return first < stop and letters.matches(general(self), general(part), first)

    def endswith(self: Any, part: Any, start: Any = None, end: Any = None) -> bool:
        if isinstance(part, tuple):
            return any(self.endswith(each, start, end) for each in part)
        first, stop = self._within(part, start, end)
        return first < stop and letters.matches(general(self), general(part), stop - 1)

    def removeprefix(self: Any, part: Any) -> Any:
        return self[len(part) :] if self.startswith(part) else self

    def removesuffix(self: Any, part: Any) -> Any:
        return self[: len(self) - len(part)] if self.endswith(part) else self

    def join(self: Any, parts: Any) -> Any:
        return joined_text(self, parts if isinstance(parts, list) else list(parts))

    def split(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        return list(_words(self, maxsplit) if sep is None else _parts(self, sep, maxsplit))

    def rsplit(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        parts = self[::-1].split(None if sep is None else sep[::-1], maxsplit)
        return [each[::-1] for each in parts[::-1]]

    def splitlines(self: Any) -> Any:
        if not all(each in "\n\t" or " " <= each <= "~" for each in self):
            trap("splits lines that hold more than plain ASCII", "Use .split('\\n').")
        return self.removesuffix("\n").split("\n") if self else []

    def partition(self: Any, sep: Any) -> Any:
        return self._cut(sep, self.find(sep), (self, "", ""))

    def rpartition(self: Any, sep: Any) -> Any:
        return self._cut(sep, self.rfind(sep), ("", "", self))

    def _cut(self: Any, separator: Any, at: int, otherwise: Any) -> Any:
        if not separator:
            raise ValueError
        return (self[:at], separator, self[at + len(separator) :]) if at >= 0 else otherwise

    def replace(self: Any, old: Any, new: Any, count: Any = -1) -> Any:
        return _replaced(general(self), general(old), general(new), count)

    def _is_stripped(self: Any, at: int, chars: Any) -> bool:
        return _is_space(self, at) if chars is None else self._letter(at) in chars

    @shared
    def lstrip(self: Any, chars: Any = None) -> Any:
        at = 0
        while at < len(self) and self._is_stripped(at, chars):
            at += 1
        return self[at:]

    @shared
    def rstrip(self: Any, chars: Any = None) -> Any:
        at = len(self)
        while at and self._is_stripped(at - 1, chars):
            at -= 1
        return self[:at]

    def strip(self: Any, chars: Any = None) -> Any:
        return self.lstrip(chars).rstrip(chars)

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

    title = _recased(_changes_in_title)

    def isascii(self: Any) -> bool:
        return all(each < "\x80" for each in self)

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
def _replaced(text: Any, old: Any, new: Any, most: int) -> Any:
    count = text.count(old) if most < 0 else min(most, text.count(old))
    made, done, at = allocate(len(text) + count * (len(new) - len(old))), 0, 0
    for number in range(count):
        found = text.find(old, at + (number and not old))
        done, at = put(made, put(made, done, text[at:found]), new), found + len(old)
    return of_letters(made, put(made, done, text[at:]))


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
        digit = (
            letter - 48 if _is_digit(letter) else (letter | 32) - 87 if _is_alpha(letter) else 99
        )
        if not 2 <= base <= 36 or letter == 95 or (base != 10 and _has_prefix(text, signs)):
            trap("reads an int with a prefix or an underscore", "Take it off first.")
        if digit >= base:
            raise ValueError
        number = number * base + digit
    return -number if text.startswith("-") else number


def _has_prefix(text: Any, at: int) -> bool:
    return len(text) > at + 1 and text[at] == "0" and text[at + 1] in "bBoOxX"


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
