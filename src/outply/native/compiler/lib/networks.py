"""Learned evaluations: the twins of `core.weights`, `core.learned` and `nn.encoding`."""

import dataclasses
import math
import operator
from typing import Any

from outply.core import hooks, learned, weights
from outply.native import primitives, weight_words
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    allocate,
    context,
    dispatch,
    fold,
    game_setting,
    is_constant,
    is_fixed,
    joined,
    llvm,
    mapped,
    models,
    shared,
    unchecked,
)
from outply.native.primitives import bits_to_float, float_to_bits
from outply.nn import encoding
from outply.nn.network import MAX_INPUTS, MAX_WIDTH, VALUE, network_of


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
def _value_of(state: Any) -> float:
    terms, network = allocate(primitives.TERM_WORDS), context().network
    count, last = _write_terms(state, terms), network[weight_words.LAYERS] - 1
    for number in range(last + 1):
        count = _run(number, terms, count, VALUE + 1 if number == last else MAX_WIDTH)
    output = math.tanh(bits_to_float(terms[2 * VALUE + 1]))
    value = bits_to_float(network[weight_words.SCALE]) * output
    return -value if hooks.network_side(state) == 1 else value


@models(learned.values_of)
@shared
@unchecked
def _values_of(state: Any) -> list[float]:
    terms, network = allocate(primitives.TERM_WORDS), context().network
    count, side = _write_terms(state, terms), hooks.network_side(state)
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
    return _run(number, terms + at, count, MAX_WIDTH) if fold(_has_network, type(state.game)) else 0


@models(primitives.write_inputs)
def _write_inputs(state: Any, terms: Pointer, at: int) -> int:
    if not fold(_has_network, type(state.game)):
        return 0
    return state.settled(state.begin(), _write_terms(state.game, terms + at))


@models(primitives.write_image)
def _write_image(state: Any, moves: Any, slot: int, symmetry: int) -> None:
    move = moves[slot]
    mark = state.begin()
    moves[slot] = hooks.symmetries(state.game, move)[symmetry]
    state.settled(mark, None)


@models(primitives.output_of)
def _output_of(state: Any, moves: Any, slot: int) -> int:
    game, move = type(state.game), moves[slot]
    if not fold(_has_network, game):
        return 0
    if not fold(_has_hook, game, "network_output"):
        return state.settled(state.begin(), fold(_outputs, game).get(_literal(move), 0))
    output = operator.index(hooks.network_output(state, move))
    if not 0 <= output < MAX_WIDTH - 1:
        raise IndexError
    return output


@shared
def _write_terms(state: Any, terms: Pointer) -> int:
    if not fold(_has_hook, type(state), "network_inputs"):
        return _write_fields(state, 0, fold(_field_count, type(state)), terms, 0)
    count = 0
    for item in hooks.network_inputs(state):
        place, amount = item if isinstance(item, tuple) else (item, 1.0)
        if not 0 <= place < MAX_INPUTS:
            raise IndexError
        count = _write(terms, count, operator.index(place), amount)
    return count


@unchecked
def _write(terms: Pointer, count: int, place: int, amount: Any) -> int:
    if count == MAX_WIDTH:
        raise IndexError
    terms[2 * count], terms[2 * count + 1] = place, float_to_bits(amount)
    return count + 1


def _write_fields(state: Any, first: int, end: int, terms: Pointer, count: int) -> int:
    if end - first > 1:
        count = _write_fields(state, first, (first + end) // 2, terms, count)
        return _write_fields(state, (first + end) // 2, end, terms, count)
    name, lengths, place, reading = fold(_field, type(state), first)
    return dispatch(_write_cells, getattr(state, name, []), lengths, place, reading, terms, count)


@unchecked
def _write_cells(
    value: Any, lengths: Any, place: int, reading: Any, terms: Pointer, count: int
) -> int:
    if hasattr(value, "dtype"):
        return dispatch(_write_cells, value.tolist(), lengths, place, reading, terms, count)
    if isinstance(value, (list, tuple, dict)) != (len(lengths) > 0):
        return count
    if not len(lengths):
        is_cell = is_constant(value) or isinstance(value, (int, float, str))
        return _write_cell(_literal(value), place, reading, terms, count) if is_cell else count
    stride = fold(math.prod, lengths[1:]) * (len(reading[0]) + 1 + reading[2])
    end = place + lengths[0] * stride
    for item in value.values() if isinstance(value, dict) else value:
        if place < end:
            count = dispatch(_write_cells, item, lengths[1:], place, reading, terms, count)
        place += stride
    return count


@unchecked
def _write_cell(cell: Any, place: int, reading: Any, terms: Pointer, count: int) -> int:
    choices, scale, bits = reading
    for choice in choices:
        if choice == cell:
            count = _write(terms, count, place, 1.0)
        place += 1
    if isinstance(cell, (int, float)) and scale and cell:
        count = _write(terms, count, place, cell * scale)
    for bit in range(bits if isinstance(cell, int) else 0):
        if isinstance(cell, int) and cell >> bit & 1:
            count = _write(terms, count, place + 1 + bit, 1.0)
    return count


def _literal(value: Any) -> Any:
    return dispatch(_literal_of_one, value)


def _literal_of_one(value: Any) -> Any:
    if is_constant(value):
        return fold(encoding.literal, value)
    if fold(dataclasses.is_dataclass, type(value)):
        parts = mapped(fold(_part_names, type(value)), lambda name: _literal(getattr(value, name)))
        return joined(parts, (fold(encoding.literal, type(value)),))
    if is_fixed(value):
        return mapped(value[:], _literal)
    if isinstance(value, (tuple, list)):
        return tuple([_literal(each) for each in value])
    if hasattr(value, "tolist"):
        return _literal(value.tolist())
    return value if isinstance(value, (int, float, str)) else fold(encoding.literal, type(value))


# Python runs the rest.


def _has_network(game: Any) -> bool:
    return game._network is not None


def _has_hook(game: Any, name: str) -> bool:
    return name in network_of(game).hooks


def _outputs(game: Any) -> dict[Any, int]:
    return network_of(game).encoding.outputs


def _field_count(game: Any) -> int:
    return len(network_of(game).encoding.fields)


def _field(game: Any, number: int) -> tuple[Any, ...]:
    *earlier, field = network_of(game).encoding.fields[: number + 1]
    place = sum(math.prod(each.lengths) * each.cell_inputs for each in earlier)
    return field.name, field.lengths, place, (field.choices, field.scale, field.bits)


def _part_names(cls: Any) -> tuple[str, ...]:
    return tuple(each.name for each in dataclasses.fields(cls))
