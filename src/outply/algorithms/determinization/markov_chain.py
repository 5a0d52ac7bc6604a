"""A Markov chain on the histories that fit the mover's views, by the method of Metropolis.

A ply is *unseen* if the views do not fix its move. A proposal changes some unseen moves, and the
rules then play the history again, so whatever they imply holds, such as a void. A history weighs
as much as its moves are likely. Without a model of the players, only their unseen moves count.

The first history is grown a ply at a time. Where no move fits, the chain runs until one does.
`history` and `plies` each have two halves: one holds the `current` history, and one the proposal.
"""

from typing import Any

from outply.algorithms.common import outcomes
from outply.algorithms.common.infosets import step
from outply.algorithms.determinization import waypoints
from outply.algorithms.determinization.record import LONGEST, Guesses
from outply.core.game import CHANCE
from outply.native import primitives
from outply.runtime import nodes, rng
from outply.runtime.workspace import real, set_real

_CODE, _SHARE, _LEGAL, _REACHED, _IS_UNSEEN, PLY_WORDS = range(6)
"""The move's digest and probability, a hash of the legal moves, and the waypoint after it."""
LARGEST_PACK = 512
_SMALLEST_PACK = 8
_FIRST_PATIENCE = 5000
"""Proposals without progress, after which the history is begun again."""
_NONE = -1


def grow(work: Guesses) -> bool:
    """One step towards a first history. Returns whether it is whole."""
    if work.tries > _FIRST_PATIENCE << min(work.restarts // 2, 20):
        work.restarts += 1
        work.length = work.tries = work.pack_size = work.loose_count = 0
    work.tries += 1
    if work.length and not propose(work):
        return False
    while work.length < LONGEST and not work.states[work.length].is_over():
        reached = _fact(work, work.current + work.length - 1, _REACHED) if work.length else 0
        if work.states[work.length].turn == work.player and reached == work.waypoint_count - 1:
            return True
        if not _extend(work, work.length, reached):
            break
    return False


def _fact(work: Guesses, at: int, word: int) -> int:
    return work.plies[at * PLY_WORDS + word]


def _extend(work: Guesses, ply: int, reached: int) -> bool:
    """A move that leads to the next view is taken if there is one, in every other attempt."""
    count, total = waypoints.list_moves(work, ply)
    may_stay = bool(work.restarts & 1)
    chosen, arrives, _, fitting = waypoints.choose(work, ply, count, total, reached, may_stay)
    if not (chosen or may_stay):
        chosen, arrives, _, fitting = waypoints.choose(work, ply, count, total, reached, True)
    if not chosen:
        return False
    is_chance = work.states[ply].turn == CHANCE
    at, is_unseen = work.current + ply, fitting > 1 or not arrives or (count == 1 and is_chance)
    step(work, ply, chosen)
    work.plies[at * PLY_WORDS + _REACHED] = reached + arrives
    work.plies[at * PLY_WORDS + _IS_UNSEEN] = is_unseen
    _take(work, ply, at, chosen, count, total)
    work.length, work.tries = ply + 1, 0
    if not is_unseen:
        code = _fact(work, at, _CODE)
        _pin(work, _add_to_pack(work, chosen) if is_chance else _place_of(work, code))
    work.widest = max(work.widest, count if is_chance else 0)
    for slot in range(count if is_unseen and is_chance else 0):
        _add_to_pack(work, waypoints.first_slot(ply) + slot)
    return True


def _take(work: Guesses, ply: int, at: int, slot: int, count: int, total: float) -> float:
    """Note a listed move. Returns its probability."""
    work.history[at] = work.moves[slot]
    work.plies[at * PLY_WORDS + _CODE] = primitives.digest(work.moves[slot])[0]
    share = 1.0
    if _fact(work, at, _IS_UNSEEN):
        share, work.plies[at * PLY_WORDS + _LEGAL] = 1 / count, _legal_hash(work, ply, count)
    share = outcomes.weight(work, slot) / total if total else share
    set_real(work.plies, at * PLY_WORDS + _SHARE, share)
    return share


def _hash(move: Any) -> int:
    return primitives.mix(primitives.mix(primitives.move_hash(move) | 1 << 62))


def _legal_hash(work: Guesses, ply: int, count: int) -> int:
    code = 0
    for slot in range(waypoints.first_slot(ply), waypoints.first_slot(ply) + count):
        code ^= _hash(work.moves[slot])
    return code


# The pack is all that chance might have done unseen. Its `loose` cards, which have not been seen
# as a move, come first.


def _place_of(work: Guesses, code: int) -> int:
    for place in range(work.pack_size):
        if work.pack_codes[place] == code:
            return place
    return _NONE


def _add_to_pack(work: Guesses, slot: int) -> int:
    code = primitives.digest(work.moves[slot])[0]
    place = _place_of(work, code)
    if place == _NONE and work.pack_size < LARGEST_PACK:
        work.pack[work.pack_size], work.pack_codes[work.pack_size] = work.moves[slot], code
        _exchange(work, work.pack_size, place := work.loose_count)
        work.pack_size, work.loose_count = work.pack_size + 1, place + 1
    return place


def _pin(work: Guesses, place: int) -> None:
    if 0 <= place < work.loose_count:
        work.loose_count -= 1
        _exchange(work, place, work.loose_count)


def _exchange(work: Guesses, one: int, other: int) -> None:
    pack, codes = work.pack, work.pack_codes
    if one != other:
        pack[LARGEST_PACK] = pack[one]
        pack[one] = pack[other]
        pack[other] = pack[LARGEST_PACK]
        codes[one], codes[other] = codes[other], codes[one]


def propose(work: Guesses) -> bool:
    """Each proposal is as likely as its reverse. Returns whether it was accepted."""
    trial, redrawn = LONGEST - work.current, _NONE
    for ply in range(work.length):
        work.history[trial + ply] = work.history[work.current + ply]
    for word in range(work.length * PLY_WORDS):
        work.plies[trial * PLY_WORDS + word] = work.plies[work.current * PLY_WORDS + word]
    kind = rng.below(rng.roll(work), 8)
    # Otherwise chance's moves are no cards alone: they name a seat too, or the face of a die.
    is_pack = _SMALLEST_PACK <= work.pack_size <= work.widest
    if kind > 1 and is_pack and work.loose_count > 1:
        _shuffle(work, trial)
    elif kind & 1 and work.pack_size <= work.widest:
        one, other = _any_unseen(work), _any_unseen(work)
        _copy_move(work, work.current + one, trial + other)
        _copy_move(work, work.current + other, trial + one)
    else:
        redrawn = _any_unseen(work)
    work.is_in_slots = 0
    if rng.fraction(rng.roll(work)) >= _play_again(work, trial, redrawn):
        return False
    work.current, work.is_in_slots = trial, 1
    return True


def _any_unseen(work: Guesses) -> int:
    count = 0
    for ply in range(work.length):
        count += _fact(work, work.current + ply, _IS_UNSEEN)
    left = rng.below(rng.roll(work), count)
    for ply in range(work.length):
        left -= _fact(work, work.current + ply, _IS_UNSEEN)
        if left < 0:
            return ply
    return 0


def _copy_move(work: Guesses, source: int, target: int) -> None:
    work.history[target] = work.history[source]
    work.plies[target * PLY_WORDS + _CODE] = _fact(work, source, _CODE)


def _shuffle(work: Guesses, trial: int) -> None:
    """Some loose cards take each other's places, from two to all of them."""
    loose = work.loose_count
    most = 2 << rng.below(rng.roll(work), loose.bit_length())
    count = min(2 + rng.below(rng.roll(work), most), loose)
    for place in range(count):
        _exchange(work, place, place + rng.below(rng.roll(work), loose - place))
    for at in range(trial, trial + work.length):
        place = _place_of(work, _fact(work, at, _CODE)) if _fact(work, at, _IS_UNSEEN) else _NONE
        if 0 <= place < count:
            work.history[at] = work.pack[(place + 1) % count]
            work.plies[at * PLY_WORDS + _CODE] = work.pack_codes[(place + 1) % count]


def _freed(work: Guesses, ply: int, count: int) -> int:
    """Where an earlier ply has taken this one's card, the slot of the card that it gave up."""
    at = work.current + ply
    wanted = _legal_hash(work, ply, count) ^ _fact(work, at, _LEGAL) ^ _hash(work.history[at])
    for slot in range(waypoints.first_slot(ply), waypoints.first_slot(ply) + count):
        if _hash(work.moves[slot]) == wanted:
            return slot
    return 0


def _play_again(work: Guesses, trial: int, redrawn: int) -> float:
    """The proposal's weight against the current history's. It is 0 if it does not fit."""
    ratio, reached = 1.0, 0
    for ply in range(work.length):
        if work.states[ply].is_over():
            return 0.0
        at, (count, total) = trial + ply, waypoints.list_moves(work, ply)
        if ply == redrawn:
            slot = waypoints.first_slot(ply) + rng.below(rng.roll(work), count)
        else:
            slot = _slot_of(work, at, waypoints.first_slot(ply), count)
        if not slot and redrawn != _NONE and _fact(work, at, _IS_UNSEEN):
            slot = _freed(work, ply, count)
        if slot and not _fits(work, ply, slot, total, _fact(work, at, _REACHED)):
            slot = 0
        if not slot and not _fact(work, at, _IS_UNSEEN):
            # What was seen may now take another move, such as another place in the hand.
            slot, _, _, fitting = waypoints.choose(work, ply, count, total, reached, False)
            if fitting > 1:
                _find_unseen(work, ply)
                return 0.0
            if slot:
                step(work, ply, slot)
        if not slot:
            return 0.0
        share = real(work.plies, (work.current + ply) * PLY_WORDS + _SHARE)
        ratio, reached = (
            ratio * _take(work, ply, at, slot, count, total) / share,
            _fact(work, at, _REACHED),
        )
    is_whole = work.guess_count > 0
    end = work.states[work.length]
    return 0.0 if is_whole and (end.turn != work.player or end.is_over()) else ratio


def _find_unseen(work: Guesses, ply: int) -> None:
    """It seemed to be seen only because it was forced."""
    work.plies[(work.current + ply) * PLY_WORDS + _IS_UNSEEN] = 1


def _slot_of(work: Guesses, at: int, first: int, count: int) -> int:
    rough = primitives.move_hash(work.history[at])
    for slot in range(first, first + count):
        if primitives.move_hash(work.moves[slot]) == rough:
            if primitives.digest(work.moves[slot])[0] == _fact(work, at, _CODE):
                return slot
    return 0


def _fits(work: Guesses, ply: int, slot: int, total: float, waypoint: int) -> bool:
    """Plays the move. A view keeps what it has seen, so in a deal only the last one is compared."""
    if total and not outcomes.weight(work, slot):
        return False
    state = step(work, ply, slot)
    if work.states[ply].turn == state.turn == CHANCE and ply + 1 < work.length:
        return True
    return waypoints.is_at(work, waypoints.view_code(work, state), waypoint)


def replay(work: Guesses) -> int:
    """Put the current history in the slots. Returns its plies."""
    for ply in range(0 if work.is_in_slots else work.length):
        nodes.make_room(work, ply)
        work.moves[ply + 1] = work.history[work.current + ply]
        step(work, ply, ply + 1)
    work.is_in_slots = 1
    return work.length
