"""Rejection sampling of whole histories. Most tries fail, so those that fit are kept in a pool."""

from outply.algorithms.common.infosets import step
from outply.algorithms.determinization import waypoints
from outply.algorithms.determinization.record import AT_RANDOM, LONGEST, Guesses
from outply.native import primitives
from outply.runtime import nodes, rng
from outply.runtime.workspace import real

MOST_GUESSES, GUESS_WORDS = 4096, 2
"""Of each guess, where its moves end in the pool, and the sum of the weights so far."""


def has_room(work: Guesses) -> bool:
    return work.guess_count < MOST_GUESSES and _end(work, work.guess_count) < work.pool_room


def _end(work: Guesses, count: int) -> int:
    return work.guesses_kept[(count - 1) * GUESS_WORDS] if count else 0


def _mass(work: Guesses, count: int) -> float:
    return real(work.guesses_kept, (count - 1) * GUESS_WORDS + 1) if count else 0.0


def replay_one(work: Guesses) -> int:
    """Returns its plies."""
    wanted = rng.fraction(rng.roll(work)) * _mass(work, work.guess_count)
    low, high = 0, work.guess_count - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _mass(work, middle + 1) <= wanted else (low, middle)
    start, end = _end(work, low), _end(work, low + 1)
    for ply in range(end - start):
        nodes.make_room(work, ply)
        work.moves[ply + 1] = work.pool[start + ply]
        step(work, ply, ply + 1)
    return end - start


def try_one(work: Guesses) -> None:
    """One game. A guess weighs as much as chance's moves are likely to fit."""
    last, reached, weight = work.waypoint_count - 1, 0, 1.0
    for ply in range(LONGEST):
        state = work.states[ply]
        if state.is_over():
            return
        if state.turn == work.player and (reached == last or work.method == AT_RANDOM):
            if waypoints.is_at(work, waypoints.view_code(work, state), last):
                _keep(work, ply, weight)
                return
        count, total = waypoints.list_moves(work, ply)
        chosen, arrives, allowed, _ = waypoints.choose(work, ply, count, total, reached, True)
        if not chosen:
            return
        step(work, ply, chosen)
        reached, weight = reached + arrives, weight * allowed if total else weight


def _keep(work: Guesses, plies: int, weight: float) -> None:
    start, at = _end(work, work.guess_count), work.guess_count * GUESS_WORDS
    for ply in range(plies):
        work.pool[start + ply] = work.moves[ply + 1]
    work.guesses_kept[at] = start + plies
    work.guesses_kept[at + 1] = primitives.float_to_bits(_mass(work, work.guess_count) + weight)
    work.guess_count += 1
