"""Correction history: how far searches have differed from the estimate, in like positions.

Positions are alike if they share one of the game's `structures`, or their last two moves.
"""

from outply.algorithms.common import move_ordering
from outply.algorithms.selective import int_scores, techniques
from outply.algorithms.selective.record import CORRECTIONS, Selective
from outply.core.structured import structures
from outply.native import primitives

_PLACE_BITS, _HISTORY_BITS = 15, 10
_MOST_STRUCTURES = 7
_MOST_CHANGE = 256.0
_ENTRY_PER_POINT = 16


def estimate(work: Selective, ply: int) -> int:
    """Of the state at this ply. It notes the state's entries for `learn`."""
    state = work.states[ply]
    plain = int_scores.estimate(work, state, ply)
    if not (work.has_structures and techniques.uses(work, techniques.CORRECTION_HISTORY)):
        return plain
    count, total, row = 1, 0, 8 * ply
    moves = work.codes[ply - 1] << 16 | work.codes[ply - 2] if ply > 1 else 0
    work.corrected[row] = _place(moves, int(state.turn))
    for key in structures(state):
        if count < _MOST_STRUCTURES:
            work.corrected[row + count] = _place(key, 2 * count + int(state.turn))
            count += 1
    work.corrected[row + _MOST_STRUCTURES] = count
    for at in range(row, row + count):
        total += work.histories[work.corrected[at]]
    return int_scores.plus(work, plain, total / _ENTRY_PER_POINT)


def learn(work: Selective, ply: int, depth: int, score: int) -> None:
    if work.has_structures and techniques.uses(work, techniques.CORRECTION_HISTORY):
        error = int_scores.value_of(score) - int_scores.value_of(work.estimates[ply])
        change = max(-_MOST_CHANGE, min(error * work.points_per_value * depth / 8, _MOST_CHANGE))
        for at in range(8 * ply, 8 * ply + work.corrected[8 * ply + _MOST_STRUCTURES]):
            move_ordering.update_history(
                work.histories, work.corrected[at], int(change), _HISTORY_BITS
            )


def _place(key: int, kind: int) -> int:
    return CORRECTIONS + (primitives.mix(primitives.mix(key) ^ kind) >> 63 - _PLACE_BITS)
