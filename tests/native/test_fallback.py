"""What does not compile gives one warning, with its line, and Python's own answer."""

import enum
import inspect
import warnings
from typing import Final

import oracles
import pytest
from test_compiler import Probe

import outply

CALLS = [0]


class Strings(Probe):
    word: str = ""

    def compute(self, move):
        self.word += "ab"[move % 2]  # here
        return (len(self.word),)


class Dict(Probe):
    def compute(self, move):
        return ({move: 5}.get(1, 0),)  # here


class GainsKey(Probe):
    seen: dict = {0: 1}

    def compute(self, move):
        self.seen[move] = 1  # here
        return (len(self.seen),)


class Growing(Probe):
    log: list[int] = []

    def compute(self, move):
        self.log.extend([move] * 600)  # here
        return (len(self.log),)


class GainsRows(Probe):
    def compute(self, move):
        self.grid.append([move] * 3)  # here
        return (len(self.grid),)


class Undeclared(Probe):
    def compute(self, move):
        self.last = move  # here
        return (self.last,)


class BecomesNone(Probe):
    last: float = 0.5

    def compute(self, move):
        self.last = None  # here
        return (move,)


class WritesGlobal(Probe):
    def compute(self, move):
        CALLS[0] += 1  # here
        return (move,)


class Prints(Probe):
    def compute(self, move):
        if move > 99:
            print(move)  # here
        return (move,)


class Catches(Probe):
    def compute(self, move):
        try:
            return (self.row[move + 3],)  # here
        except IndexError:
            return (0,)


class KeepsOldList(Probe):
    def compute(self, move):
        old = self.row
        self.row = [move] * 6  # here
        return (old[0],)


class CallerKeepsOldList(Probe):
    def wipe(self):
        self.grid = [[0] * 3 for _ in range(2)]

    def compute(self, move):
        old = self.grid[0]
        self.wipe()  # here
        return (sum(old),)


class KeepsNewList(Probe):
    def compute(self, move):
        new = self.row[:]
        self.row = new  # here
        new[0] = move
        return (self.row[0],)


class SwapsRows(Probe):
    def compute(self, move):
        self.grid[0], self.grid[1] = self.grid[1], self.grid[0]  # here
        return (sum(self.grid[0]),)


class SharedRows(Probe):
    rows: list[list[int]] = [[0] * 2] * 2

    def compute(self, move):
        self.rows[0][0] += move  # here
        return (self.rows[1][0],)


class Overflows(Probe):
    def compute(self, move):
        return ((self.code * 2**61 + move) // 3 % 101,)  # here


class UnsignedHash(Probe):
    def compute(self, move):
        mixed = (self.code * 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
        return (mixed >> 57,)  # here


class ChangesGathered(Probe):
    def compute(self, move):
        lines = self.grid + [[move] * 3]  # noqa: RUF005
        lines[0][0] = 7  # here
        return (sum(self.grid[0]),)


class AsksIsTrue(Probe):
    def compute(self, move):
        return (move is True,)  # here


class MixedMoves(Probe):
    def moves(self):
        yield 1
        yield 2, 3  # here

    def play(self, move):
        Probe.play(self, 1 if move == 1 else 2)

    def compute(self, move):
        return (move,)


class DeepRecursion(Probe):
    def down(self, levels):
        return 0 if levels == 0 else 1 + self.down(levels - 1)

    def compute(self, move):
        return (sum(map(self.down, [move])),)  # here


class ChangesFinal(Probe):
    marks: Final[list[int]] = [0, 0]

    def compute(self, move):
        self.marks[0] += move  # here
        return (self.marks[0],)


class ComparesIdentity(Probe):
    def compute(self, move):
        self.grid[0][:] = self.grid[1]
        return (int(self.grid[0] is self.grid[1]),)  # here


class HoldingGenerator(Probe):
    def sums(self, move):
        for item in self.row[move:]:
            yield item + self.code

    def compute(self, move):
        for item in self.sums(move):
            self.code = item % 11  # here
        return (move,)


class YieldsThenUndoes(Probe):
    def trials(self):  # here
        row = self.row[:]
        for place in range(3):
            row[place] += 1
            yield row
            row[place] -= 1

    def compute(self, move):
        return (sum(sum(row) for row in self.trials()),)


class AssignsSharedRows(Probe):
    def compute(self, move):
        self.grid = [[0] * 3] * 2  # here
        self.grid[0][0] = 1
        return (self.grid[1][0],)


class Side(enum.IntEnum):
    LEFT, RIGHT = range(2)


class AsksIsMember(Probe):
    def compute(self, move):
        return (move is Side.LEFT,)  # here


class WritesAheadOfZip(Probe):
    def compute(self, move):
        total = 0
        for column in zip(*self.grid[:]):  # noqa: B905
            total += column[0]
            self.row[0] = total % 9  # here
        return (total,)


REFUSED = [
    (YieldsThenUndoes, "yields lists"),
    (AssignsSharedRows, "two places"),
    (AsksIsMember, "Use =="),
    (WritesAheadOfZip, "zip(*rows)"),
    (ChangesFinal, "marks"),
    (ComparesIdentity, "cannot do"),
    (HoldingGenerator, "return a list"),
    (Strings, "string"),
    (Dict, "dict"),
    (GainsKey, "gains a key"),
    (Growing, "outgrows 1,024"),
    (GainsRows, "whole lists"),
    (ChangesGathered, "part of a field"),
    (AsksIsTrue, "Use =="),
    (Undeclared, "annotation"),
    (BecomesNone, "one kind"),
    (WritesGlobal, "all states share"),
    (Prints, "print"),
    (Catches, "try"),
    (KeepsOldList, "another name"),
    (CallerKeepsOldList, "another name"),
    (KeepsNewList, "another name"),
    (SwapsRows, "in place"),
    (SharedRows, "two places"),
    (Overflows, "63 bits"),
    (UnsignedHash, "63 bits"),
    (MixedMoves, "differ in shape"),
    (DeepRecursion, "map"),
]


@pytest.mark.parametrize(("game", "words"), REFUSED, ids=[game.__name__ for game, _ in REFUSED])
def test_warns_once_with_the_line_and_gives_pythons_answer(game, words):
    lines, first = inspect.getsourcelines(game)
    line = first + next(index for index, text in enumerate(lines) if "# here" in text)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for depth in (3, 4):
            assert outply.perft(game(), depth) == oracles.perft(game(), depth)
    (warning,) = caught
    assert warning.category is outply.InterpretedWarning
    assert warning.filename == __file__
    assert f'test_fallback.py", line {line}\n' in str(warning.message)
    assert words in str(warning.message)


class Colour(enum.Enum):
    RED, BLUE = range(2)


class Pile:
    def __init__(self, size):
        self.size = size


class Objects(outply.Game):
    """Nothing in this state is hashable or a number."""

    def __init__(self):
        self.piles = {"left": Pile(2), "right": Pile(4)}
        self.last = {Colour.RED}

    def moves(self):
        return [f"{name} {n}" for name, pile in self.piles.items() for n in range(1, pile.size + 1)]

    def play(self, move):
        name, count = move.split()
        self.piles[name].size -= int(count)
        self.last = {Colour(self.turn)}
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.moves()

    def utility(self):
        return 1 if Colour.RED in self.last else -1


def test_objects_are_searched_in_the_interpreter():
    with pytest.warns(outply.InterpretedWarning, match="field 'piles'"):
        result = outply.solve(Objects())
    assert (result.move, result.exact, result.compiled) == ("right 2", True, False)
    assert (result.value, result.plies) == oracles.value_and_plies(oracles.minimax(Objects()))


def test_a_board_without_an_annotation_is_an_error():
    class Shared(outply.Game):
        board = [0, 0, 0]

        def moves(self):
            return [cell for cell in range(3) if not self.board[cell]]

        def play(self, move):
            self.board[move] = 1

        def is_over(self):
            return all(self.board)

        def utility(self):
            return 0

    with pytest.raises(outply.RulesError, match="'board', which has no annotation"):
        outply.perft(Shared(), 3)
