"""The record of max^n and paranoid search."""

from outply.algorithms.common.outcomes import Outcomes
from outply.algorithms.common.principal_variation import Variations
from outply.core.multiplayer import MAX_PLAYERS
from outply.native.primitives import Words
from outply.native.record import Trait
from outply.runtime.payoffs import Payoffs
from outply.runtime.transposition_table import TableRecord
from outply.runtime.workspace import per_slot

LENGTH, ROW = MAX_PLAYERS, MAX_PLAYERS + 1
"""A row of `payoffs` ends with the plies to the end of the game."""
EVERYONE = -1


class Maxn(TableRecord, Outcomes, Variations, Payoffs):
    has_estimates: Trait
    has_bounds: Trait

    payoffs: Words = per_slot(ROW)
    max_total: float
    has_chance: int
    seat: int
    """The paranoid player, or EVERYONE for max^n."""
    allies: int
    """A bit for that player, and for each of its partners."""
    keeps_order: int
    """Whether the answer must be that of plain recursion, to this very depth."""

    depth: int
    tried: int
    best: float
    """For the root's mover, so far."""
