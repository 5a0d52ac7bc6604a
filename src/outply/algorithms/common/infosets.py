"""The table of information sets that `cfr` and `ismcts` share, and their steps through a game.

A set is known by a digest of its player's view. It has a choice for each move. Choice 0
stands for none yet, so a player's last choice tells all that it has seen and done.
"""

from outply.algorithms.expectiminimax import outcomes
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game, defines
from outply.native import primitives
from outply.native.primitives import Moves, Words
from outply.native.program import Kernel, Program
from outply.native.record import Trait
from outply.runtime import nodes, rng, workspace
from outply.runtime.runner import TreeRunner
from outply.runtime.table_memory import table_words
from outply.runtime.workspace import Workspace, halt

SIDE, FIRST, COUNT, BEFORE, ROUTE, PLIES, VISITS = range(2, 9)
"""After a set's digest. BEFORE is its player's last choice. ROUTE and PLIES lead to one member."""
SET_WORDS = 9
CODE, SUM, WEIGHT = range(3)
CHOICE_WORDS = 3
NONE = -1
FULL, OTHER_MOVES, FORGETS = range(workspace.FIRST_OWN_STATUS, workspace.FIRST_OWN_STATUS + 3)
_MOST_SETS = 1 << 29


class Knowledge(Workspace):
    has_estimates: Trait
    has_score: Trait
    has_policy: Trait

    sets: Words
    set_count: int
    choices: Words
    choice_count: int
    routes: Words
    route_count: int
    room: int
    """Words that are left, for all of these together."""
    found: int

    ends: Words
    end_count: int
    rounds: int
    limit: int

    # See `ismcts`.
    player: int
    guessing: int
    waypoints: Words
    waypoint_count: int
    pool: Moves
    pool_room: int
    guesses_kept: Words
    guess_count: int
    guess_nodes: int
    patience: int
    firsts: Moves
    first_count: int
    tallies: Words
    lowest: float
    highest: float
    doubt: float


def program(game: type[Game], kernels: tuple[Kernel, ...], methods: tuple[str, ...]) -> Program:
    traits = (
        ("has_estimates", defines(game, "evaluate")),
        ("has_policy", defines(game, "playout_move")),
        ("has_score", defines(game, "playout_score")),
    )
    return Program(
        (*kernels, look_up), Knowledge, (*REQUIRED_METHODS, "odds", "view", *methods), traits
    )


def furnish(runner: TreeRunner[Knowledge], memory_bytes: float) -> Knowledge:
    """An empty table. Its arrays share one budget, since untouched pages cost nothing."""
    words = max(int(memory_bytes) // 8, 1 << 10)
    buckets = min(words // 8, _MOST_SETS)
    arrays = {name: table_words(words) for name in ("sets", "choices", "routes", "ends")}
    runner.configure(
        table=table_words(buckets), bucket_count=buckets, room=words - buckets, **arrays
    )
    runner.configure(set_count=0, choice_count=1, route_count=0, end_count=0, rounds=0)
    return runner.leader


def real(words: Words, at: int) -> float:
    return primitives.bits_to_float(words[at])


def add(words: Words, at: int, amount: float) -> None:
    words[at] = primitives.float_to_bits(real(words, at) + amount)


def fact(work: Knowledge, index: int, word: int) -> int:
    return work.sets[index * SET_WORDS + word]


def take_room(work: Knowledge, words: int) -> bool:
    if work.room < words + CHOICE_WORDS:
        return False
    work.room -= words
    return True


def look_up(work: Knowledge) -> None:
    """The kernel that finds the root's set, and notes the view of `player` as a waypoint."""
    nodes.begin(work)
    work.ply = 0
    if work.waypoint_count < 0:
        work.found = find(work, work.states[0], work.player, False)
    else:
        one, other = primitives.digest(hooks.view(work.states[0], work.player))
        work.waypoints[2 * work.waypoint_count] = one
        work.waypoints[2 * work.waypoint_count + 1] = other


def find(work: Knowledge, state: Game, side: int, may_add: bool) -> int:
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


def give_choices(work: Knowledge, index: int, first: int, count: int) -> bool:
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


def enter(work: Knowledge, slot: int, ply: int, first: int, count: int, before: int) -> int:
    """The set of a player's state, held to perfect recall; or NONE. `ranks` has its route."""
    state = work.states[slot]
    index = find(work, state, nodes.mover(work, state), before != NONE)
    if index == NONE:
        return NONE
    if not fact(work, index, COUNT):
        if not take_room(work, ply):
            return NONE
        at = index * SET_WORDS
        work.sets[at + BEFORE], work.sets[at + PLIES] = before, ply
        work.sets[at + ROUTE] = work.route_count
        for earlier in range(ply):
            work.routes[work.route_count + earlier] = work.ranks[earlier]
        work.route_count += ply
    if not give_choices(work, index, first, count):
        return NONE
    if before != NONE and fact(work, index, BEFORE) != before:
        work.found = index
        halt(work, FORGETS)
    return index


def slot_of(work: Knowledge, index: int, place: int, first: int) -> int:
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


def roll(work: Knowledge) -> int:
    work.dice = rng.shaken(work.dice)
    return rng.roll_of(work.dice)


def step(work: Knowledge, ply: int, slot: int) -> Game:
    """Play a listed move, on a line where each ply has the slot of its number."""
    work.moves[ply + 1] = work.moves[slot]
    return nodes.make_child(work, ply, ply + 1, ply + 1, ply)
