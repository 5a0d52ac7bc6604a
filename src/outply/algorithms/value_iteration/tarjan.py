"""Tarjan's strongly connected components, without recursion. Each is settled as it is found."""

import math

from outply.algorithms.value_iteration import bellman
from outply.algorithms.value_iteration import record as at
from outply.algorithms.value_iteration.record import (
    LINK_WORDS,
    NODE_WORDS,
    OUT,
    StateGraph,
    of_node,
)
from outply.core import hooks
from outply.core.game import CHANCE
from outply.native import primitives
from outply.native.primitives import Words
from outply.runtime import nodes, workspace
from outply.runtime.workspace import halt, set_real

_NO_ROOM = -1


def walk(graph: StateGraph) -> None:
    """The kernel. The root's group is left on the stack, with its moves in the first links."""
    graph.status = workspace.RUNNING
    has_room = _open(graph, _find(graph))
    while has_room:
        node = graph.path[graph.depth]
        taken = of_node(graph, node, at.TAKEN)
        if of_node(graph, node, at.FIRST) + taken < of_node(graph, node, at.END):
            graph.nodes[node * NODE_WORDS + at.TAKEN] = taken + 1
            has_room = _follow(graph, node, at.link_of(graph, node, taken))
            continue
        if graph.thread and not node:
            return
        entry, oldest = of_node(graph, node, at.ENTRY), of_node(graph, node, at.OLDEST)
        if oldest == node:
            bellman.settle(graph, node)
            if not node:
                bellman.measure_progress(graph)
                return
            _close(graph, node)
        graph.depth -= 1
        parent = graph.path[graph.depth]
        target = OUT if oldest == node else node
        _connect(graph, parent, at.last_link(graph, parent), entry, target, oldest)
    if not graph.thread:  # A helper just gives up.
        halt(graph, at.FULL)


def _follow(graph: StateGraph, node: int, link: int) -> bool:
    """False if there is no room."""
    graph.links[link * LINK_WORDS + at.TARGET] = OUT
    if at.weight_of(graph, link) == 0:
        _set_floors(graph.links, link * LINK_WORDS, 0.0, 0.0)
        return True
    graph.depth += 1
    move = graph.moves[link]
    child = primitives.copy_state(graph.states, graph.depth - 1, graph.depth)
    child.play(move)
    if child.is_over():
        utility = nodes.result(graph, child, 0)[0]
        _set_floors(graph.links, link * LINK_WORDS, utility, -utility)
    else:
        entry, target = _find(graph), OUT
        if (
            entry == _NO_ROOM
            or not primitives.load_shared(graph.table, entry + at.TAG) & at.SETTLED
        ):
            target = graph.heads[_head(graph, entry)] - 1
            while target != OUT and of_node(graph, target, at.ENTRY) != entry:
                target = of_node(graph, target, at.CHAIN) - 1
            if target == OUT:
                return _open(graph, entry)
        _connect(graph, node, link, entry, target, target)
    graph.depth -= 1
    return True


def _head(graph: StateGraph, entry: int) -> int:
    return primitives.mix(entry) >> 30 & graph.head_mask


def _set_floors(words: Words, place: int, for_max: float, for_min: float) -> None:
    set_real(words, place + at.FLOORS, for_max)
    set_real(words, place + at.FLOORS + 1, for_min)


def _connect(graph: StateGraph, node: int, link: int, entry: int, target: int, oldest: int) -> None:
    graph.links[link * LINK_WORDS + at.TARGET] = target
    if target == OUT:
        for side in range(2):
            graph.links[link * LINK_WORDS + side] = graph.table[entry + side]
    else:
        known = of_node(graph, node, at.OLDEST)
        graph.nodes[node * NODE_WORDS + at.OLDEST] = min(known, min(target, oldest))


def _find(graph: StateGraph) -> int:
    """The entry of the deepest state, which is made if need be; or _NO_ROOM."""
    state, size = graph.states[graph.depth], primitives.key_size(graph.key_words)
    if state.turn != 0 and state.turn != 1 and state.turn != CHANCE:
        halt(graph, workspace.BAD_TURN)
    if not primitives.write_key(graph.codec, state, graph.key, 0):
        halt(graph, workspace.NEEDS_WIDER_KEYS)
    code = tag = int(state.turn) + 2
    for word in range(size):
        code = primitives.mix(primitives.mix(code) ^ graph.key[word])
    place = (code >> 31) * graph.entry_count >> 32
    while True:
        entry, same = place * (at.KEY + size), 0
        found = primitives.load_shared(graph.table, entry + at.TAG)
        if found == at.CLAIMED:
            continue
        if not found:
            if not _has_spare_entry(graph):
                return _NO_ROOM
            if not primitives.swap_if(graph.table, entry + at.TAG, 0, at.CLAIMED):
                continue
            for word in range(size):
                graph.table[entry + at.KEY + word] = graph.key[word]
            primitives.store_shared(graph.table, entry + at.TAG, tag)
            graph.spare_entries -= 1
            return entry
        while same < size and graph.table[entry + at.KEY + same] == graph.key[same]:
            same += 1
        if same == size and found & 3 == tag:
            return entry
        place = place + 1 if place + 1 < graph.entry_count else 0


def _has_spare_entry(graph: StateGraph) -> bool:
    if not graph.spare_entries:
        reserved = primitives.add_shared(graph.reserved, 0, graph.chunk) + graph.chunk
        graph.spare_entries = graph.chunk if 10 * reserved <= 9 * graph.entry_count else 0
    return graph.spare_entries > 0


def _open(graph: StateGraph, entry: int) -> bool:
    """False if there is no room."""
    state, node, first = graph.states[graph.depth], graph.node_count, graph.link_count
    workspace.keep_time(graph)
    if graph.positions >= graph.position_limit:
        halt(graph, workspace.INTERRUPTED)
    count = primitives.list_moves(state, graph.moves, first, graph.link_room)
    if not count:
        halt(graph, workspace.NO_MOVES)
    used = (node + 1) * 8 * NODE_WORDS + (graph.depth + 2) * graph.state_bytes
    used += (first + count) * graph.link_bytes
    if used > graph.stack_bytes or entry == _NO_ROOM:
        return False
    total = 0.0
    for link in range(first, first + count):
        weight = float(hooks.odds(state, graph.moves[link])) if state.turn == CHANCE else 1.0
        if not weight >= 0:
            halt(graph, workspace.BAD_ODDS)
        set_real(graph.links, link * LINK_WORDS + at.WEIGHT, weight)
        total += weight
    if not 0 < total < math.inf:
        halt(graph, workspace.BAD_ODDS)
    place, head = node * NODE_WORDS, _head(graph, entry)
    graph.nodes[place + at.CHAIN], graph.heads[head] = graph.heads[head], node + 1
    graph.nodes[place + at.TURN], graph.nodes[place + at.ENTRY] = int(state.turn), entry
    graph.nodes[place + at.FIRST], graph.nodes[place + at.TAKEN] = first, 0
    graph.nodes[place + at.END], graph.nodes[place + at.OLDEST] = first + count, node
    graph.path[graph.depth] = node
    graph.node_count, graph.link_count = node + 1, first + count
    graph.positions += 1
    return True


def _close(graph: StateGraph, first: int) -> None:
    """Each floor is true by itself, so it does not matter if two threads write one entry."""
    for node in range(graph.node_count - 1, first - 1, -1):
        entry = of_node(graph, node, at.ENTRY)
        graph.heads[_head(graph, entry)] = of_node(graph, node, at.CHAIN)
        for side in range(2):
            graph.table[entry + side] = graph.nodes[node * NODE_WORDS + side]
        tag = of_node(graph, node, at.TURN) + 2 | at.SETTLED
        primitives.store_shared(graph.table, entry + at.TAG, tag)
    graph.node_count, graph.link_count = first, of_node(graph, first, at.FIRST)
