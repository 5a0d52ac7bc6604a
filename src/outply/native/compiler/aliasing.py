"""Refuses the few programs that could tell a copied list from a rebound one.

`self.board = new` makes two names for one list in Python, and leaves the old list to whoever
holds it. Compiled code copies `new` over the old list instead.
"""

from collections.abc import Iterator
from typing import Any

from numba.core import analysis, ir, types

from outply.native.compiler.frontend import place_of
from outply.native.compiler.types import CalleeType, View
from outply.native.refusal import Refusal

Rebound = set[tuple[str, int]]


def rebound_lists(typed: Any) -> Rebound:
    """The (field, rank) of each list that a function replaces whole, itself or through a call."""
    statements = (statement for block in typed.func_ir.blocks.values() for statement in block.body)
    return {entry for statement in statements for entry in _rebound_by(statement, typed)}


def check(typed: Any) -> None:
    for statement, live in _with_live_after(typed.func_ir.blocks):
        for field, rank in _rebound_by(statement, typed):
            marks = [f"<{field}|{inner}>" for inner in range(1, rank + 1)]
            used = [typed.typemap[variable.name] for variable in statement.list_vars()]
            new_lists = [typ for typ in used if isinstance(typ, types.List)]
            held = [typed.typemap[name] for name in live]
            old_is_held = any(mark in str(typ) for typ in held for mark in marks)
            new_is_held = new_lists and any("list(" in str(typ) for typ in (*held, *typed.args))
            if old_is_held or new_is_held:
                raise Refusal(
                    f"it replaces a list of field {field!r} while another name may refer to it",
                    "Change the list's items in place.",
                    place_of(statement.loc),
                )


def _rebound_by(statement: Any, typed: Any) -> Rebound:
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        target = typed.typemap[statement.target.name]
        if isinstance(target, View) and target.shape.item.rank:
            return {(origin, target.shape.item.rank) for origin in target.origins}
    call = statement.value if isinstance(statement, ir.Assign) else None
    if isinstance(call, ir.Expr) and call.op == "call":
        function = typed.typemap[call.func.name]
        if isinstance(function, CalleeType):
            return function.callee.rebinds(typed.calltypes[call].as_function())
    return set()


def _with_live_after(blocks: dict[int, Any]) -> Iterator[tuple[Any, set[str]]]:
    graph = analysis.compute_cfg_from_blocks(blocks)
    uses = analysis.compute_use_defs(blocks)
    live_in = analysis.compute_live_map(graph, blocks, uses.usemap, uses.defmap)
    for label, block in blocks.items():
        live = {name for after, _ in graph.successors(label) for name in live_in[after]}
        for statement in reversed(block.body):
            is_assignment = isinstance(statement, ir.Assign)
            if is_assignment:
                live.discard(statement.target.name)
            yield statement, live
            read = statement.value if is_assignment else statement
            if isinstance(read, ir.Var):
                live.add(read.name)
            elif isinstance(read, ir.Inst):
                live.update(variable.name for variable in read.list_vars())
