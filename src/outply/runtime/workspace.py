"""The base records of the kernels, and the statuses with which a kernel stops.

A record holds the variables of one thread. Each algorithm adds its own in a subclass.
"""

from outply.native.primitives import Halt, Moves, States, Words
from outply.native.program import Backend
from outply.native.record import new_words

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
FIRST_OWN_STATUS = 13


class Record:
    """What every kernel's record begins with."""

    status: int
    stop: Words
    deadline: float
    states: States
    moves: Moves


class Workspace(Record):
    """For a kernel that walks the tree depth first, with a stack of slots for moves and states."""

    nodes: int
    node_limit: int
    ply_limit: int
    stack_floor: int
    guesses: int
    """Goes up whenever a result leans on an estimate."""

    slot_count: int
    root_count: int
    """How many of the root's moves were put in the slots."""
    wanted_slots: int
    forced: Words
    """How many forced moves were played after the move in each slot."""
    path: Words
    """The slot of the move made at each ply. A line has no more plies than it has slots."""
    ply: int
    """How much of `path` leads to the state whose rules are running."""

    # See `abdada`.
    thread: int
    thread_count: int
    trails: Words
    abandoned_ply: int

    def allocate(self, backend: Backend) -> None:
        """Make the buffers of a fixed size. The runner calls this of every base class too."""

    def allocate_slots(self, backend: Backend, slots: int) -> None:
        """The same for the buffers that grow with the slots, each time that those do."""
        self.states, self.moves = backend.new_states(slots), backend.new_moves(slots)
        self.forced, self.path = new_words(slots), new_words(slots)


def halt(work: Record, status: int) -> None:
    work.status = status
    _unwind()


def _unwind() -> None:
    raise Halt
