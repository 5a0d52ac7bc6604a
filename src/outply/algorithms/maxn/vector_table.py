"""A transposition table of payoff vectors, laid out in the usual table's memory.

An entry is a header as in that table, a tag, the whole key, the length and the vector. A bucket
has two: one for what took the most work, and one for the latest.
"""

from outply.algorithms.maxn.record import EVERYONE, LENGTH, ROW, Maxn
from outply.native import primitives
from outply.runtime import transposition_table as table
from outply.runtime.workspace import real

NONE = -1
_TAG, _KEY = 1, 2


def _size(work: Maxn) -> int:
    return _KEY + primitives.key_size(work.key_words) + 1 + work.players


def _bucket(work: Maxn, slot: int) -> int:
    count = work.bucket_count * work.bucket_words // (2 * _size(work))
    return ((work.hashes[slot] >> 31) * count >> 32) * 2 * _size(work) if count else NONE


def _tag(work: Maxn, mover: int) -> int:
    """Searches for another seat, or in another order, give other answers."""
    return (mover + 2) | (work.seat + 1) << 8 | work.keeps_order << 16


def find(work: Maxn, slot: int, mover: int) -> int:
    """The entry of a slot that has been identified, or NONE."""
    bucket, size = _bucket(work, slot), primitives.key_size(work.key_words)
    for way in range(0 if bucket == NONE else 2):
        at, same = bucket + way * _size(work), 0
        if work.table[at + _TAG] == _tag(work, mover):
            while same < size and work.table[at + _KEY + same] == work.keys[slot * size + same]:
                same += 1
            if same == size:
                return at
    return NONE


def recall(work: Maxn, entry: int, ply: int, depth: int, alpha: float, beta: float) -> bool:
    """If the entry answers for this depth and window, its vector goes to the ply's row."""
    header, at = work.table[entry], entry + _KEY + primitives.key_size(work.key_words)
    stored = table.depth_of(header)
    if work.keeps_order if stored > depth else stored < depth and header & table.GUESSED:
        return False
    if work.seat != EVERYONE and header & table.EXACT != table.EXACT:
        value = real(work.table, at + 1 + work.seat)
        if value < beta if header & table.LOWER else value > alpha:
            return False
    work.payoffs[ply * ROW + LENGTH] = work.table[at]
    for player in range(work.players):
        work.payoffs[ply * ROW + player] = work.table[at + 1 + player]
    work.guesses += header & table.GUESSED
    return True


def store(work: Maxn, slot: int, mover: int, ply: int, header: int) -> None:
    at, size = find(work, slot, mover), primitives.key_size(work.key_words)
    if at == NONE:
        at = _bucket(work, slot)
        if at == NONE:
            return
        at += _size(work) * (table.nodes_of(work.table[at]) > table.nodes_of(header))
    work.table[at], work.table[at + _TAG] = header, _tag(work, mover)
    for word in range(size):
        work.table[at + _KEY + word] = work.keys[slot * size + word]
    at += _KEY + size
    work.table[at] = work.payoffs[ply * ROW + LENGTH]
    for player in range(work.players):
        work.table[at + 1 + player] = work.payoffs[ply * ROW + player]
