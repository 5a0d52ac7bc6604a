"""List operations on views. They mean what they mean on Python's lists, or do not compile."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import signature as make_signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast

from outply.native.compiler.numba_based import (
    aliasing,
    heap,
    lookups,
    memory,
    routines,
    sequences,
    tables,
)
from outply.native.compiler.numba_based.build import Untypable, active, fail
from outply.native.compiler.numba_based.containers import Held, Table, View, ViewIterator
from outply.native.compiler.numba_based.routines import routine
from outply.native.compiler.numba_based.types import (
    WORD,
    Array,
    Callee,
    Method,
    is_integer,
    plain,
    word,
)
from outply.native.refusal import Refusal
from outply.native.shapes import Shape

_READING = {"count": sequences.count, "index": sequences.index, "copy": sequences.to_list}
_CHANGING = {
    name: getattr(sequences, name)
    for name in ("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse")
}
_OF_TABLES = {"keys": tables.KEYS, "values": tables.VALUES, "items": tables.ITEMS}


def method_of(owner: View | Held | Table, name: str) -> Method:
    if isinstance(owner, Table):
        if name not in (*_OF_TABLES, "get"):
            raise Untypable(
                f"it uses .{name} on a dict", "Keep its keys fixed, and assign to them."
            )
        return Method(_OF_TABLES.get(name) or routine(lookups.entry_or), owner)
    methods = _READING | (_CHANGING if isinstance(owner, View) else {})
    if name not in methods:
        subject = (
            _subject(owner) if isinstance(owner, View) else "what may be a tuple or a field's list"
        )
        raise Untypable(f"it uses .{name} on {subject}")
    return Method(routine(methods[name]), owner)


def _subject(view: View) -> str:
    origin = min(view.origins)
    return origin[1:-1] if origin.startswith("[") else f"field {origin!r}"


def _typing(operation: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Registers a function from argument types to a signature, or to None."""

    def register(typer: Callable[..., Any]) -> Callable[..., Any]:
        def generic(self: Any, arguments: Any, keywords: Any) -> Any:
            ours = bool(arguments) and isinstance(arguments[0], View | Array)
            return typer(*map(plain, arguments)) if ours else None

        infer_global(operation)(type(typer.__name__, (AbstractTemplate,), {"generic": generic}))
        return typer

    return register


@_typing(len)
def _type_length(view: Any) -> Any:
    return make_signature(types.int64, view)


@_typing(operator.getitem)
def _type_read(owner: Any, index: Any) -> Any:
    if not is_integer(index):
        return None
    item = owner.item_type if isinstance(owner, View) else owner.item_type()
    return make_signature(item, owner, types.int64)


@_typing(operator.setitem)
def _type_write(owner: Any, index: Any, value: Any) -> Any:
    if not isinstance(owner, View | Array) or not is_integer(index):
        return None
    value = value if isinstance(owner, View) else owner.item_type()
    return make_signature(types.none, owner, types.int64, value)


@lower_builtin(len, View)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _length_of(builder, signature.args[0], values[0])


def _length_of(builder: Any, typ: View, view: Any) -> Any:
    if typ.shape.capacity:
        return builder.load(memory.offset(builder, builder.extract_value(view, 0), -1))
    known = typ.shape.length
    return builder.extract_value(view, 1) if known is None else word(known)


def _item_address(builder: Any, typ: View, view: Any, index: Any) -> Any:
    start = builder.extract_value(view, 0)
    return memory.offset(builder, start, builder.mul(index, word(typ.shape.item.words)))


def _locate(context: Any, builder: Any, typ: View, view: Any, index: Any) -> Any:
    length = _length_of(builder, typ, view)
    from_end = builder.icmp_signed("<", index, word(0))
    index = builder.select(from_end, builder.add(index, length), index)
    if active().checked:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            fail(context, builder)
    return _item_address(builder, typ, view, index)


def read_item(context: Any, builder: Any, typ: View, view: Any, index: Any) -> Any:
    """The index is not checked."""
    return memory.load(
        context, builder, _item_address(builder, typ, view, index), typ.shape.item, typ.origins
    )


@lower_builtin(operator.getitem, View, types.Integer)
def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    typ = signature.args[0]
    address = _locate(context, builder, typ, *values)
    return memory.load(context, builder, address, typ.shape.item, typ.origins)


@lower_builtin(operator.setitem, View, types.Integer, types.Any)
def _write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    typ, _, value_type = signature.args
    address = _locate(context, builder, typ, values[0], values[1])
    _require_writable(typ, in_place=True)
    _store_item(context, builder, address, typ.shape.item, typ.origins, values[2], value_type)
    return context.get_dummy_value()


def _store_item(
    context: Any, builder: Any, address: Any, shape: Shape, origins: Any, value: Any, typ: Any
) -> None:
    if shape.kind == "dict":
        raise Refusal("it replaces a dict", "Change its items in place.")
    if shape.rank:
        replace_list(context, builder, address, shape, origins, value, typ)
    else:
        memory.store(context, builder, address, shape, value, typ, origins)


def _require_writable(view: View, *, in_place: bool) -> None:
    for origin in view.origins:
        if origin.startswith("["):
            raise Refusal(
                f"it changes {origin[1:-1]}, which all states share",
                "Make it a field, with an annotation: `name: list[int] = ...` in the class.",
            )
        active().require_written(origin)
    if in_place and view.shape.flavour != "list":
        raise Refusal(f"it changes a tuple in {_subject(view)}", "Use a list.")


class Resize(Callee):
    name = "resize"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(types.none, arguments[0], types.int64)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        typ = signature.args[0]
        _require_writable(typ, in_place=True)
        _resize(context, builder, typ, *values)
        return context.get_dummy_value()

    def rebinds(self, signature: Any) -> set[tuple[str, int]]:
        return {aliasing.WRITE}


def _resize(context: Any, builder: Any, typ: View, view: Any, length: Any) -> None:
    """What is no longer used becomes zeros, so that equal lists have equal keys.

    A list that was not seen to change its length gets no room until it does.
    """
    shape = typ.shape
    misfits = builder.icmp_signed(
        ">" if shape.capacity else "!=", length, builder.extract_value(view, 1)
    )
    overfilled = () if shape.item.rank else typ.origins
    why = f"{_subject(typ)} gains or loses whole lists", "Keep their number fixed."
    active().trap_if(context, builder, misfits, *why, overfilled)
    if shape.capacity:
        start, stride = builder.extract_value(view, 0), word(shape.item.words)
        ends = [builder.mul(each, stride) for each in (length, _length_of(builder, typ, view))]
        with cgutils.for_range_slice(builder, *ends, word(1)) as (index, _):
            builder.store(word(0), memory.offset(builder, start, index))
        builder.store(length, memory.offset(builder, start, -1))


def replace_list(
    context: Any, builder: Any, address: Any, shape: Shape, origins: Any, value: Any, typ: Any
) -> None:
    """Assign a whole new list by copying it in. `aliasing` has checked that nothing can tell."""
    target = View(shape, origins)
    _require_writable(target, in_place=False)
    view = memory.load(context, builder, address, shape, origins)
    why = f"{_subject(target)} has rows moved, or is given other than a new {shape.flavour}"
    remedy = "Change the items in place, or assign copies, as in `[row[:] for row in rows]`."
    if aliasing.is_list_view(typ):
        starts = [builder.extract_value(each, 0) for each in (view, value)]
        active().trap_if(context, builder, builder.icmp_unsigned("!=", *starts), why, remedy)
        return
    is_tuple = isinstance(typ, types.BaseAnonymousTuple) or memory.is_long_tuple(typ)
    overlaps = shape.item.rank and any(f"<{origin}|" in str(typ) for origin in origins)
    if overlaps or not (isinstance(typ, types.List) if shape.flavour == "list" else is_tuple):
        raise Refusal(why, remedy)
    length = routines.call(context, builder, sequences.length, (value, typ))
    _resize(context, builder, target, view, length)
    if typ == types.Tuple(()):
        return
    item_type = routine(sequences.item_at).signature((typ, types.int64), {}).return_type
    with cgutils.for_range(builder, length) as loop:
        item = routines.call(
            context, builder, sequences.item_at, (value, typ), (loop.index, types.int64)
        )
        if isinstance(item_type, types.List):
            active().trap_if(
                context,
                builder,
                heap.has_other_owners(builder, item),
                f"{_subject(target)} is given one list in two places",
                "Make each row apart.",
            )
        place = _item_address(builder, target, view, loop.index)
        _store_item(context, builder, place, shape.item, origins, item, item_type)
        context.nrt.decref(builder, item_type, item)


@lower_cast(View, View)
def _forget_detail(context: Any, builder: Any, source: View, target: View, value: Any) -> Any:
    return value


@lower_builtin("getiter", View)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.view = values[0]
    iterator.index = cgutils.alloca_once(builder, WORD)
    builder.store(word(0), iterator.index)
    return iterator._getvalue()


@lower_builtin("iternext", ViewIterator)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    typ = signature.args[0].view
    iterator = context.make_helper(builder, signature.args[0], values[0])
    index = builder.load(iterator.index)
    more = builder.icmp_signed("<", index, _length_of(builder, typ, iterator.view))
    result.set_valid(more)
    with builder.if_then(more):
        address = _item_address(builder, typ, iterator.view, index)
        result.yield_(memory.load(context, builder, address, typ.shape.item, typ.origins))
        builder.store(builder.add(index, word(1)), iterator.index)


@lower_builtin(operator.getitem, Array, types.Integer)
def _read_array(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return signature.args[0].read(context, builder, *values)


@lower_builtin(operator.setitem, Array, types.Integer, types.Any)
def _write_array(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    signature.args[0].write(context, builder, *values)
    return context.get_dummy_value()
