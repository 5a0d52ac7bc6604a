"""What an algorithm finds out about a position."""

import math
from dataclasses import dataclass
from typing import Any

from outply.runtime.scores import Score


@dataclass(frozen=True)
class Answer:
    """A score for the player to move, and the line that earns it."""

    score: Score
    line: tuple[Any, ...]
    depth: int
    exact: bool = False
    values: tuple[float, ...] | None = None
    """Each player's, in a `MultiplayerGame`."""
    length: int | None = None
    """There, the plies to an end that has been found."""

    @property
    def plies(self) -> int | None:
        """To the end of a proved win or loss."""
        if self.values is not None:
            return self.length
        utility, tiebreak = self.score
        return int(abs(tiebreak)) if utility and math.isfinite(tiebreak) else None
