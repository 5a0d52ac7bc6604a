"""`int`, `bool` and `float`, beyond the instructions of `codegen.arithmetic`."""

import math
import operator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    dispatch,
    fold,
    game_setting,
    is_constant,
    llvm,
    models,
    shared,
    special,
    trap,
    unchecked,
)

_LARGEST_EXACT = 1 << 53
_LEAST = -(1 << 63)


def overflow() -> Any:
    trap("has an int that outgrows 63 bits and a sign", "Keep ints within 63 bits, or split them.")


@unchecked
def _divided(one: int, other: int) -> tuple[int, int]:
    if other == 0:
        raise ZeroDivisionError
    if other == -1 and one == _LEAST:
        overflow()
    quotient = llvm(int, "sdiv i64 {}, {}", one, other)
    remainder = one - quotient * other
    if remainder != 0 and remainder ^ other < 0:
        return quotient - 1, remainder + other
    return quotient, remainder


@shared
def _power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def _bits(number: int) -> int:
    return number if game_setting("unsigned_ints") else abs(number)


@models(int)
class Int:
    def __index__(self: Any) -> int:
        return self + 0

    __int__ = __trunc__ = __floor__ = __ceil__ = __index__

    def __float__(self: Any) -> float:
        return llvm(float, "sitofp i64 {} to double", self)

    def __abs__(self: Any) -> Any:
        return -self if self < 0 else self + 0

    def __floordiv__(self: Any, other: Any) -> Any:
        return _divided(self + 0, other + 0)[0] if isinstance(other, int) else NotImplemented

    def __mod__(self: Any, other: Any) -> Any:
        return _divided(self + 0, other + 0)[1] if isinstance(other, int) else NotImplemented

    def __truediv__(self: Any, other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        if abs(self) > _LARGEST_EXACT or abs(other) > _LARGEST_EXACT:
            trap("divides ints beyond 2**53 with /", "Use //.")
        return float(self) / float(other)

    def __pow__(self: Any, other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        if other < 0 and is_constant(other):
            return float(self) ** other
        if other < 0:  # A float here would make every power's type a union.
            trap("raises an int to a negative power", "Make the base a float.")
        return _power(self + 0, other + 0)

    def __round__(self: Any, digits: Any = None) -> Any:
        if digits is not None and digits < 0:
            trap("rounds an int to tens or more")
        return self + 0

    def bit_count(self: Any) -> int:
        return llvm(int, "call i64 @llvm.ctpop.i64(i64 {})", _bits(self))

    def bit_length(self: Any) -> int:
        return 64 - llvm(int, "call i64 @llvm.ctlz.i64(i64 {}, i1 false)", _bits(self))


def _is_number(value: Any) -> bool:
    return type(value) is float or isinstance(value, int)


def _quotient(one: float, other: float) -> float:
    if other == 0:
        raise ZeroDivisionError
    return llvm(float, "fdiv double {}, {}", one, other)


@shared
def _floats_divided(one: float, other: float) -> tuple[float, float]:
    if other == 0:
        raise ZeroDivisionError
    remainder = llvm(float, "frem double {}, {}", one, other)
    quotient = (one - remainder) / other
    if remainder == 0:
        remainder = math.copysign(0.0, other)
    elif (remainder < 0) != (other < 0):
        remainder, quotient = remainder + other, quotient - 1
    if quotient == 0:
        return math.copysign(0.0, one / other), remainder
    whole = llvm(float, "call double @llvm.floor.f64(double {})", quotient)
    return whole + 1 if quotient - whole > 0.5 else whole, remainder


def _float_power(base: float, exponent: float) -> float:
    result: float = llvm(float, "call double @llvm.pow.f64(double {}, double {})", base, exponent)
    if not math.isfinite(result) and math.isfinite(base) and math.isfinite(exponent):
        trap("takes a power that is no finite float")
    return result


def _whole(number: float) -> int:
    """A float that has no fraction, as an int."""
    if number != number:
        raise ValueError
    if abs(number) == math.inf:
        raise OverflowError
    if abs(number) >= 2.0**63:
        overflow()
    return llvm(int, "fptosi double {} to i64", number)


@models(float)
class Float:
    def __float__(self: Any) -> Any:
        return self

    def __int__(self: Any) -> int:
        return _whole(self)

    __trunc__ = __int__

    def __floor__(self: Any) -> int:
        return _whole(llvm(float, "call double @llvm.floor.f64(double {})", self))

    def __ceil__(self: Any) -> int:
        return _whole(llvm(float, "call double @llvm.ceil.f64(double {})", self))

    def __round__(self: Any, digits: Any = None) -> int:
        if digits is not None:
            trap("rounds a float to some digits", "Multiply, round to an int, and divide.")
        return _whole(llvm(float, "call double @llvm.roundeven.f64(double {})", self))

    def __abs__(self: Any) -> Any:
        return llvm(float, "call double @llvm.fabs.f64(double {})", self)

    def is_integer(self: Any) -> Any:
        return math.isfinite(self) and self % 1 == 0

    def __truediv__(self: Any, other: Any) -> Any:
        return _quotient(self, float(other)) if _is_number(other) else NotImplemented

    def __rtruediv__(self: Any, other: Any) -> Any:
        return _quotient(float(other), self) if _is_number(other) else NotImplemented

    def __floordiv__(self: Any, other: Any) -> Any:
        return _floats_divided(self, float(other))[0] if _is_number(other) else NotImplemented

    def __rfloordiv__(self: Any, other: Any) -> Any:
        return _floats_divided(float(other), self)[0] if _is_number(other) else NotImplemented

    def __mod__(self: Any, other: Any) -> Any:
        return _floats_divided(self, float(other))[1] if _is_number(other) else NotImplemented

    def __rmod__(self: Any, other: Any) -> Any:
        return _floats_divided(float(other), self)[1] if _is_number(other) else NotImplemented

    def __pow__(self: Any, other: Any) -> Any:
        return _float_power(self, float(other)) if _is_number(other) else NotImplemented

    def __rpow__(self: Any, other: Any) -> Any:
        return _float_power(float(other), self) if _is_number(other) else NotImplemented


def by_method(value: Any, name: str, *rest: Any) -> Any:
    method = special(value, name)
    if method is None:
        raise TypeError
    return method(*rest)


@models(operator.index)
def _index(value: Any) -> Any:
    return value if type(value) is int else dispatch(by_method, value, "__index__")


@models(int)
def _int(value: Any = 0, base: Any = None) -> Any:
    if base is not None:
        return dispatch(by_method, value, "__int__", base)
    return value if type(value) is int else dispatch(by_method, value, "__int__")


@models(float)
def _float(value: Any = 0.0) -> Any:
    return fold(float, value) if is_constant(value) else dispatch(by_method, value, "__float__")


@models(abs)
def _abs(value: Any) -> Any:
    return dispatch(by_method, value, "__abs__")


@models(round)
def _round(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return dispatch(by_method, number, "__round__")
    return dispatch(by_method, number, "__round__", ndigits)


@models(divmod)
def _divmod(one: Any, other: Any) -> Any:
    return one // other, one % other


@models(pow)
def _pow(base: Any, exp: Any) -> Any:
    return base**exp
