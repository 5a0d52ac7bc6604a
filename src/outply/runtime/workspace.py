"""The variables of one searching thread, and the statuses with which a kernel stops."""

from outply.native.primitives import Halt, KeyCodec, Moves, States, Words
from outply.native.record import Trait

MAX_PLIES = 30_000
"""The longest line that is followed."""
MAX_MOVES = 1 << 20
"""The most moves in one position."""
MAX_LINE = 64
"""The longest principal line that a search to a cut-off keeps."""

ROOT_MOVE = 1
"""The root is in slot 0. The moves that a kernel is to search start in this one."""
NULL_SLOT = 0
"""Stands in `path` for a pass that is no move of the game."""
ROUGH_BUCKET_WORDS = 8
LESSON_WORDS = 1 << 18
SHARE_WORDS = 5

RUNNING, INTERRUPTED = 0, 1
# The kernel needs more room, and is then run again.
NEEDS_SLOTS, NEEDS_PLIES, NEEDS_WIDER_KEYS, NEEDS_WIDER_SCORES = 2, 3, 4, 5
# The rules broke the contract.
NO_MOVES, BAD_TURN, BAD_UTILITY, BAD_ESTIMATE, BAD_ODDS, BAD_PRIOR, NO_MEAN = range(6, 13)
FIRST_OWN_STATUS = 13


class Record:
    """What every kernel's record begins with."""

    status: int
    stop: Words
    deadline: float
    states: States
    moves: Moves


class Workspace(Record):
    has_priorities: Trait
    has_candidates: Trait
    has_bounds: Trait
    may_cycle: Trait
    has_gains: Trait
    has_losses: Trait
    has_rough_key: Trait
    has_endgames: Trait
    has_network: Trait

    # What to search, and the answer. A score is two members.
    depth: int
    plain_minimax: int
    principal: int
    alpha_utility: float
    alpha_tiebreak: float
    beta_utility: float
    beta_tiebreak: float
    least_utility: float
    most_utility: float
    score_utility: float
    score_tiebreak: float
    largest: float
    """See `scores.counted`."""
    count: int
    guesses: int
    """Goes up whenever a result leans on an estimate."""
    line: Moves
    """The best line below each ply, in rows of MAX_LINE."""
    line_lengths: Words

    # Limits.
    nodes: int
    node_limit: int
    ply_limit: int
    stack_floor: int

    # Slots: a stack of moves and states, with what is known about each.
    slot_count: int
    ranks: Words
    keys: Words
    hashes: Words
    forced: Words
    """How many forced moves were played after the move in each slot."""
    path: Words
    """The slot of the move made at each ply."""
    ply: int
    """How much of `path` leads to the state whose rules are running."""
    troubled_slot: int

    # See `table`.
    table: Words
    bucket_count: int
    bucket_words: int
    codec: KeyCodec
    key_words: int
    wide_scores: int
    age: int

    tablebase: Words

    # See `ordering`.
    killers: Words
    history: Words

    # See `repetition`.
    chain_heads: Words
    chains: Words
    assumptions: int
    stamp: int

    # See `algorithms.selective`.
    techniques: int
    points_per_value: float
    value_per_point: float
    floor: int
    ceiling: int
    root_count: int
    root_tag: int
    root_score: int
    rough_table: Words
    rough_buckets: int
    lessons: Words
    estimates: Words
    codes: Words
    """Of the move made at each ply."""

    # See `algorithms.expectiminimax`.
    shares: Words
    star1: int
    star2: int
    narrow_unit: float
    """The game's `evaluation_unit`, or 0 to try every move."""
    dice: int
    whims: int

    # See `sharing`.
    thread: int
    thread_count: int
    trails: Words
    abandoned_ply: int


def halt(work: Record, status: int) -> None:
    work.status = status
    _unwind()


def _unwind() -> None:
    raise Halt
