"""A network: sparse inputs, a few rectified layers, then a value and a logit for each move.

Compiled code adds the same 32-bit numbers in the same order, so both give the same bits.
"""

import functools
import hashlib
import math
import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from outply.core import hooks
from outply.core.fields import Constant
from outply.core.network_hooks import Bits
from outply.nn.encoding import Encoding, Term

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]

MAX_INPUTS = 1 << 14
MAX_WIDTH = 1 << 12
"""The most units in a layer, outputs, and inputs that one position gives."""
MAX_LAYERS = 8
VALUE, FIRST_MOVE = 0, 1
"""Outputs."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Network(Constant):
    game: str
    settings: Mapping[str, Any]
    """The fields that play never changes, and the lengths of the lists that it never resizes."""
    encoding: Encoding
    scale: float
    """Values run from minus this to this."""
    layers: "tuple[tuple[Floats, Floats], ...]"
    """Each one's weights, with a row for each of its inputs, and its biases."""
    playout_share: float = 0.0
    """How much of a leaf's value in MCTS is that of a playout."""
    players: int = 0
    """In a `MultiplayerGame` its outputs are their values, in turn from `network_side`."""
    unit: float = 0.0
    """Above 0, which only an NNUE has, a value is so many times the output, with no tanh."""
    training: Mapping[str, Any] = field(default_factory=dict)

    @property
    def has_policy(self) -> bool:
        return len(self.layers[-1][1]) > FIRST_MOVE and not self.players

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(len(biases) for _, biases in self.layers[:-1])

    @property
    def _figures(self) -> tuple[Any, ...]:
        """What else than the layers a value depends on."""
        return self.scale, self.encoding

    @functools.cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(ascii(self._figures).encode())
        for weights, biases in self.layers:
            digest.update(ascii(weights.shape).encode() + weights.tobytes() + biases.tobytes())
        return digest.hexdigest()[:32]

    def terms(self, state: Any) -> list[Term]:
        return terms_of(state, self.encoding)

    @property
    def hooks(self) -> list[str]:
        """Those that it was trained through."""
        has_outputs = self.has_policy and not self.encoding.moves
        return ["network_inputs"] * (not self.encoding.fields) + ["network_output"] * has_outputs

    @property
    def field_names(self) -> list[str]:
        return [each.name for each in self.encoding.fields]

    @functools.cached_property
    def outline(self) -> str:
        return ascii((self.hooks, self.encoding))

    def output_of(self, state: Any, move: Any) -> int:
        if "network_output" not in self.hooks:
            return self.encoding.output_of(move)
        output = operator.index(hooks.network_output(state, move))
        if not 0 <= output < MAX_WIDTH - 1:
            raise IndexError(f"network_output() gives {output}, not 0 to {MAX_WIDTH - 2:,}")
        return output

    def run_layer(self, number: int, terms: list[Term]) -> list[Term]:
        """All outputs of the last layer, or those above 0 of another. Unknown inputs weigh 0."""
        import numpy as np

        weights, biases = self.layers[number]
        known = [term for term in terms if term[0] < len(weights)]
        rows = weights[[place for place, _ in known]]
        rows *= np.array([amount for _, amount in known], np.float32)[:, None]
        outputs = np.add.accumulate(np.vstack([biases, rows]))[-1].tolist()
        is_last = number == len(self.layers) - 1
        return [term for term in enumerate(outputs) if is_last or term[1] > 0]

    def outputs(self, state: Any) -> list[float]:
        terms = self.terms(state)
        for number in range(len(self.layers)):
            terms = self.run_layer(number, terms)
        return [amount for _, amount in terms]

    def value(self, state: Any, low: float, high: float) -> float:
        value = self.scale * math.tanh(self.outputs(state)[VALUE])
        return min(max(-value if hooks.network_side(state) == 1 else value, low), high)

    def values(self, state: Any) -> list[float]:
        outputs, side = self.outputs(state), hooks.network_side(state)
        places = ((player - side) % len(outputs) for player in range(len(outputs)))
        return [self.scale * math.tanh(outputs[place]) for place in places]

    def is_well_formed(self) -> bool:
        """Compiled code trusts its layers."""
        import numpy as np

        rows = len(self.layers[0][0])
        for weights, biases in self.layers:
            is_plain = all(
                x.dtype == np.float32 and np.isfinite(x).all() for x in (weights, biases)
            )
            if not is_plain or biases.ndim != 1 or weights.shape != (rows, len(biases)):
                return False
            rows = len(biases)
        return (
            len(self.layers) <= MAX_LAYERS
            and all(0 < len(biases) <= MAX_WIDTH for _, biases in self.layers)
            and len(self.layers[0][0]) <= MAX_INPUTS
            and self.players in (0, rows)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.fingerprint == other.fingerprint

    def _made_of(self) -> tuple[Any, ...]:
        return (self.fingerprint,)

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        sizes = [len(self.layers[0][0]), *(len(biases) for _, biases in self.layers)]
        return f"<network for {self.game}: {' > '.join(map(str, sizes))}>"


def terms_of(state: Any, encoding: Encoding) -> list[Term]:
    """From the game's hook, unless the encoding has fields."""
    if encoding.fields:
        terms = list(encoding.terms(state))
    else:
        if (items := hooks.network_inputs(state)) is None:
            raise TypeError("network_inputs() returns None, and not a list")
        items = [items] if isinstance(items, Bits) else items
        terms = [term for item in items for term in _terms_in(item)]
    if len(terms) > MAX_WIDTH:
        raise IndexError(f"a position gives more than {MAX_WIDTH:,} inputs")
    for place, _ in terms:
        if not 0 <= place < MAX_INPUTS:
            raise IndexError(f"network_inputs() gives {place}, not 0 to {MAX_INPUTS - 1:,}")
    return terms


def require_side(state: Any) -> None:
    side, count = hooks.network_side(state), hooks.player_count(state)
    if side != state.turn and side not in range(count):
        raise ValueError(f"network_side() returns {side!r}, not a player from 0 to {count - 1}")


def _terms_in(item: Any) -> Iterator[Term]:
    place, amount = item if isinstance(item, tuple) else (item, 1)
    if not isinstance(item, Bits):
        yield operator.index(place), float(amount)
        return
    if not 0 <= place <= MAX_INPUTS - 64:
        raise IndexError(
            f"network_inputs() gives Bits(first={place}, ...), not 0 to {MAX_INPUTS - 64:,}"
        )
    bits = operator.index(amount) & (1 << 64) - 1
    while bits:
        yield operator.index(place) + (bits & -bits).bit_length() - 1, 1.0
        bits &= bits - 1


def network_of(game: Any) -> Network:
    """That of a class which `has_network`."""
    found: Network = game._network()
    return found


def network_if_any(game: Any) -> Network | None:
    """The analysis of rules does not look in here, so new weights need no compiling."""
    return network_of(game) if game._network else None
