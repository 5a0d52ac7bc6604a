"""The kernel of differential testing: one move, and what the rules then say."""

from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game, defines, is_multiplayer
from outply.native.program import Program
from outply.native.record import Trait
from outply.runtime import nodes, payoffs
from outply.runtime.workspace import ROOT_MOVE, Workspace

CHILD, FIRST_MOVE = 1, ROOT_MOVE + 1
"""The slots in which the kernel leaves the new state and its moves."""


class Step(Workspace, payoffs.Payoffs):
    has_estimates: Trait
    count: int
    """Of the moves. It is 0 if the game is over."""
    value: float
    """The utility, or else the estimate."""


def step(work: Step) -> None:
    nodes.begin(work)
    child = nodes.make_child(work, 0, ROOT_MOVE, CHILD, 0)
    is_over = child.is_over()
    work.count = 0 if is_over else nodes.list_moves(work, child, 1, FIRST_MOVE, True)
    if not work.is_multiplayer:
        work.value = float(child.utility()) if is_over else float(hooks.evaluate(child))
    elif is_over:
        payoffs.result(work, child, 0)
    elif work.has_estimates:
        payoffs.estimate(work, child, 0)
    else:
        payoffs.clear(work, 0)


def program_for(game: type[Game]) -> Program:
    traits = ("is_multiplayer", is_multiplayer(game)), ("has_estimates", defines(game, "evaluate"))
    return Program((step,), Step, (*REQUIRED_METHODS, "evaluate"), traits)
