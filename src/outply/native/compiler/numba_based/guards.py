"""Checks around a statement, which trap wherever compiled numbers would differ from Python's."""

import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.core.typing import signature as make_signature

from outply.native.compiler.numba_based.build import active
from outply.native.compiler.numba_based.types import (
    MIXED,
    Callee,
    CalleeType,
    is_integer,
    plain,
    word,
)
from outply.native.refusal import Refusal

COMPARISONS = {
    operator.lt: "<",
    operator.le: "<=",
    operator.eq: "==",
    operator.ne: "!=",
    operator.ge: ">=",
    operator.gt: ">",
}
_EXACT = 1 << 53
"""A float holds every int up to here. No larger int is let into one."""
_ARITHMETIC = (operator.add, operator.sub, operator.mul, operator.floordiv, operator.pow)
_NOT_ON_ARRAYS = (operator.pow, operator.floordiv, operator.lshift, operator.rshift)
_ITEMS = types.IterableType | types.BaseTuple
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)
_MATH = {
    *("ceil", "floor", "trunc", "fabs", "gcd", "isfinite", "isinf", "isnan", "copysign"),
    *("sqrt", "pow", "exp", "expm1", "log", "log10", "log1p", "log2", "erf", "erfc"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
}
"""Those that Python leaves to the C library, as compiled code does."""
FILLING = {
    *("array", "asarray", "astype", "arange", "fill", "full", "full_like"),
    *("where", "maximum", "minimum", "int8", "int16", "int32", "int64", "uint8", "uint16"),
    *("uint32", "float32", "float64"),
}
_NUMPY = {
    *FILLING,
    *("zeros", "zeros_like", "ones", "ones_like", "copy", "flatten", "ravel", "reshape"),
    *("transpose", "flip", "fliplr", "flipud", "rot90", "diag", "concatenate", "sort"),
    *("all", "any", "array_equal", "logical_and", "logical_or", "logical_not", "unique"),
    *("count_nonzero", "nonzero", "flatnonzero", "argwhere", "argmax", "argmin"),
    *("max", "min", "amax", "amin", "abs", "absolute", "sign", "sum", "trace"),
}
"""Those that move, compare or count items. Numba's others round or wrap in their own ways."""
_WRAPS = (
    "a NumPy number overflows or rounds, or is a bool that is used as a number",
    "Take int() or float() of the array's item first.",
)
_TOO_LARGE = "an int beyond 2**53 stands beside floats", "Use only ints, or only floats."
_NOT_AN_INT = "what may be a float is used as an int", "Keep each variable to one kind of number."
_EDGE = "a number is at the edge of what compiled code holds", "Use smaller numbers."


class Unlike:
    """In place of a NumPy type, for an operation that would not be Python's on any value."""


def sites(function_ir: Any) -> Iterator[tuple[Any, Any]]:
    """Each statement, with a name that it keeps in the next attempt at compiling."""
    blocks = (block.body for _, block in sorted(function_ir.blocks.items()))
    found = [each for body in blocks for each in body if not isinstance(each, ir.Del)]
    for place, statement in enumerate(found):
        yield (function_ir.func_id.code, len(found), place), statement


def operation_of(value: Any, typemap: Any) -> tuple[Any, list[Any]]:
    """The operator or the function of an expression, and its operands. A method is its name."""
    op = value.op if isinstance(value, ir.Expr) else None
    if op in ("binop", "inplace_binop"):
        return value.fn if op == "binop" else value.immutable_fn, [value.lhs, value.rhs]
    if op == "unary":
        return value.fn, [value.value]
    if op != "call":
        return None, []
    called, operands = typemap[value.func.name], [*value.args, *dict(value.kws).values()]
    if isinstance(called, CalleeType):
        return called.callee, operands
    if isinstance(called, types.NumberClass):
        return np.dtype(str(called.instance_type)).type, operands
    key = getattr(called, "typing_key", None)
    if isinstance(called, types.BoundFunction):
        is_numpy = isinstance(called.this, types.Array | types.Number)
        name = key[-1] if isinstance(key, tuple) else str(key).rpartition(".")[2]
        return name if is_numpy else None, operands
    return key, operands


def numpy_name(operation: Any) -> str | None:
    if isinstance(operation, str):
        return operation
    module = getattr(operation, "__module__", None) or ""
    is_numpy = module.startswith("numpy") or isinstance(operation, np.ufunc)
    return operation.__name__ if is_numpy else None


def _float(number: float) -> Any:
    return llvm.Constant(llvm.DoubleType(), number)


def _size(builder: Any, number: Any) -> Any:
    return builder.call(builder.module.declare_intrinsic("llvm.fabs", [number.type]), [number])


def _is_outside(builder: Any, number: Any, low: int, high: int) -> Any:
    return builder.icmp_unsigned(">", builder.sub(number, word(low)), word(high - low))


class Guards:
    """For one function that is being lowered."""

    def __init__(self, lowering: Any) -> None:
        self._lowering = lowering
        self._context = context = lowering.context
        self._truncates = False
        known = active().guesses.limits
        self._limits = {
            id(statement): known[site]
            for site, statement in (sites(lowering.func_ir) if known else ())
            if known.get(site)
        }
        context.cast = self._cast

    @property
    def _builder(self) -> Any:
        return self._lowering.builder

    def _trap(self, condition: Any, why: tuple[str, str]) -> None:
        active().trap_if(self._context, self._builder, condition, *why)

    def _cast(self, builder: Any, value: Any, source: Any, target: Any) -> Any:
        """Every conversion comes here, be it of an operand, a variable, an item or a field."""
        if builder is self._builder:
            if source == types.int64 and isinstance(target, types.Float):
                if not (isinstance(value, llvm.Constant) and abs(value.constant) <= _EXACT):
                    self._trap(_is_outside(builder, value, -_EXACT, _EXACT), _TOO_LARGE)
            elif isinstance(source, types.Float) and isinstance(target, types.Integer):
                if not self._truncates:
                    self._trap(cgutils.true_bit, _NOT_AN_INT)
        return type(self._context).cast(self._context, builder, value, source, target)

    def _number(self, variable: Any) -> tuple[Any, Any]:
        """A variable as an int64, a float64 or a sequence, and which it is."""
        typ = plain(self._lowering.typeof(variable.name))
        typ = typ.type if isinstance(typ, types.Optional) else typ
        typ = types.int64 if is_integer(typ) or typ == MIXED else typ
        typ = types.float64 if isinstance(typ, types.Float) else typ
        return self._lowering._cast_var(variable, typ), typ

    def _is_float(self, variable: Any) -> bool:
        typ = self._lowering.typeof(variable.name)
        return isinstance(getattr(typ, "type", typ), types.Float)

    def _is_array(self, variable: Any) -> bool:
        return isinstance(self._lowering.typeof(variable.name), types.Array)

    def before(self, statement: Any) -> None:
        limits = self._limits.get(id(statement), ())
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self._truncates = self._is_array(statement.target)
            self._require_fit([statement.value], set(limits) - {np.bool_, np.float32})
            return
        value: Any = statement.value if isinstance(statement, ir.Assign) else None
        operation, operands = operation_of(value, self._lowering.fndesc.typemap)
        name = numpy_name(operation)
        self._truncates = operation in _ROUNDING or name in FILLING
        if isinstance(operation, Compensation):
            operation.must_be_exact = bool(limits)
            return
        self._refuse_unlisted(operation, name, operands)
        self._require_fit(operands, limits)
        if name in ("sum", "trace"):
            self._require_exact_sum(operands[0] if callable(operation) else value.func)
        elif operation in (*_ROUNDING, math.copysign, math.atan2):
            for operand in filter(self._is_float, operands):
                self._require_ordinary(self._number(operand)[0], operation in _ROUNDING)
        elif operation in (abs, divmod, operator.floordiv, math.gcd, range, enumerate):
            self._avoid_the_edges(operation, operands)

    def after(self, statement: Any) -> None:
        if not isinstance(statement, ir.Assign):
            return
        operation, operands = operation_of(statement.value, self._lowering.fndesc.typemap)
        if operation is None or isinstance(operation, Compensation):
            return
        self._require_fit([statement.target], self._limits.get(id(statement), ()))
        if not self._is_float(statement.target):
            return
        builder = self._builder
        if operation is operator.pow or getattr(operation, "__module__", "") == "math":
            size = _size(builder, self._number(statement.target)[0])
            why = "a function of `math`, or a power, has no finite value", "Test the number first."
            self._trap(builder.fcmp_unordered(">=", size, _float(math.inf)), why)
        if operation in _ARITHMETIC and any(map(self._is_float, operands)):
            # Python's operands may be ints, whose result it would not round.
            size = _size(builder, self._number(statement.target)[0])
            with cgutils.if_unlikely(builder, builder.fcmp_ordered(">=", size, _float(_EXACT))):
                both = [self._may_be_int(operand) for operand in operands]
                self._trap(builder.and_(*both), _TOO_LARGE)

    def _may_be_int(self, variable: Any) -> Any:
        (number, typ), builder = self._number(variable), self._builder
        if typ != types.float64:
            return cgutils.true_bit
        whole = builder.sitofp(builder.fptosi(number, word(0).type), number.type)
        is_small = builder.fcmp_ordered("<=", _size(builder, number), _float(_EXACT))
        return builder.select(is_small, builder.fcmp_ordered("==", number, whole), is_small)

    def _refuse_unlisted(self, operation: Any, name: str | None, operands: list[Any]) -> None:
        if getattr(operation, "__module__", "") == "math" and operation.__name__ not in _MATH:
            name = f"math.{operation.__name__}"
        elif operation is round and len(operands) > 1:
            name = "round() to some digits"
        elif operation in _NOT_ON_ARRAYS and any(map(self._is_array, operands)):
            name = "**, // or a shift on a whole array"
        if name is not None and name not in _NUMPY:
            raise Refusal(f"it uses {name}, whose compiled numbers might not be Python's")

    def _require_ordinary(self, number: Any, is_rounded: bool) -> None:
        """An int has no negative zero, and a compiled one has no more than 64 bits."""
        builder = self._builder
        if is_rounded:
            self._trap(builder.fcmp_unordered(">=", _size(builder, number), _float(2**63)), _EDGE)
        else:
            bits = builder.bitcast(number, word(0).type)
            self._trap(builder.fcmp_unordered("uno", number, number), _EDGE)
            self._trap(builder.icmp_signed("==", bits, word(-(1 << 63))), _EDGE)

    def _avoid_the_edges(self, operation: Any, operands: list[Any]) -> None:
        """-2**63 has no opposite, and the length of a range must be an int too."""
        builder, is_count = self._builder, operation in (range, enumerate)
        if operation is range and len(operands) == 1:
            return
        for operand in operands:
            number, typ = self._number(operand)
            if typ == types.int64 and is_count:
                self._trap(_is_outside(builder, number, -(1 << 61), 1 << 61), _EDGE)
            elif typ == types.int64 and not active().state.unsigned_ints:
                self._trap(builder.icmp_signed("==", number, word(-(1 << 63))), _EDGE)

    def _require_exact_sum(self, array: Any) -> None:
        """NumPy adds floats in an order of its own, which does not matter if nothing is rounded."""
        from outply.native.compiler.numba_based import routines, sequences

        typ = self._lowering.typeof(array.name)
        typ = getattr(typ, "this", typ)
        if isinstance(getattr(typ, "dtype", None), types.Float):
            items = self._lowering.loadvar(array.name), typ
            rounds = routines.call(self._context, self._builder, sequences.may_round, items)
            self._trap(rounds, ("NumPy adds floats in its own order", "Add them in a loop."))

    def _require_fit(self, variables: list[Any], limits: Any) -> None:
        if Unlike in limits:
            self._trap(cgutils.true_bit, _WRAPS)
            return
        for variable in variables if limits else ():
            value, typ = self._number(variable)
            for kind in sorted(limits, key=str):
                self._fit(value, typ, np.dtype(kind))

    def _fit(self, value: Any, typ: Any, dtype: Any) -> None:
        from outply.native.compiler.numba_based import routines, sequences

        context, builder = self._context, self._builder
        if typ in (types.int64, types.float64) and dtype.kind == "f":
            number = context.cast(builder, value, typ, types.float64)
            narrow = builder.fpext(builder.fptrunc(number, llvm.FloatType()), number.type)
            self._trap(builder.fcmp_ordered("!=", number, narrow), _WRAPS)
            return
        if dtype.kind == "f":
            if isinstance(typ, _ITEMS) and getattr(typ, "dtype", 0) != types.float32:
                self._trap(cgutils.true_bit, _WRAPS)
            return
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if typ == types.int64:
            self._trap(_is_outside(builder, value, low, high), _WRAPS)
        elif typ == types.float64:
            above = builder.fcmp_unordered(">=", value, _float(high + 1))
            self._trap(builder.or_(above, builder.fcmp_ordered("<", value, _float(low))), _WRAPS)
        elif isinstance(typ, _ITEMS) and str(getattr(typ, "dtype", "")) != dtype.name:
            function = sequences.cell_outside if isinstance(typ, types.Array) else sequences.outside
            bounds = ((word(each), types.int64) for each in (low, high))
            self._trap(routines.call(context, builder, function, (value, typ), *bounds), _WRAPS)


class Compensation(Callee):
    """From Python 3.12, `sum` keeps count of what each addition of floats rounds away.

    With that count, a total and an item, this gives the new count. With the first two, the sum.
    """

    name = "sum"
    must_be_exact = False
    """Set for NumPy's floats, which `sum` adds plainly."""

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        is_float = [isinstance(each, types.Float) for each in arguments[1:]]
        if len(arguments) == 2:
            return make_signature(arguments[1], *arguments)
        return make_signature(types.float64, *([types.float64] * 3 if is_float[1] else arguments))

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        lost, total, item = (*values, None)[:3]
        applies = sys.version_info >= (3, 12) and active().checked
        if not applies or any(each != types.float64 for each in signature.args):
            if item is None:
                context.nrt.incref(builder, signature.return_type, total)
            return total if item is None else lost
        if item is None:
            is_finite = builder.fcmp_ordered("<", _size(builder, lost), _float(math.inf))
            return builder.select(is_finite, builder.fadd(total, lost), total)
        is_larger = builder.fcmp_ordered(">=", _size(builder, total), _size(builder, item))
        large, small = (
            builder.select(is_larger, total, item),
            builder.select(is_larger, item, total),
        )
        error = builder.fadd(builder.fsub(large, builder.fadd(total, item)), small)
        if self.must_be_exact:
            active().trap_if(
                context, builder, builder.fcmp_ordered("!=", error, _float(0)), *_WRAPS
            )
        return builder.fadd(lost, error)


COMPENSATION = Compensation()
