"""The staged move picker: the table's move, gains, killers, quiet moves, then bad trades.

A quiet move's history is the sum of how it has done anywhere, after the opponent's last move, and
after the mover's own (continuation history). Killers and ranks are those of `move_ordering`.
"""

from outply.algorithms.common import move_ordering
from outply.algorithms.selective import int_scores
from outply.algorithms.selective.record import HISTORY_WORDS, Selective
from outply.core import hooks
from outply.native import primitives

TABLE_MOVE, GAINING, KILLER, QUIET, LOSING = 4, 3, 2, 1, 0
_CLASS_AT, _MERIT_AT = 50, 20
_ZERO_MERIT = 1 << 28
_CODE_BITS = 15
_CODES = 1 << _CODE_BITS
_TAGS = 4093
_HISTORY_BITS = 14
_MAX_HISTORY = 1 << _HISTORY_BITS
_MOST_GAIN = 2.0**21


def code_of(work: Selective, move: int) -> int:
    """A small number for the move in a slot. Like moves have near codes, which spares the cache."""
    full = primitives.move_hash(work.moves[move])
    return (full ^ full >> _CODE_BITS ^ full >> 30 ^ full >> 45) & (_CODES - 1)


def tag_of(code: int) -> int:
    """How the table names a move. It is never 0."""
    return code % _TAGS + 1


def gain(work: Selective, ply: int, move: int) -> float:
    return int_scores.of_amount(work, float(hooks.move_gain(work.states[ply], work.moves[move])))


def loss(work: Selective, ply: int, move: int) -> float:
    work.ply = ply
    return int_scores.of_amount(work, float(hooks.move_loss(work.states[ply], work.moves[move])))


def is_forcing(work: Selective, ply: int, move: int) -> bool:
    """Such a move, a check for one, may be worth more than it gains."""
    if not (work.has_priorities and work.has_gains):
        return False
    return hooks.move_priority(work.states[ply], work.moves[move]) > 0


def rank(work: Selective, ply: int, first: int, count: int, table_tag: int) -> None:
    state = work.states[ply]
    work.ply = ply
    for place in range(count):
        code = code_of(work, first + place)
        kind, merit = QUIET, 0
        if hooks.move_gain(state, work.moves[first + place]) > 0:
            kind = GAINING
            merit = int(64 * min(gain(work, ply, first + place), _MOST_GAIN))
            merit += work.histories[_anywhere(work, ply, code)]
        elif ply and move_ordering.killer_rank(work, ply, code):
            kind, merit = KILLER, move_ordering.killer_rank(work, ply, code) - 1
        elif is_forcing(work, ply, first + place):
            kind, merit = KILLER, history(work, ply, code) - 4 * _MAX_HISTORY
        else:
            merit = history(work, ply, code)
        if work.has_priorities and not work.has_gains:
            priority = int(hooks.move_priority(state, work.moves[first + place]))
            merit += max(-1000, min(priority, 1000)) * 8 * _MAX_HISTORY
        if tag_of(code) == table_tag:
            kind = TABLE_MOVE
        work.ranks[first + place] = (
            move_ordering.unranked(place) | kind << _CLASS_AT | _ZERO_MERIT + merit << _MERIT_AT
        )


def class_of(work: Selective, index: int) -> int:
    return work.ranks[index] >> _CLASS_AT & 7


def demote_if_losing(work: Selective, ply: int, index: int, move: int) -> bool:
    """Exchanges are worked out only for the moves whose turn comes."""
    if not work.has_losses or class_of(work, index) != GAINING:
        return False
    if gain(work, ply, move) >= loss(work, ply, move):
        return False
    work.ranks[index] ^= (GAINING ^ LOSING) << _CLASS_AT
    return True


def drop_quiet_moves(work: Selective, index: int, end: int) -> int:
    """Returns the new end of `ranks[index:end]`."""
    kept = index
    for other in range(index, end):
        if class_of(work, other) != QUIET:
            work.ranks[kept] = work.ranks[other]
            kept += 1
    return kept


def history(work: Selective, ply: int, code: int) -> int:
    return (
        work.histories[_anywhere(work, ply, code)]
        + work.histories[_after(work, ply, 1, code)]
        + work.histories[_after(work, ply, 2, code)]
    )


def learn(work: Selective, ply: int, first: int, index: int, depth: int) -> None:
    """The move ranked at `index` made a cut: reward it, and mark down those before it."""
    weight = min(160 * depth - 80, 1600)
    best = first + move_ordering.place_of(work.ranks[index])
    is_quiet = gain(work, ply, best) <= 0
    for other in range(first, index + 1):
        move = first + move_ordering.place_of(work.ranks[other])
        code, change = code_of(work, move), weight if other == index else -weight
        is_gaining = gain(work, ply, move) > 0
        if is_gaining or is_quiet:
            _update(work, _anywhere(work, ply, code), change)
        if is_quiet and not is_gaining:
            _update(work, _after(work, ply, 1, code), change)
            _update(work, _after(work, ply, 2, code), change)
    if is_quiet:
        move_ordering.add_killer(work, ply, code_of(work, best))


def reward_last_move(work: Selective, ply: int, depth: int) -> None:
    """No answer to it was good enough."""
    if ply and work.path[ply - 1] and gain(work, ply - 1, work.path[ply - 1]) <= 0:
        code, weight = work.codes[ply - 1], min(80 * depth - 40, 800)
        _update(work, _anywhere(work, ply - 1, code), weight)
        _update(work, _after(work, ply - 1, 1, code), weight)
        _update(work, _after(work, ply - 1, 2, code), weight)


def _update(work: Selective, at: int, change: int) -> None:
    move_ordering.update_history(work.histories, at, change, _HISTORY_BITS)


def _anywhere(work: Selective, ply: int, code: int) -> int:
    return int(work.states[ply].turn) * _CODES + code


def _after(work: Selective, ply: int, back: int, code: int) -> int:
    earlier = work.codes[ply - back] if ply >= back else 0
    start = primitives.mix(4 * earlier + 2 * back + int(work.states[ply].turn)) >> 40
    return HISTORY_WORDS // 2 + ((start + code) & (HISTORY_WORDS // 2 - 1))
