"""Rewrites ways of saying things that Numba cannot type into ways that it can."""

from typing import Any

from numba.core import ir

from outply.native.compiler import editing, local_lists, sequences
from outply.native.compiler.constants import constant
from outply.native.compiler.editing import is_expression


def rewrite(function_ir: Any) -> None:
    for statement in editing.assignments(function_ir, "call"):
        call = statement.value
        function = editing.global_value(function_ir, call.func)
        if function is zip and call.vararg is not None and not call.args:
            _call_instead(function_ir, call, sequences.transposed)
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


def _set_as_list(function_ir: Any, creation: Any) -> None:
    """A set that is only counted, or only added to and asked, needs no order."""
    call = creation.value
    names, uses = local_lists.uses_of(function_ir, creation)
    if call.args and uses <= {"size", "contains"}:
        _call_instead(function_ir, call, sequences.distinct)
    elif not call.args and uses <= {"add", "contains"}:
        _call_instead(function_ir, call, None)
        creation.value = ir.Expr.build_list([], call.loc)
        for each in editing.assignments(function_ir):
            if is_expression(each.value, "getattr") and each.value.value.name in names:
                each.value.attr = "append"
