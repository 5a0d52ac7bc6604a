"""The selective search's table. It goes by hashes, so no proof reads it.

A bucket is one cache line of four entries. An entry is two words:

    facts   score (40 bits) | age (3) | depth (7) | bound (2) | the best move's tag (12)
    seal    47 bits of the hash | the estimate (16), scrambled with the facts

Threads take no lock: an entry that two of them tore has a seal that fits no position.
"""

from outply.algorithms.selective import points
from outply.native import primitives
from outply.runtime import table
from outply.runtime.table import AGES, LOWER, UPPER
from outply.runtime.workspace import ROUGH_BUCKET_WORDS, Workspace

NO_ESTIMATE = -(1 << 15)
_BOUND_AT, _DEPTH_AT, _AGE_AT, _SCORE_AT = 12, 14, 21, 24
_CHECKED = (1 << 47) - 1


def identify(work: Workspace, ply: int) -> None:
    """Work out the hash of the state at this ply, and start fetching its bucket."""
    state = work.states[ply]
    if work.has_rough_key:
        code = primitives.mix(state.rough_key())
    else:
        table.identify(work, ply)
        code = work.hashes[ply]
    work.hashes[ply] = primitives.mix(code ^ int(state.turn)) | 1
    primitives.prefetch(work.rough_table, _bucket(work, ply))


def probe(work: Workspace, ply: int) -> tuple[int, int]:
    """The facts, or 0; and the estimate, or NO_ESTIMATE."""
    bucket = _bucket(work, ply)
    for at in range(bucket, bucket + ROUGH_BUCKET_WORDS, 2):
        facts = primitives.load_shared(work.rough_table, at)
        seal = primitives.load_shared(work.rough_table, at + 1) ^ _scrambled(facts)
        if seal >> 16 == work.hashes[ply] & _CHECKED:
            return facts, (seal & 0xFFFF) + NO_ESTIMATE
    return 0, NO_ESTIMATE


def store(
    work: Workspace, ply: int, depth: int, bound: int, score: int, tag: int, estimate: int
) -> None:
    """The entry takes the place of the position's own, or else of the shallowest and oldest."""
    bucket, check = _bucket(work, ply), work.hashes[ply] & _CHECKED
    place, least = bucket, 1 << 20
    for at in range(bucket, bucket + ROUGH_BUCKET_WORDS, 2):
        known = work.rough_table[at]
        staleness = (work.age - (known >> _AGE_AT)) & (AGES - 1)
        if (work.rough_table[at + 1] ^ _scrambled(known)) >> 16 == check:
            if depth_of(known) > depth + 3 and not staleness and bound != table.EXACT:
                return
            place, tag = at, tag or tag_of(known)
            break
        worth = depth_of(known) - 4 * staleness if known else -100
        if worth < least:
            place, least = at, worth
    facts = points.sooner(score, ply) << _SCORE_AT | work.age << _AGE_AT
    facts |= depth << _DEPTH_AT | bound << _BOUND_AT | tag
    seal = check << 16 | estimate - NO_ESTIMATE
    primitives.store_shared(work.rough_table, place, facts)
    primitives.store_shared(work.rough_table, place + 1, seal ^ _scrambled(facts))


def tag_of(facts: int) -> int:
    return facts & ((1 << _BOUND_AT) - 1)


def bound_of(facts: int) -> int:
    return facts >> _BOUND_AT & 3


def depth_of(facts: int) -> int:
    return facts >> _DEPTH_AT & 127


def score_of(facts: int, ply: int) -> int:
    return points.sooner(facts >> _SCORE_AT, -ply)


def settles(facts: int, ply: int, alpha: int, beta: int) -> bool:
    """Whether an entry shows its position to lie outside a window."""
    score, bound = score_of(facts, ply), bound_of(facts)
    return (bound & LOWER != 0 and score >= beta) or (bound & UPPER != 0 and score <= alpha)


def refined(facts: int, ply: int, estimate: int) -> int:
    """The estimate, or the entry's score if that is known to be nearer the truth."""
    score = score_of(facts, ply)
    is_nearer = bound_of(facts) & (LOWER if score > estimate else UPPER) != 0
    return score if is_nearer and not points.is_decided(score) else estimate


def _bucket(work: Workspace, ply: int) -> int:
    return ((work.hashes[ply] >> 31) * work.rough_buckets >> 32) * ROUGH_BUCKET_WORDS


def _scrambled(facts: int) -> int:
    return facts ^ (facts & _CHECKED) << 16
