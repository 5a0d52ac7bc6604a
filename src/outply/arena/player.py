"""The interface of a player in a match."""

from typing import Any

from outply.arena.time_control import Turn


class Player:
    """It plays one game at a time."""

    name = "player"
    facts: Any = None
    """Whatever else makes it this player, so that a match resumes only with the same."""
    code: Any = None
    """Its function or its program, whose code and files count as well."""
    expects_adjudication = False
    """Whether it ends a game as people do, and leaves the rest to the adjudicator."""

    def prepare(self) -> None:
        """Raise an OutplyError now, if it can play no game at all."""

    def portable_spec(self) -> Any:
        """What makes this player on another machine, if that is not what made it here."""

    def new_game(self) -> None:
        """May raise Forfeit."""

    def choose(self, turn: Turn) -> Any:
        """A move, which may be illegal. May raise Forfeit or Cancelled."""
        raise NotImplementedError

    def stop(self) -> None:
        """Any thread may call this."""

    def close(self) -> None:
        pass
