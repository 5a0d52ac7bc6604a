"""`GameSpec`: what the engine, matches, analysis and the web app need of a game beyond its rules.

A state is typed as `Any` here, since each game's parts take states of its own class.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from outply.core import hooks
from outply.core.game import Game
from outply.errors import OptionError

if TYPE_CHECKING:
    from outply.formats.record import Annotation, Framing, MoveNode, Played, Record, Replay
    from outply.render.board import Board

Playouts = Callable[[Game, str, int], list[Any]]
"""`playouts(state, field, count)` gives what a field holds at the end of so many playouts."""
Solve = Callable[[Sequence[Sequence[Game]]], list[list[float]]]
"""`solve(groups)` gives each state's exact value. The states of a group share a table."""


class Conventions:
    """How people record a game and play it, where that differs from the rules."""

    def step(self, state: Any, text: str) -> tuple[Game, Any, str, Game]:
        """The state in which a recorded move is made, the move, its name, and the next state."""
        move = hooks.parse_move(state, text)
        later = hooks.after(state, move)
        return state, move, hooks.move_name(state, move), later

    def label(self, state: Any, ply: int) -> str:
        """The number that is written before the move from this state."""
        return f"{ply + 1}."

    def shown(self, name: str, mover: int, viewer: int) -> str:
        """A move's name for whoever sits on this side of the board."""
        return name

    def position(self, state: Any) -> str:
        """Text from which `set_position` gives this very state back."""
        return hooks.position(state)

    def reopened(self, state: Any, *, is_played_on: bool) -> Any:
        """The state to search, where the players may overrule an end that the rules give."""
        return state

    def ending(self, state: Any) -> str | None:
        """The rule by which a finished game ended."""
        return None

    def worth(self, state: Any, value: float) -> str | None:
        """An exact value as a sentence, where that tells more than who wins."""
        return None


@runtime_checkable
class Review(Protocol):
    """A game's own analysis of a record. It prints as a report."""

    @property
    def number(self) -> int: ...

    def json(self) -> str: ...

    def annotated(self) -> str:
        """The record, with what was found."""


class RecordFormat(Protocol):
    """The file format in which a game is recorded."""

    name: str
    """In lower case, it is the files' suffix."""
    framing: "Framing"
    position_line: re.Pattern[str] | None = None
    """How a line begins that holds a position, and not a part of a record."""

    def read(self, lines: Iterable[str], start: Any) -> "Iterator[Record]":
        """A game that cannot be read has its `damage` set."""

    def tree(self, record: "Record", start: Any) -> "tuple[Game, list[MoveNode]]":
        """The state at the root, and all that a sound record holds. `start` is its replay's."""

    def write(
        self, nodes: "Sequence[MoveNode]", tags: Mapping[str, str], start: Any, end: Any
    ) -> str:
        """Nodes that have been replayed. `end` is where their main line leads."""

    def write_played(self, game: "Replay", tags: Mapping[str, str], played: "Played") -> str:
        """A game of a match."""

    def annotate(self, record: "Record", game: "Replay", moves: "Sequence[Annotation]") -> str:
        """The record with its own notes, and the annotation of each move."""
        raise OptionError(f"This analysis cannot be written as {self.name}. Take it as JSON.")

    def title(self, record: "Record") -> str | None:
        """In a list of a file's games, if not by its players."""
        return None

    def parameters(self, state: Any) -> dict[str, Any]:
        """Those that a record states, and its position does not."""
        return {}

    def start_for(self, start: Any, position: str) -> Any:
        """A copy of the start, with the parameters that this position needs."""
        return hooks.copy(start)

    def as_opening(self, record: "Record", start: Any) -> "Record":
        """Fitted to a match from `start`, or marked as damaged if it cannot be."""
        return record


class Adjudicator(Protocol):
    """Judges one position of a game that people end by agreement, before the rules settle it."""

    caveat: str
    """What a margin from `utility` assumes."""
    method: str
    """How `margin` comes about, for the record of a match."""

    def __init__(self, state: Any, playouts: Playouts, *, interpret: bool) -> None: ...

    def is_required(self) -> bool:
        """Whether the players cannot settle the result by playing on, without changing it."""

    def margin(self) -> float:
        """MAX's, if the game ended here."""

    def groups(self, status: str) -> list[list[str]]:
        """The names of the points in each group that is alive, dead or in seki."""

    def territory(self, player: int) -> list[str]:
        """The names of the points that the player surrounds, with those of dead stones."""

    def remark(self) -> str:
        """A sentence on what was judged."""

    def fitting_moves(self, *, clean_up: bool) -> list[Any] | None:
        """The moves to search, if not all. To `clean_up` is to leave nothing to be judged."""

    def should_resign(self, move: Any, value: float, nodes: int) -> bool:
        """After a search that chose this move. The value is the mover's."""


class Uci(Protocol):
    """A game's side of the Universal Chess Interface. No method changes a state."""

    name: str = "UCI"
    rated_nodes: tuple[tuple[int, int], ...]
    """Ratings that matches have given to so many nodes a move, in rising order."""

    def start(self, fen: str | None = None, chess960: bool = False) -> Game: ...

    def as_chess960(self, state: Any) -> Game: ...

    def is_chess960(self, state: Any) -> bool: ...

    def move_text(self, move: Any) -> str: ...

    def after(self, state: Any, text: str) -> Game:
        """It takes a null move too, and plays on past a draw."""


class Gtp(Protocol):
    """A game's side of the Go Text Protocol. An instance holds the position of one session.

    Each method that starts with `do_` is a command, and takes its arguments as text.
    """

    name: str = "GTP"
    state: Any

    def __init__(self, on_new_game: Callable[[], None]) -> None: ...

    def do_boardsize(self, size: str) -> None: ...

    def do_play(self, colour: str, name: str) -> None: ...

    def turned(self, colour: str) -> Game:
        """The position with this side to move."""

    def size(self) -> int: ...

    def empty_points(self) -> int: ...

    @staticmethod
    def new_game_commands(start: Any) -> tuple[list[str], list[str]]:
        """For an outside program: those that it must obey, and those that it may refuse."""

    @staticmethod
    def position_commands(state: Any) -> list[str]:
        """Those that then lead to this position."""


class GameSpec(NamedTuple):
    game: type[Game]
    title: str
    """As it is written within a sentence."""
    board: "type[Board[Any]] | None" = None
    """Without one, the web app draws the game's `grid`, or shows its text."""
    conventions: Conventions = Conventions()
    records: RecordFormat | None = None
    adjudicator: type[Adjudicator] | None = None
    uci: Uci | None = None
    gtp: type[Gtp] | None = None
    review: "Callable[[int, Record, Replay, Solve], Review] | None" = None
    """What `analyze` makes of a record and its number, if not a search of each position."""

    @property
    def name(self) -> str:
        """Its name in the registry."""
        return self.game.__module__.split(".")[2]
