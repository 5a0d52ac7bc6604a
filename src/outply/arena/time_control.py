"""The time control of a match, and what a player is asked for one move."""

import math
import numbers
import threading
from dataclasses import dataclass
from typing import Any

from outply.core.arguments import whole_number
from outply.core.errors import OptionError, OutplyError
from outply.core.game import Game
from outply.runtime.options import Settings
from outply.runtime.time_management import Clock

USUAL_SECONDS = 0.1
GRACE_SECONDS = 5.0
"""How far past a time for each move a player may go before it is taken to hang."""
CLOCK_GRACE_SECONDS = 0.05


class Forfeit(OutplyError):
    """A player has lost the game. `termination` is PGN's word for how."""

    def __init__(self, termination: str, reason: str) -> None:
        super().__init__(reason)
        self.termination = termination


class Resignation(OutplyError):
    """A player gives the game up."""


class Cancelled(OutplyError):
    """The match was stopped in mid-game."""


@dataclass(frozen=True)
class Control:
    limits: dict[str, Any]
    """Of each move: any of seconds, depth and nodes."""
    clock: Clock | None
    max_plies: int | None
    """None leaves it to the referee to tell when a game will not end."""
    patience: float

    @staticmethod
    def checked(
        seconds: Any, depth: Any, nodes: Any, clock: Any, max_plies: Any, patience: Any
    ) -> "Control":
        settings = Settings().updated(
            {"seconds": seconds, "depth": depth, "nodes": nodes, "clock": clock}
        )
        if not isinstance(patience, numbers.Real) or not float(patience) > 0:
            raise OptionError(f"patience must be a number of seconds above 0, not {patience!r}.")
        if settings.clock is not None and not settings.clock.seconds:
            raise OptionError("A clock must start with some time on it.")
        limits = {name: getattr(settings, name) for name in ("seconds", "depth", "nodes")}
        return Control(
            {name: value for name, value in limits.items() if value is not None},
            settings.clock,
            None if max_plies is None else whole_number("max_plies", max_plies, 1, math.inf),
            float(patience),
        )

    def limits_for(self, own: dict[str, Any]) -> dict[str, Any]:
        """A player's own limits come first. With none anywhere, a move gets the usual time."""
        limits = self.limits | own
        is_unlimited = self.clock is None and not limits.keys() & {
            "seconds",
            "depth",
            "nodes",
            "level",
        }
        return limits | {"seconds": USUAL_SECONDS} if is_unlimited else limits


@dataclass(frozen=True)
class Turn:
    state: Game
    first: Game
    moves: list[Any]
    """From `first` to `state`."""
    clocks: tuple[Clock, Clock] | None
    """MAX's and MIN's."""
    seed: int
    patience: float
    cancelled: threading.Event

    def allowance(self, limits: dict[str, Any]) -> float:
        """The seconds after which the player has forfeited."""
        if self.clocks is not None:
            return self.clocks[self.state.turn].seconds + CLOCK_GRACE_SECONDS
        return float(limits["seconds"] + GRACE_SECONDS if "seconds" in limits else self.patience)
