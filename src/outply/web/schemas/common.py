"""What the models of all topics stand on. Every value is read from MAX's side."""

import math
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from outply.core.multiplayer import MAX_PLAYERS
from outply.runtime.options import OPTIONS, Settings

MAX_SECONDS = 30
MAX_PLIES = 2000
MAX_LINES = 100
_CAPS = {"seconds": MAX_SECONDS, "nodes": 10**15, "lines": MAX_LINES}
Name = Annotated[str, Field(max_length=2000, coerce_numbers_to_str=True)]


def _bounds(name: str) -> Any:
    """Those that an option of `search` declares, within the server's caps."""
    option = OPTIONS[name]
    lower = {"gt": 0} if option.kind is float else {"ge": option.least}
    bounds: dict[str, Any] = {**lower, "le": _CAPS.get(name, option.most)}
    return Field(**{key: bound for key, bound in bounds.items() if math.isfinite(bound)})


def option_field(name: str) -> Any:
    option, default = OPTIONS[name], getattr(Settings, name)
    kind: Any = Annotated[Name if option.kind is str else option.kind, _bounds(name)]
    return kind | None if default is None else kind, Field(default, description=option.help)


Seconds = Annotated[float, _bounds("seconds")]
Level = Annotated[int, _bounds("level")]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Model(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Error(Model):
    error: str
    field: str | None
    """The member of the request that caused it, if one did."""


class Line(Question):
    """A game, from its start to a position."""

    game: Name
    """A name from /api/games."""
    parameters: dict[str, Any] = {}
    position: Annotated[str, Field(max_length=100_000)] | None = None
    """Where to start, in the game's notation."""
    moves: Annotated[list[Name], Field(max_length=MAX_PLIES)] = []
    """The moves from there, with those of chance. With `deal`, only those of `side`."""
    side: Annotated[int, Field(ge=0, lt=MAX_PLAYERS)] = 0
    """Who is looking, as a `turn`. With secrets and no deal, it defaults to the mover."""
    deal: Annotated[str, Field(min_length=1, max_length=64)] | None = None
    """With hidden information: any new text starts a game whose secrets the server keeps."""
    recorded: bool = False
    """Whether `moves` may have a record's steps that are no moves, such as `--` in chess."""
    is_playing: bool = False
    """Whether `side` is a person against the engine. Texts then say you and the engine."""


class Page(Model):
    html: str
    """A page that steps through a search."""
