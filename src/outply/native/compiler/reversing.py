"""`reversed`, which Numba lacks. A generator would do, but would never let go of its list."""

from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import signature as make_signature
from numba.extending import lower_builtin, register_model

from outply.native.compiler import sequences
from outply.native.compiler.routines import routine
from outply.native.compiler.types import WORD, Callee, word


class _Backwards(types.SimpleIteratorType):
    def __init__(self, items: Any) -> None:
        self.items = items
        self.read = routine(sequences.item_at).signature((items, types.int64), {})
        super().__init__(f"reversed({items})", self.read.return_type)


@register_model(_Backwards)
def _model(manager: Any, typ: _Backwards) -> Any:
    members = [("items", typ.items), ("left", types.EphemeralPointer(types.int64))]
    return models.StructModel(manager, typ, members)


@lower_builtin("iternext", _Backwards)
@iternext_impl(RefType.NEW)
def _advance(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], values[0])
    index = builder.sub(builder.load(iterator.left), word(1))
    more = builder.icmp_signed(">=", index, word(0))
    result.set_valid(more)
    with builder.if_then(more):
        read = signature.args[0].read
        result.yield_(
            routine(sequences.item_at).emit(context, builder, read, [iterator.items, index])
        )
        builder.store(index, iterator.left)


class Reversed(Callee):
    name = "reversed"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if isinstance(arguments[0], types.RangeType):
            return routine(sequences.range_backwards).signature(arguments, keywords)
        return make_signature(_Backwards(arguments[0]), *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        (items,) = signature.args
        if isinstance(items, types.RangeType):
            return routine(sequences.range_backwards).emit(context, builder, signature, values)
        iterator = context.make_helper(builder, signature.return_type)
        iterator.items, iterator.left = values[0], cgutils.alloca_once(builder, WORD)
        length = context.get_function(len, make_signature(types.int64, items))
        builder.store(length(builder, values), iterator.left)
        context.nrt.incref(builder, items, values[0])
        return iterator._getvalue()
