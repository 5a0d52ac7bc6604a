"""The staged move picker: the table's move, gains, killers, quiet moves, then bad trades.

A quiet move's history is the sum of how it has done anywhere, after the opponent's last move, and
after the mover's own (continuation history). Killers and ranks are those of `move_ordering`.
"""

from outply.algorithms.common import move_ordering
from outply.algorithms.selective import int_scores
from outply.algorithms.selective.record import HISTORY_WORDS, Selective
from outply.core import hooks
from outply.native import primitives

LOSING, QUIET, FORCING, _UNRANKED, KILLER, GAINING, _UNSORTED, TABLE_MOVE = range(8)
"""The classes of moves. Those of a stage that is not ranked yet stand just before it."""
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


def begin(work: Selective, first: int, count: int, table_tag: int) -> None:
    """List the moves. Only the table's is ranked yet, since it often spares all the rest."""
    for place in range(count):
        work.ranks[first + place] = move_ordering.unranked(place) | _UNSORTED << _CLASS_AT
    for move in range(first, first + count if table_tag else first):
        if tag_of(code_of(work, move)) == table_tag:
            work.ranks[move] |= TABLE_MOVE << _CLASS_AT
            break


def pick(work: Selective, ply: int, first: int, index: int, end: int) -> int:
    """Bring the next move to `index`, and return its slot. Each stage is ranked when it is due."""
    while True:
        move, stage = first + move_ordering.pick(work, index, end), class_of(work, index)
        if stage == _UNSORTED:
            _rank_gains_and_killers(work, ply, first, index, end)
        elif stage == _UNRANKED:
            _rank_quiet_moves(work, ply, first, index, end)
        else:
            return move


def _rank_gains_and_killers(work: Selective, ply: int, first: int, start: int, end: int) -> None:
    state, work.ply = work.states[ply], ply
    for index in range(start, end):
        if class_of(work, index) == _UNSORTED:
            move = first + move_ordering.place_of(work.ranks[index])
            code, amount = code_of(work, move), float(hooks.move_gain(state, work.moves[move]))
            if amount > 0:
                merit = int(64 * min(int_scores.of_amount(work, amount), _MOST_GAIN))
                merit += work.histories[_anywhere(work, ply, code)]
                _set_rank(work, ply, index, move, GAINING, merit)
            elif killer := move_ordering.killer_rank(work, ply, code) if ply else 0:
                _set_rank(work, ply, index, move, KILLER, killer)
            else:
                work.ranks[index] ^= (_UNSORTED ^ _UNRANKED) << _CLASS_AT


def _rank_quiet_moves(work: Selective, ply: int, first: int, start: int, end: int) -> None:
    work.ply = ply
    for index in range(start, end):
        if class_of(work, index) == _UNRANKED:
            move = first + move_ordering.place_of(work.ranks[index])
            kind = FORCING if is_forcing(work, ply, move) else QUIET
            _set_rank(work, ply, index, move, kind, history(work, ply, code_of(work, move)))


def _set_rank(work: Selective, ply: int, index: int, move: int, kind: int, merit: int) -> None:
    if work.has_priorities and not work.has_gains:
        priority = int(hooks.move_priority(work.states[ply], work.moves[move]))
        merit += max(-1000, min(priority, 1000)) * 8 * _MAX_HISTORY
    listed = work.ranks[index] & ~(7 << _CLASS_AT)
    work.ranks[index] = listed | kind << _CLASS_AT | _ZERO_MERIT + merit << _MERIT_AT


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
    weight = min(320 * depth - 160, 3200)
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
