"""The perft kernel. It counts the last ply's moves in bulk, without making them."""

from outply.native.program import Program
from outply.runtime import nodes
from outply.runtime.workspace import ROOT_MOVE, Workspace


class Perft(Workspace):
    depth: int
    count: int


def count_move(work: Perft) -> None:
    """The kernel: count the sequences of length `depth`, two or more, that start with the move."""
    nodes.begin(work)
    work.count = 0
    _count(work, 0, ROOT_MOVE, ROOT_MOVE + 1, work.depth)


def _count(work: Perft, ply: int, first: int, end: int, depth: int) -> None:
    for move in range(first, end):
        child = nodes.make_child(work, ply, move, ply + 1, ply)
        if child.perft_ignores_is_over:
            count = nodes.list_any_moves(work, child, ply + 1, end)
        elif child.is_over():
            continue
        else:
            count = nodes.list_moves(work, child, ply + 1, end, True)
        if depth == 2:
            work.count += count
        else:
            _count(work, ply + 1, end, end + count, depth - 1)


PROGRAM = Program((count_move,), Perft, ("moves", "play", "is_over", "perft_ignores_is_over"))
