"""A network and its encoding as compiled code reads them.

the network   how many layers | the scale | where each layer starts
a layer       its rows | its width | whether it is the last | to the end of the cache line; then,
              for each CHUNK of its outputs: the biases, the rows, and a row of zeros
the encoding  how many cells | how many moves | where the moves start | the cells | the choices
              | the moves' hashes in order, each with its output
"""

import contextlib
import functools
import sys
from typing import Any

import numpy as np

from outply.native import marshalling, shapes
from outply.native.layout import Layout
from outply.native.primitives import LOW_63_BITS, Words, float_to_bits, mix
from outply.native.record import new_words
from outply.native.refusal import Refusal
from outply.native.shapes import Shape
from outply.nn.encoding import Encoding, Field, literal
from outply.nn.network import Network

CHUNK = 64
"""The outputs that stay in vector registers while the inputs go by. layers.ll has it too."""
LAYERS, SCALE, STARTS = range(3)
_LINE_WORDS, _HEADER_WORDS = 8, 16

CELLS, MOVES, MOVES_AT, FIRST_CELL = range(4)
OFFSET, KIND, SHIFT, WIDTH, GUARD, INDEX, PLACE, CHOICES_AT, CHOICES, SIZE, BITS = range(11)
"""A cell is there if GUARD is negative, or the word at GUARD is above INDEX."""
CELL_WORDS = 11
SIGNED, UNSIGNED, MIXED, FLOAT = range(4)

_NO_WORD = -(1 << 63) + 1
_REMEDY = "Give the game a network_inputs()."


@functools.lru_cache(maxsize=8)
def network_block(network: Network) -> memoryview:
    parts = [np.zeros(_HEADER_WORDS, np.int64)]
    parts[0][[LAYERS, SCALE]] = len(network.layers), float_to_bits(network.scale)
    for number, (weights, biases) in enumerate(network.layers):
        parts[0][STARTS + number] = sum(map(len, parts))
        header = np.zeros(_LINE_WORDS, np.int64)
        header[:3] = *weights.shape, number == len(network.layers) - 1
        rows = np.pad(np.vstack([biases, weights]), ((0, 1), (0, -len(biases) % CHUNK)))
        chunks = rows.reshape(len(rows), -1, CHUNK).transpose(1, 0, 2)
        parts += header, np.ascontiguousarray(chunks).ravel().view(np.int64)
    return _block(np.concatenate(parts))


def encoding_block(encoding: Encoding, layout: Layout, move: Shape) -> memoryview:
    symbols = functools.cache(lambda: {literal(x): x for x in layout.alphabet().symbols})

    def as_words(value: Any, shape: Shape) -> list[int] | None:
        def restored(part: Any) -> Any:
            if isinstance(part, tuple):
                return tuple(map(restored, part))
            return symbols()[part] if isinstance(part, str) else shapes.signed(part)

        with contextlib.suppress(Refusal, LookupError, TypeError, ValueError):
            found = marshalling.to_words(restored(value), shape, layout.alphabet)
            return found if all(word in shapes.INT64_RANGE for word in found) else None
        return None

    cells: list[list[int]] = []
    choices: list[int] = []
    starts: dict[tuple[str, Shape], int] = {}
    for field, path, place in encoding.cells():
        if found := _locate(layout, field, path):
            leaf, where = found
            if (field.name, leaf) not in starts:
                starts[field.name, leaf] = len(choices)
                choices += ((as_words(each, leaf) or [_NO_WORD])[0] for each in field.choices)
            amounts = len(field.choices), float_to_bits(field.scale), field.bits
            cells.append([*where, place, starts[field.name, leaf], *amounts])
    choices_at = FIRST_CELL + CELL_WORDS * len(cells)
    for cell in cells:
        cell[CHOICES_AT] += choices_at
    held = ((as_words(each, move), output) for output, each in enumerate(encoding.moves, 1))
    moves = sorted((hash_of(each, 0, len(each)), output) for each, output in held if each)
    rows = [(len(cells), len(moves), choices_at + len(choices)), *cells, choices, *moves]
    return _block(np.array([word for row in rows for word in row], np.int64))


def hash_of(move: Words, first: int, count: int) -> int:
    code = 0
    for place in range(first, first + count):
        code = mix(mix(code ^ move[place]) ^ 1) & LOW_63_BITS
    return code


def _block(content: Any) -> memoryview:
    block = new_words(len(content))
    np.asarray(block)[:] = content
    return block


def _locate(layout: Layout, field: Field, path: tuple[int, ...]) -> tuple[Shape, list[int]] | None:
    """A cell's shape and its words from OFFSET to INDEX; or None if it can never be there."""
    slot = layout.slots.get(field.name)
    unreadable = Refusal(f"the network reads field {field.name!r}, which it cannot", _REMEDY)
    if slot is None or slot.shared:
        raise unreadable
    shape, offset, guards = slot.shape, slot.offset, []
    if shape.kind == "array":
        return _locate_in_array(shape, offset, path, unreadable)
    for index in path:
        if shape.kind == "optional":
            guards.append((offset, 0))
            shape, offset = shape.item, offset + 1
        if shape.capacity:
            guards.append((offset, index))
            offset += 1
        if shape.is_ragged:
            raise unreadable
        length = len(shape.parts) if shape.kind == "tuple" else shape.capacity or shape.length or 0
        if index >= length:
            return None
        if shape.kind == "tuple":
            offset, shape = offset + sum(x.words for x in shape.parts[:index]), shape.parts[index]
        else:
            offset, shape = offset + index * shape.item.words, shape.item
    kinds = {"int": SIGNED, "bool": SIGNED, "mixed": MIXED, "float": FLOAT}
    if shape.kind not in kinds or guards[1:] or (shape.kind == "float" and field.bits):
        raise unreadable
    return shape, [offset, kinds[shape.kind], 0, 64, *(guards[0] if guards else (-1, 0))]


def _locate_in_array(
    shape: Shape, offset: int, path: tuple[int, ...], unreadable: Refusal
) -> tuple[Shape, list[int]] | None:
    dtype = np.dtype(shape.dtype)
    if dtype.name == "float32" or len(path) != len(shape.dimensions) or sys.byteorder != "little":
        raise unreadable
    if any(index >= length for index, length in zip(path, shape.dimensions, strict=True)):
        return None
    word, shift = divmod(8 * dtype.itemsize * int(np.ravel_multi_index(path, shape.dimensions)), 64)
    kind = {"f": FLOAT, "i": SIGNED}.get(dtype.kind, UNSIGNED)
    leaf = shapes.FLOAT if kind == FLOAT else shapes.INT
    return leaf, [offset + word, kind, shift, 8 * dtype.itemsize, -1, 0]
