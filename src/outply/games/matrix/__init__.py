"""A game in normal form, in which both players choose at once."""

import math
import numbers
from typing import Any, Self

from outply.errors import OptionError
from outply.games.dealt import Dealt

_ROCK_PAPER_SCISSORS = ((0, -1, 1), (1, 0, -1), (-1, 1, 0))


class Matrix(Dealt):
    """A payoff matrix. Row and Column each choose a number from 1, and Row wins that entry."""

    player_names = ("Row", "Column")
    always_interpret = True

    def __init__(self, payoffs: Any = _ROCK_PAPER_SCISSORS) -> None:
        try:
            rows = tuple(map(tuple, payoffs.tolist() if hasattr(payoffs, "tolist") else payoffs))
        except TypeError:
            rows = ()
        if not rows or not rows[0]:
            raise OptionError("payoffs must be a list of rows, such as [[1,-1],[-1,1]].")
        for number, row in enumerate(rows, 1):
            is_valid = all(isinstance(x, numbers.Real) and math.isfinite(x) for x in row)
            if len(row) != len(rows[0]) or not is_valid:
                raise OptionError(f"Row {number} of payoffs must be {len(rows[0])} finite numbers.")
        self.payoffs = rows
        self.chosen: list[int] = []

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), chosen=self.chosen[:])
        return twin

    def moves(self) -> range:
        return range(1, len(self.payoffs[0] if self.turn else self.payoffs) + 1)

    def play(self, move: int) -> None:
        self.chosen.append(move)
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return len(self.chosen) == 2

    def utility(self) -> Any:
        return self.payoffs[self.chosen[0] - 1][self.chosen[1] - 1]

    def view(self, player: int) -> Any:
        return self.chosen[player] if player < len(self.chosen) else "choosing"

    def view_text(self, player: int) -> str:
        return "\n".join(" ".join(f"{float(x):6g}" for x in row) for row in self.payoffs)

    def narrate(self, move: int, player: int) -> str:
        if not self.turn:
            return "{0} chose a row in secret." if player else f"{{0}} chose row {move}."
        row, entry = self.chosen[0], f"{float(self.after(move).utility()):g}"
        return f"{{1}} chose column {move} against {{0}}'s row {row}. That pays {{0}} {entry}."

    def _played(self) -> list[int]:
        return self.chosen

    def _settings(self) -> dict[str, Any]:
        return {"payoffs": self.payoffs}

    def __str__(self) -> str:
        return f"{self.view_text(0)}\nChosen: {self.position() or 'nothing yet'}"
