"""The requests and responses that read and write game records."""

from typing import Annotated

from pydantic import Field

from outply import games
from outply.runtime.options import LEVELS
from outply.web.schemas.common import (
    Level,
    Line,
    Model,
    Name,
    Question,
)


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


class Opened(Model):
    line: Line
    tags: dict[str, str] = {}
    comments: dict[int, str] = {}
    titles: list[str] = []
    """Of all the file's games."""


class Written(Model):
    filename: str
    text: str
