"""What an algorithm finds out about a position."""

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
