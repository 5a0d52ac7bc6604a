"""Works out which of Python's and NumPy's scalar types each variable of the rules may hold.

Compiled code has one kind of int, but in Python an `int8` stays one wherever it goes, and makes
one of each int that it meets. So the types are followed through variables, calls, lists and fields,
and each operation is tried on samples of them. The answer may name too many types, never too few.
"""

import collections
import functools
import itertools
import operator
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numba.core import ir, types

from outply.core.reachability.introspection import lookup
from outply.native.compiler.numba_based import editing, guards, sequences
from outply.native.compiler.numba_based.build import Revised, active
from outply.native.compiler.numba_based.containers import Held, View
from outply.native.compiler.numba_based.editing import is_expression
from outply.native.compiler.numba_based.intrinsics import INT_METHODS, Choice, replacement
from outply.native.compiler.numba_based.operations import present
from outply.native.compiler.numba_based.records import Assignment
from outply.native.compiler.numba_based.routines import Routine, Specialisation
from outply.native.compiler.numba_based.sinks import SINK
from outply.native.compiler.numba_based.types import MIXED, CalleeType, Pointer
from outply.native.reachability import unwrap

Kinds = frozenset[type]

_NONE: Kinds = frozenset()
_PYTHON: Kinds = frozenset({bool, int, float})
_SEQUENCE = View | Held | types.List | types.BaseTuple
_DTYPES = r"\b(?:bool|u?int\d+|float\d+)\b"
_MOVES = "the moves"
_COUNTING = {"sum", "trace", "cumsum", "prod", "argmax", "argmin", "argsort", "argwhere"}
_COUNTING |= {"count_nonzero", "nonzero", "flatnonzero"}
_SAMPLED = {
    replacement(float): float,
    INT_METHODS["bit_length"]: operator.methodcaller("bit_length"),
    INT_METHODS["bit_count"]: operator.methodcaller("bit_count"),
}


def settle() -> None:
    """Start again if some statement that was compiled without a limit needs one."""
    build = active()
    held = any(slot.shape.numpy_scalars for slot in build.layout.slots.values())
    if not (build.checked and (held or build.meets_numpy)):
        return
    known = build.guesses.limits
    needed = {site: kinds for site, kinds in _Flow().limits().items() if kinds - known[site]}
    for site, kinds in needed.items():
        known[site] |= kinds
    if needed:
        raise Revised


class _Flow:
    def __init__(self) -> None:
        self._held: dict[Any, Kinds] = collections.defaultdict(frozenset)
        self._limits: dict[Any, Kinds] = collections.defaultdict(frozenset)
        self._changed = True
        for name, kinds in active().numpy_scalars.items():
            self._held["attribute", name] = kinds
        for name, slot in active().layout.slots.items():
            self._held["attribute", name] |= slot.shape.numpy_scalars

    def limits(self) -> dict[Any, Kinds]:
        """For each statement, the NumPy types that its numbers must fit."""
        every = active().specialisations.values()
        lowered = [each for each in every if isinstance(each, Specialisation) and each.typed]
        while self._changed:
            self._changed = False
            for each in lowered:
                self._function = each.owner.function, each.arguments
                self._typed = each.typed
                follows = each.owner.is_rules or each.owner.function is sequences.total
                for self._site, statement in guards.sites(each.typed.func_ir):
                    if follows:
                        self._follow(statement)
                    elif is_expression(call := getattr(statement, "value", None), "call"):
                        self._enter(call, lambda _: self._held[_MOVES])
        return self._limits

    def _add(self, node: Any, kinds: Kinds) -> None:
        if not kinds <= self._held[node]:
            self._held[node] |= kinds
            self._changed = True

    def _type(self, variable: Any) -> Any:
        return self._typed.typemap[variable.name]

    def _kinds(self, variable: Any) -> Kinds:
        typ = self._type(variable)
        shared = (self._held[holder] for holder in _holders(typ))
        return _possible(typ, self._held[self._function, variable.name].union(*shared))

    def _union(self, variables: Iterable[Any]) -> Kinds:
        return _NONE.union(*map(self._kinds, variables))

    def _follow(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            kinds = self._value(statement.value, self._type(statement.target))
            self._add((self._function, statement.target.name), kinds)
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self._index(statement.target, getattr(statement, "index_var", statement.index))
            self._put([statement.target], self._kinds(statement.value))
            if isinstance(self._type(statement.target), types.Array):
                self._limit(self._kinds(statement.target))
        elif isinstance(statement, ir.Return):
            self._give(statement.value)

    def _give(self, variable: Any) -> Kinds:
        self._add((self._function, "return"), self._kinds(variable))
        if self._function[0].__name__ in ("playout_move", "symmetries"):
            self._add(_MOVES, self._kinds(variable))
        return _NONE

    def _put(self, containers: Iterable[Any], kinds: Kinds) -> None:
        for container in containers:
            for holder in _holders(self._type(container)):
                self._add(holder, kinds)

    def _limit(self, kinds: Iterable[type]) -> None:
        self._limits[self._site] |= frozenset(kinds) - _PYTHON - {np.float64}

    def _value(self, value: Any, typ: Any) -> Kinds:
        if isinstance(value, ir.Var):
            return self._kinds(value)
        if isinstance(value, ir.Yield):
            return self._give(value.value)
        if isinstance(value, ir.Arg):
            return self._held[self._function, value.index] | _python_kinds(typ)
        if not isinstance(value, ir.Expr):
            if type(value.value) in _PYTHON:
                return frozenset({type(value.value)})
            return _python_kinds(typ) | getattr(value.value, "numpy_scalars", _NONE)
        if value.op == "getattr":
            return self._attribute(value.value, value.attr, typ)
        if value.op == "call":
            return self._call(value, typ)
        if value.op in ("getitem", "static_getitem"):
            self._index(value.value, value.index if value.op == "getitem" else value.index_var)
            if value.index == 0 and self._is_enumerated(value.value):
                return frozenset({int})
            return self._kinds(value.value) | (
                _NONE if isinstance(self._type(value.value), types.Array) else _python_kinds(typ)
            )
        operation, operands = guards.operation_of(value, self._typed.typemap)
        if value.op in ("binop", "inplace_binop", "unary"):
            if all(_is_numeric(self._type(each)) for each in operands):
                if operation is not operator.contains:
                    return self._sample(operation, operands)
            if isinstance(typ, types.Boolean):
                self._compare(operation, operands)
                return frozenset({bool})
            if operation in (operator.mul, operator.imul):
                for times in operands:
                    self._index(None, times)
            self._put(operands[:1] if value.op == "inplace_binop" else (), self._union(operands))
        return self._union(value.list_vars())

    def _compare(self, operation: Any, operands: list[Any]) -> None:
        """NumPy compares its scalar with each item of a sequence, and a float32 in 32 bits."""
        self._limit(self._union(operands) & {np.float32})
        scalars = [each for each in operands if _is_numeric(self._type(each))]
        has_items = any(isinstance(self._type(each), _SEQUENCE) for each in operands)
        if operation in guards.COMPARISONS and has_items and self._union(scalars) - _PYTHON:
            self._limit({guards.Unlike})

    def _index(self, owner: Any, index: Any) -> None:
        """NumPy's bool is no index."""
        if isinstance(index, ir.Var) and isinstance(self._type(index), types.Boolean):
            if owner is None or not str(self._type(owner)).startswith("dict"):
                self._sample(operator.index, [index])

    def _is_enumerated(self, pair: Any) -> bool:
        """Whether this is what `enumerate` gives, whose count is none the narrower for its item."""
        for op in ("exhaust_iter", "pair_first", "iternext"):
            source = editing.definition(self._typed.func_ir, pair)
            if not is_expression(source, op):
                return False
            pair = source.value
        return isinstance(self._type(pair), types.EnumerateType)

    def _attribute(self, owner: Any, name: str, typ: Any) -> Kinds:
        if isinstance(self._type(owner), types.Array):
            return _python_kinds(typ) if name in ("shape", "size", "ndim") else self._kinds(owner)
        kinds = self._kinds(owner) | self._held["attribute", name] | _python_kinds(typ)
        for kind in (type(active().state), *active().rules.classes):
            if isinstance(getter := lookup(kind, name), property):
                function = unwrap(getter), (present(self._type(owner)),)
                self._add((function, 0), self._kinds(owner))
                kinds |= self._held[function, "return"]
        return kinds

    def _enter(self, call: Any, kinds_of: Any) -> Any:
        """Pass arguments to a function that is followed. Returns that function, or None."""
        called, signature = self._type(call.func), self._typed.calltypes.get(call)
        if not isinstance(called, CalleeType) or signature is None:
            return None
        routine, arguments = called.callee, signature.as_function().args
        routine = routine.routine(arguments) if isinstance(routine, Choice) else routine
        if not isinstance(routine, Routine):
            return None
        if not (routine.is_rules or routine.function is sequences.total):
            return None
        function = routine.function, tuple(arguments)
        given = [call.func] * (called.receiver is not None) + list(call.args)
        for place in range(len(arguments)):
            rest = [each for _, each in call.kws] + [call.vararg] * (call.vararg is not None)
            for variable in given[place : place + 1] or rest:
                self._add((function, place), kinds_of(variable))
        return function

    def _call(self, call: Any, typ: Any) -> Kinds:
        if function := self._enter(call, self._kinds):
            return self._held[function, "return"]
        operation, operands = guards.operation_of(call, self._typed.typemap)
        every = self._union(call.list_vars())
        if isinstance(operation, Assignment):
            self._add(("attribute", operation.name), self._kinds(operands[1]))
            return _NONE
        if name := guards.numpy_name(operation):
            return self._numpy(name, operation, operands, every - _PYTHON, typ)
        if operation in (len, bool):
            return _python_kinds(typ)
        is_sampled = operation in (*_SAMPLED, abs, divmod, int, range, round)
        if is_sampled or getattr(operation, "__module__", "") == "math":
            return self._sample(_SAMPLED.get(operation, operation), operands)
        if isinstance(operation, guards.Compensation):
            self._limit(self._kinds(operands[-1]) - _PYTHON and {guards.Unlike})
        elif typ == types.none or SINK in map(self._receiver, call.list_vars()):
            self._put(call.list_vars(), every)
        elif _is_numeric(typ):
            self._compare(operation, operands)
        return every | _python_kinds(typ)

    def _receiver(self, variable: Any) -> Any:
        return getattr(self._type(variable), "receiver", self._type(variable))

    def _numpy(self, name: str, operation: Any, operands: Any, every: Kinds, typ: Any) -> Kinds:
        if name in ("abs", "absolute", "sign"):
            return self._sample(operation, operands) | {np.int64}
        made = frozenset(np.dtype(each).type for each in re.findall(_DTYPES, str(typ)))
        if name in _COUNTING:
            self._limit({guards.Unlike} if np.float32 in every else ())
            self._limit({np.uint32} if "u" in (np.dtype(each).kind for each in every) else ())
            return made
        if name == "astype" or isinstance(operation, type):
            every = _NONE
        if name in guards.FILLING:
            self._limit((made | every) - {np.bool_})
        return made | every

    def _sample(self, operation: Any, operands: list[Any]) -> Kinds:
        choices = [self._kinds(each) for each in operands]
        results = _NONE.union(*(_results(operation, each) for each in itertools.product(*choices)))
        if operation in guards.COMPARISONS:
            self._limit(_NONE.union(*choices) & {np.float32})
        else:
            self._limit(results)
        return results - {guards.Unlike}


@functools.cache
def _results(operation: Any, kinds: tuple[type, ...]) -> Kinds:
    """The types that an operation gives."""
    if operation in (operator.is_, operator.is_not):
        return frozenset({bool, guards.Unlike} if np.bool_ in kinds else {bool})
    if operation is operator.invert and kinds == (bool,):  # Python would warn.
        return frozenset({int})
    try:
        with np.errstate(all="ignore"):
            result = operation(*(kind(1) for kind in kinds))
    except (ArithmeticError, ValueError):  # A function of `math` that is not defined at 1.
        return frozenset({float})
    except (TypeError, AttributeError):
        return frozenset({guards.Unlike})
    result = result[0] if isinstance(result, tuple) else result
    return frozenset({int if isinstance(result, range) else type(result)})


def _is_numeric(typ: Any) -> bool:
    typ = present(typ)
    return typ == MIXED or isinstance(typ, types.Number | types.Boolean | types.Array)


@functools.lru_cache(maxsize=1024)
def _holders(typ: Any) -> list[Any]:
    """What a value shares with others: the fields that it is part of, and each type of list."""
    if SINK in (typ, getattr(typ, "receiver", None)):
        return [_MOVES]
    fields = [("attribute", name) for name in re.findall(r"<(\w+)\|", str(typ))]
    return fields + re.findall(r"list\((?!list)\w+", str(typ).replace("Literal[int]", "int64"))


def _python_kinds(typ: Any) -> Kinds:
    """A compiled float may be an int in Python."""
    text = "" if isinstance(typ, types.Callable) else str(typ)
    found: dict[type, bool] = {bool: "bool" in text, float: "float" in text}
    found[int] = re.search("int|float|symbol|mixed|range", text) is not None
    return frozenset(kind for kind, is_there in found.items() if is_there)


def _possible(typ: Any, kinds: Kinds) -> Kinds:
    """Of the kinds that flow together in tuples and lists, those that a variable can hold."""
    typ = present(typ)
    is_array = isinstance(typ, types.Array)
    typ = typ.dtype if is_array else types.int64 if typ == MIXED else typ
    if not isinstance(typ, types.Number | types.Boolean):
        return _NONE if isinstance(typ, Pointer) else kinds
    own = np.dtype(str(typ))
    if is_array or own.name not in ("bool", "int64", "float64"):
        kinds = kinds - _PYTHON | {own.type}
    return frozenset(kind for kind in kinds if np.can_cast(kind, own))
