"""Rewrites ways of saying things that Numba cannot type into ways that it can."""

from typing import Any

from numba.core import ir

from outply.native.compiler.numba_based import editing, local_lists, sequences
from outply.native.compiler.numba_based.constants import constant
from outply.native.compiler.numba_based.editing import is_expression
from outply.native.refusal import Refusal


def rewrite(function_ir: Any) -> None:
    from outply.native.compiler.numba_based.walking import Transposed

    for statement in editing.assignments(function_ir, "build_set"):
        _set_as_list(function_ir, statement)
    for statement in editing.assignments(function_ir):
        if _is_copy(function_ir, statement.value):
            _start_empty(function_ir, statement)
    for statement in editing.assignments(function_ir, "call"):
        call = statement.value
        function = editing.global_value(function_ir, call.func)
        if function is zip and call.vararg is not None and not call.args:
            _call_instead(function_ir, call, Transposed())
            call.args, call.vararg = [call.vararg], None
        elif function is set:
            _set_as_list(function_ir, statement)
        editing.reindex(function_ir)
    # Or `[None] * 9` could hold nothing but None.
    for statement in editing.assignments(function_ir, "build_list"):
        for item in statement.value.items:
            source = _assignment_of(function_ir, item)
            if (
                source
                and item.is_temp
                and isinstance(source.value, ir.Const)
                and source.value.value is None
            ):
                source.value = ir.Global("None", constant("None", None, as_symbol=True), source.loc)


def _assignment_of(function_ir: Any, variable: Any) -> Any:
    found = [each for each in editing.assignments(function_ir) if each.target.name == variable.name]
    return found[0] if len(found) == 1 else None


def _call_instead(function_ir: Any, call: Any, function: Any) -> None:
    source = _assignment_of(function_ir, call.func)
    if source is not None:
        source.value = ir.Global(getattr(function, "__name__", "function"), function, source.loc)


def _is_copy(function_ir: Any, value: Any) -> bool:
    if is_expression(value, "call"):
        return len(value.args) == 1 and editing.global_value(function_ir, value.func) is list
    index = (
        editing.definition(function_ir, value.index) if is_expression(value, "getitem") else None
    )
    return (
        index is not None
        and is_expression(index, "call")
        and editing.global_value(function_ir, index.func) is slice
    )


def _start_empty(function_ir: Any, creation: Any) -> None:
    """A copy of a field's rows may be joined by other lists, so its type must be free to widen."""
    _, uses = local_lists.uses_of(function_ir, creation)
    is_list = creation.value.op == "call"
    if uses & {"append", "extend"} or (is_list and "inplace_binop" in uses):
        made, creation.value = creation.value, ir.Expr.build_list([], creation.loc)
        with editing.writing_after(function_ir, creation) as writer:
            writer.call_method(creation.target, "extend", writer.assign(made))


def _set_as_list(function_ir: Any, creation: Any) -> None:
    """A set that is only counted, added to and asked needs no order, so a list will do."""
    from outply.native.compiler.numba_based.intrinsics import COUNTED_SET

    made = creation.value
    names, uses = local_lists.uses_of(function_ir, creation)
    if not uses <= {"size", "contains", "add"}:
        raise Refusal(
            "it uses a set for more than len(), `in` and .add()",
            "Use a list.",
            (made.loc.filename, made.loc.line),
        )
    is_call = made.op == "call"
    if is_call:
        function = COUNTED_SET if uses == {"size"} else sequences.distinct
        _call_instead(function_ir, made, function if made.args else None)
    if not (is_call and made.args):
        creation.value = ir.Expr.build_list([] if is_call else made.items, made.loc)
        if not is_call and "size" in uses:
            with editing.writing_after(function_ir, creation) as writer:
                writer.call(sequences.drop_repeats, creation.target)
    for use in editing.assignments(function_ir, "call"):
        method = editing.definition(function_ir, use.value.func)
        if method is not None and is_expression(method, "getattr") and method.value.name in names:
            method.attr = "append"
            if "size" in uses:
                with editing.writing_after(function_ir, use) as writer:
                    writer.call(sequences.drop_repeats, method.value)
    editing.reindex(function_ir)
