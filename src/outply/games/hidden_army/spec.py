"""The spec of the game of hidden armies, with its clickable board."""

from typing import Any

from outply.games.hidden_army import SIGNS, HiddenArmy, notation, pieces
from outply.games.hidden_army.pieces import (
    DRAFT,
    FLAG,
    LAKE,
    MOVED,
    RANK,
    RANK_NAMES,
    RANKS,
    READY,
    RED,
    SHOWN,
    SIDE,
    SQUARES,
    SWAP,
)
from outply.games.hidden_army.rules import BATTLE
from outply.games.spec import Conventions, GameSpec
from outply.render.board import UNIT, Board

_EDGE = 20
_WIDE = _EDGE + SIDE * UNIT


class ArmyBoard(Board[HiddenArmy]):
    def offered(self) -> list[Any]:
        """One draft stands for all, since each gives another set-up every time."""
        return [move for move in self.state.moves() if not DRAFT < move < READY]

    def cells_of(self, move: int) -> list[str]:
        squares = () if move & (DRAFT | READY) else (move >> 7 & 127, move & 127)
        return list(map(notation.square_name, squares))

    def paths_of(self, move: int) -> list[list[str]]:
        cells = self.cells_of(move)
        return [cells, cells[::-1]] if move & SWAP else [cells]

    def last_cells(self) -> list[str]:
        move = self.state.recent[3 - 3 * self.state.turn]
        return self.cells_of(move) if move else []

    def draw(self) -> tuple[float, float]:
        state, is_over = self.state, self.state.is_over()
        for square in range(SQUARES):
            row, column = divmod(pieces.own_square(square, self.side), SIDE)
            x, y = _EDGE + (column + 0.5) * UNIT, (SIDE - row - 0.5) * UNIT
            cell = state.board[square] if is_over else state.seen(square, self.side)
            self.square("sea" if cell == LAKE else "light", x, y, UNIT - 1)
            name = notation.square_name(square)
            if not row:
                self.text("soft", name[0], x, SIDE * UNIT + 10)
            if not column:
                self.text("soft", name[1:], _EDGE / 2 - 1, y)
            what = "lake" if cell == LAKE else self._draw_piece(cell, x, y) if cell else "empty"
            self.cell(name, f"{name}, {what}", x, y, occupied=bool(cell))
        lines = ["Click two squares to swap them, or try another draft.", "Then press ready."]
        if state.changes == BATTLE:
            lines = [
                f"{self.name_of(x)} lost: {state.fallen(x)}" for x in (self.side, 1 - self.side)
            ]
        for number, line in enumerate(lines):
            self.text("ink", line, _WIDE / 2, SIDE * UNIT + 32 + 20 * number, 14)
        return _WIDE, SIDE * UNIT + 64

    def _draw_piece(self, cell: int, x: float, y: float) -> str:
        """A dot marks an enemy that has moved, and a pip a piece of ours that has been shown."""
        self.square("heart" if cell & RED else "frame", x, y, UNIT - 7, 6)
        side, rank = "Red" if cell & RED else "Blue", cell & RANK
        if rank >= RANKS:
            self.text("on-black bold", "•" * bool(cell & MOVED), x, y, 20)
            return f"{side}, unknown{', has moved' * bool(cell & MOVED)}"
        self.text(f"{'yellow' if rank == FLAG else 'on-black'} bold", SIGNS[rank], x, y - 5, 21)
        self.text("on-black", RANK_NAMES[rank].replace("lieutenant", "lieut."), x, y + 13, 9)
        if is_shown := bool(cell & SHOWN and cell & RED << self.side):
            self.disc("white", x + 14, y - 14, 3.5)
        return f"{side} {RANK_NAMES[rank]}{', shown' * is_shown}"


class Endings(Conventions):
    def ending(self, state: Any) -> str:
        if state.alive[FLAG] != state.alive[RANKS + FLAG]:
            return "the flag was taken"
        return "no move was left" if state.is_stuck() else f"{state.quiet} moves without a fight"


SPEC = GameSpec(HiddenArmy, "hidden army", ArmyBoard, Endings())
