"""Learned evaluations: the twins of `core.weights`, `core.learned` and `nn.network`."""

import math
import operator
from typing import Any

from outply.core import hooks, learned, weights
from outply.native import primitives, weight_words
from outply.native.compiler.lib import accumulators
from outply.native.compiler.lib import network_inputs as inputs
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    allocate,
    context,
    fold,
    game_setting,
    llvm,
    models,
    shared,
    unchecked,
)
from outply.native.primitives import bits_to_float
from outply.nn.network import MAX_WIDTH, VALUE, network_of
from outply.nn.nnue import has_layers, is_nnue


@models(weights.sum_features)
@unchecked
def _sum_features(state: Any) -> tuple[float, float]:
    table, early, late, count = context().weights, 0.0, 0.0, 0
    for item in hooks.features(state):
        place, amount = item if isinstance(item, tuple) else (count, item)
        if game_setting("runtime_checks") and not 0 <= place < table[0]:
            raise IndexError
        early += bits_to_float(table[2 * place + 1]) * amount
        late += bits_to_float(table[2 * place + 2]) * amount
        count += 1  # noqa: SIM113
    return early, late


@models(weights.weight_of)
@unchecked
def _weight_of(state: Any, place: int) -> float:
    if game_setting("runtime_checks") and not 0 <= place < context().weights[0]:
        raise IndexError
    return bits_to_float(context().weights[2 * place + 1])


@models(primitives.write_features)
def _write_features(state: Any, terms: Pointer, at: int, end: int) -> int:
    mark = state.begin()
    return state.settled(
        mark, primitives._write_amounts(hooks.features(state.game), terms, at, end)
    )


@models(learned.value_of)
@shared
@unchecked
def _value_of(state: Any, low: float, high: float) -> float:
    side, unit = hooks.network_side(state), fold(_unit, type(state))
    output = accumulators.output(state, side) if fold(is_nnue, type(state)) else _output(state)
    if unit:
        return -unit * output if side == 1 else unit * output
    value = bits_to_float(context().network[weight_words.SCALE]) * math.tanh(output)
    return min(max(-value if side == 1 else value, low), high)


@unchecked
def _output(state: Any) -> float:
    terms = allocate(primitives.TERM_WORDS)
    count, last = inputs.write(state, terms), context().network[weight_words.LAYERS] - 1
    for number in range(last + 1):
        count = _run(number, terms, count, VALUE + 1 if number == last else MAX_WIDTH)
    return bits_to_float(terms[2 * VALUE + 1])


@models(learned.values_of)
@shared
@unchecked
def _values_of(state: Any) -> list[float]:
    terms, network = allocate(primitives.TERM_WORDS), context().network
    count, side = inputs.write(state, terms), hooks.network_side(state)
    for number in range(network[weight_words.LAYERS]):
        count = _run(number, terms, count, MAX_WIDTH)
    scale = bits_to_float(network[weight_words.SCALE])
    places = [2 * ((player - side) % count) + 1 for player in range(count)]
    return [scale * math.tanh(bits_to_float(terms[place])) for place in places]


def _run(number: int, terms: Pointer, count: int, wanted: int) -> int:
    layer = context().network + context().network[weight_words.STARTS + number]
    call = "call i64 @outply_layer(ptr {}, ptr {}, i64 {}, i64 {})"
    return llvm(int, call, layer, terms, count, wanted)


@models(primitives.run_layer)
def _run_layer(state: Any, number: int, terms: Pointer, at: int, count: int) -> int:
    return _run(number, terms + at, count, MAX_WIDTH) if fold(has_layers, type(state.game)) else 0


@models(primitives.write_inputs)
def _write_inputs(state: Any, terms: Pointer, at: int) -> int:
    if not fold(has_layers, type(state.game)):
        return 0
    return state.settled(state.begin(), inputs.write(state.game, terms + at))


@models(primitives.write_image)
def _write_image(state: Any, moves: Any, slot: int, symmetry: int) -> None:
    move = moves[slot]
    mark = state.begin()
    moves[slot] = hooks.symmetries(state.game, move)[symmetry]
    state.settled(mark, None)


@models(primitives.output_of)
def _output_of(state: Any, moves: Any, slot: int) -> int:
    game, move = type(state.game), moves[slot]
    if not fold(has_layers, game):
        return 0
    if not fold(inputs.has_hook, game, "network_output"):
        return state.settled(state.begin(), fold(_outputs, game).get(inputs.literal(move), 0))
    output = operator.index(hooks.network_output(state, move))
    if not 0 <= output < MAX_WIDTH - 1:
        raise IndexError
    return output


# Python runs the rest.


def _outputs(game: Any) -> dict[Any, int]:
    return network_of(game).encoding.outputs


def _unit(game: Any) -> float:
    return network_of(game).unit
