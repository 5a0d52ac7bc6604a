"""The classes and functions that random programs use."""

import dataclasses
import enum
import functools
from typing import NamedTuple

PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29)
ROWS = [[1, 2, 3], [], [4]]


class Colour(enum.Enum):
    WHITE = 1
    BLACK = 2

    @property
    def other(self):
        return Colour(3 - self.value)


class Rank(enum.IntEnum):
    PAWN = 1
    KING = 5


class Point(NamedTuple):
    row: int
    column: int = 0

    def shifted(self, by):
        return self._replace(row=self.row + by)


@dataclasses.dataclass(frozen=True, order=True)
class Step:
    start: Point
    length: int = 1

    def __add__(self, other):
        return Step(self.start, self.length + other.length)


class Box:
    spelled_part = "value"

    def __init__(self, value):
        self.value = value

    def swap(self, value):
        old, self.value = self.value, value
        return old

    def __call__(self):
        return self.value

    def __iter__(self):
        yield self.value

    def __eq__(self, other):
        return self.value == other.value if isinstance(other, Box) else NotImplemented


class Piece:
    worth = 1

    def __init__(self, moved=0, guard=None):
        self.moved, self.guard = moved, guard

    @classmethod
    def fresh(cls):
        return cls()

    @property
    def double(self):
        return 2 * self.moved

    @double.setter
    def double(self, value):
        self.moved = value // 2

    def reach(self):
        return self.worth + self.moved

    def chain(self, most=3):
        """Guards may form a cycle."""
        return [self.reach()] + (self.guard.chain(most - 1) if most and self.guard else [])

    def __eq__(self, other):
        return isinstance(other, Piece) and self.chain() == other.chain()

    def __repr__(self):
        return f"{type(self).__name__}{self.chain()}"


class King(Piece):
    worth = 9

    def __init__(self, moved=0, guard=None):
        super().__init__(moved, guard)
        self.checks = []

    def reach(self):
        return super().reach() + len(self.checks)


class Illegal(ValueError):
    pass


class Guard:
    def __init__(self, log, swallows):
        self.log, self.swallows = log, swallows

    def __enter__(self):
        return len(self.log)

    def __exit__(self, kind, error, traceback):
        self.log.append(kind is None)
        return self.swallows


def noted(log, mark, value):
    """Shows the order of evaluation."""
    log.append(mark)
    return value


def pick(flag, one, other=None, *rest, last=False):
    return rest[-1] if last and rest else one if flag else other


def repeated(value, count):
    if count > 0:
        yield value
        yield from repeated(value, count - 1)


def sunk(value, depth):
    return sunk([value][0], depth - 1) if depth > 0 else value


def require(flag, value):
    if not flag:
        raise Illegal(f"not {value!r}")
    return value


@functools.cache
def square(number):
    return number * number
