"""The transposition table, which all threads share.

A bucket holds three entries, word by word, so that with one-word keys it fits a cache line:

    version | 3 headers | 3 first key words | 3 second key words | ... | 3 utilities | 3 tiebreaks

An entry holds its whole key, so a hash only ever chooses a bucket. A score of small whole numbers
lies in the header. The last two rows exist once some other score has come up.

With several threads each bucket is a seqlock. A writer makes the version odd, and then even again.
A reader writes nothing, and takes the entry for absent unless the version was even and stayed so.
"""

from typing import Any

from outply.native import primitives
from outply.native.primitives import KeyCodec, Words
from outply.runtime import workspace
from outply.runtime.scores import Score, above
from outply.runtime.workspace import Workspace, halt, per_slot

WAYS = 3

# A header, from its lowest bit.
LOWER, UPPER, EXACT = 1, 2, 3
_USED = 1 << 2
_MIN_TO_MOVE = 1 << 3
PROVED, ASSUMED, ESTIMATED, MINIMAX = 0, 1 << 4, 2 << 4, 3 << 4
"""What a score is: true; true if `repetition`'s assumptions hold; a guess; a cut-off value."""
_TAG = _USED | _MIN_TO_MOVE | MINIMAX
GUESSED = 1 << 6
_MOVE_AT, _DEPTH_AT, _EFFORT_AT, _AGE_AT, _PAYLOAD_AT = 7, 16, 26, 32, 35

NO_MOVE = 511
AGES = 8
STAMPS = 1 << 28
"""With wide scores the payload is free to hold a stamp."""
_UTILITIES, _TIEBREAKS = 1 << 11, 1 << 17


class TableRecord(Workspace):
    keys: Words
    hashes: Words = per_slot()
    """Of the state in each slot."""
    troubled_slot: int
    """The one whose key did not fit."""
    table: Words
    bucket_count: int
    bucket_words: int
    codec: KeyCodec
    key_words: int
    wide_scores: int
    age: int
    stamp: int

    @staticmethod
    def starts_wide() -> bool:
        """Whether its scores are seldom small whole numbers."""
        return False

    @staticmethod
    def kept_fields() -> dict[str, Any]:
        """Those that outlive a search, and of which each thread has its own."""
        return {}

    @staticmethod
    def other_tables(budget_bytes: int, is_exact: bool) -> tuple[int, dict[str, Any]]:
        """The bytes that are left for this table, and the fields of any that shares the budget."""
        return budget_bytes, {}


def bucket_words(key_words: int, wide_scores: bool) -> int:
    return max(1 + WAYS * (1 + key_words + 2 * wide_scores), 8)


def identify(work: TableRecord, slot: int) -> None:
    """Work out a slot's key and hash, and start fetching its bucket."""
    size = primitives.key_size(work.key_words)
    state = work.states[slot]
    if not primitives.write_key(work.codec, state, work.keys, slot * size):
        work.troubled_slot = slot
        halt(work, workspace.NEEDS_WIDER_KEYS)
    code = 0
    for index in range(size):
        code = primitives.mix(code ^ work.keys[slot * size + index])
    work.hashes[slot] = code
    primitives.prefetch(work.table, _bucket(work, slot))


def probe(work: TableRecord, slot: int, kind: int) -> tuple[int, Score]:
    """An identified slot's header and score. The header is 0 if there is no entry."""
    bucket = _bucket(work, slot)
    version = primitives.load_shared(work.table, bucket)
    at = _find(work, bucket, slot, _tag(work, slot, kind))
    if at < 0:
        return 0, (0.0, 0.0)
    header = work.table[at]
    score = _score(work, at, header)
    primitives.fence()
    if version & 1 or primitives.load_shared(work.table, bucket) != version:
        return 0, (0.0, 0.0)
    return header, score


def store(work: TableRecord, slot: int, kind: int, facts: int, score: Score) -> None:
    """Write an entry. `facts` is a bound, with any of GUESSED and what `details` gives."""
    payload = work.stamp if work.wide_scores else _narrow(score)
    if payload < 0 or (kind == ASSUMED and not work.wide_scores):
        halt(work, workspace.NEEDS_WIDER_SCORES)
    tag, bucket = _tag(work, slot, kind), _bucket(work, slot)
    version = primitives.load_shared(work.table, bucket)
    if work.thread_count > 1:
        if version & 1 or not primitives.swap_if(work.table, bucket, version, version + 1):
            return
        primitives.fence()
    at = _find(work, bucket, slot, tag)
    if at < 0:
        at = _least_valuable(work, bucket)
    size = primitives.key_size(work.key_words)
    for index in range(size):
        work.table[at + WAYS * (1 + index)] = work.keys[slot * size + index]
    if work.wide_scores:
        work.table[at + WAYS * (1 + size)] = primitives.float_to_bits(score[0])
        work.table[at + WAYS * (2 + size)] = primitives.float_to_bits(score[1])
    work.table[at] = tag | facts | work.age << _AGE_AT | payload << _PAYLOAD_AT
    primitives.store_shared(work.table, bucket, version + 2)


def same_key(work: TableRecord, one: int, other: int) -> bool:
    """Of two slots that have been identified."""
    size = primitives.key_size(work.key_words)
    for index in range(size):
        if work.keys[one * size + index] != work.keys[other * size + index]:
            return False
    return True


def details(move: int, depth: int, nodes: int) -> int:
    """The best move's place among the moves, the depth searched and the nodes that it took."""
    return min(move, NO_MOVE) << _MOVE_AT | depth << _DEPTH_AT | nodes.bit_length() << _EFFORT_AT


def move_of(header: int) -> int:
    return header >> _MOVE_AT & NO_MOVE if header else NO_MOVE


def depth_of(header: int) -> int:
    return header >> _DEPTH_AT & 1023


def nodes_of(header: int) -> int:
    """At least so many went into it."""
    return 1 << (header >> _EFFORT_AT & 63) >> 1


def stamp_of(header: int) -> int:
    return header >> _PAYLOAD_AT


def settles(header: int, score: Score, alpha: Score, beta: Score) -> bool:
    """Whether an entry shows its position to lie outside a window."""
    at_least_beta = (header & LOWER != 0) & (not above(beta, score))
    return at_least_beta | ((header & UPPER != 0) & (not above(score, alpha)))


def _tag(work: TableRecord, slot: int, kind: int) -> int:
    return _USED | kind | (_MIN_TO_MOVE if work.states[slot].turn else 0)


def _bucket(work: TableRecord, slot: int) -> int:
    return ((work.hashes[slot] >> 31) * work.bucket_count >> 32) * work.bucket_words


def _find(work: TableRecord, bucket: int, slot: int, tag: int) -> int:
    size = primitives.key_size(work.key_words)
    first_word = work.keys[slot * size]
    for at in range(bucket + 1, bucket + 1 + WAYS):
        if work.table[at + WAYS] == first_word and work.table[at] & _TAG == tag:
            same = 1
            while (
                same < size and work.table[at + WAYS * (1 + same)] == work.keys[slot * size + same]
            ):
                same += 1
            if same == size:
                return at
    return -1


def _least_valuable(work: TableRecord, bucket: int) -> int:
    """The entry that took the least effort. Those of earlier searches count for less."""
    least = 1 << 20
    for way in range(1, 1 + WAYS):
        header = work.table[bucket + way]
        staleness = (work.age - (header >> _AGE_AT)) & (AGES - 1)
        value = (header >> _EFFORT_AT & 63) + 4 * (AGES - staleness) if header else 0
        least = min(least, value << 2 | way)
    return bucket + (least & 3)


def _narrow(score: Score) -> int:
    """A score as a header's payload, or -1 if it does not fit."""
    if not (abs(score[0]) < _UTILITIES // 2 and abs(score[1]) < _TIEBREAKS // 2):
        return -1
    utility, tiebreak = int(score[0]), int(score[1])
    if utility != score[0] or tiebreak != score[1]:
        return -1
    return (utility + _UTILITIES // 2) * _TIEBREAKS + tiebreak + _TIEBREAKS // 2


def _score(work: TableRecord, at: int, header: int) -> Score:
    if work.wide_scores:
        at += WAYS * (1 + primitives.key_size(work.key_words))
        utility = primitives.bits_to_float(work.table[at])
        return utility, primitives.bits_to_float(work.table[at + WAYS])
    payload = header >> _PAYLOAD_AT
    utility = float(payload // _TIEBREAKS - _UTILITIES // 2)
    return utility, float(payload % _TIEBREAKS - _TIEBREAKS // 2)
