"""An iterator over anything that has a length and items, forwards or backwards.

A generator would do, but would never let go of its list.
"""

from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import signature as make_signature
from numba.extending import lower_builtin, register_model

from outply.native.compiler.numba_based import aliasing, routines, sequences
from outply.native.compiler.numba_based.containers import View
from outply.native.compiler.numba_based.types import WORD, Callee, word
from outply.native.shapes import MAX_TUPLE_LENGTH


class Walk(types.SimpleIteratorType):
    """`label` tells walks over one kind of thing apart."""

    def __init__(self, items: Any, read: Any = None, *, label: str = "forwards") -> None:
        self.items = items
        self.read = read or sequences.item_at
        self.label = label
        item = routines.routine(self.read).signature((items, types.int64), {}).return_type
        super().__init__(f"{label} {self.read.__name__}({items})", item)

    @property
    def key(self) -> Any:
        return self.name, self.items, self.yield_type

    def start(self, context: Any, builder: Any, items: Any) -> Any:
        iterator = context.make_helper(builder, self)
        iterator.items, iterator.place = items, cgutils.alloca_once(builder, WORD)
        first = word(0)
        if self.label == "backwards":
            first = builder.sub(self.length(context, builder, items), word(1))
        builder.store(first, iterator.place)
        context.nrt.incref(builder, self.items, items)
        return iterator._getvalue()

    def length(self, context: Any, builder: Any, items: Any) -> Any:
        measure = sequences.width if self.read is sequences.column_at else sequences.length
        return routines.call(context, builder, measure, (items, self.items))


@register_model(Walk)
def _model(manager: Any, typ: Walk) -> Any:
    members = [("items", typ.items), ("place", types.EphemeralPointer(types.int64))]
    return models.StructModel(manager, typ, members)


@lower_builtin("iternext", Walk)
@iternext_impl(RefType.NEW)
def _advance(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    typ = signature.args[0]
    iterator = context.make_helper(builder, typ, values[0])
    place = builder.load(iterator.place)
    more = builder.icmp_unsigned("<", place, typ.length(context, builder, iterator.items))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(
            routines.call(
                context, builder, typ.read, (iterator.items, typ.items), (place, types.int64)
            )
        )
        builder.store(
            builder.add(place, word(-1 if typ.label == "backwards" else 1)), iterator.place
        )


class Reversed(Callee):
    name = "reversed"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if isinstance(arguments[0], types.RangeType):
            return routines.routine(sequences.range_backwards).signature(arguments, keywords)
        read = getattr(arguments[0], "reader", None)
        return make_signature(Walk(arguments[0], read, label="backwards"), *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        if isinstance(signature.args[0], types.RangeType):
            return routines.routine(sequences.range_backwards).emit(
                context, builder, signature, values
            )
        return signature.return_type.start(context, builder, values[0])


class Transposed(Callee):
    """`zip(*rows)`. The columns of a small grid are read as they are wanted. Others are made at
    once, so `aliasing` watches them as it does a generator that is run early."""

    name = "zip"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        shape = arguments[0].shape if isinstance(arguments[0], View) else None
        if shape and shape.rank == 2 and shape.item.kind == "list" and shape.item.length:
            if 0 < (shape.length or 0) <= MAX_TUPLE_LENGTH:
                return make_signature(Walk(arguments[0], sequences.column_at), *arguments)
        columns = routines.routine(sequences.transposed).signature(arguments, {}).return_type
        label = aliasing.EARLY_OVER_LOCAL if "list(" in str(arguments[0]) else aliasing.EARLY
        return make_signature(Walk(columns, label=label), *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        walk = signature.return_type
        if walk.read is sequences.column_at:
            return walk.start(context, builder, values[0])
        columns = routines.call(
            context, builder, sequences.transposed, (values[0], signature.args[0])
        )
        iterator = walk.start(context, builder, columns)
        context.nrt.decref(builder, walk.items, columns)
        return iterator
