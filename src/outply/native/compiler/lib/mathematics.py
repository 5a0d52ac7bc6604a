"""The module `math`."""

import math
import operator
from typing import Any

from outply.native.compiler.lib.intrinsics import dispatch, fold, is_constant, llvm, models, trap
from outply.native.compiler.lib.numbers import by_method

_OUTSIDE = "gives a function of `math` a number outside its range"


def _real(value: Any) -> float:
    if isinstance(value, str):
        raise TypeError
    return float(value)


def _model_of_libm(name: str, symbol: str) -> None:
    """Python calls the same function of the C library, and differs only where that fails."""
    arguments = ", ".join(["double {}"] * (2 if name in ("pow", "atan2") else 1))
    call, original = f"call double @{symbol}({arguments})", getattr(math, name)

    def model(value: Any, *rest: Any) -> Any:
        if is_constant(value) and is_constant(rest):
            return fold(original, value, *rest)
        result = llvm(float, call, _real(value), *((_real(rest[0]),) if len(rest) else ()))
        if not math.isfinite(result) and (result != value or len(rest)):
            trap(_OUTSIDE)
        return result

    models(original)(model)


for _name in "acos asin atan atan2 cos cosh exp fabs log10 log2 pow sin sinh tan tanh".split():  # noqa: SIM905
    _model_of_libm(_name, f"llvm.{_name}.f64")
for _name in ("acosh", "asinh", "atanh", "cbrt", "erf", "erfc", "exp2", "expm1", "log1p"):
    _model_of_libm(_name, _name)


@models(math.isnan)
def _isnan(value: Any) -> Any:
    return llvm(bool, "fcmp uno double {}, 0.0", _real(value))


@models(math.isinf)
def _isinf(value: Any) -> bool:
    return abs(_real(value)) == math.inf


@models(math.isfinite)
def _isfinite(value: Any) -> bool:
    return abs(_real(value)) < math.inf


@models(math.isclose)
def _isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> bool:
    a, b = _real(a), _real(b)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    gap = abs(a - b)
    is_near = gap <= rel_tol * max(abs(a), abs(b)) or gap <= abs_tol
    return a == b or (math.isfinite(a) and math.isfinite(b) and is_near)


@models(math.copysign)
def _copysign(size: Any, sign: Any) -> Any:
    if math.isnan(sign):
        trap("takes the sign of a NaN")
    call = "call double @llvm.copysign.f64(double {}, double {})"
    return llvm(float, call, _real(size), _real(sign))


@models(math.fmod)
def _fmod(one: Any, other: Any) -> Any:
    if math.isinf(one) or math.isnan(one) or other == 0:
        trap(_OUTSIDE)
    return llvm(float, "frem double {}, {}", _real(one), _real(other))


@models(math.floor)
def _floor(value: Any) -> Any:
    return dispatch(by_method, value, "__floor__")


@models(math.ceil)
def _ceil(value: Any) -> Any:
    return dispatch(by_method, value, "__ceil__")


@models(math.trunc)
def _trunc(value: Any) -> Any:
    return dispatch(by_method, value, "__trunc__")


@models(math.degrees)
def _degrees(value: Any) -> float:
    return _real(value) * (180 / math.pi)


@models(math.radians)
def _radians(value: Any) -> float:
    return _real(value) * (math.pi / 180)


@models(math.sqrt)
def _sqrt(value: Any) -> Any:
    if value < 0:
        raise ValueError
    return llvm(float, "call double @llvm.sqrt.f64(double {})", _real(value))


@models(math.log)
def _log(value: Any, base: Any = None) -> Any:
    if value <= 0:
        raise ValueError
    natural = llvm(float, "call double @llvm.log.f64(double {})", _real(value))
    return natural if base is None else natural / math.log(base)


@models(math.hypot)
def _hypot(*sides: Any) -> float:
    """Python's is rounded rightly, as the root of an exact sum is."""
    total = 0.0
    for side in sides:
        if _real(side) % 1 or abs(side) > 1 << 20:
            trap("takes math.hypot() or math.dist() of fractions", "Use math.sqrt().")
        total += side * side
    return math.sqrt(total)


@models(math.dist)
def _dist(one: Any, other: Any) -> float:
    return math.hypot(*[a - b for a, b in zip(one, other, strict=True)])


@models(math.prod)
def _prod(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@models(math.fsum)
def _fsum(items: Any) -> float:
    """Shewchuk's exact sum, kept as parts that do not overlap, and then rounded once."""
    parts: list[float] = []
    for item in items:
        high, count = _real(item), 0
        for part in parts:
            high, parts[count] = _sum_and_error(high, part)
            count += parts[count] != 0
        if not math.isfinite(high):
            trap(_OUTSIDE)
        del parts[count:]
        parts.append(high)
    high = low = 0.0
    while parts and not low:
        high, low = _sum_and_error(high, parts.pop())
    is_past_half = len(parts) > 0 and (low < 0) == (parts[-1] < 0)
    return high + 2 * low if is_past_half and high + 2 * low - high == 2 * low else high


def _sum_and_error(one: float, other: float) -> tuple[float, float]:
    total = one + other
    taken = total - one
    return total, one - (total - taken) + (other - taken)


@models(math.gcd)
def _gcd(*numbers: Any) -> int:
    common = 0
    for number in numbers:
        rest = abs(operator.index(number))
        while rest:
            common, rest = rest, common % rest
    return common


@models(math.lcm)
def _lcm(*numbers: Any) -> int:
    common = 1
    for number in numbers:
        common = abs(common * number) // math.gcd(common, number) if common and number else 0
    return common


@models(math.isqrt)
def _isqrt(number: Any) -> int:
    if number >= 1 << 52:
        trap("takes math.isqrt() of an int beyond 2**52")
    return int(math.sqrt(operator.index(number)))


@models(math.factorial, math.perm)
def _perm(count: Any, taken: Any = None) -> int:
    taken = count if taken is None else taken
    if count < 0 or taken < 0:
        raise ValueError
    return math.prod(range(count - taken + 1, count + 1)) if taken <= count else 0


@models(math.comb)
def _comb(count: Any, taken: Any) -> int:
    if count < 0 or taken < 0:
        raise ValueError
    ways = 1 if taken <= count else 0
    for done in range(min(taken, count - taken)):
        ways = ways * (count - done) // (done + 1)
    return ways
