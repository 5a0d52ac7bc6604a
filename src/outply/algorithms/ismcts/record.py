"""The record of information-set MCTS."""

from outply.algorithms.determinization.record import Guesses
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime.payoffs import Samples
from outply.runtime.workspace import per_slot


class Ismcts(Guesses, Samples):
    has_estimates: Trait
    has_score: Trait
    has_policy: Trait

    firsts: Moves
    first_count: int
    tallies: Words
    chosen: Words = per_slot()
    """The choices that the running simulation has made in the tree."""
    choosers: Words = per_slot()
    doubt: float
