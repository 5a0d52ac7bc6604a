"""The requests and responses of play."""

from typing import Annotated, Any, TypeAlias

from pydantic import Field, create_model

from outply.runtime.options import LEVELS
from outply.web.schemas.common import (
    Level,
    Line,
    Model,
    Name,
    option_field,
)

_MOVE_OPTIONS = ("seconds", "depth", "nodes", "level", "lines", "algorithm", "variety", "seed")


class PositionQuestion(Line):
    clicks: Annotated[list[Name], Field(max_length=64)] = []
    """The board's cells that have been chosen towards the next move."""


MoveQuestion: TypeAlias = create_model(  # type: ignore[valid-type]
    "MoveQuestion",
    __base__=Line,
    __doc__="The limits are those of `search`.",
    **{name: option_field(name) for name in _MOVE_OPTIONS},
)


class ReplyQuestion(Line):
    level: Level = len(LEVELS)
    dice: Annotated[str, Field(max_length=64)] | None = None
    """Any text. With the same one, the same moves meet the same throws and the same replies."""


class GameFacts(Model):
    name: str
    title: str
    description: str = ""
    players: list[str] = []
    """MAX and MIN, or each seat's name."""
    parameters: dict[str, Any] = {}
    choices: dict[str, list[str]] = {}
    """For each parameter that is one of a few words."""
    """Each with its default."""
    hidden: bool = False
    """Whether it has hidden information, and so takes a `deal`. One that does not load may."""
    revision: str | None = None
    """Of a user's game. It changes with its files."""
    error: str | None = None
    """Why its file does not load."""


class Games(Model):
    games: list[GameFacts]


class Cell(Model):
    id: str
    label: str
    x: float
    y: float
    size: float
    """Of a mark around its centre, which is x and y."""
    area: list[float]
    """Where it takes a click: left, top, width and height."""
    occupied: bool
    """Whether a mark at its centre would hide something."""


class Drawing(Model):
    width: float
    height: float
    round: bool
    """Whether marks are circles."""
    paired: bool
    """Whether a move's cells are pairs of from and to, and not one path."""
    shapes: list[dict[str, Any]]
    """SVG elements, each with `tag`, `attributes` and `text`."""
    cells: list[Cell]
    last: list[str]
    """The cells of the last move."""
    won: list[str]
    """Those of a winning line."""
    picked: list[str]
    """Those of `clicks` that lead towards a legal move."""
    chosen: list[str]
    """The one that has been taken up, if any."""
    starts: list[str]
    """Where another move could start."""
    targets: list[str]
    """Those that may come next."""
    choices: list[str]
    """The names of the moves that `picked` completes."""


class LegalMove(Model):
    name: str
    cells: list[str]


class PlayedMove(Model):
    name: str
    label: str
    player: int


class Event(Model):
    text: str
    """What happened, as `side` learns it. It may be empty."""
    name: str | None
    """Of the move, unless that is a secret."""
    label: str
    player: int


class Position(Model):
    position: str | None
    """In the game's notation, unless the game has secrets."""
    hidden: bool
    """Whether it has. The text, the board and the moves are then those of one player."""
    text: str
    players: list[str]
    turn: int | None
    """A place in `players`, or -1 for chance. None once the game is over."""
    utility: float | None
    """Where each player has its own, it is what the first has above their mean."""
    even_utility: float
    """The utility of a draw, which is 0 unless the payoffs have another sum."""
    outcome: str | None
    """How a finished game ended. None if that takes work, which /api/outcome does."""
    moves: list[LegalMove]
    has_more_moves: bool
    """Whether others are legal too, as where there are thousands."""
    played: list[PlayedMove]
    story: list[Event]
    """With `is_playing`: the moves of both sides and of chance, as far as `side` learns of them."""
    can_undo: bool
    """Not in a deal once anyone else has moved, since what followed may have shown a secret."""
    board: Drawing | None


class Outcome(Model):
    outcome: str
    dead: list[str] = []
    """The cells of dead stones."""
    territory: list[list[str]] = []
    """The cells that each player surrounds."""


class BestMove(Model):
    """The fields of `Result`. With `deal`, a line stops after its first move."""

    move: Any
    move_name: str | None
    value: int | float | list[int | float]
    exact: bool
    plies: int | None
    line: list[Any]
    depth: int
    nodes: int
    seconds: float
    algorithm: str
    compiled: bool
    policy: dict[str, float] | None
    alternatives: list["BestMove"]
    exploitability: float | None


class Throws(Model):
    moves: list[str]


class Reply(Model):
    move_name: str | None = None
    """None with `deal`, where all that follows stays on the server."""
    resigns: bool = False
