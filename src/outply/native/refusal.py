"""The errors by which the compiler declines a game."""

from collections.abc import Sequence

from outply.errors import source_line

Place = tuple[str, int]
"""A file's name and a line in it."""

PLAIN_DATA = "Use numbers, fixed strings, None or enums, in lists, tuples or NumPy arrays."
SIMPLIFY = "Rewrite the line with loops over numbers, lists and tuples."


class Refusal(BaseException):
    """Compilation stopped. Not an Exception, so that Numba's own handlers let it through."""

    def __init__(
        self,
        reason: str,
        remedy: str = SIMPLIFY,
        place: Place | None = None,
        others: Sequence[tuple[str, Place]] = (),
    ) -> None:
        super().__init__(reason)
        self.reason, self.remedy, self.place, self.others = reason, remedy, place, others

    def describe(self, place: Place | None = None) -> str:
        """The words after "because". `place` stands in if it has none of its own."""
        lines = [source_line(*found)] if (found := self.place or place) else []
        others = (f"{sentence}\n{source_line(*where)}" for sentence, where in self.others)
        return "\n".join([f"{self.reason}.", *lines, self.remedy, *others])


class Outgrown(Exception):
    """A list outgrew its room while compiled code ran. It has more now, so compile again."""
