"""The record of value iteration: a graph of positions, packed in words.

Every position has an entry in the table. Until its group is settled it also has a node on a stack,
with a link for each move. An entry, a node and a link all hold a range: the least that the position
is worth to MAX, and the least that it is worth to MIN.

Threads share the table. Each has a stack of its own, takes the moves in another order, and skips
the groups that any other has settled.
"""

from outply.native import primitives
from outply.native.primitives import KeyCodec, Words
from outply.runtime.workspace import FIRST_OWN_STATUS, Record, real

FLOORS = 0
TAG, KEY = 2, 3
CLAIMED, SETTLED = 8, 4
"""An entry's tag is 0 if it is free, CLAIMED while its key is written, and then the turn plus 2."""
TURN, ENTRY, FIRST, END, TAKEN, OLDEST, SPARE, CHAIN = range(2, 10)
"""OLDEST is the earliest node that this one is known to lead to. For CHAIN, see `heads`."""
TARGET, WEIGHT = 2, 3
"""A link's target is a node, or OUT if the link holds its range itself."""
NODE_WORDS, LINK_WORDS = 10, 4
OUT = -1
FULL = FIRST_OWN_STATUS


class StateGraph(Record):
    thread: int
    positions: int
    position_limit: int

    codec: KeyCodec
    key_words: int
    key: Words
    table: Words
    entry_count: int
    reserved: Words
    """How many entries have been promised to the threads, each of which takes `chunk` at once."""
    chunk: int
    spare_entries: int

    heads: Words
    """The nodes are chained by their entries, so that a thread finds its own. Each is plus 1."""
    head_mask: int
    nodes: Words
    node_count: int
    links: Words
    link_count: int
    path: Words
    """The node at each depth. Its state is in the slot of that number."""
    depth: int
    stack_bytes: int
    state_bytes: int
    link_bytes: int
    link_room: int


def of_node(graph: StateGraph, node: int, word: int) -> int:
    return graph.nodes[node * NODE_WORDS + word]


def link_of(graph: StateGraph, node: int, taken: int) -> int:
    """The one that this thread follows after it has taken so many."""
    first = of_node(graph, node, FIRST)
    if not graph.thread:
        return first + taken
    turn = primitives.mix(of_node(graph, node, ENTRY) << 8 | graph.thread) >> 40
    return first + (turn + taken) % (of_node(graph, node, END) - first)


def last_link(graph: StateGraph, node: int) -> int:
    return link_of(graph, node, of_node(graph, node, TAKEN) - 1)


def target_of(graph: StateGraph, link: int) -> int:
    return graph.links[link * LINK_WORDS + TARGET]


def weight_of(graph: StateGraph, link: int) -> float:
    return real(graph.links, link * LINK_WORDS + WEIGHT)


def floor_of(graph: StateGraph, link: int, side: int) -> float:
    """The least that a move is worth to one side."""
    target = target_of(graph, link)
    if target == OUT:
        return real(graph.links, link * LINK_WORDS + FLOORS + side)
    return real(graph.nodes, target * NODE_WORDS + FLOORS + side)
