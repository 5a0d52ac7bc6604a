"""Feature weights and networks as compiled code reads them. New ones then need no compiling.

the weights   how many | two floats for each
the network   how many layers | the scale | where each layer starts
a layer       its rows | its width | whether it is the last | to the end of the cache line; then,
              for each CHUNK of its outputs: the biases, the rows, and a row of zeros
an NNUE       0 | the scale | the gain | each head's offset; then, in rows of 16 bits: the heads,
              the biases, and a row for each input
"""

import array
import functools
import itertools
from typing import Any

from outply.core.weights import Weights
from outply.native.primitives import float_to_bits
from outply.native.record import new_words
from outply.nn.network import Network
from outply.nn.nnue import Nnue

CHUNK = 64
"""The outputs that stay in vector registers while the inputs go by. layers.ll has it too."""
LAYERS, SCALE, STARTS = range(3)
GAIN, OFFSETS, HEADS = 2, 8, 24
_LINE_WORDS, _HEADER_WORDS = 8, 16


def of_weights(weights: Weights | None) -> memoryview:
    pairs = weights.pairs if weights else ()
    block = memoryview(array.array("d", itertools.chain([0], *pairs))).cast("B").cast("q")
    block[0] = len(pairs)
    return block


@functools.lru_cache(maxsize=8)
def of_network(network: Network | None) -> memoryview:
    if network is None:
        return new_words(1)
    import numpy as np

    parts = _of_nnue(network) if isinstance(network, Nnue) else _of_layers(network)
    block = new_words(sum(map(len, parts)))
    np.asarray(block)[:] = np.concatenate(parts)
    return block


def padded_units(network: Nnue) -> int:
    """Each row fills whole cache lines."""
    return network.hidden[0] + -network.hidden[0] % 32


def _of_nnue(network: Nnue) -> list[Any]:
    import numpy as np

    (rows, biases), (columns, offsets) = network.layers
    header = np.zeros(HEADS, np.int64)
    header[[SCALE, GAIN]] = float_to_bits(network.scale), float_to_bits(network.gain)
    header[OFFSETS:] = offsets
    padding = (0, 0), (0, padded_units(network) - len(biases))
    return [header, np.pad(np.vstack([columns.T, biases, rows]), padding).ravel().view(np.int64)]


def _of_layers(network: Network) -> list[Any]:
    import numpy as np

    parts = [np.zeros(_HEADER_WORDS, np.int64)]
    parts[0][[LAYERS, SCALE]] = len(network.layers), float_to_bits(network.scale)
    for number, (weights, biases) in enumerate(network.layers):
        parts[0][STARTS + number] = sum(map(len, parts))
        header = np.zeros(_LINE_WORDS, np.int64)
        header[:3] = *weights.shape, number == len(network.layers) - 1
        rows = np.pad(np.vstack([biases, weights]), ((0, 1), (0, -len(biases) % CHUNK)))
        chunks = rows.reshape(len(rows), -1, CHUNK).transpose(1, 0, 2)
        parts += header, np.ascontiguousarray(chunks).ravel().view(np.int64)
    return parts
