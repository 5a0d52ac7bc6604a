"""Memory for the lists that rules make, in place of Numba's runtime functions of the same names.

Such a list is short, short-lived and never leaves its thread. So it gets one allocation with room
to grow, where Numba makes two and reallocates, and its reference count is not atomic. The header is
Numba's MemInfo. Arrays still come from Numba's runtime, and go back to it.

Freed blocks wait in a pool for their next use. A pool belongs to one megabyte of stack, and so to
one thread, which needs neither a lock nor thread-local storage: a thread's stack is 128 MiB, and
the far end, where it might share a megabyte with the next, is never used.
"""

import collections
from pathlib import Path
from typing import Any

from numba.core import cgutils, ir, types
from numba.core.typing import signature as make_signature
from numba.cpython.listobj import ListInstance, get_itemsize

from outply.native.compiler.numba_based import editing
from outply.native.compiler.numba_based.types import WORDS, Callee, CalleeType, word

LLVM_IR = Path(__file__).with_suffix(".ll").read_text(encoding="utf-8")
_PAYLOAD_BYTES, _LIST_HEADER_BYTES = 272, 24


def new_list(context: Any, builder: Any, typ: Any) -> Any:
    """An empty list that knows of all the room in its block."""
    room = (_PAYLOAD_BYTES - _LIST_HEADER_BYTES) // max(get_itemsize(context, typ), 1)
    items = ListInstance(context, builder, typ, None)
    has_references = context.data_model_manager[typ.dtype].contains_nrt_meminfo()
    destructor = items.get_dtor() if has_references else cgutils.voidptr_t(None)
    block = context.nrt.meminfo_new_varsize_dtor_unchecked(
        builder, word(_PAYLOAD_BYTES), destructor
    )
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, block)):
        context.call_conv.return_exc(builder)
    items._list.meminfo = block
    items._payload.size, items._payload.allocated = word(0), word(room)
    if has_references:
        items.zfill(word(0), word(room))
    return items.value


def append(context: Any, builder: Any, typ: Any, value: Any, item: Any) -> Any:
    items = ListInstance(context, builder, typ, value)
    size = items.size
    with cgutils.if_unlikely(builder, builder.icmp_signed(">=", size, items._payload.allocated)):
        items.resize(builder.add(size, word(1)))
    items.size = builder.add(size, word(1))
    items.inititem(size, item)
    return context.get_dummy_value()


def has_other_owners(builder: Any, items: Any) -> Any:
    """Whether a list has references besides the caller's and its parent list's."""
    references = builder.load(builder.bitcast(builder.extract_value(items, 0), WORDS))
    return builder.icmp_signed(">", references, word(2))


class _Append(Callee):
    name = "append"

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return append(context, builder, signature.args[0], *values)


def append_directly(typed: Any) -> None:
    """Pass the list itself. A bound method would take and drop a reference for every item."""
    function_ir, callee = typed.func_ir, _Append()
    methods = {each.target.name: each for each in editing.assignments(function_ir, "getattr")}
    reads = collections.Counter(
        variable.name
        for each in editing.statements(function_ir)
        for variable in editing.variables_read(each)
    )
    for statement in editing.assignments(function_ir, "call"):
        call, name = statement.value, statement.value.func.name
        is_append = getattr(typed.typemap[name], "typing_key", None) == "list.append"
        if is_append and name in methods and reads[name] == 1 and name.startswith("$"):
            owner, typ = methods[name].value.value, typed.calltypes[call].recvr
            if typed.typemap[owner.name] == typ and len(function_ir._definitions[name]) == 1:
                methods[name].value = ir.Global("append", callee, call.loc)
                del typed.typemap[name]
                typed.typemap[name] = CalleeType(callee)
                statement.value = ir.Expr.call(call.func, [owner, *call.args], (), call.loc)
                typed.calltypes[statement.value] = make_signature(types.none, typ, typ.dtype)
    editing.reindex(function_ir)
