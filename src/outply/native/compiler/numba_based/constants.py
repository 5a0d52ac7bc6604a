"""Turns the globals and class constants that rules mention into things that compile."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import types

from outply.core.reachability.purity import is_foreign
from outply.native import shapes
from outply.native.compiler.numba_based import memory
from outply.native.compiler.numba_based.build import active
from outply.native.compiler.numba_based.containers import type_of_shape
from outply.native.compiler.numba_based.types import Callee, word
from outply.native.marshalling import to_words
from outply.native.reachability import unwrap
from outply.native.refusal import PLAIN_DATA, Refusal
from outply.native.shapes import Shape

_LEFT_TO_NUMBA = (abs, bool, divmod, enumerate, int, iter, len, next, range, round, slice, zip)


@dataclass(eq=False)
class Constant:
    """A value that is compiled in. It also serves as an attribute."""

    type: Any
    emit: Callable[[Any, Any], Any]
    beyond_64_bits: int | None = None
    """The true value of an int of which only the low 64 bits are kept."""
    numpy_scalars: frozenset[type] = frozenset()

    @property
    def _numba_type_(self) -> Any:
        return self.type

    def __iter__(self) -> Iterator["Constant"]:
        """Numba looks through a global tuple for literals. This gives it none."""
        yield self

    def load(self, context: Any, builder: Any, owner: Any) -> Any:
        return self.emit(context, builder)


def array_type(shape: Shape, *, readonly: bool) -> Any:
    active().meets_numpy = True
    dtype = numba.from_dtype(np.dtype(shape.dtype))
    return types.Array(dtype, len(shape.dimensions), "C", readonly=readonly)


def constant(name: str, value: Any, *, as_symbol: bool = False, flavour: str = "") -> Constant:
    """Data as a constant. `name` is what messages call it."""
    if value is None and not as_symbol:
        return Constant(types.none, lambda context, _: context.get_dummy_value())
    if active().state.unsigned_ints:
        value = shapes.signed(value)
    if type(value) is int and value not in shapes.INT64_RANGE:
        wrapped = (value + (1 << 63)) % (1 << 64) - (1 << 63)
        return Constant(types.int64, lambda *_: word(wrapped), beyond_64_bits=value)
    try:
        shape = shapes.shape_of(value)
    except Refusal as refusal:
        raise Refusal(f"{name} {refusal.reason}", refusal.remedy) from None
    if shape.kind == "history":
        raise Refusal(f"{name} is a History, which all states share", "Make it a field.")
    shape = replace(shape, flavour=flavour) if flavour else shape
    words = to_words(value, shape, active().rules.alphabet)
    origins = frozenset([f"[{name}]"])
    is_array = shape.kind == "array"
    typ = array_type(shape, readonly=True) if is_array else type_of_shape(shape, origins)

    def emit(context: Any, builder: Any) -> Any:
        if shape.kind in ("int", "mixed"):
            return word(words[0])
        if shape.kind in shapes.NUMBER_KINDS:
            return context.get_constant(
                typ, value.item() if isinstance(value, np.generic) else value
            )
        address = memory.constant_words(builder, words)
        if is_array:
            return memory.make_array(context, builder, address, typ, shape)
        return memory.load(context, builder, address, shape, origins)

    if scalars := shapes.numpy_scalars(value):
        build, last = active(), re.findall(r"\w+", name)[-1]
        build.meets_numpy = True
        build.numpy_scalars[last] = scalars.union(build.numpy_scalars.get(last, ()))
    return Constant(typ, emit, numpy_scalars=scalars)


def convert(name: str, value: Any) -> Any:
    """What stands for a global's value in Numba's IR."""
    from outply.native.compiler.numba_based.intrinsics import replacement
    from outply.native.compiler.numba_based.routines import routine

    value = unwrap(value)
    if type(value) in (bool, float, type(None)) or isinstance(value, Callee | Constant):
        return value
    if type(value) is int and value in shapes.INT64_RANGE:
        return value
    if not callable(value):
        return constant(name, value)
    if (twin := replacement(value)) is not None:
        return twin
    if isinstance(value, FunctionType) and not is_foreign(value):
        return routine(value)
    module = getattr(value, "__module__", None) or ""
    is_numpy = module.startswith("numpy") and not module.startswith("numpy.random")
    is_math = getattr(math, getattr(value, "__name__", ""), None) is value
    is_numba = module.startswith("numba.")  # Numba's reader of bytecode inserts helpers.
    active().meets_numpy |= is_numpy
    if is_numpy or is_math or is_numba or any(value is known for known in _LEFT_TO_NUMBA):
        return value
    if isinstance(value, type) and not is_foreign(value):
        raise Refusal(f"it uses the class {value.__name__}", PLAIN_DATA)
    raise Refusal(f"it calls {name}, which only the interpreter can run")
