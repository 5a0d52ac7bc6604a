"""The UCB1 formula, and the statistics that Monte Carlo tree search keeps for it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

EXPLORATION = math.sqrt(2)
DEFAULT_SIMULATIONS, MAX_SIMULATIONS = 20, 500


class Simulation(NamedTuple):
    tip: int
    """The id of the last node that it reached."""
    playout: tuple[str, ...]
    """The first few moves from there."""
    plies: int
    result: float


@dataclass(eq=False)
class Tally:
    visits: int = 0
    total: float = 0

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else 0

    def add(self, result: float) -> None:
        self.visits, self.total = self.visits + 1, self.total + result


def ucb_terms(parent: Tally, child: Tally, exploration: float, is_max: bool) -> tuple[float, float]:
    """The child's mean for the player who chooses, and its bonus for having few visits."""
    bonus = exploration * math.sqrt(math.log(parent.visits) / child.visits)
    return child.mean if is_max else -child.mean, bonus
