"""The errors by which the compiler declines a game."""

Place = tuple[str, int]
"""A file's name and a line in it."""

PLAIN_DATA = "Use numbers, fixed strings, None or enums, in lists, tuples or NumPy arrays."
SIMPLIFY = "Rewrite the line with loops over numbers, lists and tuples."


class Refusal(BaseException):
    """Compilation stopped. Not an Exception, so that Numba's own handlers let it through."""

    def __init__(self, reason: str, remedy: str = SIMPLIFY, place: Place | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.remedy = remedy
        self.place = place


class Outgrown(Exception):
    """A list outgrew its room while compiled code ran. It has more now, so compile again."""
