"""The requests and responses that read and write game records."""

import re
from typing import Annotated, Literal

from pydantic import Field, field_validator

from outply import games
from outply.formats.record import MoveNode
from outply.runtime.options import LEVELS
from outply.web.schemas.common import Level, Line, Model, Name, Question

MAX_NODES = 20_000
_TAG_NAME = r"^[\w+#=:-]*$"
Format = Literal["PGN", "PDN", "SGF", "PBN", "GCG"]


class Upload(Question):
    data: str
    """The bytes of a file, in base 64: PGN, PDN, SGF, PBN, GCG, EPD, a saved game or a position."""
    game: Name = games.spec_using("PGN").name
    """Whose position it is, if it is in none of those formats."""
    number: Annotated[int, Field(ge=1)] = 1
    """Which of the file's games to read."""
    format: Format | None = None
    """By default it is told from the data."""
    first_line: Annotated[int, Field(ge=1, le=4_000_000)] = 1
    """For errors, if the data is a part of a file."""


class Entry(Model):
    title: str
    text: str
    line: int


class Contents(Model):
    format: str | None
    """None for a saved game or a bare position."""
    head: str = ""
    """What stands above the first game."""
    games: list[Entry]


class Download(Line):
    tags: dict[Annotated[str, Field(pattern=_TAG_NAME, min_length=1)], str] = {}
    comments: dict[int, str] = {}
    """By the number of moves before them."""
    nodes: Annotated[list[MoveNode], Field(max_length=MAX_NODES)] = []
    """A whole tree, in place of `moves` and `comments`."""
    level: Level = len(LEVELS)

    @field_validator("nodes")
    @classmethod
    def _is_a_tree(cls, nodes: list[MoveNode]) -> list[MoveNode]:
        for place, node in enumerate(nodes):
            if not (node.parent in range(place) if place else node.parent is None):
                raise ValueError(f"node {place} must come after its parent, and only 0 has none")
            if not all(re.fullmatch(_TAG_NAME, name) for name in node.kept):
                raise ValueError(f"node {place} keeps something whose name is not a word")
        return nodes


class Opened(Model):
    line: Line
    """The main line."""
    tags: dict[str, str] = {}
    comments: dict[int, str] = {}
    titles: list[str] = []
    """Of all the file's games."""
    nodes: list[MoveNode]
    """The whole tree. Each comes after its parent and its elder siblings."""


class Written(Model):
    filename: str
    text: str
