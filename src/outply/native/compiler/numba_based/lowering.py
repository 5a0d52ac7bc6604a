"""Numba's lowering, with our callees and constants, and with ints that notice an overflow.

An int that has overflowed keeps its low 64 bits and a flag. Adding, multiplying and shifting left
are still right in those bits, and a mask clears the flag, so hashes and bitboards work. Any other
use of a flagged int traps, and the search starts again in the interpreter.
"""

import operator
from typing import Any

from numba.core import cgutils, ir, lowering, types

from outply.native.compiler.numba_based import editing, heap, sequences
from outply.native.compiler.numba_based.build import active, fail
from outply.native.compiler.numba_based.constants import Constant
from outply.native.compiler.numba_based.frontend import is_rules, place_of
from outply.native.compiler.numba_based.guards import COMPARISONS, Guards
from outply.native.compiler.numba_based.types import CalleeType, is_boxable, plain, word
from outply.native.refusal import Refusal

_FALSE = cgutils.false_bit
_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_RING = {*_OVERFLOWING, operator.lshift, operator.and_, operator.or_, operator.xor}


def _is_null(value: Any) -> bool:
    return editing.is_expression(value, "null")


def _maybe_unbound(function_ir: Any) -> set[str]:
    """The variables that some path leaves without a value, and their copies."""
    every = editing.assignments(function_ir)
    names: set[str] = set()
    found = {each.target.name for each in every if _is_null(each.value)}
    while found:
        names |= found
        copies = (each for each in every if isinstance(each.value, ir.Var))
        found = {each.target.name for each in copies if each.value.name in names} - names
    return names


class Lowering(lowering.Lower):
    def __init__(self, context: Any, descriptor: Any, function_ir: Any, *, checked: bool) -> None:
        self._checked = checked and not active().state.unsigned_ints
        self._is_rules = is_rules(function_ir.func_id.func)
        self._is_unsigned = self._is_rules and active().state.unsigned_ints
        self._flags: dict[str, Any] = {}
        self._overflowed = _FALSE
        self._storing = False
        super().__init__(context, active().library, descriptor, function_ir, metadata={})
        self._guards = Guards(self) if checked else None
        self._unbound = _maybe_unbound(function_ir) if checked else set()

    def lower_inst(self, statement: Any) -> None:
        active().statements += not isinstance(statement, ir.Del)
        if self._is_rules:
            active().place = place_of(statement.loc)
        try:
            if self._unbound:
                self._require_bound(statement)
            if self._guards:
                self._guards.before(statement)
            if isinstance(statement, ir.StaticRaise):
                fail(self.context, self.builder)
            elif isinstance(statement, ir.Assign) or self._our_operation(statement) is None:
                super().lower_inst(statement)
            if self._guards:
                self._guards.after(statement)
        except Refusal as refusal:
            if self._is_rules and refusal.place is None:
                refusal.place = place_of(statement.loc)
            raise

    def _require_bound(self, statement: Any) -> None:
        """Numba reads a variable that has no value yet as zero."""
        builder, is_assignment = self.builder, isinstance(statement, ir.Assign)
        is_unbound = cgutils.true_bit if is_assignment and _is_null(statement.value) else _FALSE
        for variable in editing.variables_read(statement):
            if variable.name in self._unbound:
                flag = builder.load(self._flag(f"unbound {variable.name}"))
                if is_assignment and variable is statement.value:
                    is_unbound = flag
                else:
                    with cgutils.if_unlikely(builder, flag):
                        fail(self.context, builder)
        if is_assignment and statement.target.name in self._unbound:
            builder.store(is_unbound, self._flag(f"unbound {statement.target.name}"))

    def lower_assign(self, typ: Any, statement: Any) -> Any:
        value = statement.value
        if isinstance(value, ir.Global) and isinstance(value.value, Constant):
            self._overflowed = cgutils.true_bit if value.value.beyond_64_bits else _FALSE
            constant = value.value.emit(self.context, self.builder)
            return self.context.cast(self.builder, constant, value.value.type, typ)
        if isinstance(typ, CalleeType) and isinstance(value, ir.Global):
            return self.context.get_dummy_value()
        if isinstance(value, ir.Var) and typ == types.int64 == self.typeof(value.name):
            number, self._overflowed = self._operand(value)
            return number
        return super().lower_assign(typ, statement)

    def lower_call(self, result_type: Any, call: Any) -> Any:
        function = self.typeof(call.func.name)
        if not isinstance(function, CalleeType):
            return super().lower_call(result_type, call)
        signature = self.fndesc.calltypes[call]
        values = list(self.fold_call_args(function, signature, call.args, call.vararg, call.kws))
        if function.receiver is not None:
            values.insert(0, self.loadvar(call.func.name))
        result = function.callee.emit(self.context, self.builder, signature.as_function(), values)
        return self.context.cast(self.builder, result, signature.return_type, result_type)

    def _our_operation(self, statement: Any, result_type: Any = types.none) -> Any:
        """The result, or None to leave the operation to Numba."""
        from outply.native.compiler.numba_based import operations

        operation, variables = operations.operands_of(statement, self.typeof)
        if operation is None or not variables:
            return None
        # A tuple's constant index or slice is Numba's, unless the tuple may be None.
        is_static = self.fndesc.calltypes.get(statement) is None
        if is_static and not isinstance(self.typeof(variables[0].name), types.Optional):
            return None
        found = operations.find(operation, tuple(self.typeof(each.name) for each in variables))
        if found is None:
            return None
        signature = found[0].signature(found[1], {})
        values = [self._cast_var(*pair) for pair in zip(variables, signature.args, strict=False)]
        result = found[0].emit(self.context, self.builder, signature, values)
        return self.context.cast(self.builder, result, signature.return_type, result_type)

    def _our_attribute(self, expression: Any, result_type: Any) -> Any:
        from outply.native.compiler.numba_based import members, operations

        typ = operations.present(self.typeof(expression.value.name))
        found = members.attribute(typ, expression.attr)
        if found is None:
            return None
        value = found.load(self.context, self.builder, self._cast_var(expression.value, typ))
        return self.context.cast(self.builder, value, found.type, result_type)

    def lower_expr(self, result_type: Any, expression: Any) -> Any:
        lower = self._our_attribute if expression.op == "getattr" else self._our_operation
        if (ours := lower(expression, result_type)) is not None:
            return ours
        if expression.op == "build_list" and isinstance(result_type, types.List):
            items = heap.new_list(self.context, self.builder, result_type)
            for variable in expression.items:
                item = self._cast_var(variable, result_type.dtype)
                heap.append(self.context, self.builder, result_type, items, item)
            return items
        if expression.op == "unary" and expression.fn is operator.invert:
            if isinstance(self.typeof(expression.value.name), types.Boolean):
                raise Refusal("it applies ~ to a bool", "Use `not`.")
        if expression.op == "binop" and expression.fn in COMPARISONS:
            sides = [plain(self.typeof(side.name)) for side in (expression.lhs, expression.rhs)]
            if sides[0] == sides[1] and sides[0] in (types.int64, types.float64):
                return self._compare(result_type, expression, is_float=sides[0] == types.float64)
        if expression.op in ("binop", "inplace_binop", "unary"):
            operands = [self.typeof(variable.name) for variable in expression.list_vars()]
            returned = plain(self.fndesc.calltypes[expression].return_type)
            if returned == types.int64 and all(map(is_boxable, operands)):
                result = self._integer_operation(expression)
                if result is not None:
                    number, overflowed = result
                    if result_type == types.int64:
                        self._overflowed = overflowed
                    else:
                        self._trap_overflow(overflowed)
                    return self.context.cast(self.builder, number, types.int64, result_type)
        return super().lower_expr(result_type, expression)

    def _compare(self, result_type: Any, expression: Any, *, is_float: bool) -> Any:
        """What Numba would emit, without its long search for the right template."""
        builder, symbol = self.builder, COMPARISONS[expression.fn]
        floats = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
        left, right = self.loadvar(expression.lhs.name), self.loadvar(expression.rhs.name)
        if is_float and self._guards and not self._is_rules:
            why = "it sorts or looks for a NaN", "Use None or a number in its place."
            active().trap_if(
                self.context, builder, builder.fcmp_unordered("uno", left, right), *why
            )
        outcome = (floats if is_float else builder.icmp_signed)(symbol, left, right)
        return self.context.cast(builder, outcome, types.boolean, result_type)

    def delvar(self, name: str) -> None:
        """Numba zeroes every dead variable, which is a third of all the code for LLVM to read."""
        if self.context.data_model_manager[self.typeof(name)].contains_nrt_meminfo():
            super().delvar(name)

    def loadvar(self, name: str) -> Any:
        if self._may_overflow(name) and not self._storing:
            self._trap_overflow(self.builder.load(self._flag(name)))
        return super().loadvar(name)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        overflowed, self._overflowed = self._overflowed, _FALSE
        if self._may_overflow(name):
            self.builder.store(overflowed, self._flag(name))
        self._storing = True
        super().storevar(value, name, argidx)
        self._storing = False

    def _may_overflow(self, name: str) -> bool:
        """False where a variable plainly never holds a flagged int, which saves much code."""
        if not self._checked or self.typeof(name) != types.int64:
            return False
        return any(
            isinstance(value, ir.Var)
            or (isinstance(value, ir.Global) and isinstance(value.value, Constant))
            or (isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop", "unary"))
            for value in self.func_ir._definitions.get(name, ())
        )

    def _flag(self, name: str) -> Any:
        if name not in self._flags:
            self._flags[name] = cgutils.alloca_once(self.builder, cgutils.bool_t)
        return self._flags[name]

    def _operand(self, variable: Any) -> tuple[Any, Any]:
        name = variable.name
        value = self.context.cast(
            self.builder, super().loadvar(name), self.typeof(name), types.int64
        )
        return value, self.builder.load(self._flag(name)) if self._may_overflow(name) else _FALSE

    def _trap_overflow(self, overflowed: Any) -> None:
        if self._checked and overflowed is not _FALSE:
            active().trap_if(
                self.context,
                self.builder,
                overflowed,
                "an int outgrew 63 bits and a sign",
                "Mask it to 63 bits, as in `x & (2**63 - 1)`, or set `unsigned_ints = True`.",
            )

    def _integer_operation(self, expression: Any) -> tuple[Any, Any] | None:
        """The result's low bits and its flag, or None to leave the operation to Numba."""
        builder = self.builder
        if expression.op == "unary":
            if expression.fn is operator.neg:
                return self._ring(operator.sub, (word(0), _FALSE), self._operand(expression.value))
            if expression.fn is operator.invert:
                value, overflowed = self._operand(expression.value)
                return builder.not_(value), overflowed
            return None
        operation = expression.immutable_fn if expression.op == "inplace_binop" else expression.fn
        if operation is operator.mod:
            modulus = self._constant(expression.rhs)
            if modulus and modulus > 0 and modulus & (modulus - 1) == 0 and modulus <= 1 << 63:
                mask = (word(modulus - 1), _FALSE)
                return self._ring(operator.and_, self._operand(expression.lhs), mask)
        if operation not in (*_RING, operator.rshift, operator.pow):
            return None
        left, right = self._operand(expression.lhs), self._operand(expression.rhs)
        if operation in (operator.lshift, operator.rshift, operator.pow):
            self._trap_overflow(right[1])
            if self._checked:
                negative = builder.icmp_signed("<", right[0], word(0))
                why = "an exponent is negative", "Use a float as the base."
                active().trap_if(self.context, builder, negative, *why)
        if operation in (operator.rshift, operator.pow):
            self._trap_overflow(left[1])
            if operation is operator.pow:
                return self._power(left[0], right[0]), _FALSE
            if self._is_unsigned:
                is_gone = builder.icmp_unsigned(">", right[0], word(63))
                return builder.select(is_gone, word(0), builder.lshr(left[0], right[0])), _FALSE
            return builder.ashr(left[0], self._at_most_63(right[0])), _FALSE
        value, overflowed = self._ring(operation, left, right)
        masks = [self._constant(variable) or 0 for variable in (expression.lhs, expression.rhs)]
        if operation is operator.and_ and any(1 << 63 <= mask < 1 << 64 for mask in masks):
            overflowed = builder.icmp_signed("<", value, word(0))
        return value, overflowed

    def _ring(
        self, operation: Any, left: tuple[Any, Any], right: tuple[Any, Any]
    ) -> tuple[Any, Any]:
        builder = self.builder
        (a, a_flag), (b, b_flag) = left, right
        if operation is operator.lshift:
            distance = self._at_most_63(b)
            gone = builder.icmp_unsigned(">", b, word(63))
            value = builder.select(gone, word(0), builder.shl(a, b))
        elif operation in _OVERFLOWING and self._checked:
            pair = getattr(builder, f"{_OVERFLOWING[operation]}_with_overflow")(a, b)
            a_flag = builder.or_(a_flag, builder.extract_value(pair, 1))
            value = builder.extract_value(pair, 0)
        else:
            value = getattr(builder, operation.__name__)(a, b)
        if not self._checked:
            return value, _FALSE
        if operation is operator.lshift:
            lost = builder.icmp_signed("!=", builder.ashr(value, distance), a)
            return value, builder.or_(a_flag, lost)
        if operation is operator.and_:
            # High bits survive only where both sides may have them.
            a_high = builder.or_(a_flag, builder.icmp_signed("<", a, word(0)))
            b_high = builder.or_(b_flag, builder.icmp_signed("<", b, word(0)))
            return value, builder.or_(builder.and_(a_flag, b_high), builder.and_(b_flag, a_high))
        return value, builder.or_(a_flag, b_flag)

    def _at_most_63(self, distance: Any) -> Any:
        fits = self.builder.icmp_unsigned("<", distance, word(63))
        return self.builder.select(fits, distance, word(63))

    def _power(self, base: Any, exponent: Any) -> Any:
        from outply.native.compiler.numba_based.routines import routine

        power = routine(sequences.power)
        signature = power.signature((types.int64, types.int64), {})
        return power.emit(self.context, self.builder, signature, [base, exponent])

    def _constant(self, variable: Any) -> int | None:
        definitions = self.func_ir._definitions.get(variable.name, ())
        if len(definitions) != 1 or not isinstance(definitions[0], ir.Const | ir.Global):
            return None
        value = definitions[0].value
        if isinstance(value, Constant):
            return value.beyond_64_bits
        return value if isinstance(value, int) else None
