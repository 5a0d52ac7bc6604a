"""The interface of a player in a match: what it is asked, and how it may fail to answer."""

import threading
from dataclasses import dataclass
from typing import Any

from outply.core.game import Game
from outply.errors import OutplyError, excerpt
from outply.runtime.time_management import Clock

GRACE_SECONDS = 5.0
"""How far past a time for each move a player may go before it is taken to hang."""
CLOCK_GRACE_SECONDS = 0.05


class Forfeit(OutplyError):
    """A player has lost the game. `termination` is PGN's word for how."""

    def __init__(self, termination: str, reason: str) -> None:
        super().__init__(reason)
        self.termination = termination

    @staticmethod
    def illegal(move: str, why: str = "") -> "Forfeit":
        return Forfeit("rules infraction", f"played the illegal move {excerpt(move, 20)}{why}")


class Resignation(OutplyError):
    """A player gives the game up."""


class Cancelled(OutplyError):
    """The match was stopped in mid-game."""


@dataclass(frozen=True)
class Turn:
    state: Game
    first: Game
    moves: list[Any]
    """From `first` to `state`."""
    clocks: tuple[Clock, ...] | None
    """Each seat's."""
    seed: int
    patience: float
    cancelled: threading.Event

    def allowance(self, limits: dict[str, Any]) -> float:
        """The seconds after which the player has forfeited."""
        if self.clocks is not None:
            return self.clocks[self.state.turn].seconds + CLOCK_GRACE_SECONDS
        return float(limits["seconds"] + GRACE_SECONDS if "seconds" in limits else self.patience)


class Player:
    """It plays one game at a time."""

    name = "player"
    facts: Any = None
    """Whatever else makes it this player, so that a match resumes only with the same."""
    code: Any = None
    """Its function or its program, whose code and files count as well."""
    is_function = False
    sees_only_its_view = False
    """Whether it is given a guess at the state, where information is hidden."""
    expects_adjudication = False
    """Whether it ends a game as people do, and leaves the rest to the adjudicator."""

    def prepare(self) -> None:
        """Raise an OutplyError now, if it can play no game at all."""

    def portable_spec(self) -> Any:
        """What makes this player on another machine, if that is not what made it here."""

    def new_game(self) -> None:
        """May raise Forfeit."""

    def warm_up(self, turn: Turn) -> None:
        """Before each move, and off the clock. May raise Forfeit."""

    def choose(self, turn: Turn) -> Any:
        """A move, which may be illegal. May raise Forfeit or Cancelled."""
        raise NotImplementedError

    def stop(self) -> None:
        """Any thread may call this."""

    def close(self) -> None:
        pass
