"""Who sits where in each game of an opening, and what a result then means for the first player.

A player takes a whole team, and by default each seat is a team.
"""

import statistics
from dataclasses import dataclass
from typing import Any

from outply.core import multiplayer


@dataclass(frozen=True)
class Seating:
    teams: tuple[int, ...] = (0, 1)
    rivals: int = 1
    """Beside the first player. They fill the other teams in turn."""
    is_mutual: bool = False
    """Whether the second player also gets its turn alone against the first."""

    @property
    def _team_count(self) -> int:
        return max(self.teams) + 1

    @property
    def games(self) -> int:
        """For each opening."""
        count = self._team_count
        return 2 if count <= 2 else count * (1 + self.is_mutual)

    def seats(self, number: int) -> tuple[int, ...]:
        """The player in each seat, in a game whose number runs from 1."""
        is_swapped, shift = divmod((number - 1) % self.games, self._team_count)
        places = ((team - shift) % self._team_count for team in self.teams)
        return tuple((place and 1 + (place - 1) % self.rivals) ^ is_swapped for place in places)

    def lead(self, number: int, utility: Any) -> tuple[float, int]:
        """Half of the first player's mean less its rivals'; and 1 if it won, or -1 if it lost."""
        values, seats = multiplayer.values_of(utility), self.seats(number)
        own = [value for value, player in zip(values, seats, strict=True) if not player]
        others = [value for value, player in zip(values, seats, strict=True) if player]
        if not (own and others):
            lead = values[0] if own else -values[0]
            return lead, (lead > 0) - (lead < 0)
        mine, theirs = statistics.fmean(own), statistics.fmean(others)
        lead = 0 if mine == theirs else mine / 2 - theirs / 2
        rival = theirs if self.is_mutual else max(others)
        return lead, (mine > rival) - (mine < rival)

    def culprit(self, number: int, utility: Any) -> int:
        """The player who forfeited."""
        values = multiplayer.values_of(utility)
        return self.seats(number)[values.index(min(values))]
