"""One move and what the rules then say, so that compiled code can be held against Python."""

from outply.core import hooks
from outply.core.game import REQUIRED_METHODS
from outply.native.program import Program
from outply.runtime import nodes
from outply.runtime.workspace import ROOT_MOVE, Workspace

CHILD, FIRST_MOVE = 1, ROOT_MOVE + 1
"""The slots in which the kernel leaves the new state and its moves."""


def step(work: Workspace) -> None:
    """The kernel: `count` is 0 if the game is over, and `score_utility` the utility or estimate."""
    nodes.begin(work)
    child = nodes.make_child(work, 0, ROOT_MOVE, CHILD, 0)
    if child.is_over():
        work.count = 0
        work.score_utility = float(child.utility())
    else:
        work.count = nodes.list_moves(work, child, 1, FIRST_MOVE, True)
        work.score_utility = float(hooks.evaluate(child))


PROGRAM = Program((step,), Workspace, (*REQUIRED_METHODS, "evaluate"))
