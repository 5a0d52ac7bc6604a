"""Kayles in an immutable style: the state is tuples, rebuilt at each move."""

from typing import NamedTuple

import outply


class Bowl(NamedTuple):
    first: int
    pins: int = 1


class Kayles(outply.Game):
    pins: tuple[bool, ...] = (True,) * 12
    knocked: tuple[int, int] = (0, 0)

    def moves(self):
        singles = [Bowl(i) for i, standing in enumerate(self.pins) if standing]
        pairs = zip(self.pins, self.pins[1:])
        return singles + [Bowl(first=i, pins=2) for i, (a, b) in enumerate(pairs) if a and b]

    def play(self, move):
        end = move.first + move.pins
        self.pins = self.pins[: move.first] + (False,) * move.pins + self.pins[end:]
        self.knocked = tuple(n + move.pins * (p == self.turn) for p, n in enumerate(self.knocked))
        self.turn = 1 - self.turn

    def is_over(self):
        return True not in self.pins

    def utility(self):
        return 1 if self.turn == 1 else -1

    def evaluate(self):
        return self.knocked[0] - self.knocked[1]
