"""An efficiently updatable network (NNUE): bits in, one hidden layer of ints, and a value out.

Sums of ints do not depend on their order. So compiled code, which only adds and subtracts the rows
of the inputs that have changed, gets just what this full evaluation gets.
"""

import dataclasses
import functools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from outply.core import hooks
from outply.errors import TrainingError
from outply.nn.network import MAX_INPUTS, Network

if TYPE_CHECKING:
    from outply.nn.network import Floats

MAX_UNITS = 1024
ONE = 255
"""A unit's sum is clipped to lie from 0 to this, and is then squared."""
MOST_SUM, MOST_OUTPUT_WEIGHT, MOST_TOTAL = (1 << 15) - 1, 127, (1 << 31) - 1
PHASES = 8
HEADS = 2 * PHASES
"""One output for each phase, with `network_side` to move, and one with the other side."""
AMOUNT_BITS = 8


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Nnue(Network):
    gain: float
    """What 1 in the last layer's total is worth."""
    counts: tuple[int, int]
    """The fewest and the most inputs that are set. The phases divide that range."""
    spacing: int
    """The bits that each input takes: 1, or AMOUNT_BITS if the game gives amounts."""

    @property
    def has_policy(self) -> bool:
        return False

    @property
    def words(self) -> int:
        """Of 64 input bits each."""
        return len(self.layers[0][0]) // 64

    @property
    def _figures(self) -> tuple[Any, ...]:
        return *super()._figures, self.gain, self.unit, self.counts, self.spacing

    @functools.cached_property
    def outline(self) -> str:
        shape = self.words, self.hidden, self.counts, self.spacing, self.unit
        return ascii((self.hooks, self.encoding, shape))

    def input_bits(self, state: Any) -> int:
        bits = 0
        for place, amount in self.terms(state):
            bits |= code_of(amount, self.spacing) << self.spacing * place
        return bits & (1 << 64 * self.words) - 1

    def outputs(self, state: Any) -> list[float]:
        import numpy as np

        (rows, biases), (columns, offsets) = self.layers
        bits = self.input_bits(state)
        packed = np.frombuffer(bits.to_bytes(8 * self.words, "little"), np.uint8)
        sums = rows[np.unpackbits(packed, bitorder="little") > 0].sum(0, np.int64) + biases
        head = head_of(bits.bit_count(), state.turn != hooks.network_side(state), *self.counts)
        return [int(sums.clip(0, ONE) ** 2 @ columns[:, head] + offsets[head]) * self.gain]

    def value(self, state: Any, low: float, high: float) -> float:
        if not self.unit:
            return super().value(state, low, high)
        value = self.unit * self.outputs(state)[0]
        return -value if hooks.network_side(state) == 1 else value

    def overflow(self) -> str | None:
        """What some set of inputs would make too large for its ints, if anything."""
        (rows, biases), (columns, _) = ((x.astype(int) for x in layer) for layer in self.layers)
        reach = [abs(rows.clip(*half).sum(0) + biases) for half in ((0, None), (None, 0))]
        if (most := max(map(max, reach))) > MOST_SUM:
            return f"a unit of the accumulator could reach {most:,}, and holds {MOST_SUM:,}"
        if (
            abs(columns).max() > MOST_OUTPUT_WEIGHT
            or abs(columns).sum(0).max() > MOST_TOTAL / ONE**2
        ):
            return "the weights of the last layer are too large for its total"
        return None

    def is_well_formed(self) -> bool:
        (rows, biases), (columns, offsets) = self.layers
        shapes = rows.shape[1:], columns.shape, offsets.shape
        return (
            [x.dtype.name for x in (rows, biases, columns, offsets)] == 3 * ["int16"] + ["int32"]
            and shapes == (biases.shape, (len(biases), HEADS), (HEADS,))
            and 0 < len(biases) <= MAX_UNITS
            and 0 < len(rows) == 64 * self.words <= MAX_INPUTS
            and 0 <= self.counts[0] <= self.counts[1] <= MAX_INPUTS
            and self.spacing in (1, AMOUNT_BITS)
            and 0 < self.gain < math.inf
            and 0 <= self.unit < math.inf
            and not self.players
            and not self.overflow()
        )

    def as_floats(self) -> "list[Floats]":
        """The rows, the biases, the heads and their offsets, with 1.0 for ONE."""
        factors = 1 / ONE, 1 / ONE, self.gain * ONE**2, self.gain
        tensors = (*self.layers[0], *self.layers[1])
        return [(x * factor).astype("float32") for x, factor in zip(tensors, factors, strict=True)]

    def with_floats(self, tensors: "list[Floats]") -> "Nnue":
        """Quantise what `as_floats` gives. The last layer takes the finest steps that fit."""
        rows, biases, columns, offsets = (x.astype(float) for x in tensors)
        room = MOST_TOTAL / ONE**2 - len(columns)
        needs = abs(columns).max() / MOST_OUTPUT_WEIGHT, abs(columns).sum(0).max() / room
        step = float(max(*needs, abs(offsets).max() * ONE**2 / (MOST_TOTAL - 1), 1e-9))
        first = (rows * ONE).round(), (biases * ONE).round()
        last = (columns / step).round().astype("int16"), (offsets * ONE**2 / step).round()
        dataclasses.replace(self, layers=(first, last)).require_room()
        layers = tuple(x.astype("int16") for x in first), (last[0], last[1].astype("int32"))
        return dataclasses.replace(self, layers=layers, gain=step / ONE**2)

    def require_room(self) -> None:
        if problem := self.overflow():
            raise TrainingError(f"These weights for {self.game} would overflow: {problem}.")


def code_of(amount: Any, spacing: int) -> int:
    """An input's bits: whether it is there, or else its amount in sixteenths, from -8 to 8."""
    if spacing == 1:
        return int(amount != 0)
    return math.floor(max(-128.0, min(16.0 * amount, 127.0)) + 0.5) & 255


def head_of(count: int, is_other_to_move: bool, least: int, most: int) -> int:
    phase = (max(least, min(count, most)) - least) * PHASES // (most - least + 1)
    return phase + PHASES * is_other_to_move


def is_nnue(game: Any) -> bool:
    """Whether that is the class's evaluation."""
    return game._network is not None and isinstance(game._network(), Nnue)


def has_layers(game: Any) -> bool:
    """Whether the class has a network of the other kind, which MCTS can run layer by layer."""
    return game._network is not None and not is_nnue(game)


def nnue_of(game: Any) -> Nnue:
    found: Nnue = game._network()
    return found
