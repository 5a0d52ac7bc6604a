"""The base of clickable boards: SVG shapes, cells, and the clicks that add up to a move."""

import abc
from typing import Any, Generic, NamedTuple, TypeVar

from outply.core import hooks
from outply.core.game import CHANCE, Game

GameT = TypeVar("GameT", bound=Game)

UNIT = 48
_PIPS = ("", "4", "26", "246", "0268", "02468", "023568")
"""For each face of a die, its places in a square of nine."""


class Selection(NamedTuple):
    """Where some clicks lead."""

    picked: list[str]
    chosen: list[str]
    starts: list[str]
    targets: list[str]
    moves: list[Any]


class Board(abc.ABC, Generic[GameT]):
    """It shows only what `side` may see. A shape's `look` is a class of the page's style sheet."""

    is_round = has_steps = False
    is_playing = False
    """Whether `side` is a person against the engine."""

    def __init__(
        self, state: GameT, side: int, last: tuple[Game, Any] | None = None, throw: Any = None
    ) -> None:
        self.state, self.side = state, side
        self.last = last
        """The last move of a player, after the state in which it was made."""
        self.throw = throw
        """The last move, if it was one of chance."""
        self._shapes, self._cells = list[dict[str, Any]](), list[dict[str, Any]]()

    def fits(self) -> bool:
        return True

    @abc.abstractmethod
    def draw(self) -> tuple[float, float]:
        """Returns the width and the height."""

    def offered(self) -> list[Any] | None:
        """The moves of a player that the page lists, if not all. `follow` may lead to others."""
        return None

    def cells_of(self, move: Any) -> list[str]:
        """What to click for a player's move, in order. With none, the move gets a button."""
        return []

    def cells_for(self, move: Any) -> list[str]:
        return [] if self.state.turn == CHANCE else self.cells_of(move)

    def paths_of(self, move: Any) -> list[list[str]]:
        return [self.cells_for(move)]

    def winning_cells(self) -> list[str]:
        """Of a finished game."""
        return []

    def name_of(self, player: int) -> str:
        if self.is_playing and player == self.side:
            return "You"
        if self.is_playing and hooks.player_count(self.state) == 2:
            return "The engine"
        return hooks.player_names(self.state)[player]

    def last_cells(self) -> list[str]:
        if self.last is None:
            return []
        before: Any = hooks.copy(self.last[0])
        return type(self)(before, self.side).cells_of(self.last[1])

    def follow(self, moves: list[Any], clicks: list[str]) -> Selection:
        """A click that leads nowhere starts a move anew, if it can."""
        paths = [(path, move) for move in moves for path in self.paths_of(move) if path]
        # A piece may be taken straight to the end of its way.
        ways = [path for path, _ in paths if [path[0], path[-1]] == clicks[-2:]]
        if len(ways) == 1 and not any(path[: len(clicks)] == clicks for path, _ in paths):
            clicks = ways[0]
        for picked in (clicks, clicks[-1:], []):
            if fitting := [each for each in paths if each[0][: len(picked)] == picked]:
                break
        done = len(picked)
        starts = sorted({path[0] for path, _ in paths})
        targets = sorted({path[done] for path, _ in fitting if path[done:]})
        complete = [move for path, move in fitting if path == picked]
        return Selection(picked, picked, starts, targets, complete)

    def drawing(self, moves: list[Any], clicks: list[str]) -> dict[str, Any]:
        """The members of the API's `Drawing`."""
        selection = self.follow([] if self.state.turn == CHANCE else moves, clicks)._asdict()
        names = map(hooks.move_name.of(self.state), selection.pop("moves"))
        width, height = self.draw()
        return {
            "width": width,
            "height": height,
            "round": self.is_round,
            "paired": self.has_steps,
            "shapes": self._shapes,
            "cells": self._cells,
            "last": self.last_cells(),
            "won": self.winning_cells() if self.state.is_over() else [],
            **selection,
            "choices": list(dict.fromkeys(names)),
        }

    def cell(
        self, id: str, label: str, x: float, y: float, size: float = UNIT, **details: Any
    ) -> None:
        usual = {"area": [x - size / 2, y - size / 2, size, size], "occupied": False}
        self._cells.append(dict(id=id, label=label, x=x, y=y, size=size, **usual | details))

    def _shape(self, tag: str, look: str, text: str = "", **attributes: Any) -> None:
        self._shapes.append({"tag": tag, "attributes": attributes | {"class": look}, "text": text})

    def box(self, look: str, x: float, y: float, wide: float, high: float, rx: float = 0) -> None:
        self._shape("rect", look, x=x, y=y, width=wide, height=high, rx=rx)

    def square(self, look: str, x: float, y: float, size: float = UNIT, rx: float = 0) -> None:
        self.box(look, x - size / 2, y - size / 2, size, size, rx)

    def disc(self, look: str, x: float, y: float, radius: float) -> None:
        self._shape("circle", look, cx=x, cy=y, r=radius)

    def path(self, look: str, outline: str, x: float = 0, y: float = 0) -> None:
        self._shape("path", look, d=outline, transform=f"translate({x:g} {y:g})")

    def text(self, look: str, words: object, x: float, y: float, size: float = 13) -> None:
        self._shape("text", look, str(words), x=x, y=y, **{"font-size": size})

    def die(self, face: int | None, x: float, y: float, size: float = 40, look: str = "") -> None:
        self.square(f"{'back' if face is None else 'white'} {look}", x, y, size, size / 6)
        if face is not None and face >= len(_PIPS):
            self.text("on-white bold", face, x, y, size / 2)
        for pip in map(int, _PIPS[face] if face and face < len(_PIPS) else ""):
            across, down = x + (pip % 3 - 1) * size / 4, y + (pip // 3 - 1) * size / 4
            self.disc(f"on-white {look}", across, down, size / 11)


def square_centre(row: int, column: int, is_turned: bool) -> tuple[float, float]:
    """On a board of eight by eight."""
    row, column = (7 - row, 7 - column) if is_turned else (row, column)
    return (column + 0.5) * UNIT, (row + 0.5) * UNIT
