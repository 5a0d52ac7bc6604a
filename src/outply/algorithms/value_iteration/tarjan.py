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


def walk(graph: StateGraph) -> None:
    """The kernel. The root's group is left on the stack, with its moves in the first links."""
    graph.status = workspace.RUNNING
    _open(graph, _find(graph))
    while True:
        node = graph.path[graph.depth]
        link = of_node(graph, node, at.NEXT)
        if link < of_node(graph, node, at.END):
            graph.nodes[node * NODE_WORDS + at.NEXT] = link + 1
            _follow(graph, node, link)
            continue
        entry, oldest = of_node(graph, node, at.ENTRY), of_node(graph, node, at.OLDEST)
        if oldest == node:
            bellman.settle(graph, node)
            if not node:
                bellman.measure_progress(graph)
                return
            _close(graph, node)
        graph.depth -= 1
        parent = graph.path[graph.depth]
        _connect(graph, parent, of_node(graph, parent, at.NEXT) - 1, entry, oldest)


def _follow(graph: StateGraph, node: int, link: int) -> None:
    graph.links[link * LINK_WORDS + at.TARGET] = OUT
    if at.weight_of(graph, link) == 0:
        _set_floors(graph.links, link * LINK_WORDS, 0.0, 0.0)
        return
    graph.depth += 1
    move = graph.moves[link]
    child = primitives.copy_state(graph.states, graph.depth - 1, graph.depth)
    child.play(move)
    if child.is_over():
        utility = nodes.result(graph, child, 0)[0]
        _set_floors(graph.links, link * LINK_WORDS, utility, -utility)
    else:
        entry = _find(graph)
        if not graph.table[entry + at.TAG]:
            _open(graph, entry)
            return
        _connect(graph, node, link, entry, graph.node_count)
    graph.depth -= 1


def _set_floors(words: Words, place: int, for_max: float, for_min: float) -> None:
    set_real(words, place + at.FLOORS, for_max)
    set_real(words, place + at.FLOORS + 1, for_min)


def _connect(graph: StateGraph, node: int, link: int, entry: int, oldest: int) -> None:
    target = (graph.table[entry + at.TAG] >> 2) - 1
    graph.links[link * LINK_WORDS + at.TARGET] = target
    if target == OUT:
        for side in range(2):
            graph.links[link * LINK_WORDS + side] = graph.table[entry + side]
    else:
        known = of_node(graph, node, at.OLDEST)
        graph.nodes[node * NODE_WORDS + at.OLDEST] = min(known, min(target, oldest))


def _find(graph: StateGraph) -> int:
    """The entry of the deepest state, or the free one where it belongs."""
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
        while same < size and graph.table[entry + at.KEY + same] == graph.key[same]:
            same += 1
        found = graph.table[entry + at.TAG]
        if not found or (same == size and found & 3 == tag):
            return entry
        place = place + 1 if place + 1 < graph.entry_count else 0


def _open(graph: StateGraph, entry: int) -> None:
    state, node, first = graph.states[graph.depth], graph.node_count, graph.link_count
    workspace.keep_time(graph)
    if graph.positions >= graph.position_limit:
        halt(graph, workspace.INTERRUPTED)
    count = primitives.list_moves(state, graph.moves, first, graph.link_room)
    if not count:
        halt(graph, workspace.NO_MOVES)
    used = (node + 1) * 8 * NODE_WORDS + (graph.depth + 2) * graph.state_bytes
    used += (first + count) * graph.link_bytes
    if used > graph.stack_bytes or 10 * (graph.positions + 1) > 9 * graph.entry_count:
        halt(graph, at.FULL)
    total = 0.0
    for link in range(first, first + count):
        weight = float(hooks.odds(state, graph.moves[link])) if state.turn == CHANCE else 1.0
        if not weight >= 0:
            halt(graph, workspace.BAD_ODDS)
        set_real(graph.links, link * LINK_WORDS + at.WEIGHT, weight)
        total += weight
    if not 0 < total < math.inf:
        halt(graph, workspace.BAD_ODDS)
    for word in range(primitives.key_size(graph.key_words)):
        graph.table[entry + at.KEY + word] = graph.key[word]
    graph.table[entry + at.TAG] = int(state.turn) + 2 | node + 1 << 2
    place = node * NODE_WORDS
    graph.nodes[place + at.TURN], graph.nodes[place + at.ENTRY] = int(state.turn), entry
    graph.nodes[place + at.FIRST] = graph.nodes[place + at.NEXT] = first
    graph.nodes[place + at.END], graph.nodes[place + at.OLDEST] = first + count, node
    graph.path[graph.depth] = node
    graph.node_count, graph.link_count = node + 1, first + count
    graph.positions += 1


def _close(graph: StateGraph, first: int) -> None:
    for node in range(first, graph.node_count):
        entry = of_node(graph, node, at.ENTRY)
        graph.table[entry + at.TAG] &= 3
        for side in range(2):
            graph.table[entry + side] = graph.nodes[node * NODE_WORDS + side]
    graph.node_count, graph.link_count = first, of_node(graph, first, at.FIRST)
