"""The record of information-set MCTS."""

from outply.algorithms.determinization.record import Guesses
from outply.core.multiplayer import MAX_PLAYERS
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime.payoffs import Samples
from outply.runtime.workspace import fixed, per_slot

PREFERENCES, TRACE_WORDS = 1 << 14, 1 << 14


class Ismcts(Guesses, Samples):
    has_estimates: Trait
    has_policy: Trait

    firsts: Moves
    first_count: int
    tallies: Words
    chosen: Words = per_slot()
    """The choices that the running simulation has made in the tree."""
    choosers: Words = per_slot()
    doubt: float

    # See `playout_policy`.
    preferences: Words = fixed(PREFERENCES)
    baselines: Words = fixed(MAX_PLAYERS)
    traces: Words = fixed(TRACE_WORDS)
    trace_end: int
