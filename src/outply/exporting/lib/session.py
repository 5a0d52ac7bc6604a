"""The session: all that an exported engine keeps, which lies at the start of the caller's memory.

After it come the context's buffers, the states of the game so far, and then a heap that each call
starts afresh. The drivers make their objects in the arena, below the part that a kernel may free.
"""

from typing import Any, NoReturn

from outply.native import primitives
from outply.native.compiler.lib import kernel
from outply.native.compiler.lib.intrinsics import (
    IN_ARENA,
    Context,
    Pointer,
    address,
    context,
    fence,
    layout,
    llvm,
    pointer_at,
    shared,
    trap,
    unchecked,
)
from outply.native.record import Trait

CODES = {"ILLEGAL_MOVE": -2, "BAD_ARGUMENT": -3, "RULES_FAULT": -4, "OUT_OF_MEMORY": -5}
ILLEGAL_MOVE, BAD_ARGUMENT, RULES_FAULT, OUT_OF_MEMORY = CODES
"""Each stands in a trap as its remedy."""

HALF, MOVE_ROOM, CACHE_WORDS, OVERHEAD, LEAST_UTILITY, MOST_UTILITY, PACKED_FIELDS = range(7)
"""The places in `facts`. The size of each packed field follows."""
STACK_BYTES = 256 << 10
FUEL = 1 << 30
_CALLS_PER_READING = 128


class Session(Context):
    recipe: Trait
    """See `exporting.recipe`."""
    status: int
    message: Pointer
    """Of the last error."""
    ticks: int
    half: int
    move_room: int
    """The words that a state and a move may point to. They grow when a call finds them short."""
    first: Pointer
    latest: Pointer
    """Each ply is an array of one state."""
    free: Pointer
    limit: Pointer
    memory_bytes: int
    text_start: Pointer
    text_end: int

    def is_past(self, deadline: float) -> bool:
        self.ticks -= 1
        return self.ticks < 0 and _reads_past(deadline)


@shared
def _reads_past(deadline: float) -> bool:
    own, is_past = context(), now() >= deadline
    own.ticks, own.fuel = 0 if is_past else _CALLS_PER_READING, FUEL
    return is_past


def now() -> float:
    return llvm(float, "call double @outply.now()")


def facts() -> Pointer:
    return llvm(memoryview, "getelementptr i64, ptr @facts, i64 0")


def lack_memory() -> NoReturn:
    trap("There is too little memory for that. Give the engine more.", OUT_OF_MEMORY)


@shared
@unchecked
def reserve(count: int) -> Pointer:
    """Words from the heap, which start on a cache line and are not yet set."""
    own = context()
    start = address(own.free) + 63 & -64
    if count > address(own.limit) - start >> 3:
        lack_memory()
    own.free = pointer_at(start) + count
    return pointer_at(start)


@unchecked
def zero(words: Pointer, count: int) -> Pointer:
    llvm(None, "call void @llvm.memset.p0.i64(ptr {}, i8 0, i64 {}, i1 false)", words, 8 * count)
    return words


@shared
def zeroed(count: int) -> Pointer:
    return zero(reserve(count), count)


@unchecked
def state_words() -> int:
    return layout("state") + layout("is_scattered") * (
        kernel.SLOT_HEADER_WORDS + 2 * context().half
    )


@unchecked
def move_words() -> int:
    return layout("move") + context().move_room


@shared
@unchecked
def slots(count: int, stride: int) -> Pointer:
    words = reserve(kernel.HEADER_WORDS + count * stride)
    words[0] = stride
    return words


def leave_kernel(top: Pointer) -> None:
    """Nothing counts as a temporary now, so nothing is freed."""
    own = context()
    own.top, own.end, own.arena = top, own.arena_end, own.arena_end + 1
    own.filling, own.is_dirty, own.offered, own.hashing = IN_ARENA, 0, 0, 0
    fence()


@shared
def halts(function: Any, work: Any) -> bool:
    """Run a kernel. True if it stopped with a status."""
    own, has_halted = context(), False
    own.arena = top = own.top
    own.ticks = 0
    fence()
    try:
        function(work)
    except primitives.Halt:
        has_halted = True
    leave_kernel(top)
    return has_halted
