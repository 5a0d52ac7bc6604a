"""The twin of `nn.nnue`. Each ply has an accumulator, which changes only when it is needed.

An accumulator keeps the inputs that it stands for, so any of them can be brought up to any
position. Starting from the parent's is only what makes that quick. Zeros stand for no inputs.
"""

from typing import Any

from outply.native import primitives, weight_words
from outply.native.compiler.lib import network_inputs
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    context,
    fence,
    fold,
    llvm,
    models,
    unchecked,
)
from outply.native.primitives import bits_to_float
from outply.nn import nnue
from outply.nn.network import MAX_INPUTS

_PLIES = 16
"""Deeper plies take over the accumulators of shallower ones."""
_SERIAL, _INPUTS = 0, 8
_SPARE_WORDS = 8
ACCUMULATOR_WORDS = _INPUTS + _SPARE_WORDS + (_PLIES + 1) * (MAX_INPUTS // 64 + nnue.MAX_UNITS // 4)


@models(primitives.note_ply)
def _note_ply(state: Any, ply: int) -> None:
    if fold(nnue.is_nnue, type(state.game)):
        context().ply = ply


@models(primitives.write_input_bits)
def _write_input_bits(state: Any, words: Pointer, at: int) -> None:
    state.settled(state.begin(), _write(state.game, words + at))


@unchecked
def _write(state: Any, bits: Pointer) -> None:
    size, spacing = fold(_reading, type(state))
    for at in range(size):
        bits[at] = 0
    network_inputs.write(state, network_inputs.BitSet(size, spacing, bits))
    bits[size] = bits[size + 1] = 0


@unchecked
def output(state: Any, side: int) -> float:
    words, row_words, least, most, call = fold(_shape, type(state))
    own, network, stride = context(), context().network, words + row_words
    bits, first = own.accumulators + _INPUTS, own.accumulators + (_INPUTS + words + _SPARE_WORDS)
    if own.accumulators[_SERIAL] != own.serial:  # They are sums of another network's rows.
        own.accumulators[_SERIAL] = own.serial
        for at in range(words + _SPARE_WORDS + _PLIES * stride):
            bits[at] = 0
    _write(state, bits)
    count = 0
    for at in range(words):
        count += llvm(int, "call i64 @llvm.ctpop.i64(i64 {})", bits[at])
    head = nnue.head_of(count, state.turn != side, least, most)
    heads, ply = network + weight_words.HEADS, own.ply
    fence()
    total = llvm(
        int,
        call,
        bits,
        first + (ply & _PLIES - 1) * stride,
        first + (ply - 1 & _PLIES - 1) * stride,
        first + (ply - 2 & _PLIES - 1) * stride,
        heads + nnue.HEADS * row_words,
        heads + head * row_words,
    )
    return (total + network[weight_words.OFFSETS + head]) * bits_to_float(
        network[weight_words.GAIN]
    )


# Python runs the rest.


def _reading(game: Any) -> tuple[int, int]:
    return nnue.nnue_of(game).words, nnue.nnue_of(game).spacing


def _shape(game: Any) -> tuple[Any, ...]:
    network = nnue.nnue_of(game)
    words, units = network.words + -network.words % 8, weight_words.padded_units(network)
    call = f"call i64 @outply_accumulate_{words}_{units}({', '.join(6 * ['ptr {}'])})"
    return words, units // 4, *network.counts, call
