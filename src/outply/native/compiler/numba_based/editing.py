"""Small tools for reading and writing Numba's IR."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

from numba.core import analysis, ir, ir_utils

_numbers = itertools.count()


def statements(function_ir: Any) -> Iterator[Any]:
    for block in function_ir.blocks.values():
        yield from block.body


def assignments(function_ir: Any, op: str | None = None) -> list[Any]:
    """Every assignment, or those of one kind of expression."""
    return [
        statement
        for statement in statements(function_ir)
        if isinstance(statement, ir.Assign) and (op is None or is_expression(statement.value, op))
    ]


def is_expression(value: Any, op: str) -> bool:
    return isinstance(value, ir.Expr) and value.op == op


def reindex(function_ir: Any) -> None:
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)


def definition(function_ir: Any, variable: Any) -> Any:
    """The one expression that a variable can hold, through any copies; or None."""
    return ir_utils.guard(ir_utils.get_definition, function_ir, variable)


def global_value(function_ir: Any, variable: Any) -> Any:
    found = definition(function_ir, variable)
    return found.value if isinstance(found, ir.Global | ir.Const) else None


def variables_read(statement: Any) -> list[Any]:
    read = statement.value if isinstance(statement, ir.Assign) else statement
    if isinstance(read, ir.Var):
        return [read]
    return list(read.list_vars()) if isinstance(read, ir.Inst) else []


def raise_instead(function_ir: Any, statement: Any) -> None:
    """End a statement's block there, with an exception."""
    for block in function_ir.blocks.values():
        for site, other in enumerate(block.body):
            if other is statement:
                block.body[site:] = [ir.StaticRaise(RuntimeError, None, statement.loc)]
    drop_dead_blocks(function_ir)
    reindex(function_ir)


def drop_dead_blocks(function_ir: Any) -> None:
    for label in analysis.compute_cfg_from_blocks(function_ir.blocks).dead_nodes():
        del function_ir.blocks[label]


def new_variable(scope: Any, location: Any) -> Any:
    return scope.define(f"$new{next(_numbers)}", location)


class Writer:
    """Appends statements to a list, all at one place in the source."""

    def __init__(self, body: list[Any], scope: Any, location: Any) -> None:
        self.body = body
        self.scope = scope
        self.location = location

    def assign(self, value: Any, target: Any = None) -> Any:
        target = target or new_variable(self.scope, self.location)
        self.body.append(ir.Assign(value, target, self.location))
        return target

    def constant(self, value: Any, target: Any = None) -> Any:
        return self.assign(ir.Const(value, self.location), target)

    def call(self, function: Any, *arguments: Any, target: Any = None) -> Any:
        name = getattr(function, "name", None) or function.__name__
        variable = self.assign(ir.Global(name, function, self.location))
        return self.assign(ir.Expr.call(variable, list(arguments), (), self.location), target)

    def call_method(self, owner: Any, name: str, *arguments: Any) -> Any:
        method = self.assign(ir.Expr.getattr(owner, name, self.location))
        return self.assign(ir.Expr.call(method, list(arguments), (), self.location))

    def jump(self, label: int) -> None:
        self.body.append(ir.Jump(label, self.location))

    def return_none(self) -> None:
        self.give_back(self.constant(None))

    def give_back(self, variable: Any) -> None:
        value = self.assign(ir.Expr.cast(variable, self.location))
        self.body.append(ir.Return(value, self.location))


@contextlib.contextmanager
def writing_after(function_ir: Any, statement: Any) -> Iterator[Writer]:
    for block in function_ir.blocks.values():
        for site, other in enumerate(block.body, 1):
            if other is statement:
                writer = Writer([], block.scope, statement.loc)
                yield writer
                block.body[site:site] = writer.body
                reindex(function_ir)
                return


def split_at_yields(
    blocks: dict[int, Any], labels: Iterator[int]
) -> Iterator[tuple[Writer, Any, int]]:
    """End a block at each yield. Gives a writer to finish it, the item, and the rest's label."""
    for block in list(blocks.values()):
        for statement in reversed(list(block.find_insts(ir.Assign))):
            if isinstance(statement.value, ir.Yield):
                item, statement.value = statement.value.value, ir.Const(None, statement.loc)
                site, label = block.body.index(statement), next(labels)
                rest = blocks[label] = ir.Block(block.scope, statement.loc)
                block.body, rest.body = block.body[:site], block.body[site:]
                yield Writer(block.body, block.scope, statement.loc), item, label
