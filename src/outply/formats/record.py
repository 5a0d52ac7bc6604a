"""A recorded game, whatever its file's format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from outply.core.game import Game
from outply.formats import sgf

MAX_PLIES = 20_000
NULL_MOVE = "--"
RESULTS = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}
"""By the sign of the utility."""
MATCH_TAG = "OutplyMatch"
RESIGNED = "resigned"
_FORFEITS = ("rules infraction", "time forfeit", "abandoned")


@dataclass
class Record:
    """Moves are text until they are replayed."""

    line: int
    """Where it starts in its file."""
    tags: dict[str, str] = field(default_factory=dict)
    players: Sequence[str] = ()
    """MAX and MIN, where no tag names them."""
    position: str | None = None
    moves: list[str] = field(default_factory=list)
    move_lines: list[int] = field(default_factory=list)
    notes: dict[int, list[str]] = field(default_factory=dict)
    """Comments, marks and variations in PGN's own spelling, by the number of moves before them."""
    result: str = "*"
    damage: str | None = None
    """What is wrong with its text, and on which line."""
    start: Game | None = None
    """Where a record has its own parameters."""
    tree: sgf.Node | None = None
    overridden: dict[str, list[str]] = field(default_factory=dict)
    """The earlier values of each tag that is given more than once."""
    text: str | None = None
    """As it reads alone, where it may lean on the record before it."""
    utility: Any = None
    """Of a game in a match, where its `result` does not tell that."""
    offset: int = 0
    """Of its first character, in its file's lines joined by newlines."""


@dataclass
class MoveNode:
    """A node of a game's tree. In a list of them, it comes after its parent and elder siblings."""

    parent: int | None = None
    """A place in the list. The root has none."""
    move: str | None = None
    """As `Conventions.step` reads it. SGF also has nodes that change nothing."""
    comment: str = ""
    before: str = ""
    """A comment in front of a variation's first move."""
    marks: list[int] = field(default_factory=list)
    """PGN's numeric annotation glyphs: 1 is !, and 2 is ?."""
    kept: dict[str, list[str]] = field(default_factory=dict)
    """The root's tags, or a node's properties in SGF, as they were read."""
    name: str = ""
    """This and the rest are found by replaying."""
    label: str = ""
    player: int | None = None
    error: str | None = None
    """Why the move, or one before it, cannot be played."""


def single_line(moves: Sequence[str]) -> list[MoveNode]:
    """A root, and a node for each move."""
    return [MoveNode(), *(MoveNode(ply, move) for ply, move in enumerate(moves))]


def children_of(nodes: Sequence[MoveNode]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in nodes]
    for place, node in enumerate(nodes):
        if node.parent is not None:
            children[node.parent].append(place)
    return children


def main_line(nodes: Sequence[MoveNode]) -> list[MoveNode]:
    """With the root."""
    children, places = children_of(nodes), [0]
    while children[places[-1]]:
        places.append(children[places[-1]][0])
    return [nodes[place] for place in places]


@dataclass
class Replay:
    states: list[Game]
    """Before each move, and after the last."""
    moves: list[object]
    names: list[str]
    """As the game writes them. A null move is NULL_MOVE."""


class Outcome(NamedTuple):
    utility: Any
    termination: str
    reason: str = ""

    @property
    def is_forfeit(self) -> bool:
        return self.termination in _FORFEITS

    @property
    def is_cut(self) -> bool:
        return self.termination == "adjudication"


@dataclass(frozen=True)
class Played:
    number: int
    """From 1. In an odd game the first of the two players is MAX."""
    players: tuple[str, ...]
    """By their seats."""
    position: str
    moves: list[str]
    opening_plies: int
    utility: Any
    """A number, or one for each player of a `MultiplayerGame`. A forfeit counts as 1 or -1."""
    termination: str
    """In the words of PGN: normal, adjudication, rules infraction, time forfeit or abandoned."""
    reason: str

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.utility, self.termination, self.reason)

    @property
    def is_resigned(self) -> bool:
        return self.reason.endswith(RESIGNED)


class Annotation(NamedTuple):
    """What an analysis says of one move."""

    value: str
    ends_game: bool
    """Whether it wins or loses at once."""
    mark: str | None
    """Inaccuracy, mistake or blunder, in lower case."""
    better: Sequence[str]
    """The line to show beside a marked move."""


class Framing(NamedTuple):
    """How a game of a match begins in its file, its tags as far as they go, and how it ends."""

    opening: re.Pattern[bytes]
    head: re.Pattern[bytes]
    ending: re.Pattern[bytes]
