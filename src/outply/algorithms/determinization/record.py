"""The record of determinization."""

from outply.algorithms.common import infosets
from outply.algorithms.common.merits import Merits
from outply.native.primitives import Moves, States, Words
from outply.native.record import Trait

AS_IT_IS, BY_HOOK, BY_WAYPOINTS, AT_RANDOM, BY_CHAIN = range(5)
LONGEST = 1000
NOT_FOUND = infosets.FORGETS + 1


class Guesses(Merits):
    has_secrets: Trait
    infers: Trait
    method: int
    waypoints: Words
    waypoint_count: int
    guess_count: int
    guess_nodes: int
    tries: int
    patience: int
    guessed_ply: int

    # See `rejection`.
    pool: Moves
    pool_room: int
    pool_ends: Words
    masses: Words
    """For each guess, the sum of the weights so far."""

    # See `particle_filter`.
    particles: States
    lineages: Words
    particle_count: int
    half: int
    fresh_share: float
    births: int
    played: Moves
    played_count: int
    played_at: int
    first_followed: int

    # See `markov_chain`.
    history: Moves
    plies: Words
    current: int
    length: int
    is_in_slots: int
    pack: Moves
    pack_codes: Words
    pack_size: int
    loose_count: int
    widest: int
    restarts: int
