"""The keyword arguments of a search, for type checkers. `runtime.options` declares them."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from outply.engine.result import Result
from outply.engine.strategy import Strategy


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
    distance: bool
    resume: str | os.PathLike[str] | None
    threads: int | None
    memory_mb: float
    seed: int | None
    level: int | None
    variety: bool
    interpret: bool
    moves: Iterable[Any] | None
    progress: Callable[[Result], None] | None
