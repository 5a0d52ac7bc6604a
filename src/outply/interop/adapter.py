"""The base classes of the adapters."""

import contextlib
import importlib
import io
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Self

from outply.core import fields, sources
from outply.core.game import Game, title_of
from outply.errors import PositionError


class Rules(fields.Constant):
    """Another library's game, and the caller's evaluation. All of its states share one."""

    def __init__(self, game: Any, evaluate: Any, first: Any) -> None:
        self.game = game
        self.evaluate = evaluate
        self.first = first
        """What that library calls the player who moves first."""
        self.second: Any = "MIN"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[Any, ...]:
        return id(self.game), id(self.evaluate)

    def _made_of(self) -> tuple[Any, ...]:
        """The caller may change these at any time, so the digest of the rules reads them anew."""
        return self.game, self.evaluate, self.first

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(self.game, ModuleType):
            return Rules, (self.game, self.evaluate, self.first)
        return _of_module, (self.game.__name__, self.game.__file__, self.evaluate, self.first)


def _of_module(name: str, file: str, evaluate: Any, first: Any) -> Rules:
    is_importable = name in sys.modules or not name.startswith("_outply_game_")
    module = importlib.import_module(name) if is_importable else sources.import_file(Path(file))
    return Rules(module, evaluate, first)


class Foreign(Game):
    """A game of another library."""

    glossary: ClassVar[str] = ""
    """Which of that library's names stand behind ours."""

    def title(self) -> str:
        return type(self).__name__

    def position(self) -> str:
        return ""

    def set_position(self, text: str) -> None:
        if text.strip():
            raise PositionError(
                "An adapted game has no text for a position. Give its moves instead."
            )


title_of.register(Foreign, lambda state: state.title())


class FunctionalGame(Foreign):
    """Its rules are functions of the library's own `state`, which never changes and is shared."""

    rules: Rules
    state: Any

    def title(self) -> str:
        game = self.rules.game
        return str(getattr(game, "__name__", type(game).__name__)).removeprefix("_outply_game_")

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __str__(self) -> str:
        is_grid = isinstance(self.state, list) and all(isinstance(row, list) for row in self.state)
        return fields.sketch(self.state) if is_grid else str(self.state).rstrip()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.state!r}>"


def in_order(moves: Any) -> list[Any]:
    """A set's order can change from run to run, and a search must not."""
    if not isinstance(moves, (set, frozenset)):
        return list(moves)
    try:
        return sorted(moves)
    except TypeError:
        return sorted(moves, key=repr)


def printed(show: Any, *arguments: Any) -> str:
    """What a function prints, since these libraries draw a board that way."""
    with contextlib.redirect_stdout(io.StringIO()) as text:
        show(*arguments)
    return text.getvalue().strip("\n")
