"""The scales: a stand-in for the list that `features` returns, which weighs each as it comes.

A state points to its weights: their number, then two floats for each. So new weights need no
compiling.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature as make_signature

from outply.core import hooks
from outply.native.compiler.numba_based import memory, sinks
from outply.native.compiler.numba_based.build import Untypable, active, fail
from outply.native.compiler.numba_based.routines import routine
from outply.native.compiler.numba_based.types import WORD, WORDS, Callee, is_integer, tag, word
from outply.native.reachability import unwrap

SUMS = types.UniTuple(types.float64, 2)
_COUNT, _WEIGHTS, _EARLY, _LATE = range(4)
_FLOAT = ir.DoubleType()


def _float_at(builder: Any, words: Any, index: Any) -> Any:
    return builder.bitcast(memory.offset(builder, words, index), _FLOAT.as_pointer())


def _is_amount(typ: Any) -> bool:
    return is_integer(typ) or isinstance(typ, types.Float)


class _Weigh(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        scales, item = arguments
        if _is_amount(item):
            return make_signature(types.boolean, scales, types.float64)
        is_pair = isinstance(item, types.BaseAnonymousTuple) and len(item) == 2
        if not (is_pair and is_integer(item[0]) and _is_amount(item[1])):
            raise Untypable("a feature is neither a number nor a pair of a place and a number")
        return make_signature(types.boolean, scales, item)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        (scales, amount), item = values, signature.args[1]
        place = tag(builder.load(scales), "scales")
        tag(builder.store(builder.add(place, word(1)), scales), "scales")
        if item != types.float64:
            place, amount = cgutils.unpack_tuple(builder, amount, 2)
            place = context.cast(builder, place, item[0], types.int64)
            amount = context.cast(builder, amount, item[1], types.float64)
        address = tag(builder.load(memory.offset(builder, scales, _WEIGHTS)), "scales address")
        weights = builder.inttoptr(address, WORDS)
        if active().checked:
            count = tag(builder.load(weights), "weights")
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, count)):
                fail(context, builder)
        pair = memory.offset(builder, weights, builder.add(builder.shl(place, word(1)), word(1)))
        for lane in (_EARLY, _LATE):
            weight = tag(builder.load(_float_at(builder, pair, lane - _EARLY)), "weights")
            total = _float_at(builder, scales, lane)
            before = tag(builder.load(total), "sums")
            tag(builder.store(builder.fadd(before, builder.fmul(weight, amount)), total), "sums")
        return cgutils.true_bit


class _Empty(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(types.none, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        _empty(builder, values[0])
        return context.get_dummy_value()


def _empty(builder: Any, scales: Any) -> None:
    for member in (_COUNT, _EARLY, _LATE):
        builder.store(word(0), memory.offset(builder, scales, member))


_SCALES = sinks.SinkType("features", _Weigh(), _Empty())


def sum_features(context: Any, builder: Any, state: Any) -> Any:
    build = active()
    scales = cgutils.alloca_once(builder, WORD, size=4)
    _empty(builder, scales)
    address = tag(builder.load(memory.offset(builder, state, build.layout.weights_at)), "state")
    builder.store(address, memory.offset(builder, scales, _WEIGHTS))
    features = routine(unwrap(hooks.features.member(type(build.state))), into_sink=True)
    features.specialise((build.state_type, _SCALES)).call(context, builder, [state, scales])
    sums = [builder.load(_float_at(builder, scales, lane)) for lane in (_EARLY, _LATE)]
    return context.make_tuple(builder, SUMS, sums)
