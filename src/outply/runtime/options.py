"""The options of a search. Each is declared once, for the library, the CLI and the web API."""

import dataclasses
import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from outply.core.arguments import whole_number
from outply.errors import OptionError, suggestion
from outply.runtime import cores
from outply.runtime.time_management import Clock

TECHNIQUES = (
    *("quiescence", "principal_variation", "aspiration", "null_move", "reductions"),
    *("futility", "reverse_futility", "late_move_pruning", "exchange_pruning", "extensions"),
    "correction_history",
)
"""Of the selective search."""
_OMISSIONS = (*TECHNIQUES, "star1", "star2", "narrowing", "inference")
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
_SECONDS_PER_THREAD = 0.004
"""A search takes no more threads than it has time to start."""
MAX_MEMORY_MB = 1 << 20


class Option(NamedTuple):
    """An option with `help` is also a flag of the commands that search, of the type `kind`."""

    kind: Any
    help: str = ""
    least: float = -math.inf
    most: float = math.inf
    """An int may equal either bound. A float must lie above 0."""
    read: Callable[[Any], Any] | None = None
    """Checks a value and gives its usual form. Without it, a value must be of the `kind`."""
    wanted: str = ""
    metavar: str | None = None

    def checked(self, name: str, value: Any) -> Any:
        if self.read is not None:
            return self.read(value)
        if self.kind is int:
            return whole_number(name, value, self.least, self.most)
        if self.kind is float:
            if isinstance(value, numbers.Real) and 0 < float(value) <= self.most:
                return value
            ceiling = f" and at most {self.most:,}" if math.isfinite(self.most) else ""
            raise OptionError(f"{name} must be a number above 0{ceiling}, not {value!r}.")
        if self.wanted and not isinstance(value, self.kind):
            raise OptionError(f"{name} must be {self.wanted}, not {value!r}.")
        return value


def _option(default: Any, kind: Any, help: str = "", **more: Any) -> Any:
    return dataclasses.field(default=default, metadata={"option": Option(kind, help, **more)})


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


def _tables(value: Any) -> Any:
    if not isinstance(value, str | os.PathLike | bool):
        raise OptionError(f"tables must be a folder, True or False, not {value!r}.")
    return value


def _file(value: Any) -> Any:
    if not isinstance(value, str | os.PathLike):
        raise OptionError(f"resume must be the name of a file, not {value!r}.")
    return value


def _strategy(value: Any) -> Any:
    if not isinstance(value, str | os.PathLike) and not hasattr(value, "entries"):
        raise OptionError(f"strategy must be a Strategy or a file, not {value!r}.")
    return value


@dataclass(frozen=True)
class Settings:
    """The options, checked and with the defaults filled in."""

    seconds: float | None = _option(None, float, "Stop after this long.")
    depth: int | None = _option(
        None, int, "Look this many plies ahead at most.", least=1, most=MAX_DEPTH
    )
    nodes: int | None = _option(
        None, int, "Stop after this many positions, or simulations.", least=1
    )
    clock: Clock | None = _option(None, tuple, read=_clock)
    lines: int = _option(1, int, "Give this many best lines.", least=1)
    without: tuple[str, ...] = _option((), tuple, read=_techniques)
    algorithm: str = _option("auto", str, "The algorithm, or auto.")
    tables: str | os.PathLike[str] | bool = _option(
        True, str, "Other endgame tables than the usual, or none.", read=_tables, metavar="FOLDER"
    )
    tolerance: float = _option(0.001, float, "With hidden information: the exploitability.")
    strategy: Any = _option(
        None, str, "Play a strategy that solve has saved.", read=_strategy, metavar="FILE"
    )
    weights: Any = _option(None, object)
    cluster: str | None = _option(
        None, str, "Use a Dask scheduler's workers, or `local` processes.", metavar="ADDRESS"
    )
    distance: bool = _option(True, bool, wanted="True or False")
    resume: str | os.PathLike[str] | None = _option(None, str, read=_file)
    threads: int | None = _option(
        None,
        int,
        "Threads. By default, one for each core; or one if a depth, nodes or a level is given.",
        least=1,
        most=cores.MAX_THREADS,
    )
    memory_mb: float = _option(
        DEFAULT_MEMORY_MB, float, "The table's budget, in MiB.", most=MAX_MEMORY_MB
    )
    seed: int | None = _option(None, int, "Break ties at random, from this seed.")
    level: int | None = _option(None, int, "The strength, from 1 to 10.", least=1, most=len(LEVELS))
    variety: bool = _option(False, bool, "Choose at random among equal moves.")
    interpret: bool = _option(False, bool, "Do not compile the game.")
    moves: Iterable[Any] | None = _option(None, Iterable, wanted="a list of moves, such as [4]")
    progress: Callable[[Any], None] | None = _option(None, Callable, wanted="a function")

    @property
    def interpreted_nodes(self) -> float:
        """The interpreter gets fewer of a high level's nodes, or they would all time out."""
        nodes = LEVELS[self.level - 1][1] if self.level else None
        return math.isqrt(nodes * _INTERPRETED_IN_FULL) if nodes else math.inf

    @property
    def has_own_depth(self) -> bool:
        return self.depth is not None and self.level in (None, len(LEVELS))

    @property
    def simulations(self) -> float:
        by_level = LEVEL_SIMULATIONS[self.level - 1] if self.level else None
        return min(self.nodes or math.inf, by_level or math.inf)

    def thread_count(self, *, compiled: bool) -> int:
        """A limit on work promises the same result each time, and that takes a single thread."""
        if self.threads or self.depth or self.nodes or not compiled:
            return self.threads or 1
        return int(min(cores.available(), 1 + (self.seconds or math.inf) / _SECONDS_PER_THREAD))

    def replaced(self, **values: Any) -> "Settings":
        """`dataclasses.replace`, which would take a tenth of a short search's time."""
        twin = object.__new__(Settings)
        vars(twin).update(vars(self), **values)
        return twin

    def for_search(self) -> "Settings":
        """With the limits that a level, or the lack of any, stands for."""
        if self.cluster is not None:
            raise OptionError("A cluster can share a solve, a match or training, but no search.")
        if self.resume is not None:
            raise OptionError("`resume` is for solve, not for search.")
        depth, nodes = LEVELS[self.level - 1] if self.level else (None, None)
        seconds = _least(self.seconds, self.clock and self.clock.limit)
        is_unlimited = (seconds, self.depth, self.nodes) == (None, None, None)
        return self.replaced(
            distance=True,
            depth=_least(depth, self.depth),
            nodes=_least(nodes, self.nodes),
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
        """None stands for an option's default."""
        values = {}
        for name, value in options.items():
            if name not in OPTIONS:
                raise OptionError(
                    f"There is no option {name!r}.{suggestion(name, OPTIONS)} "
                    f"The options are: {', '.join(OPTIONS)}."
                )
            default = getattr(Settings, name)
            values[name] = default if value is None else OPTIONS[name].checked(name, value)
        return self.replaced(**values)


def _least(one: Any, other: Any) -> Any:
    return min(one, other) if one and other else one or other


OPTIONS: dict[str, Option] = {x.name: x.metadata["option"] for x in dataclasses.fields(Settings)}


def tables_named(text: Any) -> Any:
    """The option `tables` as people type it."""
    words = {"none": False, "false": False, "off": False, "true": True}
    return words.get(text.strip().lower(), text) if isinstance(text, str) else text
