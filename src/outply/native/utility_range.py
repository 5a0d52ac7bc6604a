"""Works out from bytecode the least and the most that `utility()` can return.

Without a ceiling, a forced win proves nothing: some longer line might pay more. Most games return
a few constants, so following sets of values through the code finds the ceiling. Whatever this
does not understand is UNKNOWN, which gives no bound.
"""

import dis
import inspect
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from outply.game import Game
from outply.native.survey import Survey, instructions, is_foreign, nested_code, unwrap

Values = frozenset[Any]
UNKNOWN: Values = frozenset(["unknown"])
_STATE: Values = frozenset(["state"])
_NULL: Values = frozenset(["null"])
_MAX_VALUES = 64
_MAX_CALL_DEPTH = 6
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "^": operator.xor,
}
_NO_EFFECT = ("RESUME", "NOP", "PRECALL", "KW_NAMES", "MAKE_CELL", "COPY_FREE_VARS", "NOT_TAKEN")
_ENDS = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")
_ALWAYS_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
_BACK_DOORS = {"setattr", "__setattr__", "__dict__", "vars", "globals", "exec", "eval"}


@dataclass(frozen=True)
class _Items:
    """A list in this field, at any level."""

    field: str


@dataclass(frozen=True)
class _Table:
    """A tuple of constants."""

    items: Values


@dataclass(frozen=True)
class _Method:
    function: FunctionType


def utility_range(state: Game, survey: Survey, *, fixed_lists: bool) -> tuple[float, float]:
    """Bounds on the value of any position, endless play included.

    With `fixed_lists` the game has compiled: its state changes only where the survey can see.
    """
    function = unwrap(inspect.getattr_static(type(state), "utility"))
    if not isinstance(function, FunctionType):
        return -math.inf, math.inf
    analysis = _Analysis(state, survey, fixed_lists)
    values = analysis.call(function, [_STATE], 0)
    if analysis.read_fields and not survey.names & _BACK_DOORS:
        analysis.follow_assignments()
        values = analysis.call(function, [_STATE], 0)
    elif analysis.read_fields:
        values = UNKNOWN
    if values & UNKNOWN:
        return -math.inf, math.inf
    numbers = [0.0, *(float(value) for value in values if isinstance(value, int | float))]
    return min(numbers), max(numbers)


def _capped(values: Values) -> Values:
    return UNKNOWN if len(values) > _MAX_VALUES or values & UNKNOWN else values


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    else:
        yield from _constant(value)


def _constant(value: Any) -> Values:
    if value is None or type(value) is str:
        return frozenset([None])  # Not a number, so not a utility.
    if type(value) in (int, bool, float) and abs(value) < 1e300:
        return frozenset([value])
    if type(value) is tuple:
        return frozenset([_Table(_capped(frozenset().union(*map(_constant, value))))])
    if isinstance(value, FunctionType) and not is_foreign(value):
        return frozenset([value])
    return UNKNOWN


class _Analysis:
    def __init__(self, state: Game, survey: Survey, fixed_lists: bool) -> None:
        self.read_fields = False
        self._state = state
        self._survey = survey
        self._fixed_lists = fixed_lists
        self._stored: defaultdict[Any, Values] = defaultdict(frozenset)
        """What is assigned to each attribute, each field's items and, under None, any item."""
        self._returns: dict[Any, Values] = {}

    def follow_assignments(self) -> None:
        before = None
        while before != self._stored:
            before, self._returns = self._stored.copy(), {}
            for function in self._survey.functions:
                is_method = any(
                    vars(base).get(function.__name__) is function
                    for base in self._survey.game.__mro__
                )
                for code in nested_code(function.__code__):
                    own = is_method and code is function.__code__
                    self._run(function, code, [_STATE] if own else [], 0)

    def call(self, function: FunctionType, arguments: list[Values], depth: int) -> Values:
        code = function.__code__
        if depth > _MAX_CALL_DEPTH or code.co_flags & inspect.CO_GENERATOR:
            return UNKNOWN
        key = (function, *arguments)
        if key not in self._returns:
            self._returns[key] = self._run(function, code, arguments, depth)
        return self._returns[key]

    def _run(
        self, function: FunctionType, code: CodeType, given: list[Values], depth: int
    ) -> Values:
        """A variable holds all that is ever assigned to it. Only the stack follows the flow."""
        steps = instructions(code)
        place = {step.offset: index for index, step in enumerate(steps)}
        variables: defaultdict[str, Values] = defaultdict(frozenset)
        count = code.co_argcount + code.co_kwonlyargcount
        count += (code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)).bit_count()
        variables.update(dict.fromkeys((*code.co_varnames[:count], *code.co_freevars), UNKNOWN))
        variables.update(zip(code.co_varnames[: code.co_argcount], given, strict=False))
        for inner in itertools.islice(nested_code(code), 1, None):
            rebound = (step.argval for step in instructions(inner) if step.opname == "STORE_DEREF")
            variables.update(dict.fromkeys(rebound, UNKNOWN))
        stacks: dict[int, list[Values]] = {0: []}
        returned: Values = frozenset()
        before = None
        while before != (variables, stacks):
            before = (variables.copy(), dict(stacks))
            for index, step in enumerate(steps):
                # What only an exception reaches starts with an unknown stack.
                stack = list(stacks.get(index, [UNKNOWN] * code.co_stacksize))
                if step.opname in _ENDS:
                    if step.opname.startswith("RETURN"):
                        is_constant = step.opname == "RETURN_CONST"
                        returned |= _constant(step.argval) if is_constant else stack[-1]
                    continue
                if step.opcode in dis.hasjrel:
                    taken = _after_unknown(step, stack, jump=True)
                    _merge(stacks, place[step.argval], taken)
                    if step.opname not in _ALWAYS_JUMPS:
                        _merge(stacks, index + 1, _after_unknown(step, stack, jump=False))
                else:
                    by_keyword = any(
                        s.opname == "KW_NAMES" for s in steps[max(index - 3, 0) : index]
                    )
                    after = self._step(
                        step, stack, variables, function, _MAX_CALL_DEPTH if by_keyword else depth
                    )
                    _merge(stacks, index + 1, after)
        return _capped(returned)

    def _step(
        self,
        step: dis.Instruction,
        stack: list[Values],
        variables: defaultdict[str, Values],
        function: FunctionType,
        depth: int,
    ) -> list[Values]:
        name, argument = step.opname, step.argval
        if name in _NO_EFFECT or name == "EXTENDED_ARG":
            return stack
        stack = [UNKNOWN] * (
            4 + (step.arg or 0) * (name in ("CALL", "COPY", "SWAP")) - len(stack)
        ) + stack
        height = len(stack) + _effect(step)
        if name in ("LOAD_CONST", "LOAD_SMALL_INT"):
            stack.append(_constant(argument))
        elif name.startswith(("LOAD_FAST", "STORE_FAST", "LOAD_DEREF", "STORE_DEREF")):
            names = argument if isinstance(argument, tuple) else (argument,)
            for index, variable in enumerate(names):
                if name.startswith("STORE") and not (index and "LOAD" in name):
                    variables[variable] = _capped(variables[variable] | stack.pop())
                else:
                    stack.append(variables[variable])
        elif name == "LOAD_GLOBAL":
            rebindable = any(
                other.opname == "STORE_GLOBAL" and other.argval == argument
                for known in ([] if self._fixed_lists else self._survey.functions)
                for other in instructions(known.__code__)
            )
            stack.append(
                UNKNOWN if rebindable else _constant(function.__globals__.get(argument, ...))
            )
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            stack.append(self._attribute(argument) if stack.pop() == _STATE else UNKNOWN)
        elif name == "STORE_ATTR":
            _, value = stack.pop(), stack.pop()
            self._stored[argument] = _capped(self._stored[argument] | value)
        elif name == "STORE_SUBSCR":
            _, owner, value = stack.pop(), stack.pop(), stack.pop()
            for target in [atom for atom in owner if isinstance(atom, _Items)] + [None] * (
                owner == UNKNOWN
            ):
                self._stored[target] = _capped(self._stored[target] | value)
        elif name == "BINARY_SUBSCR" or (name == "BINARY_OP" and step.argrepr == "[]"):
            stack.pop()
            stack.append(_capped(frozenset().union(*map(self._items, stack.pop()))))
        elif name == "BINARY_OP":
            right, left = stack.pop(), stack.pop()
            stack.append(_combine(_OPERATORS.get(step.argrepr.rstrip("=")), left, right))
        elif name == "UNARY_NEGATIVE":
            stack.append(_combine(operator.sub, frozenset([0]), stack.pop()))
        elif name == "CALL":
            arguments = [stack.pop() for _ in range(argument)][::-1]
            callees = [value for value in (stack.pop(), stack.pop()) if value != _NULL]
            stack.append(self._results(callees, arguments, depth))
        elif name == "COPY":
            stack.append(stack[-argument])
        elif name == "SWAP":
            stack[-1], stack[-argument] = stack[-argument], stack[-1]
        elif name in ("COMPARE_OP", "IS_OP", "CONTAINS_OP", "UNARY_NOT", "TO_BOOL"):
            stack[height - 1 :] = [frozenset([0, 1])]
        elif name not in ("POP_TOP", "PUSH_NULL"):
            if name == "STORE_SLICE":
                self._stored[None] = UNKNOWN
            return [UNKNOWN] * height
        return stack[:height] + [_NULL] * (height - len(stack))

    def _attribute(self, name: str) -> Values:
        state = self._state
        if name == "turn":
            return self._field(name, frozenset([0, 1]))
        if name in vars(state):
            value = vars(state)[name]
            return self._field(
                name, frozenset([_Items(name)]) if type(value) is list else _constant(value)
            )
        value = inspect.getattr_static(type(state), name, ...)
        if isinstance(value, FunctionType):
            return frozenset([_Method(value)])
        if isinstance(value, property) and isinstance(value.fget, FunctionType):
            return self.call(value.fget, [_STATE], _MAX_CALL_DEPTH)
        return self._field(name, _constant(value))

    def _field(self, name: str, now: Values) -> Values:
        self.read_fields = True
        return _capped(now | self._stored[name])

    def _items(self, owner: Any) -> Values:
        if isinstance(owner, _Table):
            return owner.items | {owner}
        if not isinstance(owner, _Items) or not self._fixed_lists:
            return UNKNOWN
        now = frozenset(_leaves(vars(self._state)[owner.field]))
        return now | {owner} | self._stored[owner] | self._stored[None]

    def _results(self, callees: list[Values], arguments: list[Values], depth: int) -> Values:
        if len(callees) != 1:
            return UNKNOWN
        results: Values = frozenset()
        for callee in callees[0]:
            if isinstance(callee, _Method):
                results |= self.call(callee.function, [_STATE, *arguments], depth + 1)
            elif isinstance(callee, FunctionType):
                results |= self.call(callee, arguments, depth + 1)
            else:
                return UNKNOWN
        return _capped(results)


def _combine(operation: Callable[[Any, Any], Any] | None, left: Values, right: Values) -> Values:
    if operation is None or (left | right) & UNKNOWN:
        return UNKNOWN
    try:
        return _capped(frozenset(itertools.starmap(operation, itertools.product(left, right))))
    except (TypeError, OverflowError):
        return UNKNOWN


def _effect(step: dis.Instruction, jump: bool | None = None) -> int:
    if step.opname == "CALL":  # Python 3.11 counts the arguments against PRECALL.
        return -1 - int(step.argval)
    return dis.stack_effect(step.opcode, step.arg, jump=jump)


def _after_unknown(step: dis.Instruction, stack: list[Values], *, jump: bool) -> list[Values]:
    height = max(len(stack) + _effect(step, jump), 0)
    if "JUMP" in step.opname:
        return stack[:height]
    return [UNKNOWN] * height


def _merge(stacks: dict[int, list[Values]], index: int, stack: list[Values]) -> None:
    known = stacks.get(index)
    if known is None:
        stacks[index] = stack
    else:
        pairs = zip(reversed(known), reversed(stack), strict=False)
        stacks[index] = [_capped(one | other) for one, other in pairs][::-1]
