"""The functions that the compiler itself provides: `lib.intrinsics`, and Python's reflection."""

import dataclasses
import functools
import typing
from collections.abc import Callable, Sized
from typing import Any

from outply.native.compiler.codegen import attributes, functions, iteration, memory, operators
from outply.native.compiler.codegen.arithmetic import float_word
from outply.native.compiler.codegen.attributes import class_of
from outply.native.compiler.codegen.builder import Value, known, packed
from outply.native.compiler.codegen.frame import Frame
from outply.native.compiler.lib import intrinsics as declared
from outply.native.compiler.typing.types import (
    ADDRESS,
    BOOL,
    FLOAT,
    INT,
    ITEM,
    POINTER,
    SHORT_STR,
    UNBOUND,
    Const,
    Object,
    Opaque,
    Struct,
    Type,
    Union,
    bits_of,
    members,
    widened,
)
from outply.native.compiler.typing.values import has_only_attributes, part_names

HANDLERS: dict[Any, Callable[..., Value]] = {}
_NOTED = "$noted"
_RESULTS = {int: INT, float: FLOAT, memoryview: POINTER, declared.Address: ADDRESS}


def _provides(*functions: Any) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    def register(handler: Callable[..., Value]) -> Callable[..., Value]:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register


def _object_type(value: Value) -> Object:
    assert isinstance(value.type, Object)
    return value.type


HANDLERS |= {
    declared.context: memory.context,
    declared.game_setting: lambda frame, name: known(getattr(frame.unit.game, frame.literal(name))),
    declared.layout: lambda frame, x: Value(INT, [str(frame.unit.layout.get(frame.literal(x)))]),
    declared.numbers_moves: lambda frame: known(frame.unit.numbers_moves),
    declared.is_short: lambda frame, x: known(widened(x.type).key() == SHORT_STR.key()),
    declared.is_wide: lambda frame, x: known(x.type.kind is int and bits_of(x.type) > 64),
    declared.is_among_constants: lambda frame, x: memory.is_among_constants(frame, x.words[0]),
    declared.is_noted: lambda frame, x: Value(
        BOOL, [str(int(_NOTED in _object_type(x).root.facts))]
    ),
    declared.short_text: lambda frame, code: Value(SHORT_STR, [frame.int_word(code)]),
    declared.resume: functions.resume,
    declared.start: iteration.start,
    declared.step: lambda frame, iterator: iteration.advance(frame, iterator, lambda: known(None)),
    declared.is_constant: lambda frame, value: known(_is_constant(value.type)),
    declared.is_fixed: lambda frame, value: known(operators.is_tuple(value.type)),
    declared.is_opaque: lambda frame, value: known(isinstance(value.type, Opaque)),
    declared.is_object: lambda frame, value: known(isinstance(value.type, Object)),
    declared.tag_of: lambda frame, value: known(frame.lattice.tag(value.type)),
    declared.trap: lambda frame, *texts: frame.trap(*map(frame.literal, texts)),
    declared.item_words: lambda frame, buffer: Value(INT, [str(memory.item_words(buffer.type))]),
    declared.size_of: lambda frame, value: Value(INT, [str(_object_type(value).offsets()[1])]),
    declared.address: lambda frame, x: Value(
        INT, [frame.emit(f"ptrtoint ptr {x.words[0]} to i64")]
    ),
    declared.allocate: lambda frame, x: Value(
        POINTER, [memory.allocate(frame, frame.int_word(x), 1)]
    ),
    declared.special: lambda frame, x, name: (
        attributes.special(frame, x, frame.literal(name)) or known(None)
    ),
    declared.dispatch: lambda frame, function, value, *rest: frame.split(
        value, lambda each: frame.call(function, each, *rest)
    ),
    bool: lambda frame, value=None: operators.truth(frame, value or known(False)),
    object.__init__: lambda frame, value: known(None),
    object.__setattr__: lambda frame, holder, name, value: attributes.assign(
        frame, holder, frame.literal(name), value, is_raw=True
    ),
    setattr: lambda frame, holder, name, value: attributes.assign(
        frame, holder, frame.literal(name), value
    ),
    typing.cast: lambda frame, cls, value: value,
    declared.instance_number: lambda frame: Value(
        INT, ["_" if frame.builder.is_dry else str(list(frame.unit.symbols).index(frame.instance))]
    ),
    declared.mark_line: lambda frame, number: memory.mark_line(frame, frame.literal(number)),
}


def _is_constant(given: Type) -> bool:
    if isinstance(given, Struct) and given.cls is tuple:
        return all(map(_is_constant, given.items))
    return isinstance(given, Const) and not isinstance(given, Opaque)


@_provides(declared.note)
def _note(frame: Frame, value: Value) -> Value:
    _object_type(value).root.facts.add(_NOTED)
    return known(None)


@_provides(declared.llvm)
def _llvm(frame: Frame, result: Value, instruction: Value, *operands: Value) -> Value:
    def word(value: Value) -> str:
        if value.type.kind is float:
            return float_word(frame, value)
        is_address = value.type.words == ("ptr",) or value.type is ADDRESS
        return value.words[0] if is_address else frame.int_word(value)

    kind, text = frame.literal(result), frame.literal(instruction).format(*map(word, operands))
    if kind is None:
        frame.builder.do(text)
        return known(None)
    if kind == "i32":
        return Value(INT, [frame.emit(f"sext i32 {frame.emit(text)} to i64")])
    return frame.boolean(text) if kind is bool else Value(_RESULTS[kind], [frame.emit(text)])


@_provides(declared.fold)
def _fold(frame: Frame, function: Value, *arguments: Value) -> Value:
    called, given = frame.literal(function), tuple(map(frame.literal, arguments))
    # A second result would be another constant, with a type of its own.
    key = (frame.at, called, *(each.type.key() for each in arguments))
    try:
        if key not in frame.instance.made:
            frame.instance.made[key] = called(*given)
    except Exception as error:
        frame.trap(f"raises {type(error).__name__} while it works out a constant")
    return frame.constant(frame.instance.made[key])


@_provides(declared.has_pointers)
def _has_pointers(frame: Frame, value: Value) -> Value:
    given: Type | None = value.type
    if isinstance(given, Object) and given.cls is declared.Buffer:
        given = frame.lattice.read(given, ITEM, frame.task)
    return known(given is not None and "ptr" in given.words)


@_provides(declared.Buffer)
def _new_buffer(frame: Frame, count: Value) -> Value:
    return _buffer_like(frame, Value(memory.site_type(frame, declared.Buffer)), count)


@_provides(declared.buffer_like)
def _buffer_like(frame: Frame, model: Value, count: Value) -> Value:
    pointer = memory.allocate(frame, frame.int_word(count), memory.item_words(model.type))
    return Value(model.type, [pointer])


@_provides(declared.copy_items)
def _copy_items(frame: Frame, target: Value, source: Value, count: Value) -> Value:
    frame.lattice.join(target.type, source.type)
    memory.note_change(frame, target)
    size = frame.emit(f"mul i64 {frame.int_word(count)}, {8 * memory.item_words(target.type)}")
    _move(frame, target, source, size)
    return known(None)


def _move(frame: Frame, target: Value, source: Value, size: object) -> None:
    pointers = f"ptr align 8 {target.words[0]}, ptr align 8 {source.words[0]}"
    frame.builder.do(f"call void @llvm.memmove.p0.p0.i64({pointers}, i64 {size}, i1 false)")


@_provides(declared.new_like)
def _new_like(frame: Frame, model: Value, place: Value | None = None) -> Value:
    made = _object_type(model)
    size = made.offsets()[1]
    twin = Value(made, place.words if place else [memory.allocate(frame, "1", size)])
    _move(frame, twin, model, 8 * size)
    return twin


@_provides(declared.object_at)
def _object_at(frame: Frame, pointer: Value, model: Value) -> Value:
    is_named = isinstance(model.type, Const)
    return Value(frame.unit.named[frame.literal(model)] if is_named else model.type, pointer.words)


@_provides(declared.mapped)
def _mapped(frame: Frame, value: Value, function: Value, *rest: Value) -> Value:
    if isinstance(value.type, Struct):
        static, parts = value.type.static, value.parts
        changed = [frame.call(function, part, *rest) for part in parts[static:]]
        return packed(value.type.cls, parts[:static] + changed)
    holder = _object_type(value)
    for name in memory.field_names(frame, holder, frame.unit.scattered):
        if "ptr" in holder.root.fields[name].words:
            part = frame.call(function, memory.load(frame, value, name), *rest)
            memory.store(frame, value, name, part)
    return value


@_provides(declared.visit)
def _visit(frame: Frame, value: Value, function: Value, *rest: Value) -> Value:
    if isinstance(value.type, Struct):
        for part in value.parts:
            frame.call(function, part, *rest)
    else:
        for name in memory.field_names(frame, _object_type(value), frame.unit.changing):
            frame.call(function, memory.load(frame, value, name), *rest)
    return known(None)


@_provides(declared.visit_attributes)
def _visit_attributes(frame: Frame, value: Value, function: Value, *rest: Value) -> Value:
    holder = _object_type(value)
    for name in memory.field_names(frame, holder, {*holder.root.fields}):
        part = memory.load(frame, value, name)
        for_part = functools.partial(_call_if_bound, frame, function, known(name), rest)
        frame.split(part, for_part)
    return known(None)


def _call_if_bound(
    frame: Frame, function: Value, name: Value, rest: tuple[Value, ...], part: Value
) -> Value:
    return known(None) if part.type is UNBOUND else frame.call(function, name, part, *rest)


@_provides(declared.visit_unpacked)
def _visit_unpacked(frame: Frame, state: Value, function: Value) -> Value:
    for name in memory.field_names(frame, _object_type(state), frame.unit.changing):
        if frame.builder.is_dry or name not in frame.unit.packed:
            frame.call(function, memory.load(frame, state, name))
    return known(None)


@_provides(declared.is_embedded)
def _is_embedded(frame: Frame, value: Value) -> Value:
    return Value(BOOL, [str(int(_object_type(value).root in frame.unit.embedded))])


@_provides(declared.replaced)
def _replaced(frame: Frame, value: Value, changes: Value) -> Value:
    assert isinstance(changes.type, Struct) and isinstance(value.type, Struct)
    given = dict(zip(changes.type.cls.names, changes.parts, strict=True))
    names = part_names(value.type.cls)
    if not given.keys() <= {*names}:
        frame.throw(TypeError)
    parts = zip(names, value.parts, strict=True)
    return packed(value.type.cls, [given.get(name, part) for name, part in parts])


@_provides(dataclasses.replace)
def _replace(frame: Frame, value: Value, /, **changes: Value) -> Value:
    def of(each: Value) -> Value:
        if not dataclasses.is_dataclass(cls := class_of(each.type)):
            frame.throw(TypeError)
        names = [x.name for x in dataclasses.fields(cls) if x.init and x.name not in changes]
        kept = {name: attributes.get(frame, each, name) for name in names}
        return frame.call(known(cls), keywords=kept | changes)

    return frame.split(value, of)


@_provides(issubclass)
def _issubclass(frame: Frame, value: Value, classes: Value) -> Value:
    def of(each: Value) -> Value:
        if attributes.is_exception(each.type):
            return attributes.is_raised(
                frame, each, lambda x: issubclass(x, frame.literal(classes))
            )
        return known(issubclass(frame.literal(each), frame.literal(classes)))

    return frame.split(value, of)


@_provides(object.__new__)
def _new(frame: Frame, value: Value) -> Value:
    if not has_only_attributes(cls := frame.literal(value)):
        frame.block(f"calls {cls.__name__}.__new__()")
    return memory.new_object(frame, memory.site_type(frame, cls))


@_provides(isinstance)
def _isinstance(frame: Frame, value: Value, classes: Value) -> Value:
    def among(classes: Value) -> Value:
        wanted = frame.literal(classes)
        if not isinstance(value.type, Union) and attributes.is_exception(value.type):
            return _issubclass(frame, value, classes)

        def fits(given: Type) -> bool:
            if isinstance(given, Opaque) or getattr(given, "cls", None) is attributes.Raised:
                attributes.require_usable(frame, Value(given))
            own: Any = getattr(given, "cls", None)
            is_modelled = declared.is_library(own) and issubclass(own, wanted)
            return given is not UNBOUND and (is_modelled or issubclass(class_of(given), wanted))

        return frame.is_among(value, frozenset(x.kind for x in members(value.type) if fits(x)))

    return frame.split(classes, among)


@_provides(type)
def _type(frame: Frame, value: Value) -> Value:
    found = attributes.get(frame, value, "__class__")
    found.subject = value if found.words else None
    return found


@_provides(getattr)
def _getattr(frame: Frame, value: Value, name: Value, default: Value | None = None) -> Value:
    return attributes.get(frame, value, frame.literal(name), (lambda: default) if default else None)


@_provides(hasattr)
def _hasattr(frame: Frame, value: Value, name: Value) -> Value:
    found = _getattr(frame, value, name, Value(UNBOUND))
    return operators.unary(frame, "not", frame.is_among(found, frozenset([UNBOUND.kind])))


@_provides(len)
def _len(frame: Frame, value: Value) -> Value:
    def of(each: Value) -> Value:
        if isinstance(each.type, Const) and isinstance(each.type.value, Sized):
            return known(len(each.type.value))
        cls = getattr(each.type, "cls", None)
        if cls is tuple or isinstance(cls, functions.KeywordArguments):
            return known(len(each.parts))
        method = attributes.special(frame, each, "__len__") or frame.throw(TypeError)
        return frame.call(method)

    return frame.split(value, of)


@_provides(declared.keywords_of)
def _keywords_of(frame: Frame, named: Value) -> Value:
    assert isinstance(named.type, Struct)
    pairs = zip(map(known, named.type.cls.names), named.parts, strict=True)
    return packed(tuple, [packed(tuple, pair) for pair in pairs])


@_provides(declared.count_parts)
def _count_parts(frame: Frame, value: Value) -> Value:
    return known(len(value.parts))


@_provides(declared.joined)
def concatenate(frame: Frame, one: Value, other: Value) -> Value:
    return packed(tuple, one.parts + other.parts)


@_provides(super)
def _super(frame: Frame, *given: Value) -> Value:
    if not given:
        names = "__class__", frame.routine.code.co_varnames[0]
        given = tuple(cell_contents(frame, frame.locals[name]) for name in names)
    return packed(attributes.Super, given)


class Cell:
    """The class of a variable that closures share."""

    __module__ = declared.__name__


def cell_contents(frame: Frame, cell: Value) -> Value:
    """A variable that never changes is its own cell."""
    if cell.type.kind is Cell:
        return attributes.unless_unbound(
            frame, memory.load(frame, cell, "contents"), lambda: frame.throw(TypeError)
        )
    if isinstance(cell.type, Const) and type(cell.type.value).__name__ == "cell":
        return frame.constant(cell.type.value.cell_contents)
    return cell
