"""The machine code for a network's primitives. A state points to its network and its encoding."""

import math
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature as make_signature

from outply.core import hooks
from outply.native import network_words, primitives
from outply.native.compiler.numba_based import encode, memory, routines, sinks
from outply.native.compiler.numba_based.build import Untypable, active, fail
from outply.native.compiler.numba_based.records import MOVES
from outply.native.compiler.numba_based.types import (
    WORD,
    WORD_ARRAY,
    WORDS,
    Callee,
    Intrinsic,
    is_integer,
    word,
)
from outply.native.reachability import unwrap
from outply.nn.network import MAX_INPUTS, MAX_WIDTH, VALUE

_COUNT, _TERMS = range(2)
_NETWORK, _ENCODING = range(2)


class _Give(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        sink, item = arguments
        if is_integer(item):
            return make_signature(types.boolean, sink, types.int64)
        is_pair = isinstance(item, types.BaseAnonymousTuple) and len(item) == 2
        if not (
            is_pair and is_integer(item[0]) and isinstance(item[1], types.Number | types.Boolean)
        ):
            raise Untypable("an input is neither a place nor a pair of a place and a number")
        return make_signature(types.boolean, sink, item)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        (sink, place), item, amount = values, signature.args[1], ir.DoubleType()(1)
        if item != types.int64:
            place, amount = cgutils.unpack_tuple(builder, place, 2)
            place = context.cast(builder, place, item[0], types.int64)
            amount = context.cast(builder, amount, item[1], types.float64)
        count = builder.load(sink)
        is_full = builder.icmp_unsigned(">=", count, word(MAX_WIDTH))
        is_outside = builder.icmp_unsigned(">=", place, word(MAX_INPUTS))
        with cgutils.if_unlikely(builder, builder.or_(is_full, is_outside)):
            fail(context, builder)
        terms = builder.inttoptr(builder.load(memory.offset(builder, sink, _TERMS)), WORDS)
        term = memory.offset(builder, terms, builder.shl(count, word(1)))
        builder.store(place, term)
        builder.store(builder.bitcast(amount, WORD), memory.offset(builder, term, 1))
        builder.store(builder.add(count, word(1)), sink)
        return cgutils.true_bit


_INPUTS = sinks.SinkType("inputs", _Give(), sinks.Clear())


def _block(builder: Any, state: Any, which: int) -> Any:
    address = builder.load(memory.offset(builder, state, active().layout.network_at + which))
    return builder.inttoptr(address, WORDS)


def write_inputs(context: Any, builder: Any, state: Any, terms: Any, at: Any) -> Any:
    build, terms = active(), memory.offset(builder, terms, at)
    if not build.rules.uses_network:
        return word(0)
    if "network_inputs" not in build.rules.network_hooks:
        arrays = ((each, WORD_ARRAY) for each in (state, _block(builder, state, _ENCODING), terms))
        count = routines.call(context, builder, encode.write_terms, *arrays)
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", count, word(MAX_WIDTH))):
            fail(context, builder)
        return count
    sink = cgutils.alloca_once(builder, WORD, size=2)
    builder.store(word(0), sink)
    builder.store(builder.ptrtoint(terms, WORD), memory.offset(builder, sink, _TERMS))
    hook = routines.routine(unwrap(hooks.network_inputs.member(type(build.state))), into_sink=True)
    hook.specialise((build.state_type, _INPUTS)).call(context, builder, [state, sink])
    return builder.load(sink)


def run_layer(
    context: Any, builder: Any, state: Any, number: Any, terms: Any, at: Any, count: Any
) -> Any:
    if not active().rules.uses_network:
        return word(0)
    network, terms = _block(builder, state, _NETWORK), memory.offset(builder, terms, at)
    return _run(context, builder, network, number, terms, count, word(MAX_WIDTH))


def _run(context: Any, builder: Any, network: Any, number: Any, *arguments: Any) -> Any:
    active().library.require(Path(__file__).with_name("layers.ll"))
    start = memory.offset(builder, network, builder.add(number, word(network_words.STARTS)))
    kind = ir.FunctionType(WORD, [WORDS, WORDS, WORD, WORD])
    function = cgutils.get_or_insert_function(builder.module, kind, "outply_layer")
    return builder.call(
        function, [memory.offset(builder, network, builder.load(start)), *arguments]
    )


def output_of(context: Any, builder: Any, state: Any, moves: Any, slot: Any) -> Any:
    build = active()
    if not build.rules.uses_network:
        return word(0)
    if "network_output" in build.rules.network_hooks:
        move = MOVES.read(context, builder, moves, slot), MOVES.item_type()
        return routines.call(context, builder, _hooked_output, (state, build.state_type), move)
    arrays = ((each, WORD_ARRAY) for each in (_block(builder, state, _ENCODING), moves))
    numbers = ((each, types.int64) for each in (slot, word(build.move_shape.words)))
    return routines.call(context, builder, encode.output_of, *arrays, *numbers)


def _hooked_output(state: Any, move: Any) -> int:
    output = int(hooks.network_output(state, move))
    if not 0 <= output < MAX_WIDTH - 1:
        raise IndexError
    return output


_network: Any = Intrinsic(lambda context, builder, x: _block(builder, x, _NETWORK), WORD_ARRAY)
_scratch: Any = Intrinsic(
    lambda context, builder: cgutils.alloca_once(builder, WORD, size=primitives.TERM_WORDS),
    WORD_ARRAY,
)
_layer: Any = Intrinsic(_run, types.int64)


@routines.apart
def value_of(state: Any) -> float:
    terms, network = _scratch(), _network(state)
    count, last = primitives.write_inputs(state, terms, 0), network[network_words.LAYERS] - 1
    for number in range(last + 1):
        count = _layer(network, number, terms, count, VALUE + 1 if number == last else MAX_WIDTH)
    output = primitives.bits_to_float(terms[2 * VALUE + 1])
    value = primitives.bits_to_float(network[network_words.SCALE]) * math.tanh(output)
    return -value if hooks.network_side(state) == 1 else value
