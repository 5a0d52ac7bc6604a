"""The hooks of partition search, by which a game tells which of its parts decided a result."""

from typing import Any

from outply.core import hooks
from outply.core.game import Game

EVERY_PART = (1 << 62) - 1
"""A set of parts, such as cards, is an int with a bit for each."""


def _hook(name: str, *, is_auxiliary: bool = True) -> hooks.Hook[Any]:
    group = hooks.Group.PARTITION
    return hooks.Hook[Any](name, group, declared_by="Partitioned", is_auxiliary=is_auxiliary)


outline = _hook("outline", is_auxiliary=False)
details = _hook("details")
banked = _hook("banked")
back_up = _hook("back_up")
quick_test = _hook("quick_test")
stands_for = _hook("stands_for")


@hooks.declaration
class Partitioned(Game):
    """The base class of a game for partition search. Every line ends, in a whole number."""

    def outline(self) -> int:
        """All of the position but its details, `banked` and `turn`; or -1 for the table to skip."""
        return -1

    def details(self) -> tuple[int, int, int]:
        """The parts that are in play, and two sets of them which tell the state of each."""
        return 0, 0, 0

    def banked(self) -> int:
        """What has been scored already, and adds to whatever is still to come."""
        return 0

    def back_up(self, move: Any, mattered: int, is_cut: bool) -> int:
        """The parts that matter here, if those mattered after the move.

        Unless the move `is_cut`, it also answers for the moves that `candidate_moves` left out.
        """
        return EVERY_PART

    def quick_test(self, target: int) -> tuple[int, int]:
        """1 if MAX is sure of the target, -1 if it must miss it, or 0; and the parts that tell."""
        return 0, 0

    def stands_for(self, move: Any, other: Any, mattered: int) -> bool:
        """Whether the other move must fail too, where this one failed because of these parts."""
        return False
