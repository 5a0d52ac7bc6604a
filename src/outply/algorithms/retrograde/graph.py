"""The record of retrograde analysis: a graph of positions, packed in words.

An outcome is a level (which size of utility), its plies, and a bit that is set if the mover wins.
Level 0 is the largest, so outcomes sort in the order in which they can be settled.

A node's mark has the start of its links in the low 32 bits. Above them is its outcome, once it is
SETTLED, or else how many of its moves are not yet known to lose.
"""

from outply.native.primitives import KeyCodec, Words
from outply.native.record import Trait
from outply.runtime.workspace import FIRST_OWN_STATUS, Record

MAX_NODES = 1 << 30
MAX_LINKS = (1 << 32) - 1
MAX_LEVELS = 511
MAX_PLIES = (1 << 20) - 2
LEVEL_AT = 21
LOW_HALF = (1 << 32) - 1
SETTLED, VACANT, LEADS_INSIDE = 1 << 30, 1 << 23, 1 << 22
"""In a mark's high half. A vacant index has no position."""

TEMPLATE, PARENT, CHILD, FIRST_NODE = range(4)
"""Slots. A game without an index keeps every node's state."""

SCOUT, COUNT, LINK, CHECK = range(4)
"""What `expand` does with each node."""

NEEDS_SLICE, FULL, TOO_VARIED, BAD_INDEX, WRONG_ENTRY = range(
    FIRST_OWN_STATUS, FIRST_OWN_STATUS + 5
)


class Graph(Record):
    is_indexed: Trait

    task: int
    node: int
    end: int
    step: int
    move_room: int

    size: int
    positions: int
    marks: Words
    links: Words
    """Half a word each: the node that leads here, and a bit that is set if it moves again."""
    link_count: int
    seeds: Words
    """The outcome of each node's best way out of the graph, and below it the node."""
    seed_count: int
    seeds_used: int
    levels: Words
    level_count: int
    queue: Words
    queue_start: int
    queue_end: int

    # With an index, the nodes are one slice.
    number: int
    tablebase: Words
    wanted: Words
    """A flag for each slice that a move leads to."""

    # Without one, they are numbered as they are reached.
    capacity: int
    codec: KeyCodec
    key_words: int
    keys: Words
    buckets: Words
    bucket_count: int
    origins: Words
    """Each node's parent, and in the low half the place of the move."""


def half(words: Words, index: int) -> int:
    return words[index >> 1] >> (32 * (index & 1)) & LOW_HALF


def fill_half(words: Words, index: int, value: int) -> None:
    """The half must be 0, and the value below 2 ** 31."""
    words[index >> 1] |= value << (32 * (index & 1))
