"""The perft kernel. It counts the last ply's moves in bulk, without making them."""

from outply.native.program import Program
from outply.runtime import nodes, tickets
from outply.runtime.workspace import ROOT_MOVE


class Perft(tickets.Tickets):
    depth: int
    count: int
    """In the subtrees that this thread has finished."""
    partial: int


def count_sequences(work: Perft) -> None:
    """The kernel, for a `depth` of two or more. The subtrees begin halfway down."""
    nodes.begin(work)
    work.passed = work.partial = 0
    _divide(work, 0, ROOT_MOVE, ROOT_MOVE + work.root_count)


def _divide(work: Perft, ply: int, first: int, end: int) -> None:
    for move in range(first, end):
        if ply + 1 < work.depth // 2:
            _divide(work, ply + 1, end, end + _list_replies(work, ply, move, end))
        elif tickets.is_mine(work):
            _count(work, ply, move, move + 1, end)
            work.count, work.partial, work.ticket = work.count + work.partial, 0, 0


def _count(work: Perft, ply: int, first: int, end: int, free: int) -> None:
    is_last = ply + 2 == work.depth
    for move in range(first, end):
        count = _list_replies(work, ply, move, free)
        if is_last:
            work.partial += count
        else:
            _count(work, ply + 1, free, free + count, free + count)


def _list_replies(work: Perft, ply: int, move: int, free: int) -> int:
    child = nodes.make_child(work, ply, move, ply + 1, ply)
    if child.perft_ignores_is_over:
        return nodes.list_any_moves(work, child, ply + 1, free)
    return 0 if child.is_over() else nodes.list_moves(work, child, ply + 1, free, True)


PROGRAM = Program((count_sequences,), Perft, ("moves", "play", "is_over", "perft_ignores_is_over"))
