"""Whether a function shares data with the program around it, which a copy of it would not."""

import random
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from outply.core import fields
from outply.core.reachability.bytecode import summary_of
from outply.core.reachability.purity import is_ours
from outply.core.reachability.walk import Reach


def shares_data(function: Any) -> bool:
    """It does unless all that it reaches is code and constants, and it sets nothing outside."""
    if type(function) is not FunctionType:
        return True
    (reach := Reach(lasting=True)).add("", function)
    reach.close()
    own = [each for each in reach.functions if not is_ours(each)]
    sets_cell = any(
        each.__closure__ and "STORE_DEREF" in summary_of(each.__code__).opnames for each in own
    )
    parts = {id(x) for each in reach.functions for x in (vars(each), each.__kwdefaults__)}
    data = (each for each in reach.data if id(each) not in parts)
    return bool(sets_cell or reach.assigned or reach.rebound) or not all(map(_is_fixed, data))


def _is_fixed(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_fixed, value))
    if isinstance(value, BuiltinFunctionType | MethodType):
        return value.__self__ is random.random.__self__ or _is_fixed(value.__self__)  # type: ignore[attr-defined]
    return type(value) in fields.ATOMS or isinstance(
        value, FunctionType | ModuleType | type | range
    )
