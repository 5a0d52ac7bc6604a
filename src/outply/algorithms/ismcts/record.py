"""The record of information-set MCTS."""

from outply.algorithms.common.infosets import InfoSets
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime.payoffs import Samples
from outply.runtime.workspace import per_slot


class Ismcts(InfoSets, Samples):
    has_estimates: Trait
    has_score: Trait
    has_policy: Trait

    # See `determinization`.
    method: int
    waypoints: Words
    waypoint_count: int
    pool: Moves
    pool_room: int
    guesses_kept: Words
    guess_count: int
    guess_nodes: int
    patience: int

    firsts: Moves
    first_count: int
    tallies: Words
    chosen: Words = per_slot()
    """The choices that the running simulation has made in the tree."""
    choosers: Words = per_slot()
    doubt: float
