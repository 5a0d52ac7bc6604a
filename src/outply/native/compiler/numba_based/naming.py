"""Replaces each global, literal and attribute of a module or class by something that compiles."""

import enum
from types import ModuleType
from typing import Any

from numba.core import ir, ir_utils

from outply.core.reachability.introspection import MISSING, lookup
from outply.core.reachability.purity import is_foreign
from outply.native import symbols
from outply.native.compiler.numba_based import editing
from outply.native.compiler.numba_based.constants import constant, convert
from outply.native.compiler.numba_based.editing import is_expression
from outply.native.refusal import Refusal

_Values = dict[str, Any]
"""The Python values of some variables."""


def convert_globals(function_ir: Any) -> None:
    known: _Values = {}
    namespaces: _Values = {}
    for label in ir_utils.find_topo_order(function_ir.blocks):
        for statement in function_ir.blocks[label].find_insts(ir.Assign):
            try:
                _convert(function_ir, statement, known, namespaces)
            except Refusal as refusal:
                refusal.place = statement.loc.filename, statement.loc.line
                raise


def _convert(function_ir: Any, statement: Any, known: _Values, namespaces: _Values) -> None:
    target, written = statement.target.name, statement.value
    is_single = len(function_ir._definitions[target]) == 1
    if is_expression(written, "build_tuple") and is_single:
        if all(each.name in known for each in written.items):
            known[target] = tuple(known[each.name] for each in written.items)
    found = _named_value(written, known, namespaces)
    if found is None:
        return
    name, value = found
    if value is MISSING or value is ir.UNDEFINED:
        raise Refusal(f"{name} is not defined", "Define it, or correct the name.")
    if is_single:
        known[target] = value
    if _is_namespace(function_ir, target, value):
        namespaces[target], value = value, None
    elif symbols.is_value_class(value):
        value = _class_as_used(function_ir, target, name, value)
    converted = convert(name, value)
    if converted is not value or not isinstance(written, ir.Const):
        statement.value = ir.Global("global", converted, statement.loc)


def _named_value(value: Any, known: _Values, namespaces: _Values) -> tuple[str, Any] | None:
    if is_expression(value, "build_map"):
        if not value.items or not all(part.name in known for pair in value.items for part in pair):
            raise Refusal(
                "it makes a dict of things that are not constants", "Use a list or a tuple."
            )
        return "a dict", {known[key.name]: known[item.name] for key, item in value.items}
    if isinstance(value, ir.Const):
        return "a literal", value.value
    if isinstance(value, ir.Global | ir.FreeVar):
        return repr(value.name), value.value
    if is_expression(value, "getattr") and value.value.name in namespaces:
        owner = namespaces[value.value.name]
        found = getattr(owner, "__members__", {}).get(value.attr, lookup(owner, value.attr))
        if found is MISSING and is_foreign(owner):
            found = getattr(owner, value.attr, MISSING)
        if isinstance(found, classmethod | property):
            raise Refusal(f"it uses the class method {value.attr!r}", "Make it a static method.")
        return f"'{owner.__name__}.{value.attr}'", found
    return None


def _is_namespace(function_ir: Any, variable: str, value: Any) -> bool:
    """Whether this is a module, or a class that is only looked into."""
    if not isinstance(value, type):
        return isinstance(value, ModuleType)
    return any(
        use.value.value.name == variable for use in editing.assignments(function_ir, "getattr")
    )


def _class_as_used(function_ir: Any, variable: str, name: str, kind: Any) -> Any:
    """A record's class makes a tuple. An enum is called to look a value up, or looped over."""
    from outply.native.compiler.numba_based.members import Construction

    try:
        symbols.require_plain_class(kind)
    except Refusal as refusal:
        raise Refusal(refusal.reason.replace("holds", "it uses"), refusal.remedy) from None
    if not issubclass(kind, enum.Enum):
        return Construction(kind)
    for use in editing.assignments(function_ir):
        value = use.value
        if is_expression(value, "call") and value.func.name == variable and len(value.args) == 1:
            use.value = ir.Expr.getitem(value.func, value.args[0], value.loc)
            return {member.value: member for member in kind}
        if is_expression(value, "getitem") and value.value.name == variable:
            return dict(kind.__members__)
    return constant(name, list(kind), flavour="other")
