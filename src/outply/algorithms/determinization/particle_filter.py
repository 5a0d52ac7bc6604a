"""A particle filter: guesses that are kept from turn to turn, and weighed by the others' choices.

From one of the player's turns to the next, each guess is played on through the views that the
player had. It weighs as much as that was likely. New guesses from `resample` take the place of
some old ones, and of more as fewer lineages are left. Only `resample` and `view` see a true state.
`particles` holds the true state before and after a turn, and then two halves, which take turns.
"""

from outply.algorithms.common.infosets import step
from outply.algorithms.determinization import rejection, waypoints
from outply.algorithms.determinization.record import Guesses
from outply.core import hooks
from outply.native import primitives
from outply.runtime import nodes, rng
from outply.runtime.workspace import real, set_real

MOST = 2000
BEFORE, AFTER, _FIRST = range(3)
ROOM = _FIRST + 2 * MOST
_NODES_FOR_EACH = 150
_LEAST_FRESH, _DOUBT = 0.01, 5.0
"""New guesses count for as much as so many lineages."""


def advance(work: Guesses) -> None:
    """The kernel. It makes the moves of `played`, with `tries` guesses for each turn it follows."""
    nodes.begin(work)
    while work.played_at < work.played_count:
        if work.played_at < work.first_followed:
            work.particles[BEFORE].play(work.played[work.played_at])
            work.played_at += 1
        else:
            end = _note_views(work)
            _follow(work)
            primitives.copy_state(work.particles, AFTER, BEFORE)
            work.played_at = end
    if waypoints.view_code(work, work.particles[BEFORE]) != waypoints.view_code(
        work, work.states[0]
    ):
        work.particle_count = 0  # The state was changed by other means than `after`.


def _note_views(work: Guesses) -> int:
    """Those up to the player's next turn, of which it returns the ply."""
    state, at = primitives.copy_state(work.particles, BEFORE, AFTER), work.played_at
    work.waypoint_count = 0
    while at == work.played_at or (at < work.played_count and state.turn != work.player):
        state.play(work.played[at])
        waypoints.add(work, state)
        at += 1
    return at


def _follow(work: Guesses) -> None:
    """Systematic resampling keeps each lineage together."""
    first, count, offset = MOST - work.half, 0, rng.fraction(rng.roll(work))
    limit = work.nodes + _NODES_FOR_EACH * work.tries
    mass = squares = earlier = 0.0
    for number in range(work.tries):
        lineage = draw(work, (number + offset) / work.tries)
        if lineage < 0:
            guess = primitives.copy_across(work.particles, BEFORE, work.states, 1)
            hooks.resample(guess, work.player, rng.roll(work))
            lineage, work.births = work.births, work.births + 1
        nodes.make_room(work, 1)
        work.moves[2] = work.played[work.played_at]
        fits = waypoints.is_at(work, waypoints.view_code(work, step(work, 1, 2)), 0)
        ply, weight = rejection.play_on(work, 2) if fits else (0, 0.0)
        if weight:
            if count and lineage != work.lineages[first + count - 1]:
                squares, earlier = squares + (mass - earlier) ** 2, mass
            primitives.copy_across(work.states, ply, work.particles, _FIRST + first + count)
            mass, work.lineages[first + count] = mass + weight, lineage
            set_real(work.masses, first + count, mass)
            count += 1
        if work.nodes > limit:
            break
    squares += (mass - earlier) ** 2
    diversity = mass * mass / squares if squares else 0.0
    work.half, work.particle_count = first, count
    work.fresh_share = max(_LEAST_FRESH, _DOUBT / (_DOUBT + diversity))


def draw(work: Guesses, fraction: float) -> int:
    """Copy a guess to slot 1, and return its lineage; or return -1 to ask for a new one."""
    if not work.particle_count or fraction >= 1 - work.fresh_share:
        return -1
    end = work.half + work.particle_count
    wanted = fraction / (1 - work.fresh_share) * real(work.masses, end - 1)
    at = rejection.first_above(work.masses, work.half, end, wanted)
    primitives.copy_across(work.particles, _FIRST + at, work.states, 1)
    return work.lineages[at]
