"""What a search returns."""

from dataclasses import dataclass
from typing import Any

from outply.engine.strategy import Strategy


@dataclass(frozen=True, kw_only=True)
class Result:
    """The answer of `search` or `solve`. Every value is read from MAX's side."""

    move: Any
    """The best move found, or None on a finished game."""
    value: Any
    """The utility that best play reaches or, where the search stopped short, an estimate.

    In a `MultiplayerGame` it is a tuple, with a number for each player.
    """
    exact: bool
    """Whether `value`, `move` and `plies` are proved."""
    plies: int | None
    """Plies to the end of a proved win or loss, else None."""
    line: tuple[Any, ...]
    """The principal line, starting with `move`."""
    depth: int
    """How many plies deep the answer looks."""
    nodes: int
    """Positions visited, on all threads."""
    seconds: float
    """Time spent searching. Compiling is not counted."""
    algorithm: str
    compiled: bool
    policy: dict[Any, float] | None = None
    """Each move's probability, where the answer is a mixed strategy."""
    alternatives: tuple["Result", ...] = ()
    """With `lines` above 1, the next best moves, from better to worse."""
    exploitability: float | None = None
    """With `cfr`, the mean of what each player could gain by a best response."""
    strategy: Strategy | None = None
    """From `solve` with hidden information: both players' mixed strategies for the whole game."""
