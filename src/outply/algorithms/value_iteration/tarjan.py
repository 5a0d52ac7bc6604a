"""Tarjan's walk, without recursion. A group is settled as soon as all that it leads to is."""

import math

from outply.algorithms.value_iteration import bellman
from outply.algorithms.value_iteration import record as at
from outply.algorithms.value_iteration.record import LINK_WORDS, NODE_WORDS, OUT, Ledger, of_node
from outply.core import hooks
from outply.core.game import CHANCE
from outply.native import primitives
from outply.native.primitives import Words
from outply.runtime import scores, workspace
from outply.runtime.workspace import halt


def walk(ledger: Ledger) -> None:
    """The kernel. The root's group is left on the stack, with its moves in the first links."""
    ledger.status = workspace.RUNNING
    _open(ledger, _find(ledger))
    while True:
        node = ledger.path[ledger.depth]
        link = of_node(ledger, node, at.NEXT)
        if link < of_node(ledger, node, at.END):
            ledger.nodes[node * NODE_WORDS + at.NEXT] = link + 1
            _follow(ledger, node, link)
            continue
        entry, oldest = of_node(ledger, node, at.ENTRY), of_node(ledger, node, at.OLDEST)
        if oldest == node:
            bellman.settle(ledger, node)
            if not node:
                bellman.measure_progress(ledger)
                return
            _close(ledger, node)
        ledger.depth -= 1
        parent = ledger.path[ledger.depth]
        _connect(ledger, parent, of_node(ledger, parent, at.NEXT) - 1, entry, oldest)


def _follow(ledger: Ledger, node: int, link: int) -> None:
    ledger.links[link * LINK_WORDS + at.TARGET] = OUT
    if at.weight_of(ledger, link) == 0:
        _set_floors(ledger.links, link * LINK_WORDS, 0.0, 0.0)
        return
    ledger.depth += 1
    move = ledger.moves[link]
    child = primitives.copy_state(ledger.states, ledger.depth - 1, ledger.depth)
    child.play(move)
    if child.is_over():
        utility = scores.utility_of(child)
        if math.isnan(utility):
            halt(ledger, workspace.BAD_UTILITY)
        _set_floors(ledger.links, link * LINK_WORDS, utility, -utility)
    else:
        entry = _find(ledger)
        if not ledger.table[entry + at.TAG]:
            _open(ledger, entry)
            return
        _connect(ledger, node, link, entry, ledger.node_count)
    ledger.depth -= 1


def _set_floors(words: Words, place: int, for_max: float, for_min: float) -> None:
    at.set_real(words, place + at.FLOORS, for_max)
    at.set_real(words, place + at.FLOORS + 1, for_min)


def _connect(ledger: Ledger, node: int, link: int, entry: int, oldest: int) -> None:
    target = (ledger.table[entry + at.TAG] >> 2) - 1
    ledger.links[link * LINK_WORDS + at.TARGET] = target
    if target == OUT:
        for side in range(2):
            ledger.links[link * LINK_WORDS + side] = ledger.table[entry + side]
    else:
        known = of_node(ledger, node, at.OLDEST)
        ledger.nodes[node * NODE_WORDS + at.OLDEST] = min(known, min(target, oldest))


def _find(ledger: Ledger) -> int:
    """The entry of the deepest state, or the free one where it belongs."""
    state, size = ledger.states[ledger.depth], primitives.key_size(ledger.key_words)
    if state.turn != 0 and state.turn != 1 and state.turn != CHANCE:
        halt(ledger, workspace.BAD_TURN)
    if not primitives.write_key(ledger.codec, state, ledger.key, 0):
        halt(ledger, workspace.NEEDS_WIDER_KEYS)
    code = tag = int(state.turn) + 2
    for word in range(size):
        code = primitives.mix(primitives.mix(code) ^ ledger.key[word])
    place = (code >> 31) * ledger.entry_count >> 32
    while True:
        entry, same = place * (at.KEY + size), 0
        while same < size and ledger.table[entry + at.KEY + same] == ledger.key[same]:
            same += 1
        found = ledger.table[entry + at.TAG]
        if not found or (same == size and found & 3 == tag):
            return entry
        place = place + 1 if place + 1 < ledger.entry_count else 0


def _open(ledger: Ledger, entry: int) -> None:
    state, node, first = ledger.states[ledger.depth], ledger.node_count, ledger.link_count
    bellman.keep_time(ledger)
    if ledger.positions >= ledger.position_limit:
        halt(ledger, workspace.INTERRUPTED)
    count = primitives.list_moves(state, ledger.moves, first, ledger.link_room)
    if not count:
        halt(ledger, workspace.NO_MOVES)
    used = (node + 1) * 8 * NODE_WORDS + (ledger.depth + 2) * ledger.state_bytes
    used += (first + count) * ledger.link_bytes
    if used > ledger.stack_bytes or 10 * (ledger.positions + 1) > 9 * ledger.entry_count:
        halt(ledger, at.FULL)
    total = 0.0
    for link in range(first, first + count):
        weight = float(hooks.odds(state, ledger.moves[link])) if state.turn == CHANCE else 1.0
        if not weight >= 0:
            halt(ledger, workspace.BAD_ODDS)
        at.set_real(ledger.links, link * LINK_WORDS + at.WEIGHT, weight)
        total += weight
    if not 0 < total < math.inf:
        halt(ledger, workspace.BAD_ODDS)
    for word in range(primitives.key_size(ledger.key_words)):
        ledger.table[entry + at.KEY + word] = ledger.key[word]
    ledger.table[entry + at.TAG] = int(state.turn) + 2 | node + 1 << 2
    place = node * NODE_WORDS
    ledger.nodes[place + at.TURN], ledger.nodes[place + at.ENTRY] = int(state.turn), entry
    ledger.nodes[place + at.FIRST] = ledger.nodes[place + at.NEXT] = first
    ledger.nodes[place + at.END], ledger.nodes[place + at.OLDEST] = first + count, node
    ledger.path[ledger.depth] = node
    ledger.node_count, ledger.link_count = node + 1, first + count
    ledger.positions += 1


def _close(ledger: Ledger, first: int) -> None:
    for node in range(first, ledger.node_count):
        entry = of_node(ledger, node, at.ENTRY)
        ledger.table[entry + at.TAG] &= 3
        for side in range(2):
            ledger.table[entry + side] = ledger.nodes[node * NODE_WORDS + side]
    ledger.node_count, ledger.link_count = first, of_node(ledger, first, at.FIRST)
