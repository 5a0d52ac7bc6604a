"""The record of determinization."""

from outply.algorithms.common import infosets
from outply.native.primitives import Moves, Words

AS_IT_IS, BY_HOOK, BY_WAYPOINTS, AT_RANDOM, BY_CHAIN = range(5)
LONGEST = 1000
NOT_FOUND = infosets.FORGETS + 1


class Guesses(infosets.InfoSets):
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
    guesses_kept: Words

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
