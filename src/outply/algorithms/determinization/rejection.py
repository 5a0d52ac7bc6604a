"""Rejection sampling of whole histories. Most tries fail, so those that fit are kept in a pool."""

from outply.algorithms.common.infosets import step
from outply.algorithms.determinization import waypoints
from outply.algorithms.determinization.record import AT_RANDOM, LONGEST, Guesses
from outply.native import primitives
from outply.runtime import nodes, rng
from outply.runtime.workspace import real, set_real

MOST_GUESSES = 4096


def has_room(work: Guesses) -> bool:
    return work.guess_count < MOST_GUESSES and _end(work, work.guess_count) < work.pool_room


def _end(work: Guesses, count: int) -> int:
    return work.pool_ends[count - 1] if count else 0


def _mass(work: Guesses, count: int) -> float:
    return real(work.masses, count - 1) if count else 0.0


def first_above(masses: primitives.Words, low: int, end: int, wanted: float) -> int:
    """Among sums of weights, which only grow. If none is above, it is the last."""
    high = end - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if real(masses, middle) <= wanted else (low, middle)
    return low


def replay_one(work: Guesses) -> int:
    """Returns its plies."""
    wanted = rng.fraction(rng.roll(work)) * _mass(work, work.guess_count)
    chosen = first_above(work.masses, 0, work.guess_count, wanted)
    start, end = _end(work, chosen), _end(work, chosen + 1)
    for ply in range(end - start):
        nodes.make_room(work, ply)
        work.moves[ply + 1] = work.pool[start + ply]
        step(work, ply, ply + 1)
    return end - start


def try_one(work: Guesses) -> None:
    plies, weight = play_on(work, 0)
    if weight:
        _keep(work, plies, weight)


def play_on(work: Guesses, start: int) -> tuple[int, float]:
    """From the first waypoint to the last. Returns that ply, and how likely play was to fit."""
    last, reached, weight = work.waypoint_count - 1, 0, 1.0
    for ply in range(start, LONGEST):
        state = work.states[ply]
        if state.is_over():
            break
        if state.turn == work.player and (reached == last or work.method == AT_RANDOM):
            if waypoints.is_at(work, waypoints.view_code(work, state), last):
                return ply, weight
        count, total = waypoints.list_moves(work, ply)
        chosen, arrives, allowed, _ = waypoints.choose(work, ply, count, total, reached, True)
        if not chosen:
            break
        step(work, ply, chosen)
        reached, weight = reached + arrives, weight * allowed if total else weight
    return 0, 0.0


def _keep(work: Guesses, plies: int, weight: float) -> None:
    start, at = _end(work, work.guess_count), work.guess_count
    for ply in range(plies):
        work.pool[start + ply] = work.moves[ply + 1]
    work.pool_ends[at] = start + plies
    set_real(work.masses, at, _mass(work, at) + weight)
    work.guess_count += 1
