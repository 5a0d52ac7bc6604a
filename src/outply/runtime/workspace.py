"""The base records of the kernels, and the statuses with which a kernel stops.

A record holds the variables of one thread. Each algorithm adds its own in a subclass, and
marks those that the runner is to allocate as `fixed` or `per_slot`.
"""

from typing import Any, NamedTuple

from outply.native import primitives
from outply.native.primitives import Halt, Moves, States, Words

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

RUNNING, INTERRUPTED = 0, 1
# The kernel needs more room, and is then run again.
NEEDS_SLOTS, NEEDS_PLIES, NEEDS_WIDER_KEYS, NEEDS_WIDER_SCORES = 2, 3, 4, 5
# The rules broke the contract.
NO_MOVES, BAD_TURN, BAD_UTILITY, BAD_ESTIMATE, BAD_ODDS, BAD_PRIOR, NO_MEAN = range(6, 13)
BAD_MERITS, FIRST_OWN_STATUS = 13, 14


class Size(NamedTuple):
    fixed: int
    per_slot: int


def fixed(count: int) -> Any:
    return Size(count, 0)


def per_slot(count: int = 1) -> Any:
    return Size(0, count)


SIZES: dict[type, dict[str, Size]] = {}
"""Each record's buffers, with those of its bases."""


class Record:
    """What every kernel's record begins with."""

    status: int
    stop: Words
    deadline: float
    states: States
    moves: Moves

    def __init_subclass__(cls) -> None:
        own = {name: size for name, size in vars(cls).items() if isinstance(size, Size)}
        SIZES[cls] = {k: v for base in cls.__bases__ for k, v in SIZES.get(base, {}).items()} | own
        for name in own:
            delattr(cls, name)  # A class attribute would slow the interpreter's reads.


class Workspace(Record):
    """For a kernel that walks the tree depth first, with a stack of slots for moves and states."""

    nodes: int
    node_limit: int
    ply_limit: int
    stack_bytes: int
    stack_floor: int
    guesses: int
    """Goes up whenever a result leans on an estimate."""

    states: States = per_slot()
    moves: Moves = per_slot()
    slot_count: int
    root_count: int
    """How many of the root's moves were put in the slots."""
    wanted_slots: int
    forced: Words = per_slot()
    """How many forced moves were played after the move in each slot."""
    path: Words = per_slot()
    """The slot of the move made at each ply. A line has no more plies than it has slots."""
    ply: int
    """How much of `path` leads to the state whose rules are running."""

    thread: int
    """Thread 0 is the leader, whose answer counts. The helpers fill the table for it."""
    thread_count: int
    marks: Words
    """See `abdada`."""


def keep_time(work: Record) -> None:
    if primitives.load_shared(work.stop, 0) or primitives.past(work.deadline):
        halt(work, INTERRUPTED)


def real(words: Words, at: int) -> float:
    return primitives.bits_to_float(words[at])


def set_real(words: Words, at: int, value: float) -> None:
    words[at] = primitives.float_to_bits(value)


def halt(work: Record, status: int) -> None:
    work.status = status
    _unwind()


def _unwind() -> None:
    raise Halt
