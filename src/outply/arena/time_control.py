"""The time control of a match."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

from outply.core.arguments import whole_number
from outply.errors import OptionError
from outply.runtime.options import Settings
from outply.runtime.time_management import Clock

USUAL_SECONDS = 0.1
LIMITS = ("seconds", "depth", "nodes")


@dataclass(frozen=True)
class Control:
    limits: dict[str, Any]
    """Of each move: any of seconds, depth and nodes."""
    clock: Clock | None
    max_plies: int | None
    """None leaves it to the referee to tell when a game will not end."""
    patience: float

    @staticmethod
    def checked(given: dict[str, Any], max_plies: Any, patience: Any) -> "Control":
        """`given` holds the limits of a move, and the clock."""
        settings = Settings().updated(given)
        if not isinstance(patience, numbers.Real) or not float(patience) > 0:
            raise OptionError(f"patience must be a number of seconds above 0, not {patience!r}.")
        if settings.clock is not None and not settings.clock.seconds:
            raise OptionError("A clock must start with some time on it.")
        limits = {name: getattr(settings, name) for name in LIMITS}
        return Control(
            {name: value for name, value in limits.items() if value is not None},
            settings.clock,
            None if max_plies is None else whole_number("max_plies", max_plies, 1, math.inf),
            float(patience),
        )

    def limits_for(self, own: dict[str, Any]) -> dict[str, Any]:
        """A player's own limits come first. With none anywhere, a move gets the usual time."""
        limits = self.limits | own
        is_unlimited = self.clock is None and limits.keys().isdisjoint((*LIMITS, "level"))
        return limits | {"seconds": USUAL_SECONDS} if is_unlimited else limits
