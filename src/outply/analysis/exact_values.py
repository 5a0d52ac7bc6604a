"""Exact values of many positions, on all cores, for a game that reviews its own records."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from outply.core import hooks
from outply.core.game import Game
from outply.core.lru import LruCache
from outply.engine.engine import Engine
from outply.formats import journal
from outply.runtime import cores, threads
from outply.runtime.options import DEFAULT_MEMORY_MB

_PROVED: dict[str, Any] = {"plies": None, "exact": True, "line": []}
_VALUES_KEPT = 20_000
"""A file of a match or of a club's evening has each deal many times."""


class Unsolved(Exception):
    """A limit ran out."""


class ExactValues:
    def __init__(self, options: dict[str, Any], kept: journal.Journal | None) -> None:
        self._count = options.get("threads") or cores.available()
        memory_mb = (options.get("memory_mb") or 2 * DEFAULT_MEMORY_MB) / min(self._count, 6)
        self._options: Any = options | {"threads": 1, "distance": False, "memory_mb": memory_mb}
        self._idle, self._kept = [Engine(**self._options)], kept
        self._values = LruCache[str, float](_VALUES_KEPT)

    def prepare(self, state: Game) -> None:
        """Compile once, and not on every thread."""
        self._idle[0].solve(state, nodes=1)

    def solve(
        self, groups: Sequence[Sequence[Game]], report: Callable[[], None]
    ) -> list[list[float]]:
        texts = [list(map(hooks.position, group)) for group in groups]
        known = {text: self._known(text) for each in texts for text in each}
        named = (dict(zip(x, y, strict=True)).items() for x, y in zip(texts, groups, strict=True))
        unsolved = ({x: state for x, state in each if known[x] is None} for each in named)
        jobs = [_Group(states, self._idle, self._options) for states in unsolved if states]
        with contextlib.closing(threads.run_all(jobs, lambda: self._count, report)) as finished:
            for _, values in finished:
                known |= values
                for text, value in values.items():
                    self._values.setdefault(text, value)
                    if self._kept is not None:
                        self._kept.add(dict(place=text, value=value, **_PROVED))
        return [[known[text] or 0 for text in each] for each in texts]

    def _known(self, text: str) -> float | None:
        kept = self._kept.get(text) if self._kept else None
        return self._values.get(text) if kept is None else float(kept["value"])


class _Group:
    def __init__(
        self, states: dict[str, Game], idle: list[Engine], options: dict[str, Any]
    ) -> None:
        self._states, self._idle, self._options = states, idle, options
        self._engine: Engine | None = None
        self._is_stopped = False

    def run(self) -> dict[str, float]:
        try:
            engine = self._engine = self._idle.pop()
        except IndexError:
            engine = self._engine = Engine(**self._options)
        engine.clear()
        values = {}
        for text, state in self._states.items():
            if self._is_stopped or not (result := engine.solve(state)).exact:
                raise Unsolved
            values[text] = result.value
        self._idle.append(engine)
        return values

    def stop(self) -> None:
        self._is_stopped = True
        if self._engine is not None:
            self._engine.stop()
