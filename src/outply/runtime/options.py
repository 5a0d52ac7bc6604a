"""The options of a search, and their checks."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypedDict

from outply.core.arguments import whole_number as whole_number
from outply.core.errors import OptionError, suggestion
from outply.engine.result import Result
from outply.engine.strategy import Strategy
from outply.runtime.time_management import Clock

ALGORITHMS = ("auto", "alphabeta", "expectiminimax", "mcts", "retrograde", "cfr", "ismcts")
TECHNIQUES = (
    *("quiescence", "principal_variation", "aspiration", "null_move", "reductions"),
    *("futility", "reverse_futility", "late_move_pruning", "exchange_pruning", "extensions"),
)
"""Of the selective search."""
_OMISSIONS = (*TECHNIQUES, "star1", "star2", "narrowing")
DEFAULT_MEMORY_MB = 128
MAX_DEPTH = 1000
"""The table keeps a depth in ten bits."""
LEVELS = (
    *((1, 500), (2, 1_000), (4, 2_000), (5, 3_000)),
    *((None, nodes) for nodes in (4_000, 10_000, 25_000, 70_000, 200_000)),
    (None, None),
)
"""Each level's depth and nodes. A short sight misses deep ideas, but never a move at hand.

Depth 3 is left out: an odd depth hopes too much of its last move, and can lose to the one below.
"""
LEVEL_SIMULATIONS = (6, 15, 40, 100, 250, 600, 1_500, 4_000, 10_000, None)
_INTERPRETED_IN_FULL = 4_000
DEFAULT_SECONDS = 1.0
MAX_THREADS = 256
MAX_MEMORY_MB = 1 << 20


class Options(TypedDict, total=False):
    seconds: float | None
    depth: int | None
    nodes: int | None
    clock: float | tuple[float, float] | tuple[float, float, int | None] | None
    lines: int
    without: Iterable[str]
    algorithm: str
    tables: str | os.PathLike[str] | bool
    tolerance: float
    strategy: Strategy | str | os.PathLike[str] | None
    weights: str | os.PathLike[str] | Mapping[str, Any] | None
    cluster: str | None
    threads: int
    memory_mb: float
    seed: int | None
    level: int | None
    variety: bool
    interpret: bool
    moves: Iterable[Any] | None
    progress: Callable[[Result], None] | None


@dataclass(frozen=True)
class Settings:
    """`Options`, with the defaults filled in."""

    seconds: float | None = None
    depth: int | None = None
    nodes: int | None = None
    clock: Clock | None = None
    lines: int = 1
    without: tuple[str, ...] = ()
    algorithm: str = "auto"
    tables: str | os.PathLike[str] | bool = True
    tolerance: float = 0.001
    strategy: Strategy | str | os.PathLike[str] | None = None
    weights: Any = None
    cluster: str | None = None
    threads: int = 1
    memory_mb: float = DEFAULT_MEMORY_MB
    seed: int | None = None
    level: int | None = None
    variety: bool = False
    interpret: bool = False
    moves: Iterable[Any] | None = None
    progress: Callable[[Result], None] | None = None

    @property
    def interpreted_nodes(self) -> float:
        """The interpreter gets fewer of a high level's nodes, or they would all time out."""
        nodes = LEVELS[self.level - 1][1] if self.level else None
        return math.isqrt(nodes * _INTERPRETED_IN_FULL) if nodes else math.inf

    @property
    def has_own_depth(self) -> bool:
        return self.depth is not None and self.level is None

    @property
    def simulations(self) -> float:
        by_level = LEVEL_SIMULATIONS[self.level - 1] if self.level else None
        return min(self.nodes or math.inf, by_level or math.inf)

    def for_search(self) -> "Settings":
        """With the limits that a level, or the lack of any, stands for."""
        if self.cluster is not None:
            raise OptionError("A cluster can share a solve, a match or training, but no search.")
        depth, nodes = LEVELS[self.level - 1] if self.level else (None, None)
        seconds = min(filter(None, (self.seconds, self.clock and self.clock.limit)), default=None)
        is_unlimited = (seconds, self.depth, self.nodes) == (None, None, None)
        return replace(
            self,
            depth=min(filter(None, (depth, self.depth)), default=None),
            nodes=min(filter(None, (nodes, self.nodes)), default=None),
            seconds=DEFAULT_SECONDS if is_unlimited else seconds,
            tables=self.tables if self.level in (None, len(LEVELS)) else False,
        )

    def for_solving(self) -> "Settings":
        if self.lines > 1 or self.clock is not None:
            raise OptionError(
                "solve takes neither `lines` nor `clock`. For each move's exact value, use `moves`."
            )
        return self

    def updated(self, options: Mapping[str, Any]) -> "Settings":
        defaults: dict[str, Any] = {field.name: field.default for field in fields(self)}
        for name in options:
            if name not in defaults:
                raise OptionError(
                    f"There is no option {name!r}.{suggestion(name, defaults)} "
                    f"The options are: {', '.join(defaults)}."
                )
        values = {
            name: defaults[name] if value is None else value for name, value in options.items()
        }
        for name, least, most in _WHOLE_NUMBERS:
            if values.get(name) is not None:
                values[name] = whole_number(name, values[name], least, most)
        for name, most in (
            ("seconds", math.inf),
            ("tolerance", math.inf),
            ("memory_mb", MAX_MEMORY_MB),
        ):
            value = values.get(name)
            if value is not None and not (
                isinstance(value, numbers.Real) and 0 < float(value) <= most
            ):
                ceiling = f" and at most {most:,}" if math.isfinite(most) else ""
                raise OptionError(f"{name} must be a number above 0{ceiling}, not {value!r}.")
        if not isinstance(values.get("moves", ()), Iterable | None):
            raise OptionError(f"moves must be a list of moves, such as [{values['moves']!r}].")
        if values.get("progress") is not None and not callable(values["progress"]):
            raise OptionError(f"progress must be a function, not {values['progress']!r}.")
        if not isinstance(values.get("tables", True), str | os.PathLike | bool):
            raise OptionError(f"tables must be a folder, True or False, not {values['tables']!r}.")
        if not isinstance(values.get("strategy"), Strategy | str | os.PathLike | None):
            raise OptionError(f"strategy must be a Strategy or a file, not {values['strategy']!r}.")
        if values.get("clock") is not None:
            values["clock"] = _clock(values["clock"])
        if "without" in values:
            values["without"] = _techniques(values["without"])
        algorithm = values.get("algorithm", "auto")
        if algorithm not in ALGORITHMS:
            raise OptionError(
                f"There is no algorithm {algorithm!r}.{suggestion(str(algorithm), ALGORITHMS)} "
                f"Choose from: {', '.join(ALGORITHMS)}."
            )
        return replace(self, **values)


_WHOLE_NUMBERS = (
    ("depth", 1, MAX_DEPTH),
    ("nodes", 1, math.inf),
    ("lines", 1, math.inf),
    ("level", 1, len(LEVELS)),
    ("threads", 1, MAX_THREADS),
    ("seed", -math.inf, math.inf),
)


def _clock(value: Any) -> Clock:
    parts = tuple(value) if isinstance(value, tuple | list) else (value,)
    is_time = (isinstance(part, numbers.Real) and 0 <= float(part) < math.inf for part in parts[:2])
    if not (1 <= len(parts) <= 3 and all(is_time)):
        raise OptionError(
            f"clock must be the seconds left, or (seconds, increment, moves to go), not {value!r}."
        )
    if parts[2:] not in ((), (None,)):
        whole_number("The clock's moves to go", parts[2], 1, math.inf)
    return Clock(*parts)


def _techniques(value: Any) -> tuple[str, ...]:
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    for name in names:
        if name not in _OMISSIONS:
            raise OptionError(
                f"There is no technique {name!r}.{suggestion(str(name), _OMISSIONS)} "
                f"Choose from: {', '.join(_OMISSIONS)}."
            )
    return names


def tables_named(text: Any) -> Any:
    """The option `tables` as people type it."""
    words = {"none": False, "false": False, "off": False, "true": True}
    return words.get(text.strip().lower(), text) if isinstance(text, str) else text


def thread_count(threads: int | None) -> int:
    """For work that is done side by side: by default, one for each core."""
    return (
        (os.cpu_count() or 1)
        if threads is None
        else whole_number("threads", threads, 1, MAX_THREADS)
    )
