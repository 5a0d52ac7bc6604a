"""The first NNUE of a run: its inputs and phases come from some random games."""

import dataclasses
import math
from typing import Any

import numpy as np

from outply.core.game import Game
from outply.errors import LimitError, RulesError
from outply.learn.neural.design import Sample
from outply.nn.encoding import Encoding, Field
from outply.nn.network import MAX_INPUTS
from outply.nn.nnue import AMOUNT_BITS, HEADS, Nnue, code_of
from outply.runtime import chance

_UNITS_PER_OUTPUT = 3.2
"""A lead of one `evaluation_unit` then stands for a score of 65%."""
_FIRST_BIAS, _FIRST_SPREAD, _HEAD_SPREAD = 0.25, 0.25, 0.003


def first_network(start: Game, sample: Sample, units: int, seed: int) -> Nnue:
    """Its values are slight and random, which varies its play."""
    plain = sample.network((1,), seed, has_policy=False)
    encoding = Encoding(tuple(map(_without_needless_size, plain.encoding.fields)))
    found = sample.terms(encoding, 5)
    if not encoding.fields and len(set(map(frozenset, found))) == 1 < len(set(map(tuple, found))):
        raise RulesError(
            f"{plain.game}.network_inputs() gives the same inputs in every position. It must list "
            "the places of those that are 1, such as [3, 17], and not a 0 or a 1 for each."
        )
    spacing = 1 if all(amount in (0, 1) for x in found for _, amount in x) else AMOUNT_BITS
    counts = [sum(code_of(amount, spacing).bit_count() for _, amount in x) for x in found]
    inputs = spacing * len(plain.layers[0][0])
    if inputs > MAX_INPUTS:
        raise LimitError(
            f"{plain.game} gives amounts, for each of which an NNUE takes {AMOUNT_BITS} inputs. "
            f"That makes {inputs:,}, and the limit is {MAX_INPUTS:,}."
        )
    network = Nnue(
        game=plain.game,
        settings=plain.settings,
        encoding=encoding,
        scale=plain.scale,
        layers=(),
        gain=1.0,
        # Expectiminimax takes means of values and utilities, so there the two share a scale.
        unit=0.0 if chance.has_chance(start) else _UNITS_PER_OUTPUT * start.evaluation_unit,
        counts=(min(counts), max(counts)),
        spacing=spacing,
    )
    nothing = (
        np.zeros((inputs + -inputs % 64, 0)),
        np.zeros(0),
        np.zeros((0, HEADS)),
        np.zeros(HEADS),
    )
    return _with_more_units(network, nothing, units, seed)


def widened(network: Nnue, units: int, seed: int) -> Nnue:
    """It gives almost the same values, and has room to learn more.

    Dead units, which no head reads, are replaced. They get no gradient, and so would stay dead.
    """
    rows, biases, heads, offsets = network.as_floats()
    is_live = heads.any(1)
    live, more = (rows[:, is_live], biases[is_live], heads[is_live], offsets), units - is_live.sum()
    return _with_more_units(network, live, more, seed) if more else network


def _with_more_units(network: Nnue, tensors: Any, count: int, seed: int) -> Nnue:
    (rows, biases, heads, offsets), chooser = tensors, np.random.default_rng(seed % (1 << 64))
    spread = min(_FIRST_SPREAD / math.sqrt(network.counts[1] + 1), 100 / len(rows))
    return network.with_floats(
        [
            np.hstack([rows, chooser.normal(0, spread, (len(rows), count))]),
            np.append(biases, np.full(count, _FIRST_BIAS)),
            np.vstack([heads, chooser.normal(0, _HEAD_SPREAD, (count, 1)).repeat(HEADS, 1)]),
            offsets,
        ]
    )


def _without_needless_size(field: Field) -> Field:
    """An int is already told by its choices or its bits."""
    is_told = field.bits or any(isinstance(choice, int) for choice in field.choices)
    return dataclasses.replace(field, scale=0.0) if is_told else field
