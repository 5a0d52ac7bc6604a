"""The kernels: rank the moves, and play some of them on greedily until the horizon."""

from outply.algorithms.common import merits, outcomes
from outply.algorithms.common.infosets import step
from outply.algorithms.determinization import guessing
from outply.algorithms.determinization.record import AS_IT_IS, Guesses
from outply.algorithms.determinization.waypoints import first_slot
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime import nodes, payoffs, rng
from outply.runtime.workspace import per_slot, real, set_real

_LONGEST = 200
"""Greedy play may never come to the dice."""
_RANKING_NODES, _RANKING_GUESSES = 2000, 32


class Rollouts(Guesses):
    has_policy: Trait
    legal: Moves = per_slot()
    ratings: Words = per_slot()
    legal_count: int

    firsts: Moves
    first_count: int
    """With chance to move, it is 1, and there is no first move."""
    seeds: Words
    seed_count: int
    counts_throws: int
    horizon: int
    """In throws, or in moves after the first. At 0, the first move gets its own estimate."""
    results: Words
    """For each seed and first move, each player's value."""


def rank(work: Rollouts) -> None:
    """List the moves in `legal`, with their mean merits over some guesses in `ratings`."""
    guessing.begin(work)
    ply, limit = guessing.guess(work), work.nodes + _RANKING_NODES
    count = nodes.list_moves(work, work.states[ply], ply, first_slot(ply), True)
    for place in range(count):
        work.legal[place], work.ratings[place] = work.moves[first_slot(ply) + place], 0
    work.legal_count = count
    for guesses in range(1, _RANKING_GUESSES + 1):
        merits.rate(work, ply, first_slot(ply), count)
        for place in range(count):
            mean, new = real(work.ratings, place), merits.merit(work, first_slot(ply) + place)
            set_real(work.ratings, place, mean + (new - mean) / guesses)
        if work.has_merits or work.method == AS_IT_IS or work.nodes > limit:
            return
        ply = guessing.guess(work)
        nodes.make_room(work, ply, count + 1)
        for place in range(count):
            work.moves[first_slot(ply) + place] = work.legal[place]


def simulate(work: Rollouts) -> None:
    guessing.begin(work)
    players = work.players if work.is_multiplayer else 2
    for sample in range(work.thread, work.seed_count, work.thread_count):
        work.rng_state = work.seeds[sample]
        ply = guessing.guess(work)
        seed = rng.roll(work)
        for place in range(work.first_count):
            _roll_out(work, ply, place, seed)
            at = (sample * work.first_count + place) * players
            for player in range(players):
                work.results[at + player] = work.payoffs[player]


def _roll_out(work: Rollouts, start: int, place: int, seed: int) -> None:
    """It leaves the values in `payoffs`. Each run of chance has rolls of its own."""
    if work.states[start].turn != CHANCE:
        nodes.make_room(work, start)
        work.moves[start + 1] = work.firsts[place]
        step(work, start, start + 1)
        start += 1
    left, throws, run, state = work.horizon, seed, seed, work.states[start]
    for ply in range(start, start + max(_LONGEST, 16 * work.horizon)):
        if state.is_over() or (left <= 0 and not (work.counts_throws and work.horizon)):
            break
        if state.turn == CHANCE:
            throws, left = rng.advanced(throws), left - work.counts_throws
            state = play_one(work, ply, rng.roll_of(throws))
            continue
        if not work.counts_throws:
            throws = run = rng.roll_of(rng.advanced(run))
        state = play_one(work, ply, rng.roll_of(throws ^ ply))
        left -= not work.counts_throws
        if left <= 0:
            break
    merits.appraise(work, state)


def play_one(work: Rollouts, ply: int, roll: int) -> Game:
    """Chance throws, or a player makes its `playout_move` or else its move of most merit."""
    state, first = work.states[ply], first_slot(ply)
    if work.has_policy and state.turn != CHANCE:
        payoffs.mover(work, state)
        nodes.make_room(work, ply)
        primitives.write_playout_move(state, roll, work.moves, ply + 1)
        return step(work, ply, ply + 1)
    count = nodes.list_moves(work, state, ply, first, True)
    if state.turn == CHANCE:
        return step(work, ply, outcomes.throw(work, ply, first, count, roll))
    return step(work, ply, merits.rate(work, ply, first, count) if count > 1 else first)
