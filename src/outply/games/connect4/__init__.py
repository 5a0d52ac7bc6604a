"""Connect four: positions as the columns played, and the board as text, on top of the rules."""

import re
from typing import Any, Self

from outply.errors import PositionError, excerpt
from outply.games.connect4.inputs import Inputs


class ConnectFour(Inputs):
    """Four in a row, with gravity. Position: the columns played, from 1, as 4453."""

    history: tuple[int, ...] = ()
    """The order in which the stones fell, as far as it is known. The rules never read it."""

    def after(self, move: Any) -> Self:
        state = super().after(move)
        state.history += (int(move),)
        return state

    def set_position(self, text: str) -> None:
        """Digits in a row; or numbers apart, as boards wider than nine need."""
        state = self._empty_board()
        words = list(re.finditer(r"[^\s,]+", text))
        if self.width <= 9 and len(words) > 1 and any(len(word[0]) > 1 for word in words):
            raise PositionError(
                f"Character {words[0].end() + 1} of {excerpt(text)} splits the columns in two. "
                "Write all of them together, or all apart, with nothing after them."
            )
        for number, word in enumerate(words if self.width > 9 else re.finditer(r"[^\s,]", text), 1):
            where = f"Move {number} of {excerpt(text)} is {excerpt(word[0])}"
            if not re.fullmatch("[0-9]{1,2}", word[0]) or not 1 <= int(word[0]) <= self.width:
                apart = ", written apart" if self.width > 9 else ""
                raise PositionError(f"{where}, but the columns are 1 to {self.width}{apart}.")
            if state.is_over():
                raise PositionError(f"{where}, but the game is over by then.")
            if not state.landing(int(word[0])):
                raise PositionError(f"{where}, but that column is full.")
            state.play(int(word[0]))
            state.history += (int(word[0]),)
        vars(self).update(vars(state))

    def position(self) -> str:
        columns = self._route_from(self._empty_board(), set())
        assert columns is not None
        return (" " if self.width > 9 else "").join(map(str, columns))

    def _route_from(self, state: Self, dead_ends: set[int]) -> list[int] | None:
        """Columns that lead from `state` to this position, following `history` where it can."""
        if state.taken == self.taken:
            return []
        if state.won or state.taken in dead_ends:
            return None
        stones = self.mine if state.turn == self.turn else self.mine ^ self.taken
        for column in (*self.history[state.taken.bit_count() :][:1], *state.moves()):
            if state.landing(column) & stones:
                child = state.copy()
                child.play(column)
                rest = self._route_from(child, dead_ends)
                if rest is not None:
                    return [column, *rest]
        dead_ends.add(state.taken)
        return None

    def _empty_board(self) -> Self:
        state = self.copy()
        state.clear()
        state.history = ()
        return state

    def _identity(self) -> tuple[int, ...]:
        return self.width, self.height, self.mine, self.taken

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConnectFour) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        size = f"width={self.width}, height={self.height}"
        return f"outply.load('connect4', position={self.position()!r}, {size})"

    def diagram(self) -> str:
        return "\n".join(" ".join(row.split()) for row in str(self).splitlines()[:-1])

    def __str__(self) -> str:
        second = self.second_players()
        columns = range(self.width)
        rows = [
            [
                "O" if second & cell else "X" if self.taken & cell else "."
                for cell in (1 << column * self.stride + row for column in columns)
            ]
            for row in reversed(range(self.height))
        ]
        rows.append([str(column + 1) for column in columns])
        size = len(str(self.width))
        return "\n".join(" ".join(mark.rjust(size) for mark in row) for row in rows)
