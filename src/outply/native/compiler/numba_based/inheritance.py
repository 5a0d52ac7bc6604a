"""`super().name`, as the base's function bound to the state."""

import dis
import itertools
import sys
from types import CodeType, FunctionType
from typing import Any

from numba.core import ir

from outply.native.compiler.numba_based import editing
from outply.native.compiler.numba_based.build import active
from outply.native.compiler.numba_based.editing import Writer, is_expression
from outply.native.refusal import Refusal

_MARK = "super()."


def readable(code: CodeType) -> CodeType:
    """Numba cannot read LOAD_SUPER_ATTR, which came with Python 3.12.

    It becomes a tuple of a mark, the class and the state, in code of the same length.
    """
    steps = list(dis.get_instructions(code))
    if not any(step.opname == "LOAD_SUPER_ATTR" for step in steps):
        return code
    words, constants = bytearray(code.co_code), list(code.co_consts)
    ends = {step.offset: after.offset for step, after in itertools.pairwise(steps)}

    def overwrite(step: dis.Instruction, *written: tuple[str, int]) -> None:
        room = (ends[step.offset] - step.offset) // 2
        padded = [*written, *[("NOP", 0)] * (room - len(written))]
        words[step.offset : ends[step.offset]] = bytes(
            part for name, argument in padded for part in (dis.opmap[name], argument)
        )

    loads = [step for step in steps if step.opname == "LOAD_GLOBAL" and step.argval == "super"]
    for step in (step for step in steps if step.opname == "LOAD_SUPER_ATTR"):
        if len(constants) > 255 or len(code.co_names) > 63:
            return code  # It has wide arguments, so Numba refuses it.
        null = [("PUSH_NULL", 0)] * ((step.arg or 0) & 1)
        before, after = (null, []) if sys.version_info < (3, 13) else ([], null)
        load = max(
            (each for each in loads if each.offset < step.offset), key=lambda each: each.offset
        )
        overwrite(load, *before, ("LOAD_CONST", len(constants)))
        overwrite(step, ("BUILD_TUPLE", 3), *after)
        constants.append(_MARK + step.argval)
    return code.replace(co_code=bytes(words), co_consts=tuple(constants))


def bind(function_ir: Any) -> None:
    for block in function_ir.blocks.values():
        for statement in list(block.find_insts(ir.Assign)):
            found = _use_in(function_ir, statement.value)
            if found is not None:
                _rewrite(function_ir, block, statement, *found)


def _use_in(function_ir: Any, value: Any) -> tuple[str, list[Any], list[Any]] | None:
    """The attribute's name, the class and the state if they are given, and what is then unused."""
    if is_expression(value, "build_tuple") and len(value.items) == 3:
        mark = editing.global_value(function_ir, value.items[0])
        if isinstance(mark, str) and mark.startswith(_MARK):
            return mark.removeprefix(_MARK), value.items[1:], value.items[:2]
    call = editing.definition(function_ir, value.value) if is_expression(value, "getattr") else None
    if (
        call is not None
        and is_expression(call, "call")
        and editing.global_value(function_ir, call.func) is super
    ):
        return value.attr, call.args, [value.value, call.func, *call.args[:1]]
    return None


def _rewrite(
    function_ir: Any, block: Any, statement: Any, name: str, given: list[Any], unused: list[Any]
) -> None:
    from outply.native.compiler.numba_based.records import Binding

    function = function_ir.func_id.func
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    owner = (
        getattr(editing.definition(function_ir, given[0]), "value", None)
        if given
        else cells["__class__"].cell_contents
    )
    bases = type(active().state).__mro__
    later = bases[bases.index(owner) + 1 :] if owner in bases else ()
    method = next((vars(base)[name] for base in later if name in vars(base)), None)
    if not isinstance(method, FunctionType) or not all(each.is_temp for each in unused):
        place = statement.loc.filename, statement.loc.line
        raise Refusal(
            "it uses super() other than to call a method", "Call the method on it directly.", place
        )
    state = given[1] if given else block.scope.get_exact(function_ir.arg_names[0])
    for each in editing.assignments(function_ir):
        if any(each.target.name == variable.name for variable in unused):
            each.value = ir.Const(None, each.loc)
    binding: list[Any] = []
    Writer(binding, block.scope, statement.loc).call(
        Binding(method), state, target=statement.target
    )
    site = next(place for place, each in enumerate(block.body) if each is statement)
    block.body[site : site + 1] = binding
    editing.reindex(function_ir)
