"""Values as text: `str`, `repr`, f-strings, `%` and `.format`."""

import re
import string
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    dispatch,
    fold,
    is_constant,
    keywords_of,
    models,
    shared,
    special,
    trap,
)
from outply.native.compiler.lib.letters import spelled

_BASES = {"": 10, "d": 10, "b": 2, "o": 8, "x": 16}
_PLAINER = "Write ints and strings, with a fixed template and at most a width."


@models(str)
def _str(value: Any = "") -> Any:
    return dispatch(_text_of, value, False)


@models(repr)
def _repr(value: Any) -> Any:
    return dispatch(_text_of, value, True)


def _text_of(value: Any, is_repr: bool) -> Any:
    if is_constant(value):
        return fold(repr if is_repr else str, value)
    method = None if is_repr else special(value, "__str__")
    method = special(value, "__repr__") if method is None else method
    if method is not None:
        return method()
    if isinstance(value, str):
        if is_repr and not all(" " <= x <= "~" and x not in "'\\" for x in value):
            trap("takes repr() of a string with quotes or special letters")
        return "'" + value + "'" if is_repr else value
    if isinstance(value, bool):
        return "True" if value else "False"
    if isinstance(value, int):
        return _signed(value, "", 10)
    if isinstance(value, float) and value.is_integer() and 0 < abs(value) < 1e16:
        return _signed(int(value), "", 10) + ".0"
    if type(value) is list or type(value) is tuple or type(value) is dict:
        return _listed(value)
    trap("makes text of a float or an object", _PLAINER)


@shared
def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{key!r}: {item!r}" for key, item in value.items()]) + "}"
    inner = ", ".join([repr(item) for item in value])
    if isinstance(value, list):
        return "[" + inner + "]"
    return "(" + inner + (",)" if len(value) == 1 else ")")


def _signed(number: int, prefix: str, base: int) -> Any:
    digits = _digits(abs(number), base)
    return "-" + prefix + digits if number < 0 else prefix + digits if prefix else digits


@shared
def _digits(number: int, base: int) -> Any:
    found = [number % base]
    while number := number // base:
        found.append(number % base)
    return spelled(len(found), lambda at: found[~at] + (48 if found[~at] < 10 else 87))


models(bin)(lambda number: _signed(number.__index__(), "0b", 2))
models(oct)(lambda number: _signed(number.__index__(), "0o", 8))
models(hex)(lambda number: _signed(number.__index__(), "0x", 16))


@models(format)
def _format(value: Any, specification: Any = "") -> Any:
    return dispatch(_formatted, value, specification)


def _formatted(value: Any, specification: Any) -> Any:
    if is_constant(value) and is_constant(specification):
        return fold(format, value, specification)
    method = special(value, "__format__")
    if method is not None:
        return method(specification)
    if not is_constant(specification):
        trap("works out a format as it goes", "Use .rjust(), .ljust() or .zfill().")
    if not specification:
        return str(value)
    fill, alignment, width, kind = fold(_parsed, specification)
    if isinstance(value, int) and kind != "s" and kind is not None:
        text, alignment = _signed(value + 0, "", fold(_BASES.get, kind)), alignment or ">"
    elif isinstance(value, str) and kind in ("", "s") and alignment != "=":
        text = value
    else:
        trap("has a format that does not compile", _PLAINER)
    if alignment == "=":
        return text.zfill(width)
    spare = width - len(text)
    before = spare if alignment == ">" else spare // 2 if alignment == "^" else 0
    return (fill * before + text).ljust(width, fill)


def by_percent(template: Any, values: Any) -> Any:
    if not is_constant(template) or fold(_percent_pieces, template) is None:
        trap("has a format that does not compile", _PLAINER)
    given = values if isinstance(values, tuple) else (values,)
    count = fold(_piece_count, _percent_pieces, template)
    if len(given) != count - 1:
        raise TypeError
    return _filled(_percent_pieces, template, 0, count, given, ())


def by_braces(template: Any, values: Any, named: Any) -> Any:
    if not is_constant(template) or fold(_brace_pieces, template) is None:
        trap("has a format that does not compile", _PLAINER)
    count = fold(_piece_count, _brace_pieces, template)
    return _filled(_brace_pieces, template, 0, count, values, keywords_of(named))


def _filled(parse: Any, template: str, first: int, end: int, values: Any, named: Any) -> Any:
    if end - first > 1:
        half = _filled(parse, template, first, (first + end) // 2, values, named)
        return half + _filled(parse, template, (first + end) // 2, end, values, named)
    text, name, conversion, specification = fold(_piece, parse, template, first)
    if name is None:
        return text
    value = values[name] if isinstance(name, int) else _named(named, name)
    if conversion == "d" and isinstance(value, str):
        raise TypeError
    if conversion:
        value = int(value) if conversion == "d" else str(value) if conversion == "s" else repr(value)
    return text + format(value, specification)


def _named(pairs: Any, name: str) -> Any:
    if not len(pairs):
        raise KeyError
    return pairs[0][1] if pairs[0][0] == name else _named(pairs[1:], name)


# Python runs the rest. A piece is some text, and then a value's name, conversion and format.


def _parsed(specification: str) -> tuple[str, str, int, str | None]:
    found = re.fullmatch(r"(?:(.)?([<>^])|(0))?([1-9]\d*)?([sdbox]?)", specification)
    if found is None:
        return " ", "", 0, None
    return found[1] or " ", found[2] or "=" * bool(found[3]), int(found[4] or 0), found[5]


def _percent_pieces(template: str) -> list[tuple[Any, ...]] | None:
    pieces, text = list[tuple[Any, ...]](), ""
    for found in re.finditer(r"%%|%([-0]?)([1-9]\d*)?([sdir])|(%)|[^%]", template):
        if found[4]:
            return None
        if not found[3]:
            text += found[0][0]
            continue
        kind = found[3].replace("i", "d")
        flag = "<" if found[1] == "-" else "0" if found[1] and kind == "d" else ">"
        pieces.append((text, len(pieces), kind, flag + found[2] if found[2] else ""))
        text = ""
    return [*pieces, (text, None, None, "")]


def _brace_pieces(template: str) -> list[tuple[Any, ...]] | None:
    pieces, count = list[tuple[Any, ...]](), 0
    for text, name, specification, conversion in string.Formatter().parse(template):
        if name and (not re.fullmatch(r"\w+", name) or (count and name.isdigit())):
            return None
        if conversion not in (None, "s", "r"):
            return None
        place = count if name == "" else int(name) if name and name.isdigit() else name
        pieces.append((text, place, conversion, specification or ""))
        count += name == ""
    return pieces or [("", None, None, "")]


def _piece_count(parse: Any, template: str) -> int:
    return len(parse(template))


def _piece(parse: Any, template: str, number: int) -> tuple[Any, ...]:
    return parse(template)[number]
