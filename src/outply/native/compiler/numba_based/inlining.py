"""Inlines comprehensions, generator expressions and local functions into their caller.

A generator expression is fused with the call that consumes it, so `any(...)` still stops early
and nothing is allocated.
"""

import dis
import inspect
import itertools
import operator
import types
from collections.abc import Callable
from typing import Any

from numba.core import ir, ir_utils

from outply.native.compiler.numba_based import editing
from outply.native.compiler.numba_based.editing import Writer
from outply.native.compiler.numba_based.guards import COMPENSATION
from outply.native.refusal import Refusal

_MAX_INLINED = 500
_COLLECTORS = (list, tuple, set, min, max, sorted)
_SHORTCUT = ("COPY", "LOAD_COMMON_CONSTANT", "IS_OP", "POP_JUMP_IF_FALSE")
_IN_A_LIST = "Use a list comprehension, or pass it straight to any, all, sum, min, max or next."


def without_shortcuts(code: types.CodeType) -> types.CodeType:
    """From 3.14, Python writes `any(... for ...)` and its like twice: as a loop for the built-in
    function, and as a call for any other of that name. This always jumps to the call.
    """
    if "LOAD_COMMON_CONSTANT" not in dis.opmap:
        return code
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    words = bytearray(code.co_code)
    for place, copy in enumerate(steps):
        if tuple(each.opname for each in steps[place : place + 4]) == _SHORTCUT:
            jump, after = steps[place + 3 : place + 5]
            high, low = divmod((jump.argval - after.offset) // 2, 256)
            leap = bytes([dis.EXTENDED_ARG, high, dis.opmap["JUMP_FORWARD"], low])
            padding = bytes([dis.opmap["NOP"], 0]) * ((after.offset - copy.offset) // 2 - 2)
            words[copy.offset : after.offset] = padding + leap
    return code.replace(co_code=bytes(words))


def inline_closures(function_ir: Any, read: Callable[[Any], Any]) -> None:
    """`read` gives the IR of a function, with its own closures inlined already."""
    for _ in range(_MAX_INLINED):
        editing.reindex(function_ir)
        if not _inline_one(function_ir, read):
            break
    else:
        raise Refusal("a local function calls itself", "Move it out to the class or the module.")
    for statement in editing.assignments(function_ir, "make_function"):
        closure = statement.value.closure
        for maker in editing.assignments(function_ir, "build_tuple"):
            if closure is not None and maker.target.name == closure.name:
                maker.value = ir.Const(None, maker.loc)
        statement.value = ir.Const(None, statement.loc)


def _inline_one(function_ir: Any, read: Callable[[Any], Any]) -> bool:
    for block in function_ir.blocks.values():
        for statement in block.find_insts(ir.Assign):
            call = statement.value
            if not editing.is_expression(call, "call"):
                continue
            for argument in (*call.args, *dict(call.kws).values()):
                if editing.is_expression(
                    editing.definition(function_ir, argument), "make_function"
                ):
                    raise _refuse("it passes a function as an argument", "Write a loop.", call)
            maker = editing.definition(function_ir, call.func)
            if editing.is_expression(maker, "make_function"):
                _inline(function_ir, block, statement, maker.code, read)
                return True
    return False


def _refuse(reason: str, remedy: str, where: Any) -> Refusal:
    return Refusal(reason, remedy, (where.loc.filename, where.loc.line))


def _inline(caller: Any, block: Any, statement: Any, code: Any, read: Callable[[Any], Any]) -> None:
    call = statement.value
    if call.kws or call.vararg or len(call.args) != code.co_argcount:
        raise _refuse("a local function has optional arguments", "Pass each by position.", call)
    cells = tuple(types.CellType(None) for _ in code.co_freevars)
    callee = read(types.FunctionType(code, caller.func_id.func.__globals__, closure=cells))
    consumer = None
    if code.co_flags & inspect.CO_GENERATOR:
        consumer = _consumer(caller, block, statement)
    site = block.body.index(statement if consumer is None else consumer)
    after = ir.Block(block.scope, block.loc)
    block.body, after.body = block.body[:site], block.body[site:]
    blocks = _adopt(caller, block.scope, callee, call.args)
    after_label = max(blocks) + 1
    start = Writer(block.body, block.scope, statement.loc)
    if consumer is None:
        del after.body[0]
        for inner in blocks.values():
            if isinstance(inner.terminator, ir.Return):
                returned = inner.body.pop().value
                end = Writer(inner.body, block.scope, statement.loc)
                for cast in inner.find_insts(ir.Assign):
                    if editing.is_expression(cast.value, "cast"):
                        cast.value = cast.value.value
                end.assign(returned, statement.target)
                end.jump(after_label)
    else:
        block.body.remove(statement)
        _fuse(caller, statement.target, consumer, blocks, start, after_label)
    start.jump(min(blocks))
    caller.blocks.update({**blocks, after_label: after})


def _adopt(caller: Any, scope: Any, callee: Any, arguments: list[Any]) -> dict[int, Any]:
    """The callee's blocks, with labels and variables of the caller's."""
    blocks = ir_utils.add_offset_to_labels(callee.blocks, max(caller.blocks) + 1)
    names = {variable.name for line in editing.statements(callee) for variable in line.list_vars()}
    ir_utils.replace_vars(
        blocks, {name: editing.new_variable(scope, caller.loc) for name in sorted(names)}
    )
    outer = caller.func_id.func
    for block in blocks.values():
        block.scope = scope
        for statement in block.find_insts(ir.Assign):
            value = statement.value
            if isinstance(value, ir.Arg):
                statement.value = arguments[value.index]
            elif isinstance(value, ir.FreeVar) and value.name in outer.__code__.co_freevars:
                index = outer.__code__.co_freevars.index(value.name)
                contents = outer.__closure__[index].cell_contents
                statement.value = ir.FreeVar(index, value.name, contents, value.loc)
            elif isinstance(value, ir.FreeVar):
                statement.value = scope.get_exact(value.name)
    return dict(blocks)


def _consumer(caller: Any, block: Any, creation: Any) -> Any:
    """The one statement that uses a generator."""
    name = creation.target.name
    users = [
        statement
        for statement in editing.statements(caller)
        if any(variable.name == name for variable in editing.variables_read(statement))
    ]
    if len(users) == 1 and users[0] in block.body and isinstance(users[0], ir.Assign):
        use = users[0].value
        if editing.is_expression(use, "cast") and caller.func_id.func_name.endswith("moves"):
            return users[0]  # The engine takes every move at once, so a list serves.
        if editing.is_expression(use, "call") and use.args and use.args[0].name == name:
            method = editing.definition(caller, use.func)
            is_extend = editing.is_expression(method, "getattr") and method.attr == "extend"
            function = editing.global_value(caller, use.func)
            if is_extend or function in _COLLECTORS:
                return users[0]
            if function in (any, all, sum, next) and not use.kws:
                return users[0]
    raise _refuse("a generator expression is kept for later", _IN_A_LIST, creation)


def _fuse(
    caller: Any,
    generator: Any,
    consumer: Any,
    blocks: dict[int, Any],
    start: Writer,
    after_label: int,
) -> None:
    """Replace each yield with one step of the consumer."""
    call = consumer.value
    function = editing.global_value(caller, call.func) if call.op == "call" else None
    extra = call.args[1] if call.op == "call" and len(call.args) > 1 else None
    result = editing.new_variable(start.scope, start.location)
    lost = editing.new_variable(start.scope, start.location)
    if function in (any, all):
        start.constant(function is all, result)
    elif function is sum:
        start.assign(extra or ir.Const(0, start.location), result)
        start.constant(0.0, lost)
    elif function is not next:
        start.assign(ir.Expr.build_list([], start.location), generator)
    if function in (any, all, sum, next):
        consumer.value = result
    for block in blocks.values():
        if isinstance(block.terminator, ir.Return):
            block.body.pop()
            end = Writer(block.body, start.scope, start.location)
            if function is next and extra is None:
                block.body.append(ir.StaticRaise(StopIteration, None, start.location))
                continue
            if function is next:
                end.assign(extra, result)
            elif function is sum:
                end.call(COMPENSATION, lost, result, target=result)
            end.jump(after_label)
    for step, item, rest in editing.split_at_yields(blocks, itertools.count(after_label + 1)):
        if function in (any, all):
            step.call(bool, item, target=result)
            targets = (after_label, rest) if function is any else (rest, after_label)
            step.body.append(ir.Branch(result, *targets, step.location))
            continue
        if function is next:
            step.assign(item, result)
        elif function is sum:
            step.call(COMPENSATION, lost, result, item, target=lost)
            step.assign(ir.Expr.binop(operator.add, result, item, step.location), result)
        else:
            step.call_method(generator, "append", item)
        step.jump(after_label if function is next else rest)
