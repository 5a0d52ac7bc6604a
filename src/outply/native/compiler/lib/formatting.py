"""Values as text: `str`, `repr`, f-strings, `%` and `.format`."""

import dataclasses
import math
import re
import string
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    dispatch,
    fold,
    is_constant,
    keywords_of,
    mapped,
    models,
    shared,
    special,
    trap,
)
from outply.native.compiler.lib.letters import spelled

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
    if isinstance(value, bool):
        return "True" if value else "False"
    method = None if is_repr else special(value, "__str__")
    if method is None and fold(_record_template, type(value)) is not None:
        fields = mapped(fold(_record_fields, type(value)), lambda name: getattr(value, name))
        return by_percent(fold(_record_template, type(value)), fields)
    method = special(value, "__repr__") if method is None else method
    if method is not None:
        return method()
    if isinstance(value, str):
        if is_repr and not all(" " <= x <= "~" and x not in "'\\" for x in value):
            trap("takes repr() of a string with quotes or special letters")
        return "'" + value + "'" if is_repr else value
    if isinstance(value, int):
        return "0123456789"[value] if 0 <= value < 10 else _signed(value, "", 10)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return ("-" if math.copysign(1, value) < 0 else "") + _digits(int(abs(value)), 10) + ".0"
    if type(value) is list or type(value) is tuple or type(value) is dict:
        return _listed(value)
    return trap("makes text of a float or an object", _PLAINER)


@shared
def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{key!r}: {item!r}" for key, item in value.items()]) + "}"
    inner = ", ".join([repr(item) for item in value])
    if isinstance(value, list):
        return "[" + inner + "]"
    return "(" + inner + (",)" if len(value) == 1 else ")")


@shared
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
        return _with_any_width(value, specification)
    if not specification:
        return str(value)
    fill, alignment, sign, width, kind = fold(_parsed, specification)
    if isinstance(value, int) and kind != "s" and kind is not None:
        text, alignment = _signed(value + 0, "", fold(_base_of, kind)), alignment or ">"
        text = text.upper() if kind == "X" else text
        text = sign + text if sign and value >= 0 else text
    elif isinstance(value, str) and kind in ("", "s") and alignment != "=" and not sign:
        text = value
    else:
        trap("has a format that does not compile", _PLAINER)
    return _padded(text, fill, alignment, width) if width else text


def _with_any_width(value: Any, specification: str) -> Any:
    alignment = specification[0] if specification.startswith(("<", ">", "^")) else ""
    width = specification[len(alignment) :]
    if not (width.isdigit() and width[0] != "0" and type(value) in (int, str)):
        trap("works out a format as it goes", "Use .rjust(), .ljust() or .zfill().")
    return _padded(str(value), " ", alignment or ("<" if type(value) is str else ">"), int(width))


@shared
def _padded(text: str, fill: str, alignment: str, width: int) -> Any:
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
        value = (
            int(value) if conversion == "d" else str(value) if conversion == "s" else repr(value)
        )
    return text + format(value, specification)


def _named(pairs: Any, name: str) -> Any:
    if not len(pairs):
        raise KeyError
    return pairs[0][1] if pairs[0][0] == name else _named(pairs[1:], name)


# Python runs the rest. A piece is some text, and then a value's name, conversion and format.


def _parsed(specification: str) -> tuple[str, str, str, int, str | None]:
    found = re.fullmatch(r"(?:(.)?([<>^]))?(\+?)(0?)([1-9]\d*)?([sdboxX]?)", specification)
    if found is None or (found[2] and found[4]):
        return " ", "", "", 0, None
    fill, alignment, sign, zero, width, kind = found.groups()
    return fill or " ", alignment or "=" * len(zero), sign, int(width or 0), kind


def _base_of(kind: str) -> int:
    return {"b": 2, "o": 8, "x": 16, "X": 16}.get(kind, 10)


def _record_fields(cls: Any) -> tuple[str, ...]:
    if issubclass(cls, tuple):
        return tuple(cls._fields)
    return tuple(each.name for each in dataclasses.fields(cls) if each.repr)


def _record_template(cls: Any) -> str | None:
    """Of a named tuple or a dataclass that has the `__repr__` which Python wrote for it."""
    method = vars(cls).get("__repr__")
    code = getattr(getattr(method, "__wrapped__", None), "__code__", None)
    if issubclass(cls, tuple) and getattr(method, "__module__", "") == "collections":
        name = cls.__name__
    elif dataclasses.is_dataclass(cls) and code and code.co_filename == "<string>":
        name = cls.__qualname__
    else:
        return None
    return f"{name}({', '.join(f'{each}=%r' for each in _record_fields(cls))})"


def _percent_pieces(template: str) -> list[tuple[Any, ...]] | None:
    pieces, text = list[tuple[Any, ...]](), ""
    for found in re.finditer(r"%%|%([-0]?)([1-9]\d*)?([sdirx])|(%)|[^%]", template):
        if found[4]:
            return None
        if not found[3]:
            text += found[0][0]
            continue
        kind = found[3].replace("i", "d")
        flag = "<" if found[1] == "-" else "0" if found[1] and kind in "dx" else ">"
        width = flag + found[2] if found[2] else ""
        pieces.append(
            (text, len(pieces), *((None, width + kind) if kind == "x" else (kind, width)))
        )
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
