"""What each move is worth at a glance: by the game's `move_merits`, or else by `evaluate`.

The state at each ply lies in the slot of that number, and its moves are listed further on.
"""

import math

from outply.algorithms.common import infosets, outcomes
from outply.core import hooks, simulated
from outply.core.game import Game, defines, is_multiplayer
from outply.core.multiplayer import MAX_PLAYERS
from outply.native import primitives
from outply.native.primitives import Words
from outply.native.record import Trait
from outply.runtime import nodes, payoffs, workspace
from outply.runtime.scores import HUGE_ESTIMATE
from outply.runtime.workspace import fixed, halt, per_slot, real, set_real

METHODS = "evaluate", "playout_score", simulated.move_merits.name
_WHIMS = 0.05
"""The share of a player's choices that are taken to be made at random."""


class Merits(infosets.InfoSets, payoffs.Payoffs):
    has_merits: Trait
    has_score: Trait
    merits: Words = per_slot()
    payoffs: Words = fixed(MAX_PLAYERS)
    temperature: float


def traits_of(game: type[Game]) -> tuple[tuple[str, bool], ...]:
    return (
        ("is_multiplayer", is_multiplayer(game)),
        ("has_merits", simulated.move_merits.is_defined(game)),
        ("has_score", defines(game, "playout_score")),
    )


def appraise(work: Merits, state: Game) -> None:
    """Put each player's result or estimate in `payoffs`."""
    if work.is_multiplayer:
        if state.is_over():
            payoffs.playout_score(work, state)
        else:
            payoffs.estimate(work, state, 0)
        return
    if not state.is_over():
        value = nodes.estimate(work, state, 0)[1]
    else:
        value = nodes.result(work, state, 0)[0]
        value = float(hooks.playout_score(state)) if work.has_score else value
    set_real(work.payoffs, 0, value)
    set_real(work.payoffs, 1, -value)


def merit(work: Merits, slot: int) -> float:
    return max(-HUGE_ESTIMATE, min(real(work.merits, slot), HUGE_ESTIMATE))


def rate(work: Merits, ply: int, first: int, count: int) -> int:
    """Find the merits of the listed moves. Returns the slot of the first with the most."""
    mover, best = payoffs.mover(work, work.states[ply]), first
    if work.has_merits and not primitives.write_merits(work.states[ply], work.merits, first, count):
        halt(work, workspace.BAD_MERITS)
    for slot in range(first, first + count):
        if not work.has_merits:
            appraise(work, infosets.step(work, ply, slot))
            work.merits[slot], work.ply = work.payoffs[mover], ply
        best = slot if merit(work, slot) > merit(work, best) else best
    return best


def weigh(work: Merits, ply: int, first: int, count: int) -> float:
    """The opponent model: give each listed move its softmax as its weight, as if it were chance."""
    most, total = merit(work, rate(work, ply, first, count)), 0.0
    for slot in range(first, first + count):
        outcomes.set_weight(work, slot, math.exp((merit(work, slot) - most) / work.temperature))
        total += outcomes.weight(work, slot)
    for slot in range(first, first + count):
        share = outcomes.weight(work, slot) / total
        outcomes.set_weight(work, slot, (1 - _WHIMS) * share + _WHIMS / count)
    return 1.0
