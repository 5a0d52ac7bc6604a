"""Sequences that can be read but not changed: a tuple of any length, or a list that may lie either
in the state or on the heap, as when rows and columns are gathered together. Nothing is copied."""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.typing import signature as make_signature
from numba.cpython.listobj import ListInstance
from numba.extending import lower_builtin, lower_cast, register_model

from outply.native.compiler.numba_based import memory
from outply.native.compiler.numba_based.build import fail
from outply.native.compiler.numba_based.containers import Held, View
from outply.native.compiler.numba_based.types import WORD_ARRAY, Callee, word


@register_model(Held)
def _model(manager: Any, typ: Held) -> Any:
    """Without a list it is a view. A negative length says that the view keeps its own."""
    members = [("list", typ.list_type), ("start", WORD_ARRAY), ("length", types.int64)]
    return models.StructModel(manager, typ, members)


@lower_cast(types.List, Held)
def _from_list(context: Any, builder: Any, source: Any, target: Held, value: Any) -> Any:
    held = context.make_helper(builder, target)
    held.list = value
    return held._getvalue()


@lower_cast(View, Held)
def _from_view(context: Any, builder: Any, source: View, target: Held, value: Any) -> Any:
    held = context.make_helper(builder, target)
    held.start = builder.extract_value(value, 0)
    held.length = word(-1) if source.shape.capacity else builder.extract_value(value, 1)
    return held._getvalue()


@lower_cast(Held, types.UniTuple)
def _to_tuple(context: Any, builder: Any, source: Held, target: Any, value: Any) -> Any:
    parts = memory.parts_of_long_tuple(context, builder, len(target), value, source, ())
    return context.make_tuple(builder, target, [part for part, _ in parts])


@lower_cast(Held, Held)
def _forget_detail(context: Any, builder: Any, source: Held, target: Held, value: Any) -> Any:
    return value


@lower_builtin("getiter", Held)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return signature.return_type.start(context, builder, values[0])


def _either(context: Any, builder: Any, typ: Held, value: Any, of_list: Any, of_view: Any) -> Any:
    held = context.make_helper(builder, typ, value)
    items = ListInstance(context, builder, typ.list_type, held.list)
    if typ.item_shape is None:
        return of_list(items)
    ways = []
    with builder.if_else(cgutils.is_null(builder, items.meminfo)) as branches:
        for branch, way, source in zip(branches, (of_view, of_list), (held, items), strict=True):
            with branch:
                ways.append((way(source), builder.block))
    result = builder.phi(ways[0][0].type)
    for outcome, block in ways:
        result.add_incoming(outcome, block)
    return result


def _length(context: Any, builder: Any, typ: Held, value: Any) -> Any:
    def of_view(held: Any) -> Any:
        is_own = builder.icmp_signed("<", held.length, word(0))
        kept = builder.load(
            memory.offset(builder, held.start, builder.sext(is_own, held.length.type))
        )
        return builder.select(is_own, kept, held.length)

    return _either(context, builder, typ, value, operator.attrgetter("size"), of_view)


class _Length(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(types.int64, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return _length(context, builder, signature.args[0], values[0])


class _Item(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(arguments[0].item_type, arguments[0], types.int64)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        typ, (held, index) = signature.args[0], values
        length = _length(context, builder, typ, held)
        index = builder.select(
            builder.icmp_signed("<", index, word(0)), builder.add(index, length), index
        )
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            fail(context, builder)

        def of_view(view: Any) -> Any:
            address = memory.offset(
                builder, view.start, builder.mul(index, word(typ.item_shape.words))
            )
            return memory.load(context, builder, address, typ.item_shape, frozenset())

        item = _either(context, builder, typ, held, lambda items: items.getitem(index), of_view)
        context.nrt.incref(builder, typ.item_type, item)
        return item


class _Frozen(Callee):
    """A new list, as a tuple."""

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(Held(arguments[0].dtype, "tuple"), *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        context.nrt.incref(builder, signature.args[0], values[0])
        return _from_list(context, builder, signature.args[0], signature.return_type, values[0])


class _Column(Callee):
    """One item from each row of a grid, as a tuple. The index is not checked."""

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        grid = arguments[0]
        return make_signature(
            types.UniTuple(grid.item_type.item_type, grid.shape.length), grid, types.int64
        )

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        grid, row = signature.args[0].shape, signature.args[0].shape.item
        top = memory.offset(
            builder,
            builder.extract_value(values[0], 0),
            builder.mul(values[1], word(row.item.words)),
        )
        places = (memory.offset(builder, top, number * row.words) for number in range(grid.length))
        cells = [memory.load(context, builder, place, row.item, frozenset()) for place in places]
        return context.make_tuple(builder, signature.return_type, cells)


COLUMN = _Column()
LENGTH, ITEM, FROZEN = _Length(), _Item(), _Frozen()
