"""The requests and responses of analysis."""

from typing import Annotated

from pydantic import Field

from outply.web.schemas.common import (
    Line,
    Model,
    Page,
    Seconds,
)


class AnalysisQuestion(Line):
    seconds: Seconds = 5


class WhyQuestion(Line):
    depth: Annotated[int, Field(ge=1, le=20)] | None = None
    """By default, as deep as makes a picture of a few thousand nodes."""


class MoveValue(Model):
    name: str
    text: str
    """Its value, or with a mixed strategy its probability, in a few characters."""
    value: float
    standing: float
    """From -1 to 1."""
    line: list[str]
    """The move, the strongest reply that was found, and so on."""
    reason: str


class Analysis(Model):
    verdict: str
    effort: str
    standing: float
    line: list[str]
    moves: list[MoveValue]
    """The best first."""


class Mistake(Model):
    ply: int
    """From 1."""
    mark: str
    better: str


class Course(Model):
    done: int = 0
    """How many positions have been searched."""
    course: list[float] = []
    """From -1 to 1: how the game stands at the start, and after each move."""
    mistakes: list[Mistake] = []


class Why(Page):
    depth: int | None
    move_name: str | None
    """The textbook's choice, which may not be the engine's."""
