"""Compiled code gives Python's number, or gives up. It never gives another, or hides an error."""

import enum
import math
import random
import textwrap
import warnings
from typing import NamedTuple

import numpy as np
import pytest

import outply
from outply.native.compiled import CompiledBackend
from outply.native.primitives import States
from outply.native.program import Program
from outply.native.reachability import analyse_rules

INTS = [0, 1, -1, 2, 3, -7, 63, 64, 100, 127, 128, -128, -129, 255, 300, 2**31, 94906267]
INTS += [2**53, 2**53 + 1, -(2**53) - 1, 2**62, 2**63 - 1, -(2**63), 1 - 2**63]
FLOATS = [0.0, -0.0, 0.1, 0.5, -1.0, 1.1, 2.5, -3.5, 710.0, 2.0**53, 2.0**63, -(2.0**63), 1e308]
FLOATS += [math.inf, -math.inf, math.nan]
TRIES = 50


class Side(enum.Enum):
    LEFT, RIGHT = range(2)

    def worth(self):
        return 5


class Pair(NamedTuple):
    first: int
    second: int

    @property
    def doubled(self):
        return self.first + self.first


class Bench:
    states: States


def play_once(bench):
    bench.states[0].play(0)


PROGRAM = Program((play_once,), Bench, ("moves", "play"))


class Sums(outply.Game):
    """Works out one of many expressions, and keeps enough of the result to tell it from others."""

    which: int = 0
    a: int = 0
    b: int = 0
    x: float = 0.0
    y: float = 0.0
    rounded: float = 0.5
    rest: int = 0
    kept: int = 0
    row: list[int] = [1, 2, 3]
    side: Side | None = None

    def moves(self):
        return [0]

    def is_over(self):
        return False

    def utility(self):
        return 0

    def note(self, value):
        self.rounded = 0.25 if math.isnan(value) else float(value) + 0.0
        if abs(self.rounded) < 9.3e18:
            self.rest = int(value) % 1021

    def twice(self, number):
        return number + number

    def each(self, items):
        for item in items:  # noqa: UP028
            yield item


def game_of(cases, **constants):
    """Each case is an expression, after any statements that it needs."""
    source = "def play(self, move):\n a, b, x, y = self.a, self.b, self.x, self.y\n"
    methods = ""
    for which, case in enumerate(cases):
        *steps, result = case.split("\n")
        body = textwrap.indent("\n".join([*steps, f"self.note({result})"]), " ")
        methods += f"def case{which}(self, a, b, x, y):\n{body}\n"
        source += f" if self.which == {which}: self.case{which}(a, b, x, y)\n"
    known = {"__name__": __name__, "np": np, "math": math, "Side": Side, "Pair": Pair, **constants}
    members = {}
    exec(source + methods, known, members)
    return type("Cases", (Sums,), members)


def differences(cases, fill, tries=TRIES, **constants):
    """What compiled code gets wrong, and the cases in which it gives up even on small numbers."""
    game, draw = game_of(cases, **constants), random.Random(0)
    rules = analyse_rules(fill(game(), draw, True), PROGRAM.methods)
    wrong, timid = {}, set()
    for which, case in enumerate(cases):
        for attempt in range(tries):
            is_small = attempt < 5
            state = fill(game(which=which), draw, is_small)
            backend = CompiledBackend(PROGRAM, state, rules)
            bench = backend.new_record(Bench)
            bench.states = states = backend.new_states(1)
            states[0] = state
            if backend.call(play_once, bench) is not None:
                timid |= {case} if is_small and _raised_by(state) is None else set()
            elif error := _raised_by(state) or backend.differing_fields(states, 0, state):
                wrong[case] = error, vars(state)
    return wrong, timid


def _raised_by(state):
    with warnings.catch_warnings(action="ignore"):
        try:
            state.play(0)
        except (
            ArithmeticError,
            AttributeError,
            LookupError,
            NameError,
            TypeError,
            ValueError,
        ) as e:
            return e
    return None


def with_numbers(state, draw, is_small):
    state.a, state.b = draw.choices([1, 2, 3] if is_small else INTS, k=2)
    state.x, state.y = draw.choices([0.5, 1.5, 2.0] if is_small else FLOATS, k=2)
    state.side = draw.choice([None, *Side])
    return state


OPERATORS = ["+", "-", "*", "/", "//", "%", "<", "==", ">="]
PYTHON = [
    *(f"{one} {sign} {other}" for sign in OPERATORS for one, other in ("ab", "ax", "xy")),
    *("-a", "abs(a)", "~a", "a << b % 70 - 3", "a >> b", "a ** (b % 70)", "divmod(a, b)[0]"),
    *("divmod(a, x)[1]", "x ** y", "x ** (a % 40)", "a ** x", "math.pow(x, a)", "float(a)"),
    *("int(x)", "round(x)", "round(a)", "math.floor(x)", "math.ceil(a)", "math.trunc(x)"),
    *("math.sqrt(x)", "math.sqrt(a)", "math.log(x)", "math.log2(a)", "math.exp(x)"),
    *("math.sin(x)", "math.acos(x / 2)", "math.gcd(a, b)", "a.bit_length()", "a.bit_count()"),
    *("max(x, a)", "min(x, y, 1.0, a)", "max(-math.inf, a) * max(-math.inf, b)"),
    *("max(-math.inf, a) + 1", "max(0.5, a) ** 2", "math.copysign(1, min(x, a) * -1)"),
    *("sum([x, y, 0.1, 0.7])", "sum(0.1 * x for _ in range(10))", "sorted([x, 1.0, y])[0]"),
    *("x in [x, y]", "a in (x, y)", "(a, 1) < (x, 2)", "len(range(a, b))", "a in range(b, 5)"),
    "z = x if b % 2 else a\nz",
    "self.x = a\nself.x",
    "z = [x]\nz.append(a)\nz[1]",
    "z = 0.5\nif b > 3: z = 2**53 + 1\nz",
    "if a > 1: z = b\nz",
    "for z in range(a % 2): pass\nz",
    *("self.side.worth()", "self.side.value", "(a if b > 1 else None) + 1"),
    *("(x if b > 1 else None) < 1", "len(range(x))", "a in (0.5, b)", "x in range(a % 5)"),
    *("round(x, 1)", "round(x * a, 2)", "math.hypot(a, b)", "MIXED[a % 2] % 10"),
    *("len(self.row[x:])", "z = [x, a, y, 1.0]\nz.sort()\nz[0]"),
]


def test_pythons_numbers():
    wrong, timid = differences(PYTHON, with_numbers, MIXED=[0.5, 2**53 + 1])
    assert wrong == {}
    assert timid == set()


def with_arrays(state, draw, is_small):
    for name, kind in {"i8": np.int8, "u8": np.uint8, "i32": np.int32, "i64": np.int64}.items():
        fitting = [each for each in INTS if np.iinfo(kind).min <= each <= np.iinfo(kind).max]
        setattr(state, name, np.array(draw.choices([1, 2] if is_small else fitting, k=3), kind))
    state.f32 = np.array(draw.choices([0.5, 2] if is_small else [0.1, 3, 1e9, 0.5], k=3), "f4")
    state.f64 = np.array(draw.choices([0.5, 2] if is_small else FLOATS, k=9))
    state.flags = np.array([is_small or draw.random() < 0.5, not is_small and draw.random() < 0.5])
    state.held = np.int16(1 if is_small else draw.choice([3, 200, 32767, -32768]))
    return with_numbers(state, draw, is_small)


CELLS = {"p": "self.i8[0]", "q": "self.i8[1]", "u": "self.u8[0]", "w": "self.i64[0]"}
CELLS |= {"i": "self.i32[0]", "f": "self.f32[0]", "t": "self.flags[0]", "n": "self.flags[1]"}
NUMPY = [
    case.format(**CELLS)
    for case in (
        *(f"{{p}} {sign} {other}" for sign in ("+", "*", "//", "%") for other in ("{q}", "a")),
        *("{p} / a", "{p} < a", "{p} * x", "-{p}", "abs({p})", "{p} << a % 9", "{p} ** (a % 9)"),
        *("{p} & a", "{u} + {u}", "a + {u} - 1", "{u} * {p}", "{i} * a", "{w} * {p}", "{w} + a"),
        *("{f} + x", "{f} * {f}", "{f} > 0.5 * x", "{f} == a", "math.sqrt({f})", "int({p}) * a"),
        *("{t} + {n}", "({p} > 1) + ({q} < 1 - a)", "({w} > 2) + (a < 2 - {w})", "{t} * a"),
        *("sum(self.i8)", "sum(cell > 0 for cell in self.i8)", "self.i8.sum() * 100"),
        *("self.twice({p})", "Pair({p}, a).doubled", "max({p}, a) * 40", "self.held * a"),
        *("SMALL * a", "TABLE[1] + a", "max(-math.inf, {p}) * 50", "divmod({p}, a)[0]"),
        *(
            "(self.i8 * a)[0]",
            "(self.i8 + self.i8).max()",
            "self.f64.sum()",
            "{f} in (0.1, 3) if a > 3 else 0",
            "np.abs({p})",
        ),
        *("np.int8(a)", "np.where(self.i8 > 0, self.i8, a)[0] * 50", "(self.u8 - 1)[0]"),
        *("(self.i8 == a).any()", "(self.f32 == x).any() if a > 3 else 0", "sum(self.f64)"),
        "sum(place * 500 + int(cell) for place, cell in enumerate(self.i8))",
        "z = 0\nfor cell in self.each(self.i8): z += cell\nz",
        "self.kept = {p}\nself.kept * 50",
        "self.row[0] = {p}\nz = self.row\nz[0] * 50",
        "z = [0]\nsame = z\nsame.append({p})\nz[1] * 50",
        "self.i8[2] = a\nself.i8[2]",
        "self.u8[1] = x\nself.u8[1]",
        "self.i64[1] = x\nself.i64[1]",
        "self.i8.fill(a)\n{p}",
        "self.i8[0] += a\n{p}",
        "z = self.i8\nz *= a\n{p}",
        "self.f32[1] = x\nself.f32[1]",
        *("self.f64.mean()", "(self.i64 // a)[0]", "a.item()"),
        *("{t} - {n}", "self.row[{t}]", "{t} is True if a > 3 else 0", "{w}.bit_length()"),
    )
]


def test_numpys_numbers():
    wrong, timid = differences(NUMPY, with_arrays, SMALL=np.int8(9), TABLE=[1, np.int8(100)])
    assert wrong == {}
    assert timid == set()


class Triples(outply.Game):
    """A move is an item of an int8 array, and so is the score that it is added to."""

    score: int = 0
    plies: int = 0

    def __init__(self, *steps):
        self.steps = np.array(steps, np.int8)

    def moves(self):
        return [step for step in self.steps]  # noqa: C416

    def play(self, move):
        self.score += move
        self.plies += 100
        self.turn = 1 - self.turn

    def is_over(self):
        return self.plies == 300

    def utility(self):
        return 1 if self.score > 0 else -1


@pytest.mark.filterwarnings("ignore:overflow encountered")
@pytest.mark.parametrize(("steps", "value"), [((40, 41), 1), ((50, 51), -1)])
def test_an_int8_wraps_in_a_search(steps, value):
    result = outply.solve(Triples(*steps))  # The second gives 150 to 153, less 256.
    assert (result.value, result.compiled) == (value, True)
