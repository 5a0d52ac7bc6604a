"""The transposition table, which all threads share.

A bucket holds four entries, word by word, so that with one-word keys it is one cache line:

    4 headers | 4 first key words | 4 second key words | ... | 4 utilities | 4 tiebreaks

An entry holds its whole key, so a hash only ever chooses a bucket. A score of small whole numbers
lies in the header. The last two rows exist once some other score has come up. With several
threads an entry is locked while it is read or written, and a locked entry counts as absent.
"""

from typing import Any

from outply.native import primitives
from outply.native.primitives import KeyCodec, Words
from outply.runtime import workspace
from outply.runtime.scores import Score, above
from outply.runtime.workspace import Workspace, halt, per_slot

WAYS = 4

# A header, from its lowest bit.
LOWER, UPPER, EXACT = 1, 2, 3
_USED = 1 << 2
_MIN_TO_MOVE = 1 << 3
PROVED, ASSUMED, ESTIMATED, MINIMAX = 0, 1 << 4, 2 << 4, 3 << 4
"""What a score is: true; true if `repetition`'s assumptions hold; a guess; a cut-off value."""
_TAG = _USED | _MIN_TO_MOVE | MINIMAX
GUESSED = 1 << 6
_MOVE_AT, _DEPTH_AT, _EFFORT_AT, _AGE_AT, _PAYLOAD_AT = 7, 16, 26, 32, 35
_LOCKED = 1 << 1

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
    def kept_fields(budget_bytes: int) -> tuple[int, dict[str, Any]]:
        """The bytes that are left for this table, and other fields that outlive a search."""
        return budget_bytes, {}


def bucket_words(key_words: int, wide_scores: bool) -> int:
    return WAYS * (1 + key_words + 2 * wide_scores)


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
    tag = _tag(work, slot, kind)
    at = _find(work, slot, tag)
    if at < 0:
        return 0, (0.0, 0.0)
    header = primitives.load_shared(work.table, at)
    if work.thread_count == 1:
        return header, _score(work, at, header)
    if header & _TAG != tag or not primitives.swap_if(work.table, at, header, _LOCKED):
        return 0, (0.0, 0.0)
    found = header if _has_key(work, at, slot, 0) else 0
    score = _score(work, at, header)
    primitives.store_shared(work.table, at, header)
    return found, score


def store(work: TableRecord, slot: int, kind: int, facts: int, score: Score) -> None:
    """Write an entry. `facts` is a bound, with any of GUESSED and what `details` gives."""
    payload = work.stamp if work.wide_scores else _narrow(score)
    if payload < 0 or (kind == ASSUMED and not work.wide_scores):
        halt(work, workspace.NEEDS_WIDER_SCORES)
    tag = _tag(work, slot, kind)
    at = _find(work, slot, tag)
    if at < 0:
        at = _least_valuable(work, slot)
    if work.thread_count > 1:
        header = primitives.load_shared(work.table, at)
        if header == _LOCKED or not primitives.swap_if(work.table, at, header, _LOCKED):
            return
    size = primitives.key_size(work.key_words)
    for index in range(size):
        work.table[at + WAYS * (1 + index)] = work.keys[slot * size + index]
    if work.wide_scores:
        work.table[at + WAYS * (1 + size)] = primitives.float_to_bits(score[0])
        work.table[at + WAYS * (2 + size)] = primitives.float_to_bits(score[1])
    header = tag | facts | work.age << _AGE_AT | payload << _PAYLOAD_AT
    primitives.store_shared(work.table, at, header)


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


def _find(work: TableRecord, slot: int, tag: int) -> int:
    bucket = _bucket(work, slot)
    first_word = work.keys[slot * primitives.key_size(work.key_words)]
    for way in range(WAYS):
        at = bucket + way
        if work.table[at + WAYS] == first_word:
            if work.table[at] & _TAG == tag and _has_key(work, at, slot, 1):
                return at
    return -1


def _has_key(work: TableRecord, at: int, slot: int, start: int) -> bool:
    size = primitives.key_size(work.key_words)
    for index in range(start, size):
        if work.table[at + WAYS * (1 + index)] != work.keys[slot * size + index]:
            return False
    return True


def _least_valuable(work: TableRecord, slot: int) -> int:
    """The entry that took the least effort. Those of earlier searches count for less."""
    bucket = _bucket(work, slot)
    least = 1 << 20
    for way in range(WAYS):
        header = work.table[bucket + way]
        staleness = (work.age - (header >> _AGE_AT)) & (AGES - 1)
        value = (header >> _EFFORT_AT & 63) + 4 * (AGES - staleness) if header else 0
        least = min(least, value * WAYS + way)
    return bucket + (least & (WAYS - 1))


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
