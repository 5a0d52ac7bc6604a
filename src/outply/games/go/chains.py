"""The board, with each chain of stones and its liberties kept up to date.

Points count along the rows from the bottom left, with a border of EDGE around them. A chain's
liberties are one word: for every side of a stone that touches an empty point, it counts 1, the
point and its square. Those three sums tell whether all of them are one point, and which.
"""

import random
from typing import Final

from outply.core.game import Game

EMPTY, BLACK, WHITE, EDGE = range(4)
MAX_SIZE = 19
NOWHERE = 0

_POINTS = (MAX_SIZE + 2) * (MAX_SIZE + 1) + 1
_dice = random.Random(19)
_KEYS = [
    (index & 3) << 2 * (index >> 2) if index < 4 * 31 else _dice.getrandbits(62)
    for index in range(4 * _POINTS)
]
"""For 4 * point + colour. Up to 4 by 4, no two positions share a key."""
_SUM_AT, _SQUARES_AT = 10, 30


def key_of(point: int, colour: int) -> int:
    return _KEYS[4 * point + colour]


def _liberty(point: int) -> int:
    return 1 + (point << _SUM_AT) + (point * point << _SQUARES_AT)


class Chains(Game):
    runtime_checks = False

    size: Final[int] = 9
    stride: Final[int] = 10
    cells: list[int]
    around: list[int]
    """Two bits for each neighbour: west, east, south and north, then the four corners."""
    heads: list[int]
    """The stone that stands for each stone's chain."""
    nexts: list[int]
    """The stones of a chain form a ring."""
    liberties: list[int]
    lengths: list[int]
    empties: list[int]
    """The first `empty_count` of these are the empty points."""
    places: list[int]
    empty_count: int
    key: int

    def clear_board(self) -> None:
        count = (self.size + 2) * self.stride + 1
        self.cells, self.around = [EDGE] * count, [0xFFFF] * count
        self.heads, self.nexts, self.liberties = [0] * count, [0] * count, [0] * count
        self.lengths, self.empties, self.places = [0] * count, [0] * count, [0] * count
        self.empty_count = self.key = 0
        for point in self.points():
            self._vacate(point, EDGE)

    def points(self) -> list[int]:
        rows = range(1, self.size + 1)
        return [row * self.stride + column for row in rows for column in rows]

    def neighbours(self, point: int) -> tuple[int, int, int, int]:
        return point - 1, point + 1, point - self.stride, point + self.stride

    def is_in_atari(self, stone: int) -> bool:
        word = self.liberties[self.heads[stone]]
        total = word >> _SUM_AT & (1 << _SQUARES_AT - _SUM_AT) - 1
        return (word & (1 << _SUM_AT) - 1) * (word >> _SQUARES_AT) == total * total

    def last_liberty(self, stone: int) -> int:
        word = self.liberties[self.heads[stone]]
        return (word >> _SUM_AT & (1 << _SQUARES_AT - _SUM_AT) - 1) // (word & (1 << _SUM_AT) - 1)

    def other_liberty(self, stone: int, point: int) -> int:
        """The one liberty that a chain has besides this point; or NOWHERE if it has more."""
        head, touching = self.heads[stone], 0
        for other in self.neighbours(point):
            touching += self.heads[other] == head
        word = self.liberties[head] - touching * _liberty(point)
        count, total = word & (1 << _SUM_AT) - 1, word >> _SUM_AT & (1 << _SQUARES_AT - _SUM_AT) - 1
        is_one = count > 0 and count * (word >> _SQUARES_AT) == total * total
        return total // count if is_one else NOWHERE

    def put(self, point: int, colour: int) -> None:
        """Add a stone, and capture nothing."""
        self.cells[point] = colour
        self.key ^= key_of(point, colour)
        self._tell_neighbours(point, colour)
        self.empty_count -= 1
        moved = self.empties[self.places[point]] = self.empties[self.empty_count]
        self.places[moved] = self.places[point]
        self.heads[point] = self.nexts[point] = point
        self.lengths[point], own = 1, 0
        for other in self.neighbours(point):
            own += _liberty(other) * (self.cells[other] == EMPTY)
            self.liberties[self.heads[other]] -= _liberty(point) * (self.heads[other] != NOWHERE)
        self.liberties[point] = own
        for other in self.neighbours(point):
            if (self.cells[other] == colour) & (self.heads[other] != self.heads[point]):
                self._join(self.heads[other], self.heads[point])

    def _join(self, head: int, joining: int) -> None:
        if self.lengths[joining] > self.lengths[head]:
            head, joining = joining, head
        self.lengths[head] += self.lengths[joining]
        self.liberties[head] += self.liberties[joining]
        stone = joining
        while self.heads[stone] != head:
            self.heads[stone] = head
            stone = self.nexts[stone]
        self.nexts[head], self.nexts[joining] = self.nexts[joining], self.nexts[head]

    def take(self, first: int) -> None:
        """Remove a chain."""
        stone, colour, head = first, self.cells[first], self.heads[first]
        for _ in range(self.lengths[head]):
            self.key ^= key_of(stone, colour)
            self._vacate(stone, colour)
            self.heads[stone] = NOWHERE
            for other in self.neighbours(stone):
                self.liberties[self.heads[other]] += _liberty(stone) * (self.heads[other] != 0)
            stone = self.nexts[stone]

    def _vacate(self, point: int, colour: int) -> None:
        self.cells[point] = EMPTY
        self._tell_neighbours(point, colour)
        self.empties[self.empty_count], self.places[point] = point, self.empty_count
        self.empty_count += 1

    def _tell_neighbours(self, point: int, change: int) -> None:
        above, below = point + self.stride, point - self.stride
        self.around[point + 1] ^= change
        self.around[point - 1] ^= change << 2
        self.around[above] ^= change << 4
        self.around[below] ^= change << 6
        self.around[above + 1] ^= change << 8
        self.around[above - 1] ^= change << 10
        self.around[below + 1] ^= change << 12
        self.around[below - 1] ^= change << 14

    def breaths(self, point: int) -> int:
        """How many of a point's four neighbours are empty."""
        return 4 - ((self.around[point] | self.around[point] >> 1) & 0x55).bit_count()
