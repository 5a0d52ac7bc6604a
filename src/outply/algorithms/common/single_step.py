"""The kernel of differential testing: one move, and what the rules then say."""

from outply.core import hooks
from outply.core.game import REQUIRED_METHODS
from outply.native.program import Program
from outply.runtime import nodes
from outply.runtime.workspace import ROOT_MOVE, Workspace

CHILD, FIRST_MOVE = 1, ROOT_MOVE + 1
"""The slots in which the kernel leaves the new state and its moves."""


class Step(Workspace):
    count: int
    """Of the moves. It is 0 if the game is over."""
    value: float
    """The utility, or else the estimate."""


def step(work: Step) -> None:
    nodes.begin(work)
    child = nodes.make_child(work, 0, ROOT_MOVE, CHILD, 0)
    if child.is_over():
        work.count = 0
        work.value = float(child.utility())
    else:
        work.count = nodes.list_moves(work, child, 1, FIRST_MOVE, True)
        work.value = float(hooks.evaluate(child))


PROGRAM = Program((step,), Step, (*REQUIRED_METHODS, "evaluate"))
