"""Refuses the few programs that could tell a copied list from a rebound one.

`self.board = new` makes two names for one list in Python, and leaves the old list to whoever
holds it. Compiled code copies `new` over the old list instead. Likewise a generator that
holds a list is run to its end at once, which shows only if the state changes while it is in use.
"""

from collections.abc import Iterator
from typing import Any

from numba.core import analysis, ir, types

from outply.native.compiler.numba_based.containers import Table, View
from outply.native.compiler.numba_based.frontend import place_of
from outply.native.compiler.numba_based.types import CalleeType
from outply.native.refusal import Refusal

Rebound = set[tuple[str, int]]
WRITE = ("", 0)
"""Stands in such a set for any change to the state."""
EARLY = "generator run early"
EARLY_OVER_LOCAL = f"{EARLY} over a local"


def rebound_lists(typed: Any) -> Rebound:
    """The (field, rank) of each list that a function replaces whole, itself or through a call."""
    statements = (statement for block in typed.func_ir.blocks.values() for statement in block.body)
    return {entry for statement in statements for entry in _rebound_by(statement, typed)}


def check(typed: Any) -> None:
    for statement, live in _with_live_after(typed.func_ir.blocks):
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            if any(EARLY_OVER_LOCAL in str(typed.typemap[name]) for name in live):
                reason = "it changes a list while zip(*rows) is in use"
                raise Refusal(reason, "Loop over list(zip(*rows)).", place_of(statement.loc))
        for field, rank in _rebound_by(statement, typed):
            if any(EARLY in str(typed.typemap[name]) for name in live):
                reason = "it changes the state while zip(*rows) or a generator is in use"
                raise Refusal(
                    reason, "Have it return a list, and loop over that.", place_of(statement.loc)
                )
            if (field, rank) == WRITE:
                continue
            marks = [f"<{field}|{inner}>" for inner in range(1, rank + 1)]
            used = [typed.typemap[variable.name] for variable in statement.list_vars()]
            new_lists = [typ for typ in used if isinstance(typ, types.List)]
            held = [typed.typemap[name] for name in live]
            old_is_held = any(mark in str(typ) for typ in held for mark in marks)
            new_is_held = new_lists and any("list(" in str(typ) for typ in (*held, *typed.args))
            if old_is_held or new_is_held:
                raise Refusal(
                    f"it replaces {field!r} or a row of it while another name may refer to that",
                    "Be done with the other name first, or change the items in place.",
                    place_of(statement.loc),
                )


def _rebound_by(statement: Any, typed: Any) -> Rebound:
    if isinstance(statement, ir.SetItem | ir.StaticSetItem | ir.DelItem):
        target = typed.typemap[statement.target.name]
        if (
            isinstance(target, View | Table)
            and target.shape.item.rank
            and not isinstance(statement, ir.DelItem)
        ):
            if not is_list_view(typed.typemap[statement.value.name]):
                return {(origin, target.shape.item.rank) for origin in target.origins}
        return set() if isinstance(target, types.List) else {WRITE}
    call = statement.value if isinstance(statement, ir.Assign) else None
    if isinstance(call, ir.Expr) and call.op == "inplace_binop":
        return {WRITE} if isinstance(typed.typemap[call.lhs.name], View | types.Array) else set()
    if isinstance(call, ir.Expr) and call.op == "call":
        function = typed.typemap[call.func.name]
        if isinstance(function, CalleeType):
            return function.callee.rebinds(typed.calltypes[call].as_function())
    return set()


def is_list_view(typ: Any) -> bool:
    """`self.hand += more` ends by assigning the list to itself, which changes nothing."""
    return isinstance(typ, View) and typ.shape.flavour == "list"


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
