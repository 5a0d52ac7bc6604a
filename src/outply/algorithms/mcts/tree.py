"""The MCTS tree, which all threads share, and the record of each thread.

A node is a few words, and the move that leads to it has the same place in `tree_moves`. A node's
children lie side by side. Values are from MAX's side. In a `MultiplayerGame` they are from that of
the player who moved to the node, and nothing is proved. Threads take no lock: a race can blur a
mean, but a link is published only after all that it tells of.
"""

from outply.native import primitives
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime.payoffs import Samples

VISITS, MEAN, LINK, PROOF = range(4)
"""Until a node is proved, PROOF holds the most that its mover can hope for."""
WEIGHT, CODE, RAVE_VISITS, RAVE_SUM = range(4, 8)
"""Only with hooks or a network. WEIGHT is a prior, or the odds of a chance move."""
PLAIN_WORDS, HOOKED_WORDS = 4, 8

_COUNT_AT, _FIRST_AT = 15, 36
_PLIES = (1 << _COUNT_AT) - 1
"""A link is the first child, the number of children, and one more than the plies of a proof."""
BUSY = 1 << _FIRST_AT
MAX_NODES = 1 << 27
ROOT = 0

VIRTUAL_LOSS = 1 << 48
"""Above its visits, a node counts the threads that are now below it."""

RAVE_CODES = 1 << 12
TALLIES, TALLY_WORDS = 512, 4
START, WORKING = 0, 1
"""Slots."""


class Simulator(Samples):
    stride: Trait
    has_policy: Trait
    has_priors: Trait
    has_rave: Trait
    has_odds: Trait
    has_score: Trait
    has_bounds: Trait
    has_network: Trait
    has_learned_values: Trait

    simulations: int
    limit: int
    busy_visits: int
    """From so many on, threads keep off a node's memory. It is 0 for a thread that is alone."""
    rng_state: int
    has_met_chance: int

    least_utility: float
    most_utility: float

    nodes: Words
    tree_moves: Moves
    capacity: int
    used: Words
    """How many nodes have been handed out, to all threads."""
    next_node: int
    last_node: int
    tallies: Words

    slot: int
    slot_count: int
    move_room: int

    # The line of the running simulation.
    ply: int
    max_plies: int
    route: Moves
    path: Words
    holds: Words
    """At each ply: how many more simulations take the same move there without a choice."""
    first_loss: int
    last_loss: int
    """The nodes of the path between these plies have a virtual loss of this thread's."""
    sides: Words
    codes: Words
    firsts: Words
    """For each RAVE code, a stamp of the simulation and the side that played it first."""

    # See `puct`.
    terms: Words
    layer_count: int
    network_scale: float
    playout_share: float
    sharpness: float
    """What the logits of moves are multiplied by."""

    # See `tree_reuse`.
    old_nodes: Words
    old_moves: Moves
    found: int


def link_to(first: int, count: int) -> int:
    return first << _FIRST_AT | count << _COUNT_AT


def first_of(link: int) -> int:
    return link >> _FIRST_AT


def count_of(link: int) -> int:
    return link >> _COUNT_AT & (1 << _FIRST_AT - _COUNT_AT) - 1


def is_proved(link: int) -> bool:
    return link & _PLIES != 0


def plies_of(link: int) -> int:
    return (link & _PLIES) - 1


def with_proof(link: int, plies: int) -> int:
    return link & ~_PLIES | min(plies + 1, _PLIES)


def moved(link: int, first: int, count: int) -> int:
    return link_to(first, count) | link & _PLIES


def link(work: Simulator, node: int) -> int:
    return primitives.load_shared(work.nodes, node * work.stride + LINK)


def whole(work: Simulator, node: int, word: int) -> int:
    return work.nodes[node * work.stride + word]


def visits(work: Simulator, node: int) -> int:
    return work.nodes[node * work.stride + VISITS] & VIRTUAL_LOSS - 1


def virtual_losses(work: Simulator, node: int) -> int:
    return work.nodes[node * work.stride + VISITS] >> 48


def real(work: Simulator, node: int, word: int) -> float:
    return primitives.bits_to_float(work.nodes[node * work.stride + word])


def set_real(work: Simulator, node: int, word: int, value: float) -> None:
    work.nodes[node * work.stride + word] = primitives.float_to_bits(value)
