"""Compiles one function, so that a test can compare it with Python."""

import collections
import copy
import ctypes
import math
import re
import sys

from outply import Game
from outply.core import fields
from outply.native import object_loader, slots
from outply.native.compiler import driver
from outply.native.compiler.codegen import module
from outply.native.compiler.lib import catalogue, kernel
from outply.native.compiler.typing.image import Image, Reader
from outply.native.compiler.typing.types import Const
from outply.native.compiler.typing.values import Typist
from outply.native.compiler.typing.widths import WIDEST
from outply.native.record import address_of, new_words

catalogue.load()


class Trapped(Exception):
    """Compiled code has handed over to the interpreter."""


class Call:
    def __init__(self, arguments):
        self.arguments = arguments


def compiled(function, *cases, widths=None):
    """It can then be called with arguments of the types that the cases have."""

    def run(call):
        call.result = function(*call.arguments)

    unit = driver.new_unit(Game, (), widths or {})
    held = None
    for case in cases:
        held = unit.lattice.join(held, Typist(unit.lattice, "$state").type_of(Call(case)))
    unit.named["call"] = held
    code = driver.emit(unit, {"run": module.add_entry(unit, kernel.enter, Const(run), held)})
    linker = object_loader.link(code)
    entry = slots.ENTRY(linker.get_function_address("run"))

    widened = []

    def call(*arguments):
        if widened:
            return widened[0](*arguments)
        image = Image(unit.lattice.tags)
        image.words_of(Call(arguments), held)
        memory = new_words(len(image.words))
        memory[:] = slots.as_words(image.located(address_of(memory)))
        context = slots.context()
        context.stack_bytes, context.fuel = 100 << 20, -1
        status = entry(ctypes.addressof(context), address_of(memory))
        if status < 0:
            trap = list(unit.traps)[-1 - status]
            if not trap.site or trap.bits == WIDEST:
                raise Trapped(trap)
            wider = unit.widths | {trap.site: max([2 * trap.bits, *unit.widths.values()])}
            widened.append(compiled(function, *cases, widths=wider))
            return call(*arguments)
        if status:
            raise list(unit.exceptions)[status - 1]
        at = address_of(memory) + 8 * held.offsets()[0]["result"]
        return Reader(unit.lattice.tags).read(at, held.root.fields["result"])

    call.linker = linker
    return call


def spelled(value):
    """Equal only for values of the same types throughout, in the same order."""
    if isinstance(value, list | tuple | collections.deque):
        return type(value), *map(spelled, value)
    if isinstance(value, dict):
        return type(value), *map(spelled, value.items())
    if isinstance(value, set | frozenset):
        return type(value), frozenset(map(spelled, value))
    if hasattr(value, "spelled_part"):
        return type(value), spelled(getattr(value, value.spelled_part))
    if fields.is_array(value):
        return value.dtype, value.shape, spelled(value.tolist())
    if isinstance(value, float):
        return type(value), "nan" if math.isnan(value) else float(value).hex()
    if hasattr(value, "__dict__") and type(value).__eq__ is object.__eq__ and not callable(value):
        if not hasattr(value, "_name_"):
            return type(value), spelled(sorted(vars(value).items()))
    return type(value), value


def outcome(function, case):
    try:
        return spelled(function(*copy.deepcopy(case)))
    except Trapped:
        raise
    except Exception as error:
        return "raises", type(error)


def agrees(function, *cases):
    """Each case is a tuple of arguments. The result, or the exception's class, must be Python's."""
    cases = cases or [()]
    native = compiled(function, *cases)
    for case in cases:
        found, expected = outcome(native, case), outcome(function, case)
        assert found == expected, f"for {case}:\n{found}\nwhere Python gives\n{expected}"


_CAUGHT = "IndexError", "KeyError", "ValueError", "ZeroDivisionError", "OverflowError"


def _function_of(parameters, expressions, names):
    lines = [f"def compute({parameters}):"]
    for at, expression in enumerate(expressions):
        lines.append(f" try: found{at} = {expression}")
        lines += [f" except {name}: found{at} = {name}" for name in _CAUGHT]
    lines.append(" return " + "".join(f"found{at}, " for at in range(len(expressions))))
    exec("\n".join(lines), names)
    return names["compute"]


def each_agrees(parameters, text, *cases):
    """Semicolons and lines separate the expressions. They see the caller's globals.

    They are compiled as one function and run in order, and one's exception does not hide the next.
    """
    expressions = [each.strip() for each in re.split("[;\n]", text) if each.strip()]
    function = _function_of(parameters, expressions, dict(sys._getframe(1).f_globals))
    native = compiled(function, *cases)
    for case in cases:
        found, expected = (each(*copy.deepcopy(case)) for each in (native, function))
        for expression, one, other in zip(expressions, found, expected, strict=True):
            assert spelled(one) == spelled(other), f"{expression} for {case}: {one}, not {other}"
