"""The modules `operator` and `functools`."""

import functools
import operator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    ByValue,
    dispatch,
    fold,
    mapped,
    models,
    start,
    step,
)
from outply.native.compiler.lib.iterables import MISSING

for _original, _model in {
    operator.lt: lambda a, b: a < b,
    operator.le: lambda a, b: a <= b,
    operator.gt: lambda a, b: a > b,
    operator.ge: lambda a, b: a >= b,
    operator.eq: lambda a, b: a == b,
    operator.ne: lambda a, b: a != b,
    operator.add: lambda a, b: a + b,
    operator.concat: lambda a, b: a + b,
    operator.sub: lambda a, b: a - b,
    operator.mul: lambda a, b: a * b,
    operator.truediv: lambda a, b: a / b,
    operator.floordiv: lambda a, b: a // b,
    operator.mod: lambda a, b: a % b,
    operator.pow: lambda a, b: a**b,
    operator.and_: lambda a, b: a & b,
    operator.or_: lambda a, b: a | b,
    operator.xor: lambda a, b: a ^ b,
    operator.lshift: lambda a, b: a << b,
    operator.rshift: lambda a, b: a >> b,
    operator.is_: lambda a, b: a is b,
    operator.is_not: lambda a, b: a is not b,
    operator.contains: lambda a, b: b in a,
    operator.getitem: lambda a, b: a[b],
    operator.setitem: lambda a, b, c: a.__setitem__(b, c),
    operator.delitem: lambda a, b: a.__delitem__(b),
    operator.countOf: lambda a, b: sum(1 for each in a if each == b),
    operator.neg: lambda a: -a,
    operator.pos: lambda a: +a,
    operator.invert: lambda a: ~a,
    operator.not_: lambda a: not a,
    operator.truth: lambda a: bool(a),
    operator.abs: lambda a: abs(a),
}.items():
    models(_original)(_model)


@models(operator.iadd)
def _iadd(one: Any, other: Any) -> Any:
    one += other
    return one


@models(operator.ior)
def _ior(one: Any, other: Any) -> Any:
    one |= other
    return one


@models(operator.methodcaller)
def _methodcaller(name: str, /, *arguments: Any, **named: Any) -> Any:
    return lambda holder: getattr(holder, name)(*arguments, **named)


@models(operator.itemgetter)
class ItemGetter(ByValue):
    static_parts = 0
    wanted: Any

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        return {"wanted": value.__reduce__()[1]}

    def __call__(self, holder: Any) -> Any:
        found = mapped(self.wanted, lambda each: self.get(holder, each))
        return found[0] if len(found) == 1 else found

    def get(self, holder: Any, key: Any) -> Any:
        return holder[key]


@models(operator.attrgetter)
class AttributeGetter(ItemGetter):
    static_parts = 1

    def get(self, holder: Any, name: Any) -> Any:
        first, _, rest = fold(_at_first_dot, name)
        return self.get(getattr(holder, first), rest) if rest else getattr(holder, first)


def _at_first_dot(name: str) -> tuple[str, str, str]:
    """Python runs this."""
    return name.partition(".")


models(operator.itemgetter)(lambda *keys: ItemGetter(keys))
models(operator.attrgetter)(lambda *names: AttributeGetter(names))


@models(functools.partial)
class Partial(ByValue):
    function: Any
    arguments: Any

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any] | None:
        return None if value.keywords else {"function": value.func, "arguments": value.args}

    def __call__(self, *more: Any, **named: Any) -> Any:
        return self.function(*self.arguments, *more, **named)


@models(functools.partial)
def _partial(function: Any, /, *arguments: Any, **named: Any) -> Any:
    return lambda *more, **others: function(*arguments, *more, **named, **others)


@models(functools.reduce)
def _reduce(function: Any, items: Any, initial: Any = MISSING) -> Any:
    if initial is MISSING:
        found = step(start(items))
        if found is None:
            raise TypeError
        initial, items = found
    for item in items:
        initial = function(initial, item)
    return initial


class Compared(ByValue):
    function: Any
    value: Any

    def __lt__(self, other: Any) -> Any:
        return self.function(self.value, other.value) < 0

    def __gt__(self, other: Any) -> Any:
        return self.function(self.value, other.value) > 0


@models(functools.cmp_to_key)
def _cmp_to_key(function: Any) -> Any:
    return lambda value: dispatch(lambda each: Compared(function, each), value)
