"""ABDADA (Weill, 1996), by which threads divide a search.

Every thread searches the whole tree. At a large node it marks, in a small shared table, the move
that it is inside. Each starts on a node's first move, but puts off a later one that is marked; by
the time it comes back, the answer is usually in the transposition table. Small nodes touch no
mark, and a mark that is lost or late costs time but no correctness.
"""

from outply.native import primitives
from outply.runtime.workspace import Workspace

MARK_WORDS = 1 << 13


def announce(work: Workspace, mark: int) -> None:
    primitives.store_shared(work.marks, _place(mark), mark)


def withdraw(work: Workspace, mark: int, is_settled: bool) -> None:
    primitives.store_shared(work.marks, _place(mark), ~mark if is_settled else 0)


def is_taken(work: Workspace, mark: int) -> bool:
    return primitives.load_shared(work.marks, _place(mark)) == mark


def is_settled(work: Workspace, mark: int) -> bool:
    """Whether a thread has finished it, so that the others may leave it."""
    return primitives.load_shared(work.marks, _place(mark)) == ~mark


def _place(mark: int) -> int:
    return mark >> 40 & MARK_WORDS - 1
