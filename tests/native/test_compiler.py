"""What compiles means what it means in Python."""

import math
import os
import sys
from pathlib import Path
from typing import Final

import numpy as np
import oracles
import pytest

import outply

LINES = [(0, 1, 2), (3, 4, 5), (0, 3, 5)]
NEIGHBOURS = [[1], [0, 2], [], [2, 1, 0]]
UNEVEN = ((1,), (2, 3), (4, 5, 6))
LONG = tuple(range(100, 140))
WEIGHTS = [0.5, 1, -2.25]
CORNERS = {0, 2, 5}
TABLE = np.arange(12).reshape(3, 4)
MASK_63 = (1 << 63) - 1


class Probe(outply.Game):
    """Whatever `compute` gives steers the branching, so perft shows any difference."""

    code: int = 1
    row: list[int] = [3, 1, 4, 1, 5, 9]
    grid: list[list[int]] = [[0, 1, 2], [3, 4, 5]]

    def moves(self):
        return range(2 + self.code % 5)

    def play(self, move):
        self.row[move % 6] = (self.row[move - 1] + self.code) % 7
        self.grid[move % 2][self.code % 3] = move
        for value in self.compute(move):
            self.code = (self.code * 31 + int(value * 8)) % 1000003
        self.turn = 1 - self.turn

    def is_over(self):
        return False

    def utility(self):
        return 0


def other(player, offset=0):
    return 1 - player + offset


def total_of(rows):
    return sum(sum(row) for row in rows)


def flood(seen, cell):
    if seen[cell]:
        return 0
    seen[cell] = True
    return 1 + sum(flood(seen, near) for near in NEIGHBOURS[cell])


class Builtins(Probe):
    def compute(self, move):
        row = self.row
        quotient, remainder = divmod(move - 9, 4)
        return [
            *(sum(row), sum(row, 5), min(row), max(row), len(row), abs(move - 3)),
            *(min(move, 2), max(move, 1, row[0]), quotient, remainder, row.count(1)),
            *(int(4 in row), int(move not in (1, 2)), int(any(row)), int(all(row))),
            *(self.code.bit_count(), (-move).bit_count(), int.bit_count(move), move.bit_length()),
            *(row.index(row[3]), sorted(row)[2], sorted(row, reverse=True)[1], round(move / 2)),
            *(move**3, 2**move, -7 // (move + 1), -7 % (move + 1), int(math.sqrt(move))),
        ][:]


class Generators(Probe):
    def neighbours(self, cell):
        for near in NEIGHBOURS[cell]:
            yield near + self.row[near]

    def compute(self, move):
        lazily = 0
        for near in self.neighbours(move % 4):
            self.row[0] = near % 5
            lazily = lazily * 3 + near
        return (
            lazily,
            int(any(all(self.row[cell] > move for cell in line) for line in LINES)),
            int(all(cell < 6 and self.row[cell] < 9 for cell in range(99))),
            int(any(self.row[cell] >= 0 for cell in range(99))),  # Must stop before it overruns.
            sum(1 for row in self.grid for cell in row if cell > 1),
            sum(cell == move for cell in self.row),
            max(a * b for a, b in zip(self.row, self.grid[0])),  # noqa: B905
            min(cell - index for index, cell in enumerate(self.row, 1)),
            next((index for index in reversed(range(6)) if self.row[index] == move), -1),
            next(cell for cell in reversed(self.row) if cell >= 0),
            len([(a, b) for a in range(move) for b in range(a)]),
        )


class Lists(Probe):
    def compute(self, move):
        before = self.row[:]
        self.row[0] += 1
        self.row[1], self.row[2] = self.row[2], self.row[1]
        line = self.grid[move % 2]
        line[-1] = move + 1
        a, b, c = line
        column = [row[1] for row in self.grid]
        column.append(before[0])
        self.row[3:5] = [b, a]
        either = self.row if move % 2 else self.grid[1]
        return (
            sum(column) + c,
            int(self.row == before),
            int(self.grid[0] != self.grid[1]),
            int(self.row[1:4] == [1, 4, 1]),
            len(self.row + line),
            sum(self.row[::-2]),
            next(index * cell for index, cell in enumerate(reversed(column), 2)),
            total_of(self.grid),
            either[-2] + len(either),
            int(not either) + int(bool(self.row.copy())),
        )


class Rebinding(Probe):
    def reset(self, value):
        self.grid = [[value + column for column in range(3)] for _ in range(2)]

    def compute(self, move):
        if move == 1:
            self.reset(self.code % 4)
        self.grid[0] = self.grid[1][::-1]
        self.row = self.row[1:] + self.row[:1]
        return self.row[0], total_of(self.grid)


class Constants(Probe):
    SIZE = 3
    STEPS = [(0, 1), (1, -1)]

    def __init__(self):
        self.links = [[1, 2], [0], []]
        self.name = "never read by the rules"

    @staticmethod
    def double(number):
        return 2 * number

    @property
    def first(self):
        return self.row[0]

    def compute(self, move):
        directions = [(0, 1), (1, 0), (1, 1)]
        return (
            sum(NEIGHBOURS[move % 4]) + sum(UNEVEN[move % 3]) + LONG[self.code % 40],
            int(WEIGHTS[move % 3] * 4) + int(move in CORNERS) + TABLE[move % 3, 1],
            sum(a - b for a, b in self.STEPS) + Constants.SIZE + outply.CHANCE,
            self.double(self.first) + other(self.turn) + other(0, offset=move),
            len(self.links[move % 3]) + sum(a * move + b for a, b in directions),
            int((0, move, 2) in LINES),
        )


class Widening(Probe):
    score: float = 0
    flag: bool = False
    shares: list[float] = [0, 0]
    spot: tuple[int, int] = (0, 0)

    def compute(self, move):
        self.score += move / 4
        self.flag = move
        self.shares[self.turn] = self.score / 2
        self.spot = (move, self.spot[0])
        return self.score, float(self.flag), sum(self.shares), min(float("inf"), self.spot[1])


class Arrays(Probe):
    size: Final[int] = 3

    def __init__(self):
        self.board = np.zeros((3, 3), dtype=np.int8)
        self.worth = np.linspace(0, 2, 9).reshape(3, 3)
        self.rare = np.zeros(2, dtype=np.int64)

    def compute(self, move):
        self.board[move % self.size, self.code % 3] = self.turn + 1
        if move == 4:
            self.rare[0] += 1
        filled = np.count_nonzero(self.board)
        return (
            int(filled),
            int(self.worth[move % 3][1] * 4),
            int(self.board[:, 0].sum() + self.rare[0]),
        )


class Functions(Probe):
    def winner(self, move):
        if move > 2:
            return move
        return None

    def compute(self, move):
        factor = move + 1

        def scaled(number):
            return number * factor

        if move > 99:
            raise ValueError(f"no move {move}")
        assert move >= 0, "moves are " + str(move)
        found = self.winner(move)
        return scaled(self.row[0]), flood([False] * 4, move % 4), -1 if found is None else found + 0


def larger_than(row, limit):
    if limit > 3:
        return []
    found = []
    for cell in row:
        if cell > limit:
            found += [cell]
    return found


class EmptyLists(Probe):
    def compute(self, move):
        found = larger_than(self.row, move)
        return sum(found), int(not found), int(found == []), int(larger_than(self.grid[0], 2) != [])


class LongLists(Probe):
    def compute(self, move):
        squares = [cell * cell % 101 for cell in range(50 * move)]
        seen = {0}
        for square in squares:
            seen.add(square)
        nested = [squares[:count] for count in range(45)]
        while len(squares) > 3:
            squares.pop()
        return sum(squares), len(seen), sum(nested[-1]), int(np.ones(move + 1).sum())


class Hashing(Probe):
    def compute(self, move):
        mixed = self.code * 0x9E3779B97F4A7C15 + move
        mixed ^= self.code << 50
        low = (self.code * 6364136223846793005 + 1) % 2**40
        return (mixed & MASK_63) % 997, low % 991, (self.code << 70) & 0xFF, -self.code >> 70


@pytest.mark.parametrize(
    "game",
    [
        Builtins,
        Generators,
        Lists,
        Rebinding,
        Constants,
        Widening,
        Arrays,
        Functions,
        EmptyLists,
        LongLists,
        Hashing,
    ],
)
def test_compiles_and_agrees_with_python(game):
    # The warning that a fallback gives is an error in these tests.
    for depth in (4, 5):
        assert outply.perft(game(), depth) == oracles.perft(game(), depth)


class Appends(Probe):
    def compute(self, move):
        return (move,)

    def moves(self):
        if self.code % 7 == 0:
            return [0]
        found = []
        for move in range(6):
            if self.row[move] % 2:
                found.append(move)
        if not found:
            return [1, 2]
        return found


class Fallback(Appends):
    def moves(self):
        return [move for move in range(6) if self.row[move] == 1] or [5]


class Sorts(Appends):
    def moves(self):
        found = [self.row[0], self.row[1] + 7]
        found.extend(move + 20 for move in range(self.code % 3))
        found.sort(reverse=True)
        return found

    def play(self, move):
        Probe.play(self, move % 6)


class Lazy(Appends):
    def moves(self):
        return (move for move in range(6) if move != self.row[0])


class Pairs(Appends):
    def moves(self):
        for move in range(1 + self.code % 3):
            yield move, self.row[move] > 2

    def play(self, move):
        Probe.play(self, move[0] + move[1])


@pytest.mark.parametrize("game", [Appends, Fallback, Sorts, Lazy, Pairs])
def test_ways_to_write_moves(game):
    assert outply.perft(game(), 6) == oracles.perft(game(), 6)


def test_a_class_without_source_compiles():
    namespace = {"Probe": Probe}
    source = "class Typed(Probe):\n def compute(self, m): return (sum(x > m for x in self.row),)"
    exec(compile(source, "<cell 1>", "exec"), namespace)
    assert outply.perft(namespace["Typed"](), 5) == oracles.perft(namespace["Typed"](), 5)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from 3.14")
def test_a_method_annotated_with_an_undefined_name_compiles():
    namespace = {"Probe": Probe}
    exec("class Hinted(Probe):\n def compute(self, m: Later) -> Never: return (m,)", namespace)
    assert outply.perft(namespace["Hinted"](), 5) == oracles.perft(namespace["Hinted"](), 5)


def test_a_constant_changed_between_calls_is_seen():
    factor = [1]

    class Closure(Probe):
        def compute(self, move):
            return (factor[0] * move,)

    counts = []
    for factor[0] in (1, 2):
        counts.append(oracles.perft(Closure(), 5))
        assert outply.perft(Closure(), 5) == counts[-1]
    assert counts[0] != counts[1]


def test_compiled_lists_are_freed(python):
    program = """
import resource, outply, test_compiler as games
for game in games.Lists, games.Generators, games.EmptyLists, games.Rebinding:
    outply.perft(game(), 2)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for game in games.Lists, games.Generators, games.EmptyLists, games.Rebinding:
    assert outply.perft(game(), 11) > 10**6
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / before)
"""
    pytest.importorskip("resource")
    folders = os.pathsep.join(map(str, Path(__file__).parents[:2]))
    assert float(python("-c", program, PYTHONPATH=folders).stdout) < 1.2
