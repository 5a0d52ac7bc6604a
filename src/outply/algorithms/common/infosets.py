"""The table of information sets that `cfr` and `ismcts` share, and their steps through a game.

A set is known by a digest of its player's view. It has a choice for each move. Choice 0
stands for none yet, so a player's last choice tells all that it has seen and done.
"""

from outply.algorithms.common import outcomes
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game
from outply.native import primitives
from outply.native.primitives import Words
from outply.runtime import nodes, workspace
from outply.runtime.table_memory import table_words
from outply.runtime.workspace import halt, real

SIDE, FIRST, COUNT, BEFORE, ROUTE, PLIES, VISITS = range(2, 9)
"""After a set's digest. BEFORE is its player's last choice. ROUTE and PLIES lead to one member."""
SET_WORDS = 9
CODE, SUM, WEIGHT = range(3)
CHOICE_WORDS = 3
NONE = -1
FULL, OTHER_MOVES, FORGETS = range(workspace.FIRST_OWN_STATUS, workspace.FIRST_OWN_STATUS + 3)
_MOST_SETS = 1 << 29
METHODS = (*REQUIRED_METHODS, "odds", "view")


class InfoSets(outcomes.Outcomes):
    table: Words
    bucket_count: int
    sets: Words
    set_count: int
    choices: Words
    choice_count: int
    room: int
    """Words that are left, for all of the table's arrays together."""
    found: int

    player: int
    rounds: int
    limit: int
    rng_state: int
    largest: float
    """See `scores.counted`."""


def new_table(work: InfoSets, memory_bytes: float) -> int:
    """Its arrays share one budget, since untouched pages cost nothing. Returns their size."""
    words = max(int(memory_bytes) // 8, 1 << 10)
    work.bucket_count = buckets = min(words // 8, _MOST_SETS)
    work.table, work.room = table_words(buckets), words - buckets
    work.sets, work.choices = table_words(words), table_words(words)
    work.set_count, work.choice_count, work.rounds = 0, 1, 0
    return words


def add(words: Words, at: int, amount: float) -> None:
    words[at] = primitives.float_to_bits(real(words, at) + amount)


def fact(work: InfoSets, index: int, word: int) -> int:
    return work.sets[index * SET_WORDS + word]


def take_room(work: InfoSets, words: int) -> bool:
    if work.room < words + CHOICE_WORDS:
        return False
    work.room -= words
    return True


def find(work: InfoSets, state: Game, side: int, may_add: bool) -> int:
    """A new set has no choices yet. NONE if there is neither the set nor room for it."""
    one, other = primitives.digest(hooks.view(state, side))
    bucket = (one >> 31) * work.bucket_count >> 32
    while work.table[bucket]:
        index = work.table[bucket] - 1
        if fact(work, index, 0) == one and fact(work, index, 1) == other:
            if fact(work, index, SIDE) == side:
                return index
        bucket = bucket + 1 if bucket + 1 < work.bucket_count else 0
    if not (may_add and take_room(work, SET_WORDS)):
        return NONE
    at = work.set_count * SET_WORDS
    work.sets[at], work.sets[at + 1], work.sets[at + SIDE] = one, other, side
    work.set_count += 1
    work.table[bucket] = work.set_count
    return work.set_count - 1


def give_choices(work: InfoSets, index: int, first: int, count: int) -> bool:
    """From the moves in these slots, unless it has them already. False if there is no room."""
    if not fact(work, index, COUNT):
        if not take_room(work, count * CHOICE_WORDS):
            return False
        work.sets[index * SET_WORDS + FIRST] = work.choice_count
        work.sets[index * SET_WORDS + COUNT] = count
        for slot in range(first, first + count):
            code = primitives.digest(work.moves[slot])[0]
            work.choices[work.choice_count * CHOICE_WORDS + CODE] = code
            work.choice_count += 1
    if fact(work, index, COUNT) != count:
        work.found = index
        halt(work, OTHER_MOVES)
    return True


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
