"""What requests hold."""

import math
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, create_model

from outply import games
from outply.runtime.options import LEVELS, OPTIONS, Settings

MAX_SECONDS = 30
MAX_PLIES = 2000
MAX_LINES = 100
_CAPS = {"seconds": MAX_SECONDS, "nodes": 10**15, "lines": MAX_LINES}
_MOVE_OPTIONS = ("seconds", "depth", "nodes", "level", "lines", "algorithm", "variety", "seed")

Name = Annotated[str, Field(max_length=2000, coerce_numbers_to_str=True)]


def _bounds(name: str) -> Any:
    """Those that an option of `search` declares, within the server's caps."""
    option = OPTIONS[name]
    lower = {"gt": 0} if option.kind is float else {"ge": option.least}
    bounds: dict[str, Any] = {**lower, "le": _CAPS.get(name, option.most)}
    return Field(**{key: bound for key, bound in bounds.items() if math.isfinite(bound)})


def _option_field(name: str) -> Any:
    option, default = OPTIONS[name], getattr(Settings, name)
    kind: Any = Annotated[Name if option.kind is str else option.kind, _bounds(name)]
    return kind | None if default is None else kind, Field(default, description=option.help)


Seconds = Annotated[float, _bounds("seconds")]
Level = Annotated[int, _bounds("level")]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Line(Question):
    """A game, from its start to a position."""

    game: Name
    """A name from /api/games."""
    parameters: dict[str, Any] = {}
    position: Annotated[str, Field(max_length=100_000)] | None = None
    """Where to start, in the game's notation."""
    moves: Annotated[list[Name], Field(max_length=MAX_PLIES)] = []
    """The moves from there, with those of chance. With `deal`, only those of `side`."""
    side: Literal[0, 1] = 0
    """Who is looking: 0 is MAX and 1 is MIN. With secrets and no deal, it defaults to the mover."""
    deal: Annotated[str, Field(min_length=1, max_length=64)] | None = None
    """With hidden information: any new text starts a game whose secrets the server keeps."""


class PositionQuestion(Line):
    clicks: Annotated[list[Name], Field(max_length=64)] = []
    """The board's cells that have been chosen towards the next move."""


MoveQuestion: TypeAlias = create_model(  # type: ignore[valid-type]
    "MoveQuestion",
    __base__=Line,
    __doc__="The limits are those of `search`.",
    **{name: _option_field(name) for name in _MOVE_OPTIONS},
)


class ReplyQuestion(Line):
    level: Level = len(LEVELS)


class AnalysisQuestion(Line):
    seconds: Seconds = 5


class WhyQuestion(Line):
    depth: Annotated[int, Field(ge=1, le=20)] | None = None
    """By default, as deep as makes a picture of a few thousand nodes."""


class Upload(Question):
    data: str
    """The bytes of a file, in base 64: PGN, PDN, SGF, a FEN, a saved game or a position."""
    game: Name = games.spec_using("PGN").name
    """Whose position it is, if it is in none of those formats."""
    number: Annotated[int, Field(ge=1)] = 1
    """Which of the file's games to read."""


class Download(Line):
    tags: dict[Annotated[str, Field(pattern=r"^[\w+#=:-]+$")], str] = {}
    comments: dict[int, str] = {}
    """By the number of moves before them."""
    level: Level = len(LEVELS)


class Convention(Question):
    algorithm: Name = "auto"
    root: Name | None = None
    order: Name = "given"
    strict: bool = False
    fail_hard: bool = False
    right_to_left: bool = False
    negamax: bool = False


class TreeQuestion(Convention):
    tree: str
    """In any of the forms that `explain` reads."""
    branching: Name | None = None
    """For a row of leaves."""


class EditQuestion(TreeQuestion):
    action: Literal["none", "set", "add", "remove", "left", "right"] = "none"
    path: Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=200)] = []
    """The child to take at each level, from 0."""
    value: Name = ""
    """For `set`: a leaf's value, or another node's name."""


class ExerciseQuestion(Convention):
    branching: Name = "2"
    depth: int | None = None
    deep_cuts: bool = False
    seed: int | None = None
