"""Operators and universal functions on scalars and arrays, with broadcasting."""

import operator
from typing import Any

import numpy as np

from outply.native.compiler.lib.arrays import kinds, shapes, ufuncs
from outply.native.compiler.lib.arrays.scalars import NUMBERS, Operand, Scalar, box, scalar
from outply.native.compiler.lib.arrays.storage import SEQUENCES, Array, new, operand, renamed
from outply.native.compiler.lib.intrinsics import dispatch, fold, models, shared, trap

_ARITHMETIC: dict[str, Any] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.divide,
}
_ARITHMETIC |= {"floordiv": np.floor_divide, "mod": np.remainder, "pow": np.power}
_ARITHMETIC |= {"lshift": np.left_shift, "rshift": np.right_shift}
_ARITHMETIC |= {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
_OTHERS: dict[str, Any] = {"eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal}
_OTHERS |= {"gt": np.greater, "ge": np.greater_equal}
_OTHERS |= {"neg": np.negative, "pos": np.positive, "invert": np.invert, "abs": np.absolute}


def unary(one: Any, ufunc: Any) -> Any:
    kind = fold(ufuncs.result_kind, ufunc, one.kind)
    if isinstance(one, Scalar):
        return box(ufuncs.of_one(ufunc, one.raw, one.kind), kind)
    made = new(kind, one.dims).follow(one)
    for at in range(made.count):
        made.items[at] = ufuncs.of_one(ufunc, one.at(at), one.kind)
    return made


def binary(ufunc: Any, one: Any, other: Any) -> Any:
    if isinstance(one, NUMBERS) and isinstance(other, NUMBERS):
        return _of_numbers(ufunc, one, other)
    return for_pair(_of_operands, operand(one), operand(other), ufunc)


def for_pair(function: Any, ones: Any, others: Any, *rest: Any) -> Any:
    """`dispatch`, on two values."""
    return dispatch(_with_first, ones, function, others, rest)


def _with_first(one: Any, function: Any, others: Any, rest: Any) -> Any:
    return dispatch(lambda other: function(one, other, *rest), others)


@shared
def _of_numbers(ufunc: Any, one: Any, other: Any) -> Any:
    return for_pair(_of_operands, dispatch(scalar, one), dispatch(scalar, other), ufunc)


def _of_operands(one: Any, other: Any, ufunc: Any) -> Any:
    first, second, kind = fold(ufuncs.signature, ufunc, one.kind, other.kind)
    if isinstance(one, Scalar) and isinstance(other, Scalar):
        return box(ufuncs.of_two(ufunc, one.raw, one.kind, other.raw, other.kind), kind)
    made = new(kind, shapes.broadcast(one.dims, other.dims)).follow(one, other)
    if isinstance(one, Array) and isinstance(other, Array):
        one, other = one.spread(made.dims), other.spread(made.dims)
    elif not made.count:  # NumPy minds a Python int that does not fit, even with nothing to do.
        number, wanted = (one, first) if isinstance(one, Scalar) else (other, second)
        kinds.cast(number.raw, number.kind, wanted)
    for at in range(made.count):
        made.items[at] = ufuncs.of_two(ufunc, one.at(at), one.kind, other.at(at), other.kind)
    return made


def _define(name: str, ufunc: Any) -> None:
    is_equality, repeats = name in ("eq", "ne"), name == "mul"

    def alone(self: Any) -> Any:
        return unary(self, ufunc)

    def forward(self: Any, other: Any) -> Any:
        if isinstance(self, Scalar):
            if isinstance(other, NUMBERS):
                return _of_numbers(ufunc, self, other)
            if is_equality and (other is None or isinstance(other, str)):
                return fold(_against, name, self.kind, None if other is None else "")
            if repeats and isinstance(other, (str, SEQUENCES)):
                return NotImplemented
        return binary(ufunc, self, other)

    def reflected(self: Any, other: Any) -> Any:
        return binary(ufunc, other, self)

    def in_place(self: Any, other: Any) -> Any:
        dispatch(_store, binary(ufunc, self, other), self)
        return self

    setattr(Operand, f"__{name}__", alone if ufunc.nin == 1 else forward)
    if name in _ARITHMETIC:
        setattr(Operand, f"__r{name}__", reflected)
        setattr(Array, f"__i{name}__", in_place)


def _against(name: str, kind: Any, other: Any) -> Any:
    """Python runs this. Whether the answer is its bool or NumPy's depends on the version."""
    return getattr(operator, name)(kind(0), other)


def _store(result: Any, target: Any) -> None:
    if not fold(np.can_cast, result.kind, target.kind, "same_kind"):
        trap("changes an array in place with numbers of another kind", "Use astype() first.")
    if result.dims != target.dims or target.is_locked:
        raise ValueError
    for at in range(target.count):
        target.items[target.offset(at)] = kinds.cast(result.items[at], result.kind, target.kind)


def _model(ufunc: Any) -> None:
    def ufunc_of_one(x: Any) -> Any:
        return dispatch(unary, operand(x), ufunc)

    def ufunc_of_two(x1: Any, x2: Any) -> Any:
        return binary(ufunc, x1, x2)

    models(ufunc)(renamed(ufunc_of_one if ufunc.nin == 1 else ufunc_of_two, ufunc.__name__))


for _name, _ufunc in (_ARITHMETIC | _OTHERS).items():
    _define(_name, _ufunc)
for _ufunc in ufuncs.KERNELS:
    _model(_ufunc)


@models(np.where)
def _where(condition: Any, *choices: Any) -> Any:
    if not len(choices):
        return np.nonzero(condition)
    one, other = choices
    return for_pair(_chosen, operand(one), operand(other), operand(condition))


def _chosen(one: Any, other: Any, conditions: Any) -> Any:
    def by(condition: Any) -> Any:
        kind = fold(kinds.promoted, one.kind, other.kind)
        dims = shapes.broadcast(condition.dims, shapes.broadcast(one.dims, other.dims))
        made, flags = new(kind, dims).follow(condition, one, other), condition.spread(dims)
        ones, others = one.spread(dims), other.spread(dims)
        for at in range(made.count):
            if_true = kinds.cast(ones.at(at), one.kind, kind)
            if_false = kinds.cast(others.at(at), other.kind, kind)
            made.items[at] = if_true if flags.at(at) != 0 else if_false
        return made

    return dispatch(by, conditions)


@models(np.clip)
def _clip(a: Any, a_min: Any, a_max: Any) -> Any:
    if not isinstance(a, Operand):
        a = np.positive(a)  # A Python number here does not take the type of the bounds.
    low = a if a_min is None else np.maximum(a, a_min)
    return +low if a_max is None else np.minimum(low, a_max)


Operand.clip = _clip
