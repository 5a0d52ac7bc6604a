"""Abstract interpretation of one function's bytecode, over sets of possible values.

A variable holds all that is ever assigned to it; only the stack follows the flow of control.
Whatever is not understood gives UNKNOWN, so a new Python version can only lose precision.
"""

import dis
import inspect
import itertools
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, Protocol

from outply.core.reachability.bytecode import instructions, nested_code
from outply.core.reachability.purity import is_foreign

Values = frozenset[Any]
NOTHING: Values = frozenset()
UNKNOWN: Values = frozenset(["unknown"])
_NULL: Values = frozenset(["null"])
_MAX_VALUES = 64
_MAX_COMPUTED = 4
"""A counter gains one value with each pass over the code, so it is given up on early."""
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "^": operator.xor}
_NO_EFFECT = (
    "RESUME",
    "NOP",
    "PRECALL",
    "MAKE_CELL",
    "COPY_FREE_VARS",
    "NOT_TAKEN",
    "EXTENDED_ARG",
)
_TESTS = ("COMPARE_OP", "IS_OP", "CONTAINS_OP", "UNARY_NOT", "TO_BOOL")
_ALWAYS_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")


@dataclass(frozen=True)
class Table:
    """A tuple of constants."""

    items: Values


class World(Protocol):
    """What lies outside the function."""

    def global_value(self, function: FunctionType, name: str) -> Values: ...
    def attribute(self, owner: Values, name: str) -> Values: ...
    def item(self, owner: Any) -> Values: ...
    def call(self, callee: Any, arguments: list[Values]) -> Values: ...
    def assign_attribute(self, name: str, values: Values) -> None: ...
    def assign_item(self, owner: Values, values: Values) -> None: ...


def union(sets: Iterable[Values]) -> Values:
    values = NOTHING.union(*sets)
    return UNKNOWN if len(values) > _MAX_VALUES or values & UNKNOWN else values


def constant(value: Any) -> Values:
    if value is None or type(value) is str:
        return frozenset([None])  # All that matters is that it is not a number.
    if type(value) in (int, bool, float) and abs(value) < 1e300:
        return frozenset([value])
    if type(value) is tuple:
        return frozenset([Table(union(map(constant, value)))])
    if isinstance(value, FunctionType) and not is_foreign(value):
        return frozenset([value])
    return UNKNOWN


def returned(world: World, function: FunctionType, code: CodeType, given: list[Values]) -> Values:
    """What some code of `function` may return. Arguments beyond those given are unknown."""
    return _Flow(world, function, code, given).run()


class _Flow:
    def __init__(self, world: World, function: FunctionType, code: CodeType, given: list[Values]):
        self._world = world
        self._function = function
        self._steps = instructions(code)
        self._stacks: dict[int, list[Values]] = {0: []}
        self._by_keyword = False
        starred = (code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)).bit_count()
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]
        self._variables: defaultdict[str, Values] = defaultdict(frozenset)
        self._variables.update(dict.fromkeys((*parameters, *code.co_freevars), UNKNOWN))
        self._variables.update(zip(parameters[: code.co_argcount], given, strict=False))
        for inner in itertools.islice(nested_code(code), 1, None):
            rebound = (step.argval for step in instructions(inner) if step.opname == "STORE_DEREF")
            self._variables.update(dict.fromkeys(rebound, UNKNOWN))

    def run(self) -> Values:
        index_at = {step.offset: index for index, step in enumerate(self._steps)}
        results = []
        before = None
        while before != (self._variables, self._stacks):
            before = (self._variables.copy(), dict(self._stacks))
            for index, step in enumerate(self._steps):
                # A stack lists only its known top. A handler of exceptions starts with none.
                stack = list(self._stacks.get(index, ()))
                if step.opname == "RETURN_CONST":
                    results.append(constant(step.argval))
                elif step.opname == "RETURN_VALUE":
                    results.append(_pop(stack))
                elif step.opcode in dis.hasjrel:
                    self._reach(index_at[step.argval], _after_jump(step, stack, taken=True))
                    if step.opname not in _ALWAYS_JUMPS:
                        self._reach(index + 1, _after_jump(step, stack, taken=False))
                elif step.opname not in ("RAISE_VARARGS", "RERAISE"):
                    self._apply(step, stack)
                    self._reach(index + 1, stack)
        return union(results)

    def _reach(self, index: int, stack: list[Values]) -> None:
        tops = zip(reversed(self._stacks.get(index, stack)), reversed(stack), strict=False)
        self._stacks[index] = [union(pair) for pair in tops][::-1]

    def _apply(self, step: dis.Instruction, stack: list[Values]) -> None:
        name, argument, world = step.opname, step.argval, self._world
        if name in ("LOAD_CONST", "LOAD_SMALL_INT"):
            stack.append(constant(argument))
        elif name.startswith(("LOAD_FAST", "STORE_FAST", "LOAD_DEREF", "STORE_DEREF")):
            self._move_variables(
                name, argument if isinstance(argument, tuple) else (argument,), stack
            )
        elif name == "LOAD_GLOBAL":
            stack += [world.global_value(self._function, argument), *[_NULL] * (_effect(step) - 1)]
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            stack += [world.attribute(_pop(stack), argument), *[_NULL] * _effect(step)]
        elif name == "STORE_ATTR":
            _pop(stack)
            world.assign_attribute(argument, _pop(stack))
        elif name == "STORE_SUBSCR":
            _pop(stack)
            world.assign_item(_pop(stack), _pop(stack))
        elif name == "BINARY_SUBSCR" or (name == "BINARY_OP" and step.argrepr == "[]"):
            _pop(stack)
            stack.append(union(map(world.item, _pop(stack))))
        elif name == "BINARY_OP":
            right, left = _pop(stack), _pop(stack)
            stack.append(_combine(_OPERATORS.get(step.argrepr.rstrip("=")), left, right))
        elif name == "UNARY_NEGATIVE":
            stack.append(_combine(operator.sub, constant(0), _pop(stack)))
        elif name in _TESTS:
            for _ in range(1 - _effect(step)):
                _pop(stack)
            stack.append(frozenset([0, 1]))
        elif name == "KW_NAMES":
            self._by_keyword = True
        elif name == "CALL":
            self._call(argument, stack)
        elif name == "COPY":
            stack.append(stack[-argument] if argument <= len(stack) else UNKNOWN)
        elif name == "SWAP":
            stack[:0] = [UNKNOWN] * (argument - len(stack))
            stack[-1], stack[-argument] = stack[-argument], stack[-1]
        elif name == "POP_TOP":
            _pop(stack)
        elif name not in _NO_EFFECT:
            if name == "STORE_SLICE":
                world.assign_item(UNKNOWN, UNKNOWN)
            stack.clear()

    def _move_variables(self, opname: str, names: tuple[str, ...], stack: list[Values]) -> None:
        """Newer Pythons fuse two loads or stores, as in STORE_FAST_LOAD_FAST."""
        for index, name in enumerate(names):
            if opname.startswith("STORE") and not (index and "LOAD" in opname):
                self._variables[name] = union((self._variables[name], _pop(stack)))
            else:
                stack.append(self._variables[name])

    def _call(self, count: int, stack: list[Values]) -> None:
        arguments = [_pop(stack) for _ in range(count)][::-1]
        callees = [values for values in (_pop(stack), _pop(stack)) if values != _NULL]
        by_keyword, self._by_keyword = self._by_keyword, False
        if by_keyword or len(callees) != 1:
            stack.append(UNKNOWN)
        else:
            stack.append(union(self._world.call(callee, arguments) for callee in callees[0]))


def _pop(stack: list[Values]) -> Values:
    return stack.pop() if stack else UNKNOWN


def _effect(step: dis.Instruction) -> int:
    return dis.stack_effect(step.opcode, step.arg)


def _after_jump(step: dis.Instruction, stack: list[Values], *, taken: bool) -> list[Values]:
    if "JUMP" not in step.opname:
        return []
    return stack[: max(len(stack) + dis.stack_effect(step.opcode, step.arg, jump=taken), 0)]


def _combine(operation: Callable[[Any, Any], Any] | None, left: Values, right: Values) -> Values:
    if operation is None or (left | right) & UNKNOWN:
        return UNKNOWN
    try:
        values = union(constant(operation(*pair)) for pair in itertools.product(left, right))
    except TypeError:
        return UNKNOWN
    return values if len(values) <= _MAX_COMPUTED else UNKNOWN
