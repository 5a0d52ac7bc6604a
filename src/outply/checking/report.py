"""The report that `check` returns: faults, warnings and a forecast."""

import dataclasses
import inspect
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from outply.core import files, hooks
from outply.core.game import Game, defines
from outply.core.reachability import purity
from outply.errors import source_line

_MOVES_SHOWN = 60
_UNITS = ((3.156e7, "years"), (86400, "days"), (3600, "hours"), (60, "minutes"), (1, "s"))

Route = tuple[Any, ...]
"""Moves from the state that was checked."""


@dataclass(frozen=True)
class Finding:
    kind: str
    problem: str
    remedy: str
    place: str = ""
    """A file and a line, as a traceback shows them."""
    moves: Route | None = None
    """The moves that show it, if any do."""
    move_names: tuple[str, ...] = ()

    def __str__(self) -> str:
        lines = [self.problem, self.place]
        if self.moves is not None:
            names = " ".join(self.move_names[:_MOVES_SHOWN])
            if len(self.moves) > _MOVES_SHOWN:
                names += f" and {len(self.moves) - _MOVES_SHOWN:,} more"
            lines.append(f"  Moves that show it: {names}" if names else "  It shows at the start.")
        return "\n".join(filter(None, [*lines, f"  Remedy: {self.remedy}"]))


class FindingError(Exception):
    """A finding on its way out of a probe, before its moves are known."""

    def __init__(
        self, kind: str, problem: str, remedy: str, place: str = "", then: Route = ()
    ) -> None:
        super().__init__(problem)
        self.finding = Finding(kind, problem, remedy, place)
        self.then = then
        """Moves beyond the position that was probed."""

    def after(self, start: Game, route: Sequence[Any]) -> Finding:
        moves = (*route, *self.then)
        return dataclasses.replace(self.finding, moves=moves, move_names=names_of(start, moves))


def blame(state: Game, method: str, kind: str, problem: str, remedy: str) -> FindingError:
    """A finding that points at a method's source."""
    return FindingError(kind, problem, remedy, place_of(state, method))


def bad_method(
    state: Game, method: str, does: str, remedy: str, kind: str = "hook"
) -> FindingError:
    """A finding whose sentence starts with the method's name."""
    return blame(state, method, kind, f"{method}() {does}.", remedy)


def names_of(start: Game, moves: Route) -> tuple[str, ...]:
    state, names = hooks.copy(start), []
    for number, move in enumerate(moves, 1):
        try:
            names.append(str(hooks.move_name(state, move)))
            if number < len(moves):
                state.play(move)
        except Exception:
            names[number - 1 :] = [repr(move)]
    return tuple(names)


def place_of(state: Game, method: str) -> str:
    game = type(state)
    function = hooks.member(game, method) if defines(game, method) else getattr(game, method, None)
    function = inspect.unwrap(function) if callable(function) else None
    if (code := getattr(function, "__code__", None)) is None or purity.is_followed(function):
        return ""
    return source_line(code.co_filename, code.co_firstlineno)


@dataclass(frozen=True)
class Estimate:
    likely: float
    low: float
    high: float


@dataclass(frozen=True)
class SlowLine:
    share: float
    """Of the time."""
    cause: str
    place: str

    def __str__(self) -> str:
        return f"{self.share:.0%} of the time goes on {self.cause}:\n{self.place}"


@dataclass(frozen=True)
class Forecast:
    """How hard the game is. Branching, length and size are those of random play."""

    compiled: bool
    why_interpreted: str | None
    branching: float
    plies: Estimate
    """The mean, the shortest and the longest."""
    tree_digits: Estimate
    """The base-10 logarithm of the number of nodes, without transpositions."""
    nodes_per_second: float | None = None
    solve_seconds: Estimate | None = None
    value: float | tuple[float, ...] | None = None
    """Set if the game was solved in the time that `check` allows."""
    slow_lines: tuple[SlowLine, ...] = ()

    def __str__(self) -> str:
        why = f"no, because {self.why_interpreted}" if self.why_interpreted else "no"
        size, plies = self.tree_digits, self.plies
        rows = {
            "Compiled": "yes" if self.compiled else why,
            "Branching": f"{self.branching:.1f} moves on average",
            "Length": f"{plies.likely:.0f} plies on average ({plies.low:.0f} to {plies.high:.0f})",
            "Tree": f"about 10^{size.likely:.1f} nodes (10^{size.low:.1f} to 10^{size.high:.1f})",
        }
        if self.nodes_per_second:
            rows["Speed"] = f"{float(f'{self.nodes_per_second:.2g}'):,.0f} nodes a second"
        if (seconds := self.solve_seconds) and self.value is not None:
            value = self.value if isinstance(self.value, tuple) else f"{self.value:g}"
            rows["Solve"] = f"done in {seconds.likely:.2f} s; the value is {value}"
        elif seconds:
            likely, low, high = map(_duration, dataclasses.astuple(seconds))
            rows["Solve"] = f"a rough guess is {likely} (from {low} to {high})"
        elif self.nodes_per_second:
            rows["Solve"] = "no estimate: even the last moves of a game were too hard to solve"
        if self.slow_lines:
            rows["Slow"] = "\n".join(map(str, self.slow_lines))
        indented = {name: textwrap.indent(text, " " * 11).lstrip() for name, text in rows.items()}
        return "\n".join(f"{name + ':':<11}{text}" for name, text in indented.items())


def _duration(seconds: float) -> str:
    size, name = next((unit for unit in _UNITS if seconds >= 2 * unit[0]), _UNITS[-1])
    count = seconds / size
    if count >= 1e4:
        return f"10^{math.log10(count):.0f} {name}"
    return f"{float(f'{count:.1g}'):,.0f} {name}"


@dataclass(frozen=True, repr=False)
class Report:
    """True if no fault was found. Warnings are only suspicions."""

    game: str
    playouts: int
    positions: int
    faults: tuple[Finding, ...]
    warnings: tuple[Finding, ...]
    outlook: Forecast | None
    """None for a faulty or a finished game."""
    glossary: str = ""
    """For an adapted game, which of its own methods the findings mean."""

    def __bool__(self) -> bool:
        return not self.faults

    def json(self) -> str:
        return files.to_json({"sound": bool(self), **dataclasses.asdict(self)})

    def __repr__(self) -> str:
        parts = [f"Fault: {each}" for each in self.faults]
        parts += (f"Warning: {each}" for each in self.warnings)
        if parts and self.glossary:
            parts.append(f"This game is adapted: {self.glossary}")
        counts = [
            f"{len(found) or 'no'} {noun}{'s' * (len(found) != 1)}"
            for found, noun in ((self.faults, "fault"), (self.warnings, "warning"))
        ]
        parts.append(
            f"{self.game}: {counts[0]} and {counts[1]} in {self.playouts:,} playouts "
            f"({self.positions:,} positions)."
        )
        return "\n\n".join([*parts, *([str(self.outlook)] if self.outlook else [])])
