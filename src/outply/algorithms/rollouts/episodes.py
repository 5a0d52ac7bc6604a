"""The kernel of self-play by the policy of rollouts, which keeps each position's features."""

from outply.algorithms.common import merits
from outply.algorithms.common.infosets import step
from outply.algorithms.determinization.waypoints import first_slot
from outply.algorithms.rollouts import simulation
from outply.core import hooks
from outply.core.game import CHANCE, ENDLESS_PLIES
from outply.native import primitives
from outply.native.primitives import Words
from outply.runtime import nodes, rng
from outply.runtime.workspace import fixed, set_real

VALUE, PHASE, END, ROW_WORDS = range(4)
_TERM_WORDS = 1 << 20
_EXPLORATION = 0.05
"""The share of moves that are made at random, where the game has no `playout_move`."""


class Episodes(simulation.Rollouts):
    rows: Words = fixed(ROW_WORDS * ENDLESS_PLIES)
    """For the position after each player's move. END is where its terms end."""
    row_count: int
    terms: Words = fixed(_TERM_WORDS)
    utility: float
    seed: int


def play_episode(work: Episodes) -> None:
    nodes.begin(work)
    work.rng_state, work.row_count, work.utility, end = work.seed, 0, 0.0, 0
    for ply in range(ENDLESS_PLIES):
        is_chance, roll = work.states[ply].turn == CHANCE, rng.roll(work)
        if is_chance or work.has_policy or rng.fraction(rng.roll(work)) >= _EXPLORATION:
            state = simulation.play_one(work, ply, roll)
        else:
            count = nodes.list_moves(work, work.states[ply], ply, first_slot(ply), True)
            state = step(work, ply, first_slot(ply) + rng.below(roll, count))
        if state.is_over():
            work.utility = nodes.result(work, state, 0)[0]
            return
        if not is_chance:
            merits.appraise(work, state)
            row, work.row_count = ROW_WORDS * work.row_count, work.row_count + 1
            end = primitives.write_features(state, work.terms, end, _TERM_WORDS)
            work.rows[row + VALUE], work.rows[row + END] = work.payoffs[0], end
            set_real(work.rows, row + PHASE, float(hooks.phase(state)))
