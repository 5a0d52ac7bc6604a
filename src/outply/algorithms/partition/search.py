"""The test at the heart of partition search: does MAX get at least the target, and why?"""

from outply.algorithms.partition import patterns
from outply.core import hooks, partitioned
from outply.core.game import Game
from outply.core.partitioned import EVERY_PART
from outply.native import primitives
from outply.native.primitives import Moves, Words
from outply.native.record import Trait
from outply.runtime import nodes, workspace
from outply.runtime.workspace import MAX_MOVES, Workspace, fixed, halt, per_slot

NOT_WHOLE, TOO_WIDE, CONTRADICTION = range(
    workspace.FIRST_OWN_STATUS, workspace.FIRST_OWN_STATUS + 3
)
LARGEST_UTILITY = 100_000_000
_KILLERS = 1 << 14
_KILLER = 1 << 40
_MOST_PRIORITY = 1 << 30


class Partition(Workspace):
    has_rough_key: Trait
    table: Words
    table_words: int
    ranks: Words = per_slot()
    killers: Words = fixed(_KILLERS)
    """By `rough_key`: the move that last made a cut."""

    # See `root`.
    floors: Words
    ceilings: Words
    width: int
    guess: int
    value: int
    line: Moves = per_slot()
    line_length: int


def whole_utility(work: Partition, state: Game) -> int:
    utility = nodes.result(work, state, 0)[0]
    if not abs(utility) < LARGEST_UTILITY or utility != int(utility):
        halt(work, NOT_WHOLE)
    return int(utility)


def reaches(work: Partition, slot: int, ply: int, free: int, target: int) -> tuple[bool, int]:
    """Of the state in a slot. Slots from `free` on are unused."""
    state, table = work.states[slot], work.table
    if state.is_over():
        return whole_utility(work, state) >= target, EVERY_PART
    key = outline = int(partitioned.outline(state))
    if key >= 0:
        key = (key & EVERY_PART) << 1 | nodes.mover(work, state)
        patterns.prefetch(table, key)
    verdict, mattered = partitioned.quick_test(state, target)
    if verdict:
        return verdict > 0, mattered
    if key < 0:
        return try_moves(work, slot, ply, free, target)[:2]
    in_play, one, other = partitioned.details(state)
    wanted = target - int(partitioned.banked(state))
    if (outline | in_play) & ~EVERY_PART or abs(wanted) >= patterns.LARGEST:
        halt(work, TOO_WIDE)
    one, other = primitives.extract_bits(one, in_play), primitives.extract_bits(other, in_play)
    verdict, mask = patterns.probe(table, key, one, other, wanted)
    if verdict:
        return verdict > 0, primitives.deposit_bits(mask, in_play)
    is_reached, mattered, _ = try_moves(work, slot, ply, free, target)
    pattern = primitives.extract_bits(mattered, in_play), one, other
    low, high = (wanted, patterns.LARGEST) if is_reached else (-patterns.LARGEST, wanted - 1)
    patterns.store(table, work.table_words, key, pattern, low, high)
    return is_reached, mattered


def try_moves(
    work: Partition, slot: int, ply: int, free: int, target: int
) -> tuple[bool, int, int]:
    """`reaches`, by search alone. It also gives the slot of the move that made the cut, or 0."""
    state, moves, ranks = work.states[slot], work.moves, work.ranks
    is_max = not nodes.mover(work, state)
    count = nodes.list_moves(work, state, ply, free, False)
    end, killer_at, ranks[free] = free + count, 0, MAX_MOVES - 1
    if count > 1:
        if work.has_rough_key:
            killer_at = primitives.mix(hooks.rough_key(state)) >> 49
        _rank(work, state, free, count, ~work.killers[killer_at] if work.has_rough_key else -1)
    index, all_mattered = free, 0
    while index < end:
        chosen = _slot_of(free, primitives.bring_greatest(ranks, index, end))
        nodes.make_child(work, slot, chosen, free + count, ply)
        is_reached, later = reaches(work, free + count, ply + 1, free + count + 1, target)
        work.ply, is_cut = ply, is_reached == is_max
        mattered = partitioned.back_up(state, moves[chosen], later, is_cut)
        if is_cut:
            if work.has_rough_key and count > 1:
                work.killers[killer_at] = ~primitives.move_hash(moves[chosen])
            return is_max, mattered, chosen
        all_mattered |= mattered
        index += 1
        for place in range(end - 1, index - 1, -1):
            other = moves[_slot_of(free, ranks[place])]
            if partitioned.stands_for(state, moves[chosen], other, mattered):
                end -= 1
                ranks[place] = ranks[end]
    return not is_max, all_mattered, 0


def _rank(work: Partition, state: Game, first: int, count: int, killer: int) -> None:
    for place in range(count):
        move = work.moves[first + place]
        merit = max(-_MOST_PRIORITY, min(int(hooks.move_priority(state, move)), _MOST_PRIORITY))
        if work.has_rough_key and primitives.move_hash(move) == killer:
            merit = _KILLER
        work.ranks[first + place] = merit * MAX_MOVES + MAX_MOVES - 1 - place


def _slot_of(first: int, rank: int) -> int:
    return first + MAX_MOVES - 1 - (rank & MAX_MOVES - 1)
