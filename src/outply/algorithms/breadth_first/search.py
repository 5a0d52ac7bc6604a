"""The kernel. Positions are numbered as they are found, and expanded in that order.

Each keeps its key and its origin. Only those that wait to be expanded keep a state, in a ring.
"""

from outply.core import hooks
from outply.native import primitives
from outply.native.primitives import KeyCodec, Words
from outply.runtime import payoffs, workspace
from outply.runtime.payoffs import Payoffs
from outply.runtime.workspace import halt, real

CHILD, RING = 0, 1
"""Slots."""
FULL = workspace.FIRST_OWN_STATUS
NONE = -1


class Frontier(Payoffs):
    codec: KeyCodec
    key_words: int
    keys: Words
    origins: Words
    """The parent's number, and below it the move's place in 32 bits."""
    buckets: Words
    bucket_count: int
    capacity: int
    ring_size: int
    move_room: int
    barred: Words
    """For each of the root's moves, whether it is left out."""

    size: int
    node: int
    place: int
    """Of the move that is being tried, or NONE."""
    nodes: int
    node_limit: int
    best: float
    ending: int
    """The origin of the first end with that utility, or NONE."""
    ceiling: float


def search(work: Frontier) -> None:
    work.status = workspace.RUNNING
    work.ceiling = work.ceiling if work.node else float(hooks.value_bounds(work.states[RING])[1])
    while work.node < work.size and (work.ending == NONE or work.best < work.ceiling):
        workspace.keep_time(work)
        slot, work.place = RING + work.node % work.ring_size, NONE
        if work.ending == NONE or float(hooks.value_bounds(work.states[slot])[1]) > work.best:
            _expand(work, slot)
        work.node += 1


def _expand(work: Frontier, slot: int) -> None:
    payoffs.mover(work, work.states[slot])
    count = primitives.list_moves(work.states[slot], work.moves, 0, work.move_room)
    if not 0 < count <= work.move_room:
        halt(work, workspace.NEEDS_SLOTS if count else workspace.NO_MOVES)
    for place in range(count):
        if work.nodes >= work.node_limit:
            halt(work, workspace.INTERRUPTED)
        if work.node or not work.barred[place]:
            move, work.place = work.moves[place], place
            child = primitives.copy_state(work.states, slot, CHILD)
            child.play(move)
            work.nodes += 1
            if not child.is_over():
                _add(work)
                continue
            payoffs.result(work, child, 0)
            if work.ending == NONE or real(work.payoffs, 0) > work.best:
                work.best, work.ending = real(work.payoffs, 0), work.node << 32 | place


def _add(work: Frontier) -> None:
    """Its key is written where the next position's belongs, and stays if it is new."""
    size = primitives.key_size(work.key_words)
    at, code = work.size * size, 0
    payoffs.mover(work, work.states[CHILD])
    if not primitives.write_key(work.codec, work.states[CHILD], work.keys, at):
        halt(work, workspace.NEEDS_WIDER_KEYS)
    for word in range(size):
        code = primitives.mix(code + 1 ^ work.keys[at + word])
    bucket = (code >> 31) * work.bucket_count >> 32
    while work.buckets[bucket]:
        other, same = work.buckets[bucket] * size, 0
        while same < size and work.keys[other + same] == work.keys[at + same]:
            same += 1
        if same == size:
            return
        bucket = bucket + 1 if bucket + 1 < work.bucket_count else 0
    if work.size == work.capacity or work.size - work.node == work.ring_size:
        halt(work, FULL)
    primitives.copy_state(work.states, CHILD, RING + work.size % work.ring_size)
    work.origins[work.size], work.buckets[bucket] = work.node << 32 | work.place, work.size
    work.size += 1
