"""The estimates that the selective search goes by: `evaluate`, cached and then corrected.

Correction history notes how far searches have differed from the estimate in like positions. Those
share one of the game's `structures`, or their last two moves.
"""

from outply.algorithms.common import move_ordering
from outply.algorithms.selective import int_scores, techniques
from outply.algorithms.selective.record import CACHE_WORDS, CORRECTIONS, HISTORY_WORDS, Selective
from outply.core.structured import structures
from outply.native import primitives

_PLACE_BITS, _HISTORY_BITS = 15, 10
_MOST_ENTRIES = 7
_MOST_CHANGE = 256.0
_ENTRY_PER_POINT = 24


def estimate(work: Selective, ply: int) -> int:
    """Of the identified state at this ply. It notes the state's entries for `learn`."""
    state, at = work.states[ply], HISTORY_WORDS + (work.hashes[ply] & CACHE_WORDS - 2)
    if work.histories[at] != ~work.hashes[ply]:
        work.histories[at + 1] = int_scores.estimate(work, state, ply)
        work.histories[at] = ~work.hashes[ply]
    if not _corrects(work):
        return work.histories[at + 1]
    count, total, row = 1, 0, (_MOST_ENTRIES + 1) * ply
    moves = work.codes[ply - 1] << 16 | work.codes[ply - 2] if ply > 1 else 0
    work.corrected[row], work.ply = _place(moves, int(state.turn)), ply
    for key in structures(state):
        if count < _MOST_ENTRIES:
            work.corrected[row + count] = _place(key, 2 * count + int(state.turn))
            count += 1
    work.corrected[row + _MOST_ENTRIES] = count
    for index in range(row, row + count):
        total += work.histories[work.corrected[index]]
    return int_scores.plus(work, work.histories[at + 1], total / _ENTRY_PER_POINT)


def learn(work: Selective, ply: int, depth: int, score: int) -> None:
    if _corrects(work):
        error = int_scores.value_of(score) - int_scores.value_of(work.estimates[ply])
        change = max(-_MOST_CHANGE, min(error * work.points_per_value * depth / 4, _MOST_CHANGE))
        row = (_MOST_ENTRIES + 1) * ply
        for index in range(row, row + work.corrected[row + _MOST_ENTRIES]):
            at = work.corrected[index]
            move_ordering.update_history(work.histories, at, int(change), _HISTORY_BITS)


def _corrects(work: Selective) -> bool:
    return bool(work.has_structures) and techniques.uses(work, techniques.CORRECTION_HISTORY)


def _place(key: int, kind: int) -> int:
    return CORRECTIONS + ((primitives.mix(key) >> 63 - _PLACE_BITS) ^ kind)
