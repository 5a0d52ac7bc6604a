"""`rollout`: what each move is worth on average, over many games that are played to their end."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from outply.core.game import Game


@dataclass(frozen=True)
class Rollout:
    """The mean result after one move, from MAX's side."""

    move: Any
    move_name: str | None
    value: float
    low: float
    high: float
    """The ends of its 95% confidence interval."""
    games: int

    def __str__(self) -> str:
        margin = (self.high - self.low) / 2 if self.low < self.high else 0
        return f"{self.value:+.4f} ± {margin:.4f}  {self.move_name or ''}".rstrip()


def rollout(
    state: Game,
    *,
    games: int = 1000,
    depth: int | None = None,
    moves: Iterable[Any] | None = None,
    seed: int = 0,
    interpret: bool = False,
    progress: Callable[[list[Rollout]], None] | None = None,
) -> list[Rollout]:
    """Play so many games after each move, all with the same dice. The best move comes first.

    Both sides search to `depth`, or at 0 play at random. By default it is 1 if the game has an
    `evaluate`, and else 0. If chance is to move, the one answer has no move.
    """
    from outply.engine.rollout_job import RolloutJob  # It imports NumPy.
    from outply.interop.two_sided import two_sided

    def report(rows: list[Any]) -> None:
        if progress is not None:
            progress([Rollout(*row) for row in rows])

    state = two_sided(state, "a rollout") if isinstance(state, Game) else state
    job = RolloutJob(state, games, depth, moves, seed, interpret, report)
    return [Rollout(*row) for row in job.run()]
