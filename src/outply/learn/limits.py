"""The limits on a training run, in time and in games."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

from outply.core.arguments import whole_number
from outply.core.errors import OptionError


@dataclass(frozen=True)
class Limits:
    """The first that is reached ends it."""

    seconds: float
    games: float

    @staticmethod
    def checked(minutes: Any, games: Any) -> "Limits":
        is_time = isinstance(minutes, numbers.Real) and 0 < float(minutes) < math.inf
        if minutes is not None and not is_time:
            raise OptionError(f"minutes must be a number above 0, not {minutes!r}.")
        return Limits(
            math.inf if minutes is None else 60 * float(minutes),
            math.inf if games is None else whole_number("games", games, 1, math.inf),
        )

    def share_done(self, seconds: float, games: int) -> float:
        return max(seconds / self.seconds, games / self.games)
