"""A `History` in compiled code.

Its field is one word, a digest of all its keys. The keys lie in segments, which are not copied with
a state: each slot keeps those added in it, and the way to the segment of the state that it was
copied from. That state stays as it is while the copy is in use.

    words from here to the earlier segment, or 0 | how many keys | the keys
"""

from outply.core.history import History
from outply.native import primitives
from outply.native.primitives import LOW_63_BITS, Words

EARLIER, LENGTH, KEYS = range(3)
ROOM = 30
"""The keys that one move may add, with the forced moves after it."""
SEGMENT_WORDS = KEYS + ROOM
_DIGEST_BITS = LOW_63_BITS >> 1


def digest_of(history: History) -> int:
    return sum(map(_scrambled, history.tolist())) & _DIGEST_BITS


def _scrambled(key: int) -> int:
    return primitives.mix(primitives.mix(primitives.mix(key) ^ 1)) >> 1


def add(state: Words, digest: int, segment: int, key: int) -> bool:
    """False if there is no room."""
    length = state[segment + LENGTH]
    if length == ROOM:
        return False
    state[segment + KEYS + length] = key
    state[segment + LENGTH] = length + 1
    state[digest] = (state[digest] + _scrambled(key)) & _DIGEST_BITS
    return True


def count(state: Words, digest: int, segment: int, key: int) -> int:
    found = 0
    while True:
        left = state[segment + LENGTH]
        while left:
            left -= 1
            found += state[segment + KEYS + left] == key
        if not state[segment + EARLIER]:
            return found
        segment += state[segment + EARLIER]


def clear(state: Words, digest: int, segment: int) -> None:
    state[digest] = state[segment + EARLIER] = state[segment + LENGTH] = 0
