"""Move ordering: the table's move, then by the game's priority, then killers, then history.

A move's rank is one word, so that choosing a move is finding a maximum:

    not deferred | table move | priority | learned | its place among the moves, reversed

The selective search's `move_picker` fills the middle of that word from its own stages.
"""

from outply.core import hooks
from outply.native import primitives
from outply.native.primitives import Words
from outply.native.record import Trait
from outply.runtime import abdada
from outply.runtime.options import MAX_DEPTH
from outply.runtime.workspace import MAX_MOVES, Workspace, fixed, per_slot

_HISTORY_SLOTS = 4096

_LEARNED_AT, _PRIORITY_AT = 20, 38
_PLACES = MAX_MOVES - 1
_LAG_BITS = 38
_TABLE_MOVE = 1 << 60
_NOT_DEFERRED = 1 << 61
_MAX_PRIORITY = (1 << 21) - 1
_HISTORY_BITS = 16
_MAX_HISTORY = 1 << _HISTORY_BITS
_KILLER = (3 << 16) - 1
_LOOKAHEAD = 256
"""The best move is sought among this many, so that a very wide node takes linear time."""


class Ordering(Workspace):
    has_priorities: Trait
    ranks: Words = per_slot()
    killers: Words = fixed(2 * MAX_DEPTH + 2)
    history: Words = fixed(2 * _HISTORY_SLOTS)


def unranked(place: int) -> int:
    """How `ranks` lists the move at this place among a position's moves."""
    return _NOT_DEFERRED | (_PLACES - place)


def ranked_by_lag(place: int, lag: float) -> int:
    """The same, for a move that seems so much worse than the best. No lag comes first."""
    return unranked(place) | int((1 << _LAG_BITS) / (1 + lag)) << _LEARNED_AT


def rank(
    work: Ordering, slot: int, ply: int, first: int, end: int, table_move: int, learns: bool
) -> None:
    """Rank the moves listed in `ranks[first:end]`, which belong to the state in `slot`."""
    state, ranks, moves, history = work.states[slot], work.ranks, work.moves, work.history
    work.ply, row = ply, 2 * min(ply, MAX_DEPTH)
    newer, older, own = ~work.killers[row], ~work.killers[row + 1], state.turn * _HISTORY_SLOTS
    for index in range(first, end):
        place = _PLACES - (ranks[index] & _PLACES)
        merit = _TABLE_MOVE if place == table_move else 0
        if work.has_priorities:
            priority = int(hooks.move_priority(state, moves[first + place]))
            merit |= max(0, min(priority + _MAX_PRIORITY, 2 * _MAX_PRIORITY)) << _PRIORITY_AT
        if learns:
            code = primitives.move_hash(moves[first + place])
            learned = _KILLER + 2 if code == newer else _KILLER + 1 if code == older else 0
            merit |= (learned or history[own + code % _HISTORY_SLOTS] + _MAX_HISTORY) << _LEARNED_AT
        ranks[index] |= merit


def list_all(work: Ordering, first: int, count: int) -> None:
    """Put the moves from the slot `first` on in `ranks`, as yet unranked."""
    ranks, top = work.ranks, unranked(0) + first
    for index in range(first, first + count):
        ranks[index] = top - index


def learn(work: Ordering, side: int, ply: int, first: int, tried: int, weight: int) -> None:
    """The last of `tried + 1` moves made a cut: reward it, and mark down those before it."""
    bonus, code = min(16 * weight * weight, _MAX_HISTORY), 0
    for index in range(first, first + tried + 1):
        code = primitives.move_hash(work.moves[first + place_of(work.ranks[index])])
        change = bonus if index == first + tried else -bonus
        update_history(work.history, _history_index(side, code), change, _HISTORY_BITS)
    if ply <= MAX_DEPTH:
        add_killer(work, ply, code)


def update_history(history: Words, at: int, change: int, bits: int) -> None:
    """History gravity: each step closes a share of the gap to 2 ** bits, so old results fade."""
    history[at] += change - (history[at] * abs(change) >> bits)


def killer_rank(work: Ordering, ply: int, code: int) -> int:
    """2 for the newer of the two killer moves at this ply, 1 for the older, and else 0."""
    return 2 if work.killers[2 * ply] == ~code else int(work.killers[2 * ply + 1] == ~code)


def add_killer(work: Ordering, ply: int, code: int) -> None:
    if work.killers[2 * ply] != ~code:
        work.killers[2 * ply + 1] = work.killers[2 * ply]
        work.killers[2 * ply] = ~code


def pick(work: Ordering, index: int, end: int) -> int:
    """Bring the best of `ranks[index:end]` to `index`. Returns that move's place."""
    best = primitives.bring_greatest(work.ranks, index, min(end, index + _LOOKAHEAD))
    return _PLACES - (best & _PLACES)


def is_deferred(work: Ordering, index: int, mark: int, may_wait: bool) -> bool:
    """ABDADA: send a picked move to the back, once, if another thread is inside it."""
    if may_wait and work.ranks[index] & _NOT_DEFERRED and abdada.is_taken(work, mark):
        work.ranks[index] &= ~_NOT_DEFERRED
        return True
    return False


def place_of(ranked: int) -> int:
    return _PLACES - (ranked & _PLACES)


def _history_index(side: int, code: int) -> int:
    return side * _HISTORY_SLOTS + (code & (_HISTORY_SLOTS - 1))
