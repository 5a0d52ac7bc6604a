"""The table of information sets that `cfr` and `ismcts` share, and their steps through a game.

A set is known by a digest of its player's view. It has a choice for each move. Choice 0
stands for none yet, so a player's last choice tells all that it has seen and done.

Threads may share a table. Each writes a set or its choices in room of its own, and then publishes
them by compare-and-swap. What loses such a race is left unused.
"""

from outply.algorithms.common import outcomes
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game
from outply.native import primitives
from outply.native.primitives import Words
from outply.native.record import new_words
from outply.runtime import nodes, workspace
from outply.runtime.table_memory import table_words
from outply.runtime.workspace import halt, real

SIDE, FIRST, COUNT, BEFORE, ROUTE, PLIES, VISITS = range(2, 9)
"""After a set's digest. BEFORE is its player's last choice. ROUTE and PLIES lead to one member."""
SET_WORDS = 9
CODE, SUM, WEIGHT = range(3)
CHOICE_WORDS = 3
NONE = -1
ROOM, SETS, CHOICES, ROUTES, ENDS, _COUNTERS = range(6)
"""ROOM is the words that are left, for all of the table's arrays together."""
FULL, OTHER_MOVES, FORGETS = range(workspace.FIRST_OWN_STATUS, workspace.FIRST_OWN_STATUS + 3)
_MOST_SETS = 1 << 29
METHODS = (*REQUIRED_METHODS, "odds", "view")


class InfoSets(outcomes.Outcomes):
    table: Words
    bucket_count: int
    sets: Words
    choices: Words
    counters: Words
    found: int

    player: int
    rounds: int
    limit: int
    rng_state: int
    largest: float
    """See `scores.counted`."""


def new_table(memory_bytes: float, work: InfoSets) -> int:
    """Returns the words of each array. They share one budget, as untouched pages cost nothing."""
    words = max(int(memory_bytes) // 8, 1 << 10)
    buckets, counters = min(words // 8, _MOST_SETS), new_words(_COUNTERS)
    counters[ROOM], counters[CHOICES] = words - buckets, 1
    work.sets, work.choices = table_words(words), table_words(words)
    work.table, work.bucket_count, work.counters = table_words(buckets), buckets, counters
    return words


def add(words: Words, at: int, amount: float) -> None:
    words[at] = primitives.float_to_bits(real(words, at) + amount)


def fact(work: InfoSets, index: int, word: int) -> int:
    return work.sets[index * SET_WORDS + word]


def allocate(work: InfoSets, counter: int, count: int, words_each: int) -> int:
    """The first of so many new items, or NONE if there is no room."""
    words = count * words_each
    if primitives.load_shared(work.counters, ROOM) < words + CHOICE_WORDS:
        return NONE
    if primitives.add_shared(work.counters, ROOM, -words) < words + CHOICE_WORDS:
        return NONE
    return primitives.add_shared(work.counters, counter, count)


def find(work: InfoSets, state: Game, side: int, may_add: bool) -> int:
    """A new set has no choices yet. NONE if there is neither the set nor room for it."""
    one, other = primitives.digest(hooks.view(state, side))
    bucket, new = (one >> 31) * work.bucket_count >> 32, NONE
    while True:
        index = primitives.load_shared(work.table, bucket) - 1
        if index == NONE:
            new = allocate(work, SETS, 1, SET_WORDS) if may_add and new == NONE else new
            if new == NONE:
                return NONE
            at = new * SET_WORDS
            work.sets[at], work.sets[at + 1] = one, other
            work.sets[at + SIDE], work.sets[at + BEFORE] = side, NONE
            if primitives.swap_if(work.table, bucket, 0, new + 1):
                return new
        elif (fact(work, index, 0), fact(work, index, 1), fact(work, index, SIDE)) == (
            one,
            other,
            side,
        ):
            return index
        else:
            bucket = bucket + 1 if bucket + 1 < work.bucket_count else 0


def has_choices(work: InfoSets, index: int) -> bool:
    return primitives.load_shared(work.sets, index * SET_WORDS + FIRST) != 0


def give_choices(work: InfoSets, index: int, first: int, count: int) -> bool:
    """From the moves in these slots, unless it has them already. Returns whether it took these."""
    require_same(work, index, COUNT, 0, count, OTHER_MOVES)
    start = NONE if has_choices(work, index) else allocate(work, CHOICES, count, CHOICE_WORDS)
    if start == NONE:
        return False
    for place in range(count):
        code = primitives.digest(work.moves[first + place])[0]
        work.choices[(start + place) * CHOICE_WORDS + CODE] = code
    return primitives.swap_if(work.sets, index * SET_WORDS + FIRST, 0, start)


def require_same(work: InfoSets, index: int, word: int, blank: int, value: int, fault: int) -> None:
    """All members of a set must agree on this word. The first one fills it in."""
    at = index * SET_WORDS + word
    if work.sets[at] == blank:
        primitives.swap_if(work.sets, at, blank, value)
    if primitives.load_shared(work.sets, at) != value:
        work.found = index
        halt(work, fault)


def slot_of(work: InfoSets, index: int, place: int, first: int) -> int:
    """Where a set's move is listed here. Its members may list theirs in any order."""
    count = fact(work, index, COUNT)
    wanted = work.choices[(fact(work, index, FIRST) + place) * CHOICE_WORDS + CODE]
    for turn in range(count):
        slot = outcomes.in_turn(first, count, place, turn)
        if primitives.digest(work.moves[slot])[0] == wanted:
            return slot
    work.found = index
    halt(work, OTHER_MOVES)
    return first


def step(work: InfoSets, ply: int, slot: int) -> Game:
    """Play a listed move, on a line where each ply has the slot of its number."""
    work.moves[ply + 1] = work.moves[slot]
    return nodes.make_child(work, ply, ply + 1, ply + 1, ply)
