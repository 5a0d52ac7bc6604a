"""Reading and writing values of a given shape in words."""

import hashlib
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from outply.native.compiler.build import Revised, active
from outply.native.compiler.types import NUMBER_TYPES, WORD, WORDS, View, tag, type_of_shape, word
from outply.native.refusal import NUMBERS_ONLY, Refusal
from outply.native.shapes import NUMBER_KINDS, Shape

_COPIED_WORD_BY_WORD = 16


def offset(builder: Any, address: Any, words: Any) -> Any:
    return builder.gep(address, [word(words) if isinstance(words, int) else words], inbounds=True)


def load(
    context: Any,
    builder: Any,
    address: Any,
    shape: Shape,
    origins: frozenset[str],
    region: str | None = None,
) -> Any:
    if shape.kind == "list":
        view = context.make_helper(builder, View(shape, origins))
        if shape.length is None:
            view.start = offset(builder, address, builder.load(address))
            view.length = builder.load(offset(builder, address, 1))
        else:
            view.start, view.length = address, word(shape.length)
        return view._getvalue()
    if shape.kind == "tuple":
        parts = []
        for part in shape.parts:
            parts.append(load(context, builder, address, part, origins, region))
            address = offset(builder, address, part.words)
        return context.make_tuple(builder, type_of_shape(shape, origins), parts)
    value = tag(builder.load(address), region)
    if shape.kind == "float":
        return builder.bitcast(value, ir.DoubleType())
    return builder.icmp_signed("!=", value, word(0)) if shape.kind == "bool" else value


def store(
    context: Any,
    builder: Any,
    address: Any,
    shape: Shape,
    value: Any,
    typ: Any,
    fields: Any,
    region: str | None = None,
) -> None:
    """Store a number or a tuple. If it is too wide for `fields`, they are widened."""
    if isinstance(typ, types.Optional):
        value, typ = context.cast(builder, value, typ, typ.type), typ.type
    if shape.kind == "tuple":
        if not isinstance(typ, types.BaseAnonymousTuple) or len(typ) != len(shape.parts):
            raise _wrong_kind(fields, shape, typ)
        values = cgutils.unpack_tuple(builder, value, len(typ))
        for part, part_value, part_type in zip(shape.parts, values, typ, strict=True):
            store(context, builder, address, part, part_value, part_type, fields, region)
            address = offset(builder, address, part.words)
        return
    kinds = {types.Boolean: "bool", types.Integer: "int", types.Float: "float"}
    kind = next((name for cls, name in kinds.items() if isinstance(typ, cls)), None)
    if kind is None or shape.kind not in NUMBER_KINDS:
        raise _wrong_kind(fields, shape, typ)
    if NUMBER_KINDS.index(kind) > NUMBER_KINDS.index(shape.kind):
        active().guesses.usage.widened.update(dict.fromkeys(fields, kind))
        raise Revised
    value = context.cast(builder, value, typ, NUMBER_TYPES[shape.kind])
    widen = builder.zext if shape.kind == "bool" else builder.bitcast
    tag(builder.store(widen(value, WORD), address), region)


def _wrong_kind(fields: Any, shape: Shape, typ: Any) -> Refusal:
    held = "None" if typ == types.none else "another kind of value"
    return Refusal(
        f"field {min(fields)!r} starts with {shape} values and is given {held}",
        "Keep it to one kind of value, such as -1 for none. " + NUMBERS_ONLY,
    )


def copy_state(builder: Any, target: Any, source: Any, count: int) -> None:
    if count > _COPIED_WORD_BY_WORD:
        cgutils.raw_memcpy(builder, target, source, word(count), 8, align=8)
        return
    # Single words stay in registers, so that the optimiser sees through the copy.
    values = [tag(builder.load(offset(builder, source, index)), "state") for index in range(count)]
    for index, value in enumerate(values):
        tag(builder.store(value, offset(builder, target, index)), "state")


def constant_words(builder: Any, words: list[int]) -> Any:
    """The address of a constant array."""
    data = np.array([*words, 0], np.int64).tobytes()
    name = "table." + hashlib.sha256(data).hexdigest()
    table = builder.module.globals.get(name)
    if table is None:
        contents = cgutils.make_bytearray(data)
        table = ir.GlobalVariable(builder.module, contents.type, name)
        table.initializer, table.global_constant = contents, True
        table.linkage, table.align = "linkonce_odr", 8
    return builder.bitcast(table, WORDS)


def make_array(context: Any, builder: Any, address: Any, typ: Any, shape: Shape) -> Any:
    """A NumPy array over words that it does not own."""
    array = context.make_array(typ)(context, builder)
    model = np.empty(shape.dimensions, shape.dtype)
    context.populate_array(
        array,
        data=builder.bitcast(address, array.data.type),
        shape=[word(size) for size in model.shape],
        strides=[word(stride) for stride in model.strides],
        itemsize=word(model.itemsize),
        meminfo=None,
    )
    return array._getvalue()
