"""The principal variation, in a triangular table with the best line below each ply."""

from typing import Any

from outply.native.primitives import Moves, Words
from outply.runtime.options import MAX_DEPTH
from outply.runtime.workspace import MAX_LINE, Workspace, fixed


class Variations(Workspace):
    line: Moves = fixed((MAX_LINE + 1) * MAX_LINE)
    """In rows of MAX_LINE."""
    line_lengths: Words = fixed(MAX_DEPTH + 2)


def extend(work: Variations, ply: int, move: int) -> None:
    """This ply's best line is the move, then the line below it."""
    if ply < MAX_LINE:
        length = min(work.line_lengths[ply + 1], MAX_LINE - 1)
        row = ply * MAX_LINE
        work.line[row] = work.moves[move]
        for index in range(length):
            work.line[row + 1 + index] = work.line[row + MAX_LINE + index]
        work.line_lengths[ply] = length + 1


def read(work: Variations, ply: int) -> tuple[Any, ...]:
    return tuple(work.line[ply * MAX_LINE + index] for index in range(work.line_lengths[ply]))
