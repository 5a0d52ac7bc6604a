"""Spares the heap the two lists that rules make most: the moves, and literals that never change."""

import inspect
import itertools
import operator
from types import FunctionType
from typing import Any

from numba.core import analysis, ir, types
from numba.core.compiler import run_frontend

from outply.native.compiler.numba_based import editing, sequences
from outply.native.compiler.numba_based.constants import Constant, constant
from outply.native.compiler.numba_based.editing import Writer, is_expression
from outply.native.refusal import Refusal

_NOT_CONSTANT = object()
_MAX_HELPER_DEPTH = 6


def uses_of(function_ir: Any, creation: Any) -> tuple[set[str], set[str]]:
    """Every name for a new list, and every kind of use made of it."""
    names = {creation.target.name}
    copies = [s for s in editing.assignments(function_ir) if _copied(s) is not None]
    while grown := {s.target.name for s in copies if _copied(s) in names} - names:
        names |= grown
    uses = set()
    for statement in editing.statements(function_ir):
        value: Any = statement.value if isinstance(statement, ir.Assign) else None
        if value is not None and statement.target.name in names:
            if statement is not creation and _copied(statement) not in names:
                uses.add("shared name")
        elif any(variable.name in names for variable in editing.variables_read(statement)):
            if isinstance(statement, ir.Return):
                uses.add("return")
            elif is_expression(value, "getattr"):
                uses.add(value.attr)
            elif is_expression(value, "call"):
                function = editing.global_value(function_ir, value.func)
                uses.add("size" if function in (len, bool) else "argument")
            elif is_expression(value, "binop") and value.fn is operator.contains:
                uses.add("other" if value.rhs.name in names else "contains")
            else:
                uses.add(getattr(value, "op", "other"))
    return names, uses


def _copied(statement: Any) -> str | None:
    value = statement.value.value if is_expression(statement.value, "cast") else statement.value
    return value.name if isinstance(value, ir.Var) else None


def _empty_literals(function_ir: Any) -> list[Any]:
    return [each for each in editing.assignments(function_ir, "build_list") if not each.value.items]


def only_returned(function_ir: Any) -> list[Any]:
    """Each `return []`. Only the function's other returns can tell what such a list holds."""
    return [
        each for each in _empty_literals(function_ir) if uses_of(function_ir, each)[1] == {"return"}
    ]


def give_type(literal: Any, typ: Any) -> None:
    """Make an empty literal a new list of this type."""
    if isinstance(typ, types.List):
        empty = Constant(typ, lambda context, builder: context.build_list(builder, typ, []))
        literal.value = ir.Global("list", empty, literal.loc)


def rewrite_idioms(function_ir: Any) -> None:
    """Spell `not items`, `items == []` and `items += more` in ways that Numba can type."""
    empties = _empty_literals(function_ir)
    grown = {name for each in empties for name in uses_of(function_ir, each)[0]}
    for block in function_ir.blocks.values():
        earlier, block.body = block.body, []
        for statement in earlier:
            value: Any = statement.value if isinstance(statement, ir.Assign) else None
            writer = Writer(block.body, block.scope, statement.loc)
            if is_expression(value, "unary") and value.fn is operator.not_:
                value.value = writer.call(bool, value.value)
            elif is_expression(value, "inplace_binop") and value.fn is operator.iadd:
                if value.lhs.name in grown:
                    writer.call_method(value.lhs, "extend", value.rhs)
                    statement.value = value.lhs
            elif is_expression(value, "binop") and value.fn in (operator.eq, operator.ne):
                for literal in empties:
                    if literal.target.name == value.rhs.name and value.rhs.is_temp:
                        literal.value = ir.Const(0, literal.loc)
                        value.lhs = writer.call(len, value.lhs)
            block.body.append(statement)
        _drop_round_trips(block, grown)


def _drop_round_trips(block: Any, names: set[str]) -> None:
    """Assigning a list to its own name again would hide from Numba what was appended to it."""
    sources: dict[str | None, str | None] = {}
    for statement in list(block.find_insts(ir.Assign)):
        target, copied = statement.target.name, _copied(statement)
        if target in names and sources.get(copied, copied) == target:
            block.body = [other for other in block.body if other is not statement]
        else:
            sources = {name: source for name, source in sources.items() if source != target}
            sources[target] = copied


def freeze_literals(function_ir: Any) -> None:
    """Make a constant of each list literal that is only looped over or indexed."""
    for creation in editing.assignments(function_ir, "build_list"):
        items = [_literal(function_ir, item) for item in creation.value.items]
        if items and _NOT_CONSTANT not in items:
            if uses_of(function_ir, creation)[1] <= {"getiter", "getitem", "size"}:
                try:
                    creation.value = ir.Global("list", constant("a list", items), creation.loc)
                except Refusal:
                    continue


def _literal(function_ir: Any, variable: Any) -> Any:
    found = editing.definition(function_ir, variable)
    return found.value if isinstance(found, ir.Const) else _NOT_CONSTANT


def into_sink(function_ir: Any) -> Any:
    """The function with a further argument, to which it appends its moves."""
    first = function_ir.blocks[min(function_ir.blocks)]
    sink = first.scope.define("sink$", first.loc)
    first.prepend(ir.Assign(ir.Arg("sink$", function_ir.arg_count, first.loc), sink, first.loc))
    if function_ir.is_generator:
        _append_yields(function_ir, sink)
    else:
        _redirect_returns(function_ir, sink)
    return function_ir.derive(
        function_ir.blocks,
        arg_count=function_ir.arg_count + 1,
        arg_names=(*function_ir.arg_names, "sink$"),
        force_non_generator=True,
        loc=function_ir.loc,
    )


def into_list(function_ir: Any) -> Any:
    """A generator as a function that returns all that it yields."""
    blocks = function_ir.blocks
    first = blocks[min(blocks)]
    found = first.scope.define("yielded$", first.loc)
    first.prepend(ir.Assign(ir.Expr.build_list([], first.loc), found, first.loc))
    for block in blocks.values():
        if isinstance(block.terminator, ir.Return):
            Writer(block.body, block.scope, block.body.pop().loc).give_back(found)
    for step, item, rest in editing.split_at_yields(blocks, itertools.count(max(blocks) + 1)):
        step.call_method(found, "append", item)
        step.call(sequences.require_an_end, step.call(len, found))
        step.jump(rest)
    return function_ir.derive(blocks, force_non_generator=True, loc=function_ir.loc)


def _append_yields(function_ir: Any, sink: Any) -> None:
    """Each yield appends its move, and returns if the sink is full."""
    blocks = function_ir.blocks
    first = blocks[min(blocks)]
    full = max(blocks) + 1
    blocks[full] = ir.Block(first.scope, first.loc)
    Writer(blocks[full].body, first.scope, first.loc).return_none()
    labels = itertools.count(full + 1)
    for step, item, rest in editing.split_at_yields(blocks, labels):
        has_room = step.call_method(sink, "append", item)
        step.body.append(ir.Branch(has_room, rest, full, step.location))


def _return_separately(function_ir: Any) -> None:
    """In `return moves or [None]` the two lists need not be of one type."""
    blocks = function_ir.blocks
    for block in list(blocks.values()):
        for way in ("target", "truebr", "falsebr"):
            ending = (
                blocks[vars(block.terminator)[way]].body if way in vars(block.terminator) else []
            )
            if (
                len(ending) == 2
                and isinstance(ending[1], ir.Return)
                and is_expression(ending[0].value, "cast")
            ):
                label, result = max(blocks) + 1, ending[0].value.value
                for last in block.body[-2:-1] if way == "target" else ():
                    if isinstance(last, ir.Assign) and last.target.name == result.name:
                        if isinstance(last.value, ir.Var):  # As in `return [0] if test else []`.
                            result = block.body.pop(-2).value
                twin = blocks[label] = ir.Block(block.scope, ending[1].loc)
                Writer(twin.body, block.scope, twin.loc).give_back(result)
                setattr(block.terminator, way, label)
    editing.drop_dead_blocks(function_ir)


def _is_only_filled(function_ir: Any, names: set[str], uses: set[str], depth: int = 0) -> bool:
    """Whether a list is only appended to and measured, here and in the helpers that get it."""
    if not uses <= {"append", "size", "argument"} or depth > _MAX_HELPER_DEPTH:
        return False
    for call in (each.value for each in editing.assignments(function_ir, "call")):
        helper = editing.global_value(function_ir, call.func)
        places = [place for place, each in enumerate(call.args) if each.name in names]
        if any(each.name in names for _, each in call.kws) or (places and call.vararg):
            return False
        if places and helper not in (len, bool):
            if not isinstance(helper, FunctionType) or inspect.isgeneratorfunction(helper):
                return False
            if not all(_only_fills(helper, place, depth + 1) for place in places):
                return False
    return True


def _only_fills(helper: FunctionType, place: int, depth: int) -> bool:
    try:
        helper_ir = run_frontend(helper)
    except Exception:  # Compiling the helper will say what is wrong with it.
        return False
    editing.reindex(helper_ir)
    for each in editing.assignments(helper_ir):
        if isinstance(each.value, ir.Arg) and each.value.index == place:
            return _is_only_filled(helper_ir, *uses_of(helper_ir, each), depth)
    return False


def _redirect_returns(function_ir: Any, sink: Any) -> None:
    _return_separately(function_ir)
    graph = analysis.compute_cfg_from_blocks(function_ir.blocks)
    in_sink: set[str] = set()
    empty: set[str] = set()
    for label, block in function_ir.blocks.items():
        for creation in block.find_insts(ir.Assign):
            if not is_expression(creation.value, "build_list") or creation.value.items:
                continue
            names, uses = uses_of(function_ir, creation)
            if uses == {"return"}:
                creation.value = ir.Const(None, creation.loc)
                empty |= names
            elif {"return"} < uses and _is_only_filled(function_ir, names, uses - {"return"}):
                if not in_sink and not graph.in_loops(label):
                    creation.value = sink
                    in_sink = names
    for block in function_ir.blocks.values():
        if isinstance(block.terminator, ir.Return):
            ending = block.body.pop()
            for cast in block.find_insts(ir.Assign):
                if is_expression(cast.value, "cast"):
                    cast.value = cast.value.value
            writer = Writer(block.body, block.scope, ending.loc)
            if ending.value.name in empty:
                writer.call_method(sink, "clear")
            elif ending.value.name not in in_sink:
                writer.call(sequences.refill, sink, ending.value)
            writer.return_none()
