"""Numba's type inference on one function, and its complaints in plain words."""

import contextlib
import operator
import re
from types import FunctionType
from typing import Any

from numba.core import analysis, errors, types
from numba.core.compiler import StateDict
from numba.core.postproc import PostProcessor
from numba.core.registry import cpu_target
from numba.core.rewrites import rewrite_registry
from numba.core.ssa import reconstruct_ssa
from numba.core.typed_passes import PreLowerStripPhis, type_inference_stage

from outply.native.compiler.numba_based import editing, frontend, guards, heap, local_lists
from outply.native.compiler.numba_based.types import MIXED, CalleeType, plain
from outply.native.refusal import Refusal

_OPERATIONS = {
    **dict.fromkeys(("getitem", "static_getitem", "setitem"), "indexing or slicing"),
    **dict.fromkeys(("eq", "ne", "is_", "is_not"), "comparing"),
    **dict.fromkeys(("lt", "le", "gt", "ge"), "ordering"),
    "contains": "`in`",
}
_WIDEST = {types.Integer: types.int64, types.Float: types.float64}


class _Context:
    """Numba's typing context, with our operations first.

    It also spares Numba its search of every template for each `+` on numbers.
    """

    def __init__(self) -> None:
        self._signatures: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        from outply.native.compiler.numba_based import operations

        resolve = cpu_target.typing_context.resolve_function_type
        if keywords or isinstance(function, CalleeType | types.BoundFunction):
            return resolve(function, arguments, keywords)
        operation = getattr(function, "typing_key", function)
        if found := operations.find(operation, tuple(arguments)):
            return found[0].signature(found[1], {})
        on_numbers = all(isinstance(each, types.Number | types.Boolean) for each in arguments)
        if on_numbers and isinstance(function, types.Function):
            if not guards.numpy_name(operation):  # `guards` holds a narrow number to its range.
                arguments = [_WIDEST.get(type(plain(each)), each) for each in arguments]
            key = (function, *map(plain, arguments))
            if key not in self._signatures:
                self._signatures[key] = resolve(function, key[1:], {})
            return self._signatures[key]
        # Where only a number will do, a mixed word is taken to hold one. The cast checks that.
        bare = [each.type if isinstance(each, types.Optional) else each for each in arguments]
        numbers = [types.int64 if each == MIXED else each for each in bare]
        if operation is operator.setitem:
            bare[1:] = numbers[1], arguments[2]
        attempts = list(dict.fromkeys(map(tuple, (arguments, bare, numbers))))
        for attempt in attempts[:-1]:
            with contextlib.suppress(errors.TypingError):
                if signature := resolve(function, attempt, {}):
                    return signature
        return resolve(function, attempts[-1], {})

    def resolve_setitem(self, *arguments: Any) -> Any:
        return self.resolve_function_type(self.resolve_value_type(operator.setitem), arguments, {})

    def resolve_delitem(self, *arguments: Any) -> Any:
        return self.resolve_function_type(self.resolve_value_type(operator.delitem), arguments, {})

    def resolve_getattr(self, typ: Any, name: str) -> Any:
        from outply.native.compiler.numba_based import members, operations

        found = members.attribute(operations.present(typ), name)
        return found.type if found else cpu_target.typing_context.resolve_getattr(typ, name)


_TYPING = _Context()


def infer(function: FunctionType, arguments: tuple[Any, ...], **form: bool) -> Any:
    """Numba's record of a typed function: `func_ir`, `typemap`, `calltypes` and `return_type`."""
    function_ir = frontend.read(function, **form)
    if empty_returns := local_lists.only_returned(function_ir):
        without = frontend.read(function, **form)
        for literal in local_lists.only_returned(without):
            editing.raise_instead(without, literal)
        returned = _typed(without, arguments).return_type
        for literal in empty_returns:
            local_lists.give_type(literal, returned)
    return _typed(function_ir, arguments)


def _typed(function_ir: Any, arguments: tuple[Any, ...]) -> Any:
    state = StateDict(
        func_ir=function_ir, args=arguments, typemap=None, calltypes=None, return_type=None
    )
    state.typingctx, state.targetctx = cpu_target.typing_context, cpu_target.target_context
    analysis.dead_branch_prune(state.func_ir, arguments)
    editing.reindex(state.func_ir)
    rewrite_registry.apply("before-inference", state)
    state.func_ir = reconstruct_ssa(state.func_ir)
    editing.reindex(state.func_ir)
    state.func_ir._reset_analysis_variables()
    PostProcessor(state.func_ir).run()
    state.typemap, state.return_type, state.calltypes, _ = type_inference_stage(
        _TYPING, state.targetctx, state.func_ir, arguments, None
    )
    PreLowerStripPhis().run_pass(state)
    editing.reindex(state.func_ir)
    heap.append_directly(state)
    return state


def reworded(error: Exception) -> Refusal:
    """The gist of one of Numba's long messages."""
    text = re.sub(r"\x1b\[[\d;]*m|<iv=[^>]*>", "", str(error))
    if "list(undefined)" in text:
        return Refusal("nothing shows what this list will hold", "Append to it in this function.")
    if text.lstrip().startswith(("Cannot unify", "Can't unify")):
        return Refusal("a variable or a result has two kinds of value", "Keep it to one kind.")
    if attribute := re.search(r"Unknown attribute '(\w+)'", text):
        return Refusal(f"it uses .{attribute[1]}, which only the interpreter has for this value")
    call = re.search(r">>> (\w+)", text)
    what = f" ({_OPERATIONS.get(call[1], call[1])})" if call else ""
    return Refusal(f"the compiler cannot do what this code does{what} with these kinds of value")
