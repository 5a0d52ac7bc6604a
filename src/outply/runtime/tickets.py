"""Tickets, by which threads divide a walk over a whole tree.

All of them walk the top of the tree in the same order, and so number its subtrees alike. Each
enters only those whose number it has drawn. One that is stopped keeps its ticket for the next run.
"""

from outply.native import primitives
from outply.native.primitives import Words
from outply.runtime.workspace import Workspace


class Tickets(Workspace):
    drawn: Words
    """One word, which all threads share."""
    ticket: int
    """Or 0, once its subtree is done."""
    passed: int
    """The subtrees that this run has come to."""


def is_mine(work: Tickets) -> bool:
    """Of the next subtree."""
    work.passed += 1
    if not work.ticket:
        work.ticket = primitives.add_shared(work.drawn, 0, 1) + 1
    return work.ticket == work.passed
