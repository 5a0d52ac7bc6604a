"""Lemmas: the bounds that took long to prove, in a form that outlasts the table that had them.

A log is a walk over the tree. Each step is a move from the last step at the ply before, and may
have a bound for the position that it reaches. So a lemma seldom needs more than one step.
"""

from outply.native import primitives
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime import nodes
from outply.runtime import transposition_table as table
from outply.runtime.scores import Score
from outply.runtime.transposition_table import TableRecord
from outply.runtime.workspace import real, set_real

PLY, FORCED, FACTS, UTILITY, TIEBREAK, STEP_WORDS = range(6)
"""FORCED counts the lone candidate moves that follow. FACTS are as in the table, or else 0."""


class Lemmas(TableRecord):
    keeps_lemmas: Trait
    lemma_nodes: int
    """A proof of fewer is not logged, except that of the root's move."""
    steps: Words
    step_moves: Moves
    step_count: int
    step_room: int
    logged_ply: int
    """The log has the steps of the line as far as this."""


def log(work: Lemmas, ply: int, facts: int, score: Score) -> None:
    """On leaving a large node, whether or not it has `facts`. All nodes above it are large too.

    Another thread may read the log meanwhile, as far as `step_count`.
    """
    first = min(work.logged_ply, ply - 1)
    work.logged_ply = first
    if facts and work.step_count + ply - first <= work.step_room:
        for earlier in range(first, ply):
            slot, at = work.path[earlier], work.step_count * STEP_WORDS
            work.step_moves[work.step_count] = work.moves[slot]
            work.steps[at + PLY], work.steps[at + FORCED] = earlier + 1, work.forced[slot]
            work.steps[at + FACTS] = facts if earlier + 1 == ply else 0
            set_real(work.steps, at + UTILITY, score[0])
            set_real(work.steps, at + TIEBREAK, score[1])
            primitives.fence()
            work.step_count += 1
        work.logged_ply = ply - 1


def learn(work: Lemmas) -> None:
    """The kernel that puts a log's lemmas in the table. Each ply has the slot of its number."""
    nodes.begin(work)
    for step in range(work.step_count):
        at = step * STEP_WORDS
        ply = work.steps[at + PLY]
        nodes.make_room(work, ply)
        work.moves[ply], work.path[ply - 1], work.forced[ply] = work.step_moves[step], ply, 0
        state = primitives.copy_state(work.states, ply - 1, ply)
        state.play(work.moves[ply])
        for _ in range(work.steps[at + FORCED]):
            primitives.list_candidates(state, work.moves, ply + 1, ply + 2)
            work.forced[ply] += 1
            state.play(work.moves[ply + 1])
        if work.steps[at + FACTS]:
            table.identify(work, ply)
            score = real(work.steps, at + UTILITY), real(work.steps, at + TIEBREAK)
            table.store(work, ply, table.PROVED, work.steps[at + FACTS], score)
