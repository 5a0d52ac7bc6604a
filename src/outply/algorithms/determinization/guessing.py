"""One guess, by whichever method suits. The search for new ones gets half of the nodes."""

from outply.algorithms.determinization import markov_chain, particle_filter, rejection
from outply.algorithms.determinization.record import (
    AS_IT_IS,
    BY_CHAIN,
    BY_HOOK,
    BY_WAYPOINTS,
    NOT_FOUND,
    Guesses,
)
from outply.core import hooks
from outply.native import primitives
from outply.runtime import nodes, rng, workspace
from outply.runtime.workspace import halt

_HEAD_START = 20_000
"""Nodes to fill the pool with at once, or the first few guesses would count for too much."""
_TRIES_FOR_EACH, _NODES_FOR_EACH = 8, 4000
"""Where a history takes more of both, the Markov chain takes over."""
_PROPOSALS_TO_FORGET, _PROPOSALS_BETWEEN_DRAWS = 50, 30


def begin(work: Guesses) -> None:
    nodes.begin(work)
    work.is_in_slots = 0  # They may have grown.


def draw(work: Guesses) -> None:
    """The kernel for guesses that Python reads, which have little to do with each other."""
    begin(work)
    if work.method == BY_CHAIN and work.guess_count:
        for _ in range(_PROPOSALS_BETWEEN_DRAWS):
            markov_chain.propose(work)
    elif work.guess_count:
        work.guess_nodes -= _NODES_FOR_EACH // 2
    work.guessed_ply = guess(work)


def guess(work: Guesses) -> int:
    """Returns the ply of the state."""
    if not work.has_secrets or work.method == AS_IT_IS:
        return 0
    if work.method == BY_HOOK:
        work.path[0], work.ply = workspace.NULL_SLOT, 1
        if not work.infers or particle_filter.draw(work, rng.fraction(rng.roll(work))) < 0:
            hooks.resample(primitives.copy_state(work.states, 0, 1), work.player, rng.roll(work))
        return 1
    head_start = min(work.patience // 100, _HEAD_START)
    while not work.guess_count or _wants_more(work, head_start):
        before = work.nodes
        if work.method != BY_CHAIN:
            _try_a_history(work)
        elif work.guess_count:
            markov_chain.propose(work)
        elif markov_chain.grow(work):
            work.guess_count = 1
            for _ in range(_PROPOSALS_TO_FORGET):
                markov_chain.propose(work)
            before, work.guess_nodes = work.nodes, work.nodes // 2
        work.guess_nodes += work.nodes - before + 1
        if not work.guess_count and work.guess_nodes > work.patience:
            halt(work, NOT_FOUND)
    return markov_chain.replay(work) if work.method == BY_CHAIN else rejection.replay_one(work)


def _wants_more(work: Guesses, head_start: int) -> bool:
    if work.method == BY_CHAIN:
        return 2 * work.guess_nodes < work.nodes
    return rejection.has_room(work) and 2 * work.guess_nodes < work.nodes + head_start


def _try_a_history(work: Guesses) -> None:
    rejection.try_one(work)
    work.tries, wanted = work.tries + 1, work.guess_count + 1
    if work.tries > _TRIES_FOR_EACH * wanted and work.guess_nodes > _NODES_FOR_EACH * wanted:
        if work.method == BY_WAYPOINTS:
            work.method, work.guess_count, work.tries = BY_CHAIN, 0, 0
