"""Iteration and unpacking. A loop's iterator is a value, so that it needs no memory."""

import enum
from typing import Any

from outply.native.compiler.codegen import functions, operators
from outply.native.compiler.codegen.attributes import require_usable, special
from outply.native.compiler.codegen.builder import Value, known, packed
from outply.native.compiler.codegen.frame import Frame, Thunk
from outply.native.compiler.codegen.unit import Generator
from outply.native.compiler.lib import syntax
from outply.native.compiler.lib.intrinsics import ByValue
from outply.native.compiler.typing.types import Const, Union


class Cursor(ByValue):
    source: Any
    position: Any


def _is_generator(value: Value) -> bool:
    return isinstance(value.type.kind, Generator)


def start(frame: Frame, iterable: Value) -> Value:
    given = iterable.type
    if isinstance(given, Union):
        return frame.split(iterable, lambda each: start(frame, each))
    if _is_generator(iterable) or getattr(given, "cls", None) is Cursor:
        return iterable
    if isinstance(given, Const) and isinstance(given.value, enum.EnumType):
        return start(frame, frame.constant(syntax.members_of(given.value)))
    if method := special(frame, iterable, "__iter__"):
        return frame.split(frame.call(method), lambda each: _of_iterator(frame, each))
    if method := special(frame, iterable, "__start__"):
        return packed(Cursor, [iterable, frame.call(method)])
    if not special(frame, iterable, "__getitem__"):
        frame.throw(TypeError)
    return frame.library(syntax.items_by_index, iterable)


def _of_iterator(frame: Frame, iterator: Value) -> Value:
    return iterator if _is_generator(iterator) else frame.library(syntax.items_by_next, iterator)


def advance(frame: Frame, iterator: Value, at_end: Thunk) -> Value:
    """The next item and the next iterator, as a pair."""
    if isinstance(iterator.type, Union):
        return frame.split(iterator, lambda each: advance(frame, each, at_end))
    if _is_generator(iterator):

        def of_yield(found: Value) -> Value:
            return at_end() if functions.is_none(found) else packed(tuple, [*found.parts, iterator])

        return frame.split(functions.resume(frame, iterator), of_yield)
    require_usable(frame, iterator)
    sources, position = iterator.parts

    def of_source(source: Value) -> Value:
        def of_step(found: Value) -> Value:
            if functions.is_none(found):
                return at_end()
            item, later = found.parts
            return packed(tuple, [item, packed(Cursor, [source, later])])

        method = special(frame, source, "__step__") or frame.throw(TypeError)
        return frame.split(frame.call(method, position), of_step)

    return frame.split(sources, of_source)


def unpack(frame: Frame, iterable: Value, count: int) -> Value:
    """As a tuple of this length."""
    if isinstance(iterable.type, Union):
        return frame.split(iterable, lambda each: unpack(frame, each, count))
    if operators.is_tuple(iterable.type) and not special(frame, iterable, "__iter__"):
        parts = iterable.parts
        return packed(tuple, parts) if len(parts) == count else frame.throw(ValueError)
    iterator, parts = start(frame, iterable), []
    for _ in range(count):
        item, iterator = advance(frame, iterator, lambda: frame.throw(ValueError)).parts
        parts.append(item)
    left = advance(frame, iterator, lambda: known(None))
    is_whole = operators.identical(frame, left, known(None))
    return frame.choose(is_whole, lambda: packed(tuple, parts), lambda: frame.throw(ValueError))
