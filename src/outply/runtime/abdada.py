"""ABDADA (Weill, 1996), by which threads divide a search.

Every thread searches the whole tree and shows the first plies of its line in its trail. Each
starts on a node's first move, but puts off a later move that another thread is inside; by the
time it comes back, the answer is usually in the table. A thread that settles a node tells any
other that is still inside it. Word 0 of a trail holds such a notice.
"""

from outply.native import primitives
from outply.runtime.workspace import Workspace

TRAIL_WORDS = 64
_SHARED_PLIES = 18


def is_shared(work: Workspace, ply: int) -> bool:
    return work.thread_count > 1 and ply < _SHARED_PLIES


def announce(work: Workspace, ply: int, mark: int) -> None:
    primitives.store_shared(work.trails, work.thread * TRAIL_WORDS + ply, mark)


def is_taken(work: Workspace, ply: int, mark: int) -> bool:
    """Whether another thread has announced this."""
    for other in range(work.thread_count):
        if other != work.thread and _announced(work, other, ply) == mark:
            return True
    return False


def call_off(work: Workspace, ply: int, mark: int) -> None:
    """Tell the threads that have announced this that it is settled."""
    for other in range(work.thread_count):
        if other != work.thread and _announced(work, other, ply) == mark:
            primitives.store_shared(work.trails, other * TRAIL_WORDS, ply)


def take_notice(work: Workspace, ply: int) -> bool:
    """Whether to abandon the node at this ply. A late notice costs time but no correctness."""
    if work.thread_count == 1:
        return False
    notice = _announced(work, work.thread, 0)
    if notice:
        announce(work, 0, 0)
        if notice <= ply:
            work.abandoned_ply = notice
    return work.abandoned_ply != 0


def _announced(work: Workspace, thread: int, ply: int) -> int:
    return primitives.load_shared(work.trails, thread * TRAIL_WORDS + ply)
