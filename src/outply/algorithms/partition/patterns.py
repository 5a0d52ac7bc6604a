"""The table of patterns. Each outline has a list, whose entries hold only the parts that mattered.

Parts that are out of play are squeezed out first, so that only the order of the others counts.
All lies in one array, which is handed out from its start and begun again when it is full:

    header | index: (key, list) pairs | lists: count, then (mask, one, other, bounds) for each

The index and the lists move to twice the room as they grow.
"""

from outply.native import primitives
from outply.native.primitives import Words

_USED, _INDEX, _BUCKETS, _OUTLINES, _HEADER_WORDS = range(5)
_MASK, _ONE, _OTHER, _BOUNDS, _ENTRY_WORDS = range(5)
_FIRST_BUCKETS = 256
LEAST_WORDS = 1 << 12
LARGEST = (1 << 30) - 1
"""Stands for no bound."""


def prepare(table: Words) -> None:
    if not table[_USED]:
        _empty(table)


def _empty(table: Words) -> None:
    table[_USED], table[_OUTLINES] = _HEADER_WORDS, 0
    _new_index(table, _FIRST_BUCKETS)


def _new_index(table: Words, buckets: int) -> None:
    start = table[_INDEX] = table[_USED]
    table[_BUCKETS], table[_USED] = buckets, start + 2 * buckets
    for at in range(start, start + 2 * buckets):
        table[at] = 0


def _home(table: Words, key: int) -> int:
    return (primitives.mix(key) >> 31) * table[_BUCKETS] >> 32


def prefetch(table: Words, key: int) -> None:
    primitives.prefetch(table, table[_INDEX] + 2 * _home(table, key))


def _bucket(table: Words, key: int) -> int:
    """Where the key is, or else where it would go."""
    start, place = table[_INDEX], _home(table, key)
    while table[start + 2 * place + 1] and table[start + 2 * place] != key:
        place = place + 1 & table[_BUCKETS] - 1
    return start + 2 * place


def probe(table: Words, key: int, one: int, other: int, target: int) -> tuple[int, int]:
    """As `quick_test` answers."""
    start = table[_bucket(table, key) + 1]
    if not start:
        return 0, 0
    last = start + 1 + _ENTRY_WORDS * (table[start] - 1)
    for at in range(last, start, -_ENTRY_WORDS):
        if _agrees(table, at, one, other):
            mask, (low, high) = table[at + _MASK], _bounds(table, at)
            if low >= target or high < target:
                # It moves halfway to the end, where the next probe begins.
                _exchange(table, at, at + ((last - at) // _ENTRY_WORDS + 1) // 2 * _ENTRY_WORDS)
                return 1 if low >= target else -1, mask
    return 0, 0


def _agrees(table: Words, at: int, one: int, other: int) -> bool:
    return not (table[at + _ONE] ^ one | table[at + _OTHER] ^ other) & table[at + _MASK]


def _bounds(table: Words, at: int) -> tuple[int, int]:
    return table[at + _BOUNDS] >> 32, (table[at + _BOUNDS] & (1 << 32) - 1) - LARGEST


def _exchange(table: Words, one: int, other: int) -> None:
    for word in range(_ENTRY_WORDS):
        table[one + word], table[other + word] = table[other + word], table[one + word]


def store(
    table: Words, size: int, key: int, pattern: tuple[int, int, int], low: int, high: int
) -> None:
    mask, one, other = pattern
    bucket = _bucket(table, key)
    start = table[bucket + 1]
    count = table[start] if start else 0
    for at in range(start + 1, start + 1 + _ENTRY_WORDS * count, _ENTRY_WORDS):
        if table[at + _MASK] == mask and _agrees(table, at, one, other):
            own_low, own_high = _bounds(table, at)
            table[at + _BOUNDS] = max(low, own_low) << 32 | min(high, own_high) + LARGEST
            return
    if count != 1 and not count & count - 1:  # A list has room for a power of two.
        if table[_USED] + 1 + _ENTRY_WORDS * (2 * count + 2) + 4 * table[_BUCKETS] > size:
            _empty(table)
            return
        start = _move_list(table, start, count)
        table[bucket], table[bucket + 1] = key, start
    at = start + 1 + _ENTRY_WORDS * count
    table[at + _MASK], table[at + _ONE], table[at + _OTHER] = mask, one, other
    table[at + _BOUNDS], table[start] = low << 32 | high + LARGEST, count + 1
    table[_OUTLINES] += not count
    if 2 * table[_OUTLINES] > table[_BUCKETS]:
        _widen_index(table)


def _move_list(table: Words, start: int, count: int) -> int:
    moved = table[_USED]
    table[_USED] = moved + 1 + _ENTRY_WORDS * 2 * max(count, 1)
    for word in range(1, 1 + _ENTRY_WORDS * count):
        table[moved + word] = table[start + word]
    return moved


def _widen_index(table: Words) -> None:
    start, buckets = table[_INDEX], table[_BUCKETS]
    _new_index(table, 2 * buckets)
    for at in range(start, start + 2 * buckets, 2):
        if table[at + 1]:
            bucket = _bucket(table, table[at])
            table[bucket], table[bucket + 1] = table[at], table[at + 1]
