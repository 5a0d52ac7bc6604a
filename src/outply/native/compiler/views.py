"""List operations on views. They mean what they mean on Python's lists, or do not compile."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import signature as make_signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython.listobj import ListInstance
from numba.extending import lower_builtin, lower_cast

from outply.native.compiler import memory, sequences
from outply.native.compiler.build import Untypable, active, fail
from outply.native.compiler.routines import routine
from outply.native.compiler.types import (
    WORD,
    Array,
    Method,
    View,
    ViewIterator,
    is_integer,
    plain,
    word,
)
from outply.native.refusal import Refusal
from outply.native.shapes import Shape

FIXED_SIZE = "Keep a list of fixed size, and count its used items in another field."
_METHODS = {"count": sequences.count, "index": sequences.index, "copy": sequences.to_list}
_RESIZING = ("append", "extend", "insert", "pop", "remove", "clear")


def method_of_view(view: View, name: str) -> Method:
    if name in _METHODS:
        return Method(routine(_METHODS[name]), view)
    if name in _RESIZING:
        raise Untypable(f"{_subject(view)} changes its length with {name}()", FIXED_SIZE)
    raise Untypable(f"it uses .{name} on {_subject(view)}")


def _subject(view: View) -> str:
    origin = min(view.origins)
    return origin[1:-1] if origin.startswith("[") else f"field {origin!r}"


def _typing(operation: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Registers a function from argument types to a signature, or to None."""

    def register(typer: Callable[..., Any]) -> Callable[..., Any]:
        def generic(self: Any, arguments: Any, keywords: Any) -> Any:
            ours = any(isinstance(argument, View | Array) for argument in arguments)
            return typer(*map(plain, arguments)) if ours else None

        infer_global(operation)(type(typer.__name__, (AbstractTemplate,), {"generic": generic}))
        return typer

    return register


def _delegate(operation: Any, function: Any, *patterns: tuple[Any, ...]) -> None:
    """Implement an operation on these kinds of argument with a Python function."""

    @_typing(operation)
    def typer(*arguments: Any) -> Any:
        if not any(all(map(isinstance, arguments, pattern)) for pattern in patterns):
            return None
        if (
            any(isinstance(a, View) and not a.shape.was_list for a in arguments)
            and len(patterns) > 1
        ):
            return None  # A long tuple does not compare or concatenate as a list does.
        return routine(function).signature(arguments, {})

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return routine(function).emit(context, builder, signature, list(values))

    for pattern in patterns:
        lower_builtin(operation, *pattern)(emit)


_PAIRS = ((View, View), (View, types.List), (types.List, View))
_delegate(operator.eq, sequences.equal, *_PAIRS)
_delegate(operator.ne, sequences.unequal, *_PAIRS)
_delegate(operator.add, sequences.concatenate, *_PAIRS)
_delegate(operator.contains, sequences.contains, (View, types.Type))
_delegate(operator.getitem, sequences.take_slice, (View, types.SliceType))
_delegate(operator.setitem, sequences.assign_slice, (View, types.SliceType, types.Type))
_delegate(bool, sequences.has_items, (View,))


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


@lower_builtin(operator.getitem, View, types.Integer)
def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    typ = signature.args[0]
    address = _locate(context, builder, typ, *values)
    return memory.load(context, builder, address, typ.shape.item, typ.origins)


@lower_builtin(operator.setitem, View, types.Integer, types.Any)
def _write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    typ, _, value_type = signature.args
    address = _locate(context, builder, typ, values[0], values[1])
    if typ.shape.item.kind == "list":
        replace_list(context, builder, address, typ.shape.item, typ.origins, values[2], value_type)
    else:
        _require_writable(typ)
        memory.store(context, builder, address, typ.shape.item, values[2], value_type, typ.origins)
    return context.get_dummy_value()


def _require_writable(view: View) -> None:
    for origin in view.origins:
        if origin.startswith("["):
            raise Refusal(
                f"it changes {origin[1:-1]}, which all states share",
                "Make it a field, with an annotation: `name: list[int] = ...` in the class.",
            )
        active().require_written(origin)
    if not view.shape.was_list:
        raise Refusal(f"it changes a tuple in {_subject(view)}", "Use a list.")


def replace_list(
    context: Any, builder: Any, address: Any, shape: Shape, origins: Any, value: Any, typ: Any
) -> None:
    """Assign a whole new list by copying it in. `aliasing` has checked that nothing can tell."""
    view = View(shape, origins)
    _require_writable(view)
    if not isinstance(typ, types.List):
        raise Refusal(
            f"{_subject(view)} is given a value that is not a new list",
            "Copy the items one by one, or assign a copy such as `other[:]`.",
        )
    items = ListInstance(context, builder, typ, value)
    resized = builder.icmp_signed("!=", items.size, word(shape.length or 0))
    active().trap_if(context, builder, resized, f"{_subject(view)} changes its length", FIXED_SIZE)
    with cgutils.for_range(builder, items.size) as loop:
        item = items.getitem(loop.index)
        place = memory.offset(builder, address, builder.mul(loop.index, word(shape.item.words)))
        if shape.item.kind == "list":
            replace_list(context, builder, place, shape.item, origins, item, typ.dtype)
        else:
            memory.store(context, builder, place, shape.item, item, typ.dtype, origins)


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
