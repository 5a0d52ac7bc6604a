"""A state's inputs, from its hook or its fields: the twin of `nn.encoding`.

They go to a list of terms, which is a `Pointer`, or for an NNUE to a `BitSet`.
"""

import dataclasses
import math
import operator
from typing import Any

from outply.core import hooks
from outply.core.network_hooks import Bits
from outply.native.compiler.lib.intrinsics import (
    ByValue,
    Pointer,
    dispatch,
    fold,
    is_constant,
    is_fixed,
    joined,
    llvm,
    mapped,
    shared,
    unchecked,
)
from outply.native.primitives import float_to_bits
from outply.nn import encoding, nnue
from outply.nn.network import MAX_INPUTS, MAX_WIDTH, network_of


class BitSet(ByValue):
    static_parts = 2
    size: int
    """In words. Two more follow, and take the inputs that the network does not know."""
    spacing: int
    words: Pointer

    @unchecked
    def add(self, first: int, bits: int) -> None:
        at, shift = min(first >> 6, self.size), first & 63
        self.words[at] |= llvm(int, "shl i64 {}, {}", bits, shift)
        spilled = llvm(int, "call i64 @llvm.fshl.i64(i64 0, i64 {}, i64 {})", bits, shift)
        if spilled:
            self.words[at + 1] |= spilled


@shared
def write(state: Any, terms: Any) -> int:
    if not fold(has_hook, type(state), "network_inputs"):
        return _write_fields(state, 0, fold(_field_count, type(state)), terms, 0)
    count, items = 0, hooks.network_inputs(state)
    for item in (items,) if isinstance(items, Bits) else items:
        count = dispatch(_write_item, item, terms, count)
    return count


def _write_item(item: Any, terms: Any, count: int) -> int:
    place, amount = item if isinstance(item, tuple) else (item, 1.0)
    if not 0 <= place <= MAX_INPUTS - (64 if isinstance(item, Bits) else 1):
        raise IndexError
    if isinstance(item, Bits):
        return _write_bits(terms, count, operator.index(place), _as_word(operator.index(amount)))
    return _write(terms, count, operator.index(place), amount)


def _as_word(bits: int) -> int:
    """The lowest 64 bits of an int of any width."""
    high = llvm(int, "shl i64 {}, 32", bits >> 32 & 0xFFFFFFFF)
    return llvm(int, "or i64 {}, {}", high, bits & 0xFFFFFFFF)


@unchecked
def _write_bits(terms: Any, count: int, first: int, bits: int) -> int:
    if isinstance(terms, BitSet) and terms.spacing == 1:
        terms.add(first, bits)
        return count
    while bits:
        bit = llvm(int, "call i64 @llvm.cttz.i64(i64 {}, i1 true)", bits)
        count, bits = _write(terms, count, first + bit, 1.0), bits & bits - 1
    return count


@unchecked
def _write(terms: Any, count: int, place: int, amount: Any) -> int:
    if isinstance(terms, BitSet):
        terms.add(terms.spacing * place, nnue.code_of(amount, terms.spacing))
        return count
    if count == MAX_WIDTH:
        raise IndexError
    terms[2 * count], terms[2 * count + 1] = place, float_to_bits(amount)
    return count + 1


def _write_fields(state: Any, first: int, end: int, terms: Any, count: int) -> int:
    if end - first > 1:
        count = _write_fields(state, first, (first + end) // 2, terms, count)
        return _write_fields(state, (first + end) // 2, end, terms, count)
    name, lengths, place, reading = fold(_field, type(state), first)
    return dispatch(_write_cells, getattr(state, name, []), lengths, place, reading, terms, count)


@unchecked
def _write_cells(value: Any, lengths: Any, place: int, reading: Any, terms: Any, count: int) -> int:
    if hasattr(value, "dtype"):
        return dispatch(_write_cells, value.tolist(), lengths, place, reading, terms, count)
    if isinstance(value, (list, tuple, dict)) != (len(lengths) > 0):
        return count
    if not len(lengths):
        is_cell = is_constant(value) or isinstance(value, (int, float, str))
        return _write_cell(literal(value), place, reading, terms, count) if is_cell else count
    stride = fold(math.prod, lengths[1:]) * (len(reading[0]) + 1 + reading[2])
    end = place + lengths[0] * stride
    for item in value.values() if isinstance(value, dict) else value:
        if place < end:
            count = dispatch(_write_cells, item, lengths[1:], place, reading, terms, count)
        place += stride
    return count


@unchecked
def _write_cell(cell: Any, place: int, reading: Any, terms: Any, count: int) -> int:
    choices, scale, bits = reading
    chosen, bit = 0, 1
    for choice in choices:
        chosen, bit = chosen | bit * (choice == cell), bit + bit
    count, place = _write_bits(terms, count, place, chosen), place + len(choices)
    if isinstance(cell, (int, float)) and scale and cell:
        count = _write(terms, count, place, cell * scale)
    if bits and isinstance(cell, int):
        mask = llvm(int, "lshr i64 -1, {}", 64 - bits)
        count = _write_bits(terms, count, place + 1, _as_word(cell + 0) & mask)
    return count


def literal(value: Any) -> Any:
    return dispatch(_literal_of_one, value)


def _literal_of_one(value: Any) -> Any:
    if is_constant(value):
        return fold(encoding.literal, value)
    if fold(dataclasses.is_dataclass, type(value)):
        parts = mapped(fold(_part_names, type(value)), lambda name: literal(getattr(value, name)))
        return joined(parts, (fold(encoding.literal, type(value)),))
    if is_fixed(value):
        return mapped(value[:], literal)
    if isinstance(value, (tuple, list)):
        return tuple([literal(each) for each in value])
    if hasattr(value, "tolist"):
        return literal(value.tolist())
    return value if isinstance(value, (int, float, str)) else fold(encoding.literal, type(value))


# Python runs the rest.


def has_hook(game: Any, name: str) -> bool:
    return name in network_of(game).hooks


def _field_count(game: Any) -> int:
    return len(network_of(game).encoding.fields)


def _field(game: Any, number: int) -> tuple[Any, ...]:
    *earlier, field = network_of(game).encoding.fields[: number + 1]
    place = sum(math.prod(each.lengths) * each.cell_inputs for each in earlier)
    return field.name, field.lengths, place, (field.choices, field.scale, field.bits)


def _part_names(cls: Any) -> tuple[str, ...]:
    return tuple(each.name for each in dataclasses.fields(cls))
