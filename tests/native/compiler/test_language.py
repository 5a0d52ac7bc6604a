"""The language itself: control flow, functions, classes and exceptions. PYTEST_DONT_REWRITE"""

import contextlib
import copy
import dataclasses
import enum
import functools
import math
from typing import NamedTuple

import pytest
from harness import Trapped, agrees, compiled

NUMBERS = [(-7,), (-1,), (0,), (1,), (2,), (5,), (12,)]
TABLE = [[1, 2], [], [3, None]]
LONG = tuple(range(20))


def test_arithmetic():
    def compute(a, b):
        return a + b, a - b, a * b, a // b, a % b, a / b, -a, abs(a), a < b, a == b, divmod(a, b)

    values = (-7, 0, 3, True, 2.5, -0.5)
    agrees(compute, *[(a, b) for a in values for b in values])


def test_a_class_may_be_called_with_its_type_arguments():
    def compute(n):
        row, table = list[int](), dict[int, list[int]]()
        row.append(n)
        table[n] = list[int](range(n))
        return row, table

    agrees(compute, *NUMBERS)


def test_bits():
    def compute(a, b):
        return a & b, a | b, a ^ b, ~a, a >> b, a << b % 8, a**2, a // 4, a % 8, a.bit_length()

    agrees(compute, (5, 3), (-9, 70), (0, 0), (7, -1))


def test_loops_and_comprehensions():
    def compute(n):
        total, found = 0, None
        for row in TABLE:
            for cell in row:
                if cell is None:
                    continue
                total += cell * n
        while total > 10:
            total -= 7
            if total == 16:
                break
        else:
            found = [x * y for x in range(n) for y in LONG[:3] if x != y]
        return total, found, [(i, a, b) for i, (a, b) in enumerate(zip(range(n, 9), LONG[::-2]))]  # noqa: B905

    agrees(compute, *NUMBERS)


def test_lists():
    def compute(n):
        row = [3, 1, 4, 1, 5] + [n] * 2
        grid = [row, row[:], []]
        grid[0].append(9)
        grid[1][1:3] = range(n)
        grid.insert(n, [n])
        del grid[0][::2]
        first, *rest, last = sorted(row, key=lambda x: -x % 4, reverse=n > 0) + [0, 0]  # noqa: RUF005
        return grid, first, rest, last, max(row), min(row, key=abs), row.pop(n), row < grid[1]

    agrees(compute, *NUMBERS)


def test_tuples():
    def compute(n):
        path = ()
        for step in range(n):
            path += ((step, n),)
        pair = n, "x"
        return path, path[1:], (*pair, 1), path == ((0, 1),), pair < (2, "x"), (1, 2, 3)[n]

    agrees(compute, *NUMBERS)


def countdown(n):
    if n > 0:
        yield n
        yield from countdown(n - 1)


def test_generators():
    def compute(n):
        rest = countdown(n)
        first = next(rest, None)
        odd = filter(None, map(lambda x: x % 2, rest))  # noqa: C417
        return first, list(odd), list(rest), sum(x * n for x in reversed(range(4))), next(rest)

    agrees(lambda n: compute(n) if n == 12 else list(countdown(n)), *NUMBERS)


def scaled(value, factor=2, *more, offset=0):
    return value * factor + sum(more) + offset


@functools.cache
def square(value):
    return value * value


def test_calls_and_closures():
    def compute(n):
        count = 0

        def bump(by=n):
            nonlocal count
            count += by
            return count

        adders = [lambda x, k=k: x + k + n for k in range(3)]
        given = [n, 3]
        return (
            [bump(), bump(2), count, square(n)],
            [add(1) for add in adders],
            [scaled(n), scaled(1, 2, 3, 4), divmod(*given), scaled(n, *(1, 2), offset=n)],
        )

    agrees(compute, *NUMBERS)


class Colour(enum.Enum):
    WHITE = 1
    BLACK = 2

    @property
    def other(self):
        return Colour(3 - self.value)


class Rank(enum.IntEnum):
    PAWN = 1
    KING = 5


class Piece:
    worth = 1

    def __init__(self, colour):
        self.colour = colour

    def reach(self):
        return self.worth

    @classmethod
    def white(cls):
        return cls(Colour.WHITE)

    def __eq__(self, other):
        return isinstance(other, Piece) and self.colour == other.colour


class King(Piece):
    worth = 9

    def __init__(self, colour):
        super().__init__(colour)
        self.moved = False

    def reach(self):
        return super().reach() + self.moved


class Board:
    def __init__(self, cells):
        self.cells = cells

    def __getitem__(self, at):
        return self.cells[at]

    def __iter__(self):
        return (cell for cell in self.cells if cell)

    def __call__(self):
        return len(self.cells)


def test_objects():
    def compute(n):
        king = King.white()
        board = Board([Piece(Colour.BLACK), None, king, king])
        twin = copy.deepcopy(board)
        twin[2].moved = True
        board[0].worth = n
        return (
            [piece.reach() for piece in board] + [piece.reach() for piece in twin],
            [board[0] == king, board[2] != twin[3], twin[2] is twin[3], board[2] is twin[2]],
            [hasattr(piece, "moved") for piece in board],
            (board(), king.colour.other, type(board[n % 4]) is King, Rank.KING * n, board[n]),
        )

    agrees(compute, *NUMBERS)


class Point(NamedTuple):
    row: int
    column: int = 0

    def shifted(self, by):
        return self._replace(row=self.row + by)


@dataclasses.dataclass(frozen=True, order=True)
class Step:
    start: Point
    length: int = 1


def test_records():
    def compute(n):
        step = Step(Point(n).shifted(2))
        longer = dataclasses.replace(step, length=n)
        return step, longer, step == longer, step < longer, step.start == (3, 0), [*step.start]

    agrees(compute, *NUMBERS)


class Illegal(ValueError):
    pass


class Undo:
    def __init__(self, log):
        self.log = log

    def __enter__(self):
        return self.log

    def __exit__(self, kind, error, traceback):
        self.log.append(kind is None)
        return len(self.log) > 1


def test_exceptions():
    def compute(n):
        log = []
        try:
            try:
                if n == 1:
                    raise Illegal("one")
                log.append(10 // n)
                log.append(TABLE[n])
            except IndexError:
                log.append("index")
                if n > 9:
                    raise
            else:
                log.append("fine")
            finally:
                log.append("finally")
        except (ValueError, ZeroDivisionError):
            log.append("outer")
        with Undo(log) as same:
            assert n != 2
            same.append(0)
        return log

    agrees(compute, *NUMBERS)


def test_match():
    def compute(value):
        match value:
            case None:
                return 0
            case Point(row, column=2):
                return row
            case (first, *rest) if rest:
                return first + len(rest)
            case int(number) | float(number):
                return number
        return -1

    agrees(compute, (None,), (Point(4, 2),), (Point(4, 3),), ([1, 2, 3],), ([],), (7,), (0.5,))


def test_a_variable_may_change_its_type():
    def compute(n):
        best = -math.inf
        for value in range(n):
            best = max(best, value)
        return best, n and (n > 2 or None)

    agrees(compute, *NUMBERS)


def endless(n):
    return 1 + endless(n + 1) * endless(n)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda n: n << 2000, "1,023 bits"),
        (lambda n: TABLE[0].append(n), "changes a constant"),
        (lambda n: print(n), "calls print"),
        (lambda n: [0] * (n << 40), "64 MiB"),
        (lambda n: None + n, "TypeError"),
    ],
)
def test_what_cannot_be_done_traps(function, reason):
    native = compiled(lambda n: function(n) if n > 0 else n, (0,))
    assert native(0) == 0
    with pytest.raises(Trapped, match=reason):
        native(5)


@functools.cache
def grundy(heap):
    """Of Kayles, which takes for ever without the cache."""
    found = {grundy(a) ^ grundy(heap - pins - a) for pins in (1, 2) for a in range(heap - pins + 1)}
    return next(value for value in range(heap + 2) if value not in found)


@functools.lru_cache(maxsize=None)  # noqa: UP033
def rows_of(size):
    return [(row, row + 1) for row in range(size)]


def test_cached_functions():
    agrees(lambda n: (grundy(n), rows_of(3)[n % 3], rows_of(n % 5)), (0,), (7,), (70,), (71,))


class Quiet:
    def __enter__(self):
        return 5

    def __exit__(self, kind, error, trace):
        return kind is KeyError or (kind is not None and isinstance(error, ArithmeticError))


@contextlib.contextmanager
def trying(row, at):
    row[at] += 1
    try:
        yield row[at]
    finally:
        row[at] -= 1


def items_at(row, places):
    for place in places:
        try:
            yield row[place]
        except (IndexError, KeyError):
            continue


@dataclasses.dataclass
class Bag:
    items: list = dataclasses.field(default_factory=list)

    @functools.cached_property
    def size(self):
        return len(self.items)


def test_contexts_imports_and_factories():
    def run(n):
        import math
        from copy import deepcopy

        row, bag = [1, 2, 3], Bag()
        with Quiet() as five:
            row.append([{1: 2}[n], 6 // (n - 1), row[n]][0] if n != 4 else row[five])
        with contextlib.suppress(IndexError, ValueError):
            row[n + 2] = 9
        with trying(row, 0) as raised:
            bag.items += deepcopy(row)
        blank = Bag.__new__(Bag)
        blank.items = [bag.size]
        bag.items.append(math.gcd(n, 6))
        return (
            raised,
            row,
            bag.size,
            blank,
            list(items_at(row, (n, 9, 0))),
            isinstance(n, int | str),
        )

    agrees(run, (0,), (1,), (2,), (4,))


def test_a_generator_that_python_would_clean_up_after_traps():
    def marking(row):
        try:
            yield 1
        finally:
            row.append(2)

    with pytest.raises(Trapped, match="finally"):
        compiled(lambda row: (next(marking(row)), row), ([1],))([1])


@pytest.mark.parametrize("make_copy", [copy.copy, copy.deepcopy])
def test_what_python_cannot_copy_is_not_copied(make_copy):
    def run(n):
        return len(list(make_copy((n for _ in "ab") if n else {n: 1}.keys())))

    native = compiled(run, (0,))
    for n in (0, 1):
        with pytest.raises(TypeError):
            run(n)
        with pytest.raises(Trapped, match="cop"):
            native(n)
