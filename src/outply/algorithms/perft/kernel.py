"""Perft: the number of move sequences of exactly a given length."""

from outply.core.game import Game
from outply.native.program import Program
from outply.runtime import nodes, rule_errors
from outply.runtime.runner import Crew
from outply.runtime.workspace import ROOT_MOVE, Workspace


def count_move(work: Workspace) -> None:
    """The kernel: count the sequences of length `depth`, two or more, that start with the move."""
    nodes.begin(work)
    work.count = 0
    _count(work, 0, ROOT_MOVE, ROOT_MOVE + 1, work.depth)


def _count(work: Workspace, ply: int, first: int, end: int, depth: int) -> None:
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


PROGRAM = Program((count_move,), Workspace, ("moves", "play", "is_over", "perft_ignores_is_over"))


class Count:
    def __init__(self, crew: Crew, state: Game, depth: int) -> None:
        self._crew = crew
        self._state = state
        self._depth = depth
        self._finished = 0

    @property
    def so_far(self) -> int:
        return self._finished + self._crew.running_count

    def run(self) -> int:
        with rule_errors.blamed(self._state):
            if self._state.perft_ignores_is_over:
                moves = list(self._state.moves())
            else:
                moves = [] if self._state.is_over() else rule_errors.legal_moves(self._state)
        if self._depth == 1:
            return len(moves)
        self._crew.set_root(self._state)
        for move in moves:
            work = self._crew.run(count_move, move, depth=self._depth)
            assert work is not None
            counted, work.count = work.count, 0
            self._finished += counted
        return self._finished
