"""The hook by which a game tells how long a won position takes to win."""

from outply.core import hooks
from outply.core.game import Game

latest_win = hooks.Hook[int](
    "latest_win", hooks.Group.SPEED, declared_by="BoundedWins", is_auxiliary=True
)


@hooks.declaration
class BoundedWins(Game):
    """The base class of a game that defines `latest_win`."""

    def latest_win(self, player: int) -> int:
        """Where `value_bounds` promises `player` a win, getting that much takes no more plies."""
        return hooks.max_plies_left(self)
