"""The errors by which the compiler declines a game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from outply.errors import source_line

Place = tuple[str, int]
"""A file's name and a line in it."""

SIMPLIFY = "Write that line another way."


class Trap(NamedTuple):
    """A place where compiled code may stop, "because it `reason`"."""

    reason: str
    remedy: str
    place: Place | None
    is_blocker: bool = False
    """Whether the rules cannot get past this place, in contrast to a check that may never fail."""
    site: str = ""
    bits: int = 0
    """For an int that overflows: the arithmetic to widen, and the width that it had."""

    @staticmethod
    def from_data(data: list[Any]) -> "Trap":
        return Trap(data[0], data[1], data[2] and tuple(data[2]), *data[3:])


class Refusal(Exception):
    """The game must run in the interpreter."""

    def __init__(
        self,
        reason: str,
        remedy: str = SIMPLIFY,
        place: Place | None = None,
        others: Sequence[Trap] = (),
    ) -> None:
        super().__init__(reason)
        self.reason, self.remedy, self.place, self.others = reason, remedy, place, others

    def describe(self, place: Place | None = None) -> str:
        """The words after "because". `place` stands in if it has none of its own."""
        lines = [source_line(*found)] if (found := self.place or place) else []
        others = (
            f"It also {each.reason}.\n{source_line(*each.place)}\n{each.remedy or SIMPLIFY}"
            for each in self.others
            if each.place
        )
        return "\n".join([f"{self.reason}.", *lines, self.remedy, *others])


class Outgrown(Exception):
    """A state, a move or an int outgrew its room. It has more now, so start again."""
