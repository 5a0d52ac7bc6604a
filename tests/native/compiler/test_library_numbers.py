"""Ints of any width, floats, and `math`."""

import math
import random

import pytest
from harness import Trapped, compiled, each_agrees

FLOATS = [0.0, -0.0, 0.5, 1.5, 2.5, -2.675, 0.1, 3.0, -7.0, 1e15]
WIDE = [0, 1, -1, 77, 2**63 - 1, -(2**63), 2**63, 2**64 - 1, -(2**64), 3**70, -(5**40)]


def test_ints():
    text = """
        a / b; a ** (b % 5); 2 ** abs(b); a ** -1; pow(a, 5, 7); pow(a, 3, -5); round(a)
        divmod(a, b); abs(a); float(a); int(a > b); a.bit_count(); a.bit_length(); hash(a)
        math.gcd(a, b); math.lcm(a, b, 4); math.isqrt(a); math.factorial(b); math.comb(abs(a), b)
        round(a, -1); math.fmod(a, 7); math.perm(abs(a), b)
        math.prod([a, b], start=2); math.ceil(a)
    """
    each_agrees("a, b", text, *[(a, b) for a in (-15, 0, 1, 25, 36) for b in (-3, 0, 1, 7)])


def test_floats():
    text = """
        x / y; x // y; x % y; 3 / x; 3 // x; -3 % x; divmod(x, y); x ** 2; abs(x) ** 0.5; int(x)
        round(x); round(y, 2); round(y, 0); math.floor(x); math.ceil(x); math.trunc(x)
        x.is_integer(); hash(x); math.copysign(x, y); math.isclose(x, y, abs_tol=0.5)
    """
    each_agrees("x, y", text, *[(x, y) for x in FLOATS for y in FLOATS[:-1]])


def test_math():
    names = "acos asin atan cos cosh exp fabs log log10 log2 sin sinh sqrt tan tanh degrees radians"
    names += " asinh cbrt erf erfc exp2 expm1 log1p"
    text = "math.atan2(x, 2); math.pow(x, 3); math.log(x, 2); math.acosh(x + 1);"
    text += "math.atanh(x / 2); math.hypot(3, int(9 * x));"
    text += "math.dist((0, 1), (int(9 * x), 5));"
    each_agrees("x", text + ";".join(f"math.{x}(x)" for x in names.split()), (0.3,), (1,), (0.9,))
    text = "math.isnan(x); math.isinf(x); math.isfinite(x); int(x); math.sqrt(x); math.log(x)"
    each_agrees("x", text, (math.inf,), (-math.inf,), (math.nan,), (0.0,), (-1.0,))


def test_exact_sums():
    chance, terms = (
        random.Random(1),
        [0.1, 1, -1.0, 1e16, -1e16, 1e-16, 2.0**-53, -(2.0**-106), 1e100],
    )
    each_agrees("a", "math.fsum(a)", *[(chance.choices(terms, k=k % 9),) for k in range(900)])


def test_wide_ints():
    text = """
        a + b; a - b; a // b; a % b; a & b; a | b; a ^ b; ~a; -a; abs(a); a < b; a == b; bool(a)
        a >> b % 200; a & -a; a & 255; a % 1000; a // 8; a.bit_length(); a.bit_count(); hash(a)
        max(a, b); str(a); float(a); a < 1e300; a * 0.5; {a: 1}.get(b); [5, 6][a & 1]
    """
    cases = [(a, b) for a in WIDE for b in WIDE]
    each_agrees("a, b", text, *cases)
    each_agrees("a, b", "a * b; a << b % 70", *cases)


def test_wide_ints_round_to_even_floats():
    numbers = [
        sign * (2**100 + (n << 47) + low) for sign in (1, -1) for n in range(4) for low in (0, 1)
    ]
    each_agrees("a", "float(a)", *zip(numbers))


def test_small_ints_grow():
    text = "1 << n; 3 ** n; math.factorial(n // 3); sum(1 << x for x in range(n))"
    each_agrees("n", text, (100,))


def test_an_int_has_a_limit():
    with pytest.raises(Trapped, match="outgrows"):
        compiled(lambda n: 1 << n, (1,))(100_000)
