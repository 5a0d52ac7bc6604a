"""Range analysis of `utility()`: the least and the most that the rules' code can return.

Without a ceiling a forced win proves little, since some longer line might pay more. Most games
return a few constants, or a field that is only ever given a few.

It is abstract interpretation of bytecode, over sets of possible values. Whatever is not understood
gives UNKNOWN, so a new Python version can only lose precision.
"""

import dis
import inspect
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from outply.core.game import Game
from outply.core.reachability.bytecode import instructions, nested_code
from outply.core.reachability.introspection import lookup, plain_bytes
from outply.core.reachability.purity import REFLECTION, is_foreign
from outply.native.reachability import RulesAnalysis

Values = frozenset[Any]
NOTHING: Values = frozenset()
UNKNOWN: Values = frozenset(["unknown"])
_NULL: Values = frozenset(["null"])
_MAX_VALUES = 64
_MAX_COMPUTED = 4
"""A counter gains one value with each pass over the code, so it is given up on early."""
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "^": operator.xor}
_PROLOGUE = ("RESUME", "MAKE_CELL", "COPY_FREE_VARS")
_NO_EFFECT = (*_PROLOGUE, "NOP", "PRECALL", "NOT_TAKEN", "EXTENDED_ARG")
_TESTS = ("COMPARE_OP", "IS_OP", "CONTAINS_OP", "UNARY_NOT", "TO_BOOL")
_ALWAYS_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
_STATE: Values = frozenset(["state"])
_MAX_CALL_DEPTH = 6
_ANALYSES_KEPT = 256
_analyses: dict[tuple[str, bool], "_Analysis"] = {}


@dataclass(frozen=True)
class _Table:
    """A tuple of constants."""

    items: Values


@dataclass(frozen=True)
class _Items:
    """A list in this field, at any level."""

    field: str


@dataclass(frozen=True)
class _Method:
    function: Any


def union(sets: Iterable[Values]) -> Values:
    values = NOTHING.union(*sets)
    return UNKNOWN if len(values) > _MAX_VALUES or values & UNKNOWN else values


def constant(value: Any) -> Values:
    if value is None or type(value) is str:
        return frozenset([None])  # All that matters is that it is not a number.
    if type(value) in (int, bool, float) and abs(value) < 1e300:
        return frozenset([value])
    if type(value) is tuple:
        return frozenset([_Table(union(map(constant, value)))])
    if isinstance(value, FunctionType) and not is_foreign(value):
        return frozenset([value])
    return UNKNOWN


def utility_range(state: Game, rules: RulesAnalysis, has_fixed_lists: bool) -> tuple[float, float]:
    """Bounds on the value of any position that `state` leads to, endless play included."""
    may_reflect = rules.reflects and not has_fixed_lists
    if rules.unknown or may_reflect or rules.assigned & {"utility", "__class__"}:
        return -math.inf, math.inf
    analysis = _analyses.get(key := (rules.digest, has_fixed_lists))
    if analysis is None or not analysis.holds_for(state):
        if len(_analyses) >= _ANALYSES_KEPT:
            _analyses.clear()
        analysis = _analyses[key] = _Analysis(state, rules, has_fixed_lists)
    if analysis.utilities == UNKNOWN:
        return -math.inf, math.inf
    numbers = [0.0, *(float(each) for each in analysis.utilities if isinstance(each, int | float))]
    return min(numbers), max(numbers)


class _Analysis:
    """Of the whole of a game's rules. A field may hold what it holds now, or is ever assigned."""

    def __init__(self, state: Game, rules: RulesAnalysis, has_fixed_lists: bool) -> None:
        self._state = state
        self._rules = rules
        self._has_fixed_lists = has_fixed_lists
        self._assigned: defaultdict[str | _Items | None, Values] = defaultdict(frozenset)
        """By attribute, by the field of a list's items or, under None, to any item."""
        self._read: dict[str | _Items, Values] = {}
        self._results: dict[Any, Values] = {}
        self._depth = 0
        self._trusts_fields = False
        utility = _Method(lookup(type(state), "utility"))
        self.utilities = self.call(utility, [])
        if self.utilities == UNKNOWN and (has_fixed_lists or _sees_every_assignment(state, rules)):
            self._trusts_fields = True
            self._follow_assignments()
            self.utilities = self.call(utility, [])

    def holds_for(self, state: Game) -> bool:
        """Whether another state's fields can come to hold just what this one's can."""
        if self._trusts_fields and not self._has_fixed_lists and not _is_plain_data(state):
            return False
        return all(self._possible(state, place) == self._read[place] for place in self._read)

    def _follow_assignments(self) -> None:
        methods = {id(x) for base in self._rules.game.__mro__ for x in vars(base).values()}
        before = None
        while before != self._assigned:
            before, self._results = self._assigned.copy(), {}
            for function in self._rules.functions:
                for code in nested_code(function.__code__):
                    if any(x.opname.startswith(("STORE_A", "STORE_S")) for x in instructions(code)):
                        is_method = code is function.__code__ and id(function) in methods
                        _Flow(self, function, code, [_STATE] if is_method else []).returned()

    def _possible(self, state: Game, place: str | _Items) -> Values:
        if isinstance(place, _Items):
            now = union(_leaves(vars(state).get(place.field, ...)))
            return union((now, frozenset([place]), self._assigned[place], self._assigned[None]))
        value = vars(state).get(place, lookup(type(state), place))
        is_list_field = type(value) is list and place in vars(state)
        now = frozenset([_Items(place)]) if is_list_field else constant(value)
        return union((frozenset([0, 1]) if place == "turn" else now, self._assigned[place]))

    def _read_field(self, place: str | _Items) -> Values:
        if not self._trusts_fields:
            return UNKNOWN
        values = self._read[place] = self._possible(self._state, place)
        return values

    def global_value(self, function: FunctionType, name: str) -> Values:
        value = function.__globals__.get(name, ...)
        is_fixed = self._has_fixed_lists or self._trusts_fields or callable(value)
        is_fixed &= name not in self._rules.rebound | self._rules.assigned
        return constant(value) if is_fixed else UNKNOWN

    def attribute(self, owner: Values, name: str) -> Values:
        if owner != _STATE:
            return UNKNOWN if owner else NOTHING
        value = None if name in vars(self._state) else lookup(type(self._state), name)
        if isinstance(value, FunctionType | property) and name in self._rules.assigned:
            return UNKNOWN
        if isinstance(value, FunctionType):
            return frozenset([_Method(value)])
        if isinstance(value, property):
            return self.call(_Method(value.fget), [])
        return self._read_field(name)

    def item(self, owner: Any) -> Values:
        """A slice is an item too, as far as bytecode shows, so the owner is among the results."""
        if isinstance(owner, _Table):
            return union((owner.items, frozenset([owner])))
        # Only compiled lists are sure to change by assignment alone.
        is_followed = isinstance(owner, _Items) and self._has_fixed_lists
        return self._read_field(owner) if is_followed else UNKNOWN

    def call(self, callee: Any, arguments: list[Values]) -> Values:
        if isinstance(callee, _Method):
            callee, arguments = callee.function, [_STATE, *arguments]
        is_plain = isinstance(callee, FunctionType) and not inspect.isgeneratorfunction(callee)
        if not is_plain or self._depth > _MAX_CALL_DEPTH:
            return UNKNOWN
        key = (callee, *arguments)
        if key not in self._results:
            self._depth += 1
            self._results[key] = _Flow(self, callee, callee.__code__, arguments).returned()
            self._depth -= 1
        return self._results[key]

    def assign_attribute(self, name: str, values: Values) -> None:
        if self._trusts_fields:
            self._assigned[name] = union((self._assigned[name], values))

    def assign_item(self, owner: Values, values: Values) -> None:
        for place in owner if self._trusts_fields else ():
            place = place if isinstance(place, _Items) else None
            self._assigned[place] = union((self._assigned[place], values))


def _leaves(value: Any) -> Iterator[Values]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    else:
        yield constant(value)


def _sees_every_assignment(state: Game, rules: RulesAnalysis) -> bool:
    """Interpreted rules might hand the state to code that the analysis does not know."""
    # Unlike the user's own, outply's reflection does not count in `reflects`.
    is_direct = rules.names.isdisjoint(REFLECTION) and not rules.rebound
    return rules.is_whole and is_direct and _is_plain_data(state)


def _is_plain_data(state: Game) -> bool:
    return plain_bytes(vars(state)) is not None


class _Flow:
    """The analysis of some code of one function. Arguments beyond those given are unknown.

    A variable holds all that is ever assigned to it; only the stack follows the flow of control.
    """

    def __init__(
        self, rules: _Analysis, function: FunctionType, code: CodeType, given: list[Values]
    ) -> None:
        self._rules = rules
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

    def returned(self) -> Values:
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
        name, argument, rules = step.opname, step.argval, self._rules
        if name in ("LOAD_CONST", "LOAD_SMALL_INT"):
            stack.append(constant(argument))
        elif name.startswith(("LOAD_FAST", "STORE_FAST", "LOAD_DEREF", "STORE_DEREF")):
            variables = argument if isinstance(argument, tuple) else (argument,)
            self._move_variables(name, variables, stack)
        elif name == "LOAD_GLOBAL":
            stack += [rules.global_value(self._function, argument), *[_NULL] * (_effect(step) - 1)]
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            stack += [rules.attribute(_pop(stack), argument), *[_NULL] * _effect(step)]
        elif name == "STORE_ATTR":
            _pop(stack)
            rules.assign_attribute(argument, _pop(stack))
        elif name == "STORE_SUBSCR":
            _pop(stack)
            rules.assign_item(_pop(stack), _pop(stack))
        elif name == "BINARY_SUBSCR" or (name == "BINARY_OP" and step.argrepr == "[]"):
            _pop(stack)
            stack.append(union(map(rules.item, _pop(stack))))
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
                rules.assign_item(UNKNOWN, UNKNOWN)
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
            stack.append(union(self._rules.call(callee, arguments) for callee in callees[0]))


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
