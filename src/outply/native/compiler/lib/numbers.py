"""`int`, `bool` and `float`, beyond the instructions of `codegen.arithmetic`."""

import math
import operator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    dispatch,
    fold,
    game_setting,
    is_constant,
    is_wide,
    llvm,
    models,
    shared,
    special,
    trap,
)

_LARGEST_EXACT = 1 << 53
_HALF_WORD = 32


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
    return number if game_setting("unsigned_ints") or number >= 0 else -number


@shared
def _of_wide(number: int) -> Any:
    """Its top bits, made odd if any others are set, round as the whole of it would."""
    dropped = max((~number if number < 0 else number).bit_length() - 62, 0)
    top = number >> dropped
    near = llvm(float, "sitofp i64 {} to double", top | (top << dropped != number))
    return near * llvm(float, "bitcast i64 {} to double", 1023 + dropped << 52)


@models(int)
class Int:
    def __index__(self: Any) -> int:
        return self + 0

    __int__ = __trunc__ = __floor__ = __ceil__ = __index__

    def __float__(self: Any) -> float:
        return _of_wide(self) if is_wide(self) else llvm(float, "sitofp i64 {} to double", self)

    def __abs__(self: Any) -> Any:
        return -self if self < 0 else self + 0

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
        return 1 << other if is_constant(self) and self == 2 else _power(self + 0, other + 0)

    def __round__(self: Any, digits: Any = None) -> Any:
        if digits is None or digits >= 0:
            return self + 0
        unit = _power(10, -digits)
        units, rest = divmod(self, unit)
        return unit * (units + (2 * rest + units % 2 > unit))

    def bit_count(self: Any) -> int:
        number, count = _bits(self), 0
        while is_wide(number) and number >> _HALF_WORD:
            count += (number & (1 << _HALF_WORD) - 1).bit_count()
            number >>= _HALF_WORD
        return count + llvm(int, "call i64 @llvm.ctpop.i64(i64 {})", number)

    def bit_length(self: Any) -> int:
        number, length = _bits(self), 64
        while is_wide(number) and number >> _HALF_WORD:
            number, length = number >> _HALF_WORD, length + _HALF_WORD
        return length - llvm(int, "call i64 @llvm.ctlz.i64(i64 {}, i1 false)", number)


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
        if base == 0:
            raise ZeroDivisionError
        trap("takes a power that is no finite float")
    return result


def _rounded(number: float, digits: int) -> float:
    """Python rounds the exact decimal. So does this, by the error of the product."""
    if not (0 <= digits <= 15 and abs(number) * 10.0**digits < 2.0**51):
        trap("rounds a float to so many digits", "Multiply, round to an int, and divide.")
    scale = 10.0**digits
    scaled = number * scale
    whole = llvm(float, "call double @llvm.roundeven.f64(double {})", scaled)
    fused = "call double @llvm.fma.f64(double {}, double {}, double {})"
    error = llvm(float, fused, number, scale, -scaled)
    if abs(scaled - whole) == 0.5 and error:
        whole = math.copysign(scaled + math.copysign(0.5, error), number)
    return whole / scale


def _whole(number: float) -> int:
    """A float that has no fraction, as an int."""
    if number != number:
        raise ValueError
    if abs(number) == math.inf:
        raise OverflowError
    if abs(number) >= 2.0**63:
        trap("makes an int of a float beyond 2**63", "Keep it a float.")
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

    def __round__(self: Any, digits: Any = None) -> Any:
        if digits is not None:
            return _rounded(self, digits)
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
def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if exp < 0 or not mod:
        trap("calls pow() with a negative power, or a modulus of 0")
    result = 1 % mod
    while exp:
        result = result * base % mod if exp & 1 else result
        base, exp = base * base % mod, exp >> 1
    return result
