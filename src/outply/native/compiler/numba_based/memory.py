"""Reading and writing values of a given shape in words."""

import hashlib
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from outply.native import shapes
from outply.native.compiler.numba_based.build import active
from outply.native.compiler.numba_based.containers import View, type_of_shape
from outply.native.compiler.numba_based.types import (
    MIXED,
    WORD,
    WORDS,
    Mixed,
    is_boxable,
    tag,
    word,
)
from outply.native.refusal import PLAIN_DATA, Refusal
from outply.native.shapes import Shape

_COPIED_WORD_BY_WORD = 16
_SCALARS = (
    (types.Boolean, shapes.BOOL),
    (types.Integer, shapes.INT),
    (types.Float, shapes.FLOAT),
    (Mixed | types.NoneType, shapes.MIXED),
)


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
    if shape.rank:
        view = context.make_helper(builder, type_of_shape(shape, origins))
        if shape.capacity:
            view.start, view.length = offset(builder, address, 1), word(shape.capacity)
        elif shape.length is None:
            view.start = offset(builder, address, builder.load(address))
            view.length = builder.load(offset(builder, address, 1))
        else:
            view.start, view.length = address, word(shape.length)
        return view._getvalue()
    if shape.kind == "optional":
        optional = context.make_helper(builder, type_of_shape(shape, origins))
        optional.valid = load(context, builder, address, shapes.BOOL, origins, region)
        optional.data = load(
            context, builder, offset(builder, address, 1), shape.item, origins, region
        )
        return optional._getvalue()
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
    """Store anything but a list. If it is too wide for `fields`, they are widened."""
    try:
        needed = shapes.common(shape, shape_for(typ, shape))
    except Refusal:
        needed = None
    if needed is None or needed.rank:
        raise Refusal(
            f"field {min(fields, default='?')!r} holds {shape} values and is given another kind",
            "Keep it to one kind of value. " + PLAIN_DATA,
        )
    if needed != shape:
        active().widen(fields, needed)
    for place, part in enumerate(to_words(context, builder, shape, value, typ, fields)):
        tag(builder.store(part, offset(builder, address, place)), region)


def shape_for(typ: Any, target: Shape | None) -> Shape:
    """The shape of a type's values. `target` says how long a tuple of unknown length should be."""
    if target is not None and target.kind == "optional":
        target = target.item
    if isinstance(typ, types.Optional):
        inner = shape_for(typ.type, target)
        # No word holds both a float and None, so storing such a None falls back.
        return inner if inner.kind == "float" else shapes.common(inner, shapes.MIXED)
    if isinstance(typ, types.BaseAnonymousTuple) and len(typ):
        is_alike = target is not None and len(target.parts) == len(typ)
        targets = target.parts if target and is_alike else (None,) * len(typ)
        return Shape("tuple", tuple(map(shape_for, typ, targets)))
    if is_long_tuple(typ) and target is not None and target.kind == "tuple":
        return Shape("tuple", tuple(shape_for(typ.item_type, part) for part in target.parts))
    for kind, shape in _SCALARS:
        if isinstance(typ, kind):
            return shape
    raise Refusal("a value is not a number, a fixed string or a tuple", PLAIN_DATA)


def is_long_tuple(typ: Any) -> bool:
    flavour = typ.shape.flavour if isinstance(typ, View) else getattr(typ, "flavour", None)
    return flavour == "tuple"


def to_words(
    context: Any, builder: Any, shape: Shape, value: Any, typ: Any, fields: Any = ()
) -> list[Any]:
    """A value's words in a shape that is wide enough for it."""
    if shape.kind == "optional":
        return _optional_words(context, builder, shape, value, typ, fields)
    if shape.kind != "tuple":
        value = context.cast(builder, value, typ, type_of_shape(shape, frozenset()))
        return [builder.zext(value, WORD) if shape.kind == "bool" else builder.bitcast(value, WORD)]
    if isinstance(typ, types.BaseAnonymousTuple):
        parts = list(zip(cgutils.unpack_tuple(builder, value, len(typ)), typ, strict=True))
    else:
        parts = parts_of_long_tuple(context, builder, len(shape.parts), value, typ, fields)
    pairs = zip(shape.parts, parts, strict=True)
    return [each for part, given in pairs for each in to_words(context, builder, part, *given)]


def _optional_words(
    context: Any, builder: Any, shape: Shape, value: Any, typ: Any, fields: Any
) -> list[Any]:
    if not isinstance(typ, types.Optional | types.NoneType | Mixed):
        return [word(1), *to_words(context, builder, shape.item, value, typ, fields)]
    whole = type_of_shape(shape, frozenset())
    if is_boxable(typ):
        value, typ = context.cast(builder, value, typ, MIXED), MIXED
    optional = context.make_helper(builder, whole, context.cast(builder, value, typ, whole))
    is_there = cgutils.as_bool_bit(builder, optional.valid)
    inner = to_words(context, builder, shape.item, optional.data, whole.type)
    return [builder.select(is_there, each, word(0)) for each in (word(1), *inner)]


def parts_of_long_tuple(
    context: Any, builder: Any, count: int, value: Any, typ: Any, fields: Any
) -> list[Any]:
    from outply.native.compiler.numba_based import routines, sequences

    length = routines.call(context, builder, sequences.length, (value, typ))
    differs = builder.icmp_signed("!=", length, word(count))
    whole_fields = [name for name in fields if not active().layout.slots[name].shape.rank]
    active().trap_if(
        context, builder, differs, "tuples differ in length", "Pad them.", whole_fields
    )
    parts = []
    for place in range(count):
        part = routines.call(
            context, builder, sequences.item_at, (value, typ), (word(place), types.int64)
        )
        context.nrt.decref(builder, typ.item_type, part)  # The tuple still holds it.
        parts.append((part, typ.item_type))
    return parts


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
