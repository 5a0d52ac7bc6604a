"""The selective search's transposition table. It goes by hashes, so no proof reads it.

A bucket is one cache line of four entries. An entry is two words:

    score
    seal    38 bits of the hash | the facts, scrambled with the score

The facts are: age (3 bits) | depth (7) | bound (2) | the best move's tag (12).

Threads take no lock: an entry that two of them tore has a seal that fits no position.
"""

from outply.algorithms.selective import int_scores
from outply.algorithms.selective.record import BUCKET_WORDS, Selective
from outply.core import hooks
from outply.native import primitives
from outply.runtime import transposition_table as table
from outply.runtime.transposition_table import AGES, LOWER, UPPER

_BOUND_AT, _DEPTH_AT, _AGE_AT, _CHECK_AT = 12, 14, 21, 25
_CHECKED = (1 << 38) - 1


def identify(work: Selective, ply: int) -> None:
    """Work out the hash of the state at this ply, and start fetching its bucket."""
    state = work.states[ply]
    if work.has_rough_key:
        code = primitives.mix(hooks.rough_key(state))
    else:
        table.identify(work, ply)
        code = work.hashes[ply]
    work.hashes[ply] = primitives.mix(code ^ int(state.turn))
    primitives.prefetch(work.lossy_table, _bucket(work, ply))


def probe(work: Selective, ply: int) -> tuple[int, int]:
    """The facts, or 0; and the score."""
    bucket = _bucket(work, ply)
    for at in range(bucket, bucket + BUCKET_WORDS, 2):
        score = primitives.load_shared(work.lossy_table, at)
        seal = primitives.load_shared(work.lossy_table, at + 1) ^ primitives.mix(score)
        if seal >> _CHECK_AT == work.hashes[ply] & _CHECKED:
            return seal, int_scores.sooner(score, -ply)
    return 0, 0


def store(work: Selective, ply: int, depth: int, bound: int, score: int, tag: int) -> None:
    """The entry takes the place of the position's own, or else of the shallowest and oldest."""
    bucket, check = _bucket(work, ply), work.hashes[ply] & _CHECKED
    place, least = bucket, 1 << 20
    for at in range(bucket, bucket + BUCKET_WORDS, 2):
        known = work.lossy_table[at + 1] ^ primitives.mix(work.lossy_table[at])
        staleness = (work.age - (known >> _AGE_AT)) & (AGES - 1)
        if known >> _CHECK_AT == check:
            if depth_of(known) > depth + 3 and not staleness and bound != table.EXACT:
                return
            place, tag = at, tag or tag_of(known)
            break
        worth = depth_of(known) - 4 * staleness if known else -100
        if worth < least:
            place, least = at, worth
    seal = check << _CHECK_AT | work.age << _AGE_AT
    seal |= depth << _DEPTH_AT | bound << _BOUND_AT | tag
    score = int_scores.sooner(score, ply)
    primitives.store_shared(work.lossy_table, place, score)
    primitives.store_shared(work.lossy_table, place + 1, seal ^ primitives.mix(score))


def tag_of(facts: int) -> int:
    return facts & ((1 << _BOUND_AT) - 1)


def bound_of(facts: int) -> int:
    return facts >> _BOUND_AT & 3


def depth_of(facts: int) -> int:
    return facts >> _DEPTH_AT & 127


def settles(facts: int, score: int, alpha: int, beta: int) -> bool:
    """Whether an entry shows its position to lie outside a window."""
    bound = bound_of(facts)
    return (bound & LOWER != 0 and score >= beta) or (bound & UPPER != 0 and score <= alpha)


def refined(facts: int, score: int, estimate: int) -> int:
    """The estimate, or the entry's score if that is known to be nearer the truth."""
    is_nearer = bound_of(facts) & (LOWER if score > estimate else UPPER) != 0
    return score if is_nearer and not int_scores.is_decided(score) else estimate


def _bucket(work: Selective, ply: int) -> int:
    return ((work.hashes[ply] >> 31) * work.lossy_buckets >> 32) * BUCKET_WORDS
