"""Pig, the simplest game in which to press one's luck."""

import math
import re
from typing import Any

from outply.core.game import CHANCE
from outply.core.narrated import Narrated
from outply.errors import OptionError, PositionError, excerpt

_MOST = 10_000
_WORTH_OF_A_TURN = 8


class Pig(Narrated):
    """Roll to add to the turn's total, or hold to bank it. A 1 loses that total and the turn."""

    player_names = ("First", "Second")
    runtime_checks = False
    evaluation_unit = 0.2

    def __init__(self, goal: int = 100) -> None:
        if type(goal) is not int or not 1 <= goal <= _MOST:
            raise OptionError(f"goal must be a whole number from 1 to {_MOST:,}, not {goal!r}.")
        self.goal = goal
        self.scores = [0, 0]
        self.total = 0
        self.roller = 0

    def moves(self) -> list[Any]:
        if self.turn == CHANCE:
            return [1, 2, 3, 4, 5, 6]
        if self.scores[self.roller] + self.total >= self.goal:
            return ["hold"]
        return ["roll", "hold"]

    def play(self, move: Any) -> None:
        if move == "roll":
            self.turn = CHANCE
            return
        if move == "hold" or move == 1:
            self.scores[self.roller] += self.total if move == "hold" else 0
            self.roller, self.total = 1 - self.roller, 0
        else:
            self.total += move
        self.turn = self.roller

    def is_over(self) -> bool:
        return max(self.scores) >= self.goal

    def utility(self) -> int:
        return 1 if self.scores[0] >= self.goal else -1

    def evaluate(self) -> float:
        """The lead, as if the roller held now, against how far there is to go."""
        own = max(self.goal - self.scores[self.roller] - self.total, 0)
        other = self.goal - self.scores[1 - self.roller]
        lead = other - own - _WORTH_OF_A_TURN / 2
        if self.turn == CHANCE or not self.total:  # A roll adds 4, or else loses the total.
            lead += (20 - self.total) / 6 if self.total else _WORTH_OF_A_TURN
        chance = lead / math.sqrt(lead * lead + 8 * (own + other)) if own else 1.0
        return -chance if self.roller else chance

    def value_bounds(self) -> tuple[int, int]:
        return -1, 1

    def table_key(self) -> int:
        return ((self.scores[0] << 16 | self.scores[1]) << 16 | self.total) << 1 | self.roller

    def narrate(self, move: Any, player: int) -> str:
        who, score = f"{{{self.roller}}}", self.scores[self.roller] + self.total
        if move == "hold":
            return f"{who} held, and banked {self.total} for a score of {score}."
        if move == 1:
            stake = f" and its {self.total} points" * bool(self.total)
            return f"{who} rolled a 1, and lost the turn{stake}."
        return "" if move == "roll" else f"{who} rolled a {move}, for {self.total + move} at stake."

    def position(self) -> str:
        rolling = " rolling" if self.turn == CHANCE else ""
        return f"{self.scores[0]} {self.scores[1]} {self.total}{' / 2' * self.roller}{rolling}"

    def set_position(self, text: str) -> None:
        number = r"([0-9]{1,5})"
        form = rf"{number}[ ,]+{number}(?:[ ,]+{number})?(?: */ *([12]))?(?: +(rolling))?"
        found = re.fullmatch(form, " ".join(text[:200].lower().split()))
        if found is None:
            raise PositionError(
                f"Cannot read {excerpt(text)}. Write both scores and the turn's total, as in "
                "'40 52 12', and then '/ 2' if it is the second player's turn."
            )
        first, second, total = (int(each or 0) for each in found.groups()[:3])
        if min(first, second) >= self.goal or max(first, second, total) >= self.goal + 6:
            raise PositionError(f"No game to {self.goal} reaches {excerpt(text)}.")
        self.scores, self.total, self.roller = [first, second], total, int(found[4] == "2")
        self.turn = CHANCE if found[5] else self.roller

    def __str__(self) -> str:
        return f"{self.scores[0]} : {self.scores[1]} of {self.goal}, turn total {self.total}"

    def __repr__(self) -> str:
        return f"outply.load('pig', {self.position()!r}, goal={self.goal})"

    def diagram(self) -> str:
        return f"{self.scores[0]}:{self.scores[1]} +{self.total}"
