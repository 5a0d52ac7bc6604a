"""From a function's bytecode to IR that mentions nothing but what compiles.

No source text is read, so a class typed into a notebook or a prompt compiles like any other.
"""

import functools
from types import CodeType, FunctionType
from typing import Any

from numba.core import bytecode, interpreter, ir, ir_utils, postproc

from outply.core.reachability.bytecode import instructions, nested_code
from outply.core.reachability.purity import is_installed
from outply.native.compiler.numba_based import editing, idioms, inheritance, inlining, local_lists
from outply.native.compiler.numba_based.build import active
from outply.native.compiler.numba_based.editing import Writer, is_expression
from outply.native.compiler.numba_based.naming import convert_globals
from outply.native.refusal import Place, Refusal

_BUILT_INS = (
    "outply.native.compiler.numba_based.sequences",
    "outply.native.compiler.numba_based.lookups",
)
_IN_A_FIELD = "Keep what changes in a field."
_REFUSED_OPCODES = {
    "STORE_GLOBAL": ("it assigns to a global", _IN_A_FIELD),
    "PUSH_EXC_INFO": ("it uses `try` or `with`", "Test the condition first, with `if`."),
    "IMPORT_NAME": ("it imports inside a function", "Import at the top of the file."),
    "GET_YIELD_FROM_ITER": ("it uses `yield from`", "Write `for move in ...: yield move`."),
    "UNPACK_EX": ("it unpacks with a star", "Index the items."),
}


def is_rules(function: Any) -> bool:
    """Whether a function is a game's, and not part of the engine."""
    return not is_kernel(function) and function.__module__ not in _BUILT_INS


def is_kernel(function: Any) -> bool:
    module = function.__module__ or ""
    ours = module.startswith(("outply.algorithms.", "outply.runtime.", "outply.native."))
    return module == "outply.core.game" or (ours and module not in _BUILT_INS)


def place_of(location: Any) -> Place:
    return location.filename, location.line


def read(function: FunctionType, *, into_sink: bool, into_list: bool = False) -> Any:
    _refuse_opcodes(function)
    rules = active().rules
    if rules.unknown and is_installed(function) and function not in rules.functions:
        raise Refusal(f"it uses {rules.unknown}")  # The digest does not cover this function.
    function_ir = _with_closures_inlined(function)
    editing.reindex(function_ir)
    if is_rules(function):
        inheritance.bind(function_ir)
        idioms.rewrite(function_ir)
        editing.reindex(function_ir)
        local_lists.rewrite_idioms(function_ir)
        editing.reindex(function_ir)
    local_lists.freeze_literals(function_ir)
    if into_sink:
        function_ir = local_lists.into_sink(function_ir)
    elif into_list:
        function_ir = local_lists.into_list(function_ir)
    editing.drop_dead_blocks(function_ir)
    editing.reindex(function_ir)
    _fold_float_literals(function_ir)
    _rewrite_attributes(function_ir)
    _blank_unused_literals(function_ir)
    editing.reindex(function_ir)
    convert_globals(function_ir)
    function_ir.blocks = ir_utils.rename_labels(function_ir.blocks)
    editing.reindex(function_ir)
    return function_ir


def _refuse_opcodes(function: FunctionType) -> None:
    for code in nested_code(function.__code__):
        line = code.co_firstlineno
        for step in instructions(code):
            line = (step.positions and step.positions.lineno) or line
            if step.opname in _REFUSED_OPCODES:
                raise Refusal(*_REFUSED_OPCODES[step.opname], (code.co_filename, line))
            if step.opname == "STORE_DEREF" and step.argval in code.co_freevars:
                reason = f"it assigns to {step.argval!r} of an enclosing function"
                raise Refusal(reason, "Return the value instead.", (code.co_filename, line))


class _Reader(interpreter.Interpreter):
    def _var_used_in_binop(self, name: str, expression: Any) -> bool:
        """True keeps a temporary. Numba would drop that of `(name := value)`, which is in use."""
        is_reused = name.partition(".")[0] in _named_by_walrus(self.func_id.code)
        return is_reused or bool(super()._var_used_in_binop(name, expression))


@functools.lru_cache(maxsize=64)
def _named_by_walrus(code: CodeType) -> set[str]:
    steps = instructions(code)
    return {
        store.argval
        for copy, store, following in zip(steps, steps[1:], steps[2:], strict=False)
        if (copy.opname, store.opname) == ("COPY", "STORE_FAST")
        and not following.opname.startswith("STORE")
    }


def bare(function: FunctionType, code: CodeType) -> FunctionType:
    """A copy without annotations, which Numba would evaluate."""
    copy = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__module__, copy.__kwdefaults__ = function.__module__, function.__kwdefaults__
    return copy


def _with_closures_inlined(function: Any) -> Any:
    code = inlining.without_shortcuts(inheritance.readable(function.__code__))
    identity = bytecode.FunctionIdentity.from_function(bare(function, code))
    function_ir = _Reader(identity).interpret(bytecode.ByteCode(identity))
    postproc.PostProcessor(function_ir).run()
    _raise_at_once(function_ir)
    inlining.inline_closures(function_ir, _with_closures_inlined)
    return function_ir


def _raise_at_once(function_ir: Any) -> None:
    """Drop code that can only end in `raise`. Python replays the moves to build the message."""
    blocks = function_ir.blocks
    doomed: set[int] = set()
    while True:
        found = {
            label
            for label, block in blocks.items()
            if isinstance(block.terminator, ir.Raise)
            or (doomed.issuperset(block.terminator.get_targets()) and not block.terminator.is_exit)
            if not any(isinstance(each.value, ir.Yield) for each in block.find_insts(ir.Assign))
        }
        if found == doomed:
            break
        doomed = found
    for block in (blocks[label] for label in doomed):
        arguments = [each for each in block.find_insts(ir.Assign) if isinstance(each.value, ir.Arg)]
        block.body = [*arguments, ir.StaticRaise(RuntimeError, None, block.terminator.loc)]
    editing.drop_dead_blocks(function_ir)


def _fold_float_literals(function_ir: Any) -> None:
    """`float("inf")` is a number, not a use of strings."""
    for statement in editing.assignments(function_ir, "call"):
        call = statement.value
        text = editing.definition(function_ir, call.args[0]) if len(call.args) == 1 else None
        is_text = isinstance(text, ir.Const) and isinstance(text.value, str)
        if text is not None and is_text and editing.global_value(function_ir, call.func) is float:
            text.value = float(text.value)


def _rewrite_attributes(function_ir: Any) -> None:
    """Turn assignments to attributes, and the methods of ints, into calls of our own."""
    from outply.native.compiler.numba_based import intrinsics, records

    for block in function_ir.blocks.values():
        earlier, block.body = block.body, []
        for statement in earlier:
            writer = Writer(block.body, block.scope, statement.loc)
            call: Any = statement.value if isinstance(statement, ir.Assign) else None
            method: Any = is_expression(call, "call") and editing.definition(function_ir, call.func)
            if isinstance(statement, ir.SetAttr):
                writer.call(records.Assignment(statement.attr), statement.target, statement.value)
            elif is_expression(method, "getattr") and method.attr in intrinsics.INT_METHODS:
                number = call.args[0] if call.args else method.value
                writer.call(intrinsics.INT_METHODS[method.attr], number, target=statement.target)
            elif not (is_expression(call, "getattr") and call.attr in intrinsics.INT_METHODS):
                block.body.append(statement)


def _blank_unused_literals(function_ir: Any) -> None:
    """Bytecode leaves some behind, such as the names of keywords, and they need not compile."""
    for _ in ("tuples", "their items"):
        lines = editing.statements(function_ir)
        used = {variable.name for line in lines for variable in editing.variables_read(line)}
        for statement in editing.assignments(function_ir):
            value = statement.value
            is_literal = isinstance(value, ir.Const) or is_expression(value, "build_tuple")
            if is_literal and statement.target.name not in used:
                statement.value = ir.Const(None, statement.loc)
