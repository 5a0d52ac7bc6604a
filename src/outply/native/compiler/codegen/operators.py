"""Python's operators: truth, identity, comparisons, arithmetic and indexing."""

import enum
import functools
import operator
from collections.abc import Callable
from typing import Any

from outply.core.reachability.introspection import MISSING
from outply.core.reachability.purity import is_foreign
from outply.native.compiler.codegen import arithmetic, attributes, memory
from outply.native.compiler.codegen.arithmetic import NUMBERS
from outply.native.compiler.codegen.attributes import class_of, lookup, require_usable, special
from outply.native.compiler.codegen.builder import Narrowing, Value, known, packed
from outply.native.compiler.codegen.frame import Frame, Thunk
from outply.native.compiler.lib import sequences, syntax
from outply.native.compiler.lib.intrinsics import Buffer, is_library
from outply.native.compiler.typing.types import (
    BOOL,
    FLOAT,
    INT,
    ITEM,
    NONE,
    POINTER,
    Const,
    Object,
    Opaque,
    Struct,
    Type,
    Union,
    members,
)

_NAMES = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "<<": "lshift",
    ">>": "rshift",
    "&": "and",
    "|": "or",
    "^": "xor",
    "@": "matmul",
    "==": "eq",
    "!=": "ne",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_UNARY = {"-": "neg", "+": "pos", "~": "invert"}
_LARGEST_FOLDED = 4096


def is_tuple(given: Type) -> bool:
    """Whether it is a tuple of known length."""
    return (
        isinstance(given, Struct) and isinstance(given.cls, type) and issubclass(given.cls, tuple)
    )


def _is_users(given: Type, name: str) -> bool:
    """Whether a class that is not Python's own has this special method."""
    member = lookup(class_of(given).__mro__, name)
    return member is not MISSING and hasattr(member, "__code__") and not is_library(member)


def _is_symbol(given: Type) -> bool:
    """Whether it is a constant that equals nothing but itself."""
    if (
        not isinstance(given, Const)
        or isinstance(given, Opaque)
        or isinstance(given.value, int | float | str)
    ):
        return False
    return given.value is None or lookup(type(given.value).__mro__, "__eq__") is MISSING


def truth(frame: Frame, value: Value) -> Value:
    given = value.type
    if given is BOOL:
        return value
    if isinstance(given, Union):
        result = frame.split(value, lambda each: truth(frame, each))
        result = Value(result.type, result.words)
        kinds = frozenset(given.members)
        result.narrowing = Narrowing(value, kinds - {NONE.kind}, kinds) if result.words else None
        return result
    if attributes.is_exception(given):
        return known(True)
    require_usable(frame, value)
    if isinstance(given, Const):
        return known(bool(given.value))
    if given.kind is int:
        return binary(frame, "!=", value, known(0))
    if given is FLOAT:
        return frame.boolean(f"fcmp une double {value.words[0]}, 0.0")
    method = special(frame, value, "__bool__") or special(frame, value, "__len__")
    return truth(frame, frame.call(method)) if method else known(True)


def unary(frame: Frame, symbol: str, value: Value) -> Value:
    if symbol in ("bool", "not"):
        value = truth(frame, value)
        return value if symbol == "bool" else _negated(frame, value)
    if isinstance(value.type, Union):
        return frame.split(value, lambda each: unary(frame, symbol, each))
    if folded := _folded(frame, getattr(operator, _UNARY[symbol]), value):
        return folded
    if value.type.kind in NUMBERS:
        return arithmetic.unary(frame, symbol, value) or frame.throw(TypeError)
    return frame.call(special(frame, value, f"__{_UNARY[symbol]}__") or frame.throw(TypeError))


def _negated(frame: Frame, condition: Value) -> Value:
    if isinstance(condition.type, Const):
        return known(not condition.type.value)
    result = frame.boolean(f"xor i1 {frame.flag(condition)}, true")
    if (found := condition.narrowing) is not None:
        result.narrowing = Narrowing(found.subject, found.if_false, found.if_true)
    return result


def _folded(frame: Frame, function: Callable[..., Any], *operands: Value) -> Value | None:
    constants = [
        x.type.value
        for x in operands
        if isinstance(x.type, Const) and not isinstance(x.type, Opaque)
    ]
    if len(constants) < len(operands):
        return None
    grows = function in (operator.pow, operator.lshift) or any(type(x) is str for x in constants)
    if grows and any(type(x) is int and x > _LARGEST_FOLDED for x in constants):
        return None
    try:
        return frame.constant(function(*constants))
    except Exception:  # The operation is compiled, and raises when it is reached.
        return None


def identical(frame: Frame, left: Value, right: Value) -> Value:
    for one, other in ((left, right), (right, left)):
        if (
            isinstance(one.type, Const)
            and not one.type.general
            and not isinstance(one.type, Opaque)
        ):
            if isinstance(cls := one.type.value, type) and attributes.is_exception(other.type):
                return frame.split(other, functools.partial(_is_class_of, frame, cls))
            if (subject := other.subject) is not None:
                kinds = (x.kind for x in members(subject.type) if class_of(x) is one.type.value)
                return frame.is_among(subject, frozenset(kinds))
            return frame.is_among(other, frozenset([one.type.kind]))
    if isinstance(left.type, Union) and isinstance(right.type, Union):
        if all(map(_is_symbol, members(left.type))):
            return frame.boolean(f"icmp eq i64 {left.words[0]}, {right.words[0]}")
    if isinstance(left.type, Union) or isinstance(right.type, Union):
        return _split(frame, left, right, functools.partial(identical, frame))
    if class_of(left.type) is not class_of(right.type):
        return known(False)
    require_usable(frame, left)
    if isinstance(left.type, Object) and isinstance(right.type, Object):
        memory.require_own_identity(frame, left, right)
        return frame.boolean(f"icmp eq ptr {left.words[0]}, {right.words[0]}")
    return frame.library(syntax.identical, left, right)


def _is_class_of(frame: Frame, cls: type, value: Value) -> Value:
    """For the first argument of `__exit__`."""
    if not attributes.is_exception(value.type):
        return identical(frame, value, known(cls))
    return attributes.is_raised(frame, value, lambda each: each is cls)


def _split(frame: Frame, left: Value, right: Value, action: Callable[..., Value]) -> Value:
    return frame.split(left, lambda one: frame.split(right, lambda other: action(one, other)))


def binary(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    if symbol == "is":
        return identical(frame, left, right)
    if symbol == "in":
        return frame.split(right, lambda each: _contains(frame, each, left))
    if isinstance(left.type, Union) or isinstance(right.type, Union):
        if symbol in ("==", "!=") and _compares_as_identity(left.type, right.type):
            same = identical(frame, left, right)
            return same if symbol == "==" else _negated(frame, same)
        return _split(frame, left, right, functools.partial(binary, frame, symbol))
    is_in_place = symbol not in _NAMES
    symbol = symbol[:-1] if is_in_place else symbol
    name = _NAMES[symbol]
    is_foldable = not (frame.routine.is_unsigned and symbol in ("<<", ">>", "*", "+", "-"))
    if is_foldable and (folded := _folded(frame, getattr(operator, f"__{name}__"), left, right)):
        return folded
    left, right = _plain(frame, left, name), _plain(frame, right, name)
    if left.type.kind in NUMBERS and right.type.kind in NUMBERS:
        if (result := arithmetic.binary(frame, symbol, left, right)) is not None:
            return result
    elif symbol == "+" and left.type is POINTER:
        moved = f"getelementptr i64, ptr {left.words[0]}, i64 {frame.int_word(right)}"
        return Value(POINTER, [frame.emit(moved)])
    elif symbol == "+" and left.type.kind is Buffer:
        return Value(left.type, [memory.item_address(frame, left, frame.int_word(right))])
    elif name == "eq" and is_tuple(left.type) and is_tuple(right.type):
        if not (_is_users(left.type, "__eq__") or _is_users(right.type, "__eq__")):
            return _equal_parts(frame, left.parts, right.parts)
    return _by_methods(frame, name, left, right, is_in_place)


def _plain(frame: Frame, value: Value, name: str) -> Value:
    if not isinstance(value.type, Const) or not isinstance(value.type.value, enum.Enum):
        return value
    if isinstance(value.type.value, enum.Flag) and name in ("and", "or", "xor"):
        frame.block("combines a Flag with an int", "Use plain ints.")
    names = (name, _MIRRORED.get(name, f"r{name}"))
    return value if any(_is_users(value.type, f"__{x}__") for x in names) else frame.plain(value)


def _compares_as_identity(one: Type, other: Type) -> bool:
    def is_ordinary(given: Type) -> bool:
        return _is_symbol(given) or class_of(given) in (*NUMBERS, str, tuple, list)

    return any(
        all(map(_is_symbol, members(symbols))) and all(map(is_ordinary, members(rest)))
        for symbols, rest in ((one, other), (other, one))
    )


def _is_same(frame: Frame, one: Value, other: Value) -> Value:
    """As items of containers. Only a float or an object can differ from itself."""
    if any(each.kind is float or isinstance(each, Object) for each in members(one.type)):
        return truth(frame, frame.library(sequences.is_same, one, other))
    return truth(frame, binary(frame, "==", one, other))


def _equal_parts(frame: Frame, left: list[Value], right: list[Value]) -> Value:
    if len(left) != len(right) or not left:
        return known(len(left) == len(right))
    same = _is_same(frame, left[0], right[0])
    if len(left) == 1:
        return same
    return frame.choose(
        same, lambda: _equal_parts(frame, left[1:], right[1:]), lambda: known(False)
    )


def _by_methods(frame: Frame, name: str, left: Value, right: Value, is_in_place: bool) -> Value:
    tries = [(left, name, right), (right, _MIRRORED.get(name, f"r{name}"), left)]
    one, other = class_of(left.type), class_of(right.type)
    if one is not other and issubclass(other, one) and _is_users(right.type, f"__{tries[1][1]}__"):
        mirrored = f"__{tries[1][1]}__"
        if name in _MIRRORED or lookup(other.__mro__, mirrored) is not lookup(
            one.__mro__, mirrored
        ):
            tries.reverse()
    tries[:0] = [(left, f"i{name}", right)] * is_in_place

    def attempt(rest: list[tuple[Value, str, Value]]) -> Value:
        if not rest:
            if name not in ("eq", "ne"):
                frame.throw(TypeError)
            same = identical(frame, left, right)
            return same if name == "eq" else _negated(frame, same)
        receiver, wanted, argument = rest[0]
        method = special(frame, receiver, f"__{wanted}__")
        is_inverted = method is None and wanted == "ne"
        if (method := special(frame, receiver, "__eq__") if is_inverted else method) is None:
            return attempt(rest[1:])
        result = frame.call(method, argument)
        declined = frozenset([id(NotImplemented)])

        def accept() -> Value:
            value = frame.narrowed(result, {x.kind for x in members(result.type)} - declined)
            return unary(frame, "not", value) if is_inverted else value

        return frame.choose(frame.is_among(result, declined), lambda: attempt(rest[1:]), accept)

    return attempt(tries)


def _contains(frame: Frame, container: Value, item: Value) -> Value:
    if is_tuple(container.type) and not _is_users(container.type, "__contains__"):

        def among(parts: list[Value]) -> Value:
            if not parts:
                return known(False)
            same = _is_same(frame, parts[0], item)
            return frame.choose(same, lambda: known(True), lambda: among(parts[1:]))

        return among(container.parts)
    if folded := _folded(frame, operator.contains, container, item):
        return folded
    if method := special(frame, container, "__contains__"):
        return truth(frame, frame.call(method, item))
    return frame.library(syntax.contains, container, item)


def get_item(frame: Frame, container: Value, key: Value) -> Value:
    given = container.type
    if isinstance(given, Union):
        return frame.split(container, lambda each: get_item(frame, each, key))
    if given is POINTER:
        return Value(INT, [frame.emit(f"load i64, ptr {_word_at(frame, container, key)}")])
    if given.kind is Buffer:
        return memory.load(frame, container, ITEM, frame.int_word(key))
    if is_tuple(given) and not _is_users(given, "__getitem__"):
        return frame.split(key, lambda each: _of_tuple(frame, container, each))
    if isinstance(given, Const) and isinstance(given.value, type):
        if hasattr(given.value, "__class_getitem__") and is_foreign(given.value):
            return container  # `list[int]()` makes a plain list.
    if folded := _folded(frame, operator.getitem, container, key):
        return folded
    return frame.call(special(frame, container, "__getitem__") or frame.throw(TypeError), key)


def _of_tuple(frame: Frame, container: Value, key: Value) -> Value:
    parts, key = container.parts, frame.plain(key)
    if class_of(key.type) is slice:
        if all(isinstance(each.type, Const) for each in key.parts):
            return packed(tuple, parts[slice(*map(frame.literal, key.parts))])
        return get_item(frame, frame.library(syntax.to_tuple, container), key)
    if key.type.kind not in (int, bool):
        key = frame.library(syntax.to_index, key)
    if isinstance(key.type, Const):
        is_inside = -len(parts) <= key.type.value < len(parts)
        return parts[int(key.type.value)] if is_inside else frame.throw(IndexError)
    word = frame.int_word(key)
    wrapped = frame.emit(f"add i64 {word}, {len(parts)}")
    is_negative = frame.emit(f"icmp slt i64 {word}, 0")
    word = frame.emit(f"select i1 {is_negative}, i64 {wrapped}, i64 {word}")

    def thunk(at: int) -> Thunk:
        return lambda: parts[at] if at < len(parts) else frame.throw(IndexError)

    places = range(len(parts) + 1)
    return frame.cases(zip(frame.builder.switch(word, places), map(thunk, places), strict=True))


def set_item(frame: Frame, container: Value, key: Value, value: Value) -> Value:
    if isinstance(container.type, Union):
        return frame.split(container, lambda each: set_item(frame, each, key, value))
    if container.type is POINTER:
        word = frame.int_word(value)
        frame.builder.do(f"store i64 {word}, ptr {_word_at(frame, container, key)}")
    elif container.type.kind is Buffer:
        memory.store(frame, container, ITEM, value, frame.int_word(key))
    else:
        frame.call(special(frame, container, "__setitem__") or frame.throw(TypeError), key, value)
    return known(None)


def _word_at(frame: Frame, pointer: Value, index: Value) -> str:
    at = frame.emit(f"getelementptr i64, ptr {pointer.words[0]}, i64 {frame.int_word(index)}")
    return at + memory.alias_tag(frame, POINTER)
