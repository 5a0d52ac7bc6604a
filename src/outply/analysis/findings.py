"""The results of `analyze`. Every value is read from MAX's side."""

import dataclasses
from dataclasses import dataclass, field
from typing import Literal

from outply import games
from outply.analysis import plot
from outply.core import hooks
from outply.core.files import to_json
from outply.core.game import Game
from outply.core.multiplayer import even_utility
from outply.errors import OptionError
from outply.formats.record import MATCH_TAG, Annotation, Record, Replay
from outply.interop.records.replay import side_tags

Mark = Literal["inaccuracy", "mistake", "blunder"]
SIGNS: dict[Mark | None, str] = {None: "", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}
_LINE_SHOWN = 6


@dataclass(frozen=True)
class Value:
    """As in `Result`. A finished game that was won has 0 plies."""

    value: float
    plies: int | None
    exact: bool

    def __str__(self) -> str:
        if self.plies is None:
            return "draw" if self.exact and not self.value else f"{self.value + 0.0:+.2f}"
        return f"#{'-' * (self.value < 0)}{(self.plies + 1) // 2}"


@dataclass(frozen=True)
class Payoff(Value):
    """A value in a game whose sum is not zero, where its sign does not tell who wins."""

    even: float

    def __str__(self) -> str:
        return f"{self.value + 0.0:+.2f}"


@dataclass(frozen=True)
class Points(Payoff):
    """The value of a game that is played for whole points, of which each one counts."""

    def __str__(self) -> str:
        return f"{self.value:g}" if self.exact else f"{self.value:.1f}?"


def value_in(state: Game, value: float, plies: int | None, exact: bool) -> Value:
    even = even_utility(state)
    if hooks.uses(type(state), hooks.Group.PARTITION):
        return Points(value, None, exact, even)
    return Payoff(value, None, exact, even) if even else Value(value, plies, exact)


@dataclass(frozen=True)
class MoveAnalysis:
    label: str
    name: str
    player: int
    after: Value
    mark: Mark | None
    better: tuple[str, ...]
    """The line that the engine prefers, if the move is marked or the engine would play another."""
    best: Value
    """What that line is worth."""

    def _annotation(self) -> Annotation:
        line = self.better[:_LINE_SHOWN] if self.mark else ()
        return Annotation(str(self.after), self.after.plies == 0, self.mark, line)

    def __str__(self) -> str:
        text = f"{self.label:>6} {self.name + SIGNS[self.mark]:<10} {self.after!s:>7}"
        if self.mark:
            line = " ".join(self.better[:_LINE_SHOWN])
            return f"{text}  {self.mark}; better is {line} ({self.best})"
        return f"{text}  {self.better[0]} ({self.best})" if self.better else text


@dataclass(frozen=True)
class GameAnalysis:
    number: int
    tags: dict[str, str]
    result: str
    start: Value
    best_line: tuple[str, ...]
    """From the start. A problem has a position and no moves, so this is its answer."""
    moves: tuple[MoveAnalysis, ...]
    course: tuple[float, ...]
    """From -1 to 1: how the game stands at the start, and after each move."""
    _record: Record = field(repr=False)
    _replay: Replay = field(repr=False)

    @property
    def _title(self) -> str:
        result = self.tags.get("Result", self.result) if self._record.tree else self.result
        return f"Game {self.number}: {' against '.join(self._names)}, {result}"

    @property
    def _names(self) -> list[str]:
        start = self._replay.states[0]
        return list(map(str, map(self.tags.get, side_tags(start), hooks.player_names(start))))

    def annotated(self) -> str:
        """In the game's own format, with its own notes, and each value, mark and better line."""
        records = games.spec_of(self._replay.states[0]).records
        if records is None:
            one, other = (games.spec_using(name).title for name in ("PGN", "PDN"))
            raise OptionError(f"PGN is for {one} and PDN for {other}. Take the analysis as JSON.")
        moves = [move._annotation() for move in self.moves]
        tags = {name: text for name, text in self.tags.items() if name != MATCH_TAG}
        record = dataclasses.replace(self._record, tags=tags)
        return records.annotate(record, self._replay, moves)

    def svg(self) -> str:
        """A plot of the game's course."""
        marks = {
            ply: f"{move.label} {move.name}{SIGNS[move.mark]}"
            for ply, move in enumerate(self.moves, 1)
            if move.mark in ("mistake", "blunder")
        }
        labels = [move.label.rstrip(".") for move in self.moves]
        first, *others = hooks.player_names(self._replay.states[0])
        players = first, others[0] if len(others) == 1 else "Others"
        return plot.draw(self._title, players, self.course, labels, marks)

    _repr_svg_ = svg

    def json(self) -> str:
        members = {name: x for name, x in vars(self).items() if not name.startswith("_")}
        members["start"] = dataclasses.asdict(self.start)
        members["moves"] = list(map(dataclasses.asdict, self.moves))
        return to_json(members)

    def __str__(self) -> str:
        if not self.moves:
            line = " ".join(self.best_line[:_LINE_SHOWN])
            return f"{self._title}\n{self.start!s:>7}  {line}".rstrip()
        lines = [self._title, *map(str, self.moves), plot.sketch(self.course)]
        for player, name in enumerate(self._names):
            marks = [move.mark for move in self.moves if move.player == player]
            counts = (f"{marks.count(mark)} {SIGNS[mark]}" for mark in reversed(SIGNS) if mark)
            lines.append(f"{name}: {', '.join(counts)}")
        return "\n".join(lines)


@dataclass(frozen=True)
class PositionAnalysis:
    number: int
    name: str
    position: str
    wanted: str
    move_name: str | None
    value: Value
    solved: bool | None
    """None if the line asks for nothing."""

    def json(self) -> str:
        return to_json(dataclasses.asdict(self))

    def __str__(self) -> str:
        verdict = {None: "", True: "solved", False: f"MISSED: wanted {self.wanted}"}[self.solved]
        return f"{self.name:<12} {self.move_name or '-':<8} {self.value!s:>7}  {verdict}".rstrip()


@dataclass(frozen=True)
class Unreadable:
    number: int
    error: str

    def json(self) -> str:
        return to_json(dataclasses.asdict(self))

    def __str__(self) -> str:
        return self.error


Finding = GameAnalysis | PositionAnalysis | Unreadable | games.Review
