"""The best line below each ply."""

from typing import Any

from outply.runtime.workspace import MAX_LINE, Workspace


def extend(work: Workspace, ply: int, move: int) -> None:
    """This ply's best line is the move, then the line below it."""
    if ply < MAX_LINE:
        length = min(work.line_lengths[ply + 1], MAX_LINE - 1)
        row = ply * MAX_LINE
        work.line[row] = work.moves[move]
        for index in range(length):
            work.line[row + 1 + index] = work.line[row + MAX_LINE + index]
        work.line_lengths[ply] = length + 1


def read(work: Workspace, ply: int) -> tuple[Any, ...]:
    return tuple(work.line[ply * MAX_LINE + index] for index in range(work.line_lengths[ply]))
