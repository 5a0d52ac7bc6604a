"""How much of a player's clock one move may take."""

from typing import NamedTuple

_MOVES_EXPECTED = 28
_RESERVE_SECONDS = 0.05
"""Kept back for the work around a search, and for a busy machine."""
_NEW_MOVE_FACTOR, _LEAST_FACTOR, _FACTOR_PER_DEPTH = 1.7, 0.7, 0.2
_MOST_FALL = 0.3
"""In units of `evaluate`. A score that has fallen so far takes 60% more time."""


class Clock(NamedTuple):
    """What a player has left."""

    seconds: float
    increment: float = 0
    moves_to_go: int | None = None
    """Until more time is added."""

    @property
    def aim(self) -> float:
        """No new depth is begun after this long."""
        moves = min(self.moves_to_go or _MOVES_EXPECTED, _MOVES_EXPECTED)
        return min(0.6 * (self._usable / moves + 0.8 * self.increment), self.limit)

    def aim_after(self, steady_depths: int, fall: float) -> float:
        """More if the choice has just changed or its score falls, and less once it has settled."""
        factor = max(_NEW_MOVE_FACTOR - _FACTOR_PER_DEPTH * steady_depths, _LEAST_FACTOR)
        return self.aim * factor * (1 + 2 * max(-_MOST_FALL / 3, min(fall, _MOST_FALL)))

    @property
    def share(self) -> float:
        """For a search that can stop at any moment."""
        return min(self.aim / 0.6, self.limit)

    @property
    def limit(self) -> float:
        """A move never takes longer."""
        moves = min(self.moves_to_go or _MOVES_EXPECTED, _MOVES_EXPECTED)
        wanted = 2.5 * (self._usable / moves + 0.8 * self.increment)
        return max(min(wanted, self._usable * (0.8 if moves == 1 else 0.4)), 0.001)

    @property
    def _usable(self) -> float:
        return max(self.seconds - _RESERVE_SECONDS, 0)
