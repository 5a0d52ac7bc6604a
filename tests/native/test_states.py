"""States that grow, share their parts or change their types compile, and play as in Python."""

import enum
import heapq

import oracles
import pytest
from test_compiler import Probe

import outply


class Strings(Probe):
    word: str = ""

    def compute(self, move):
        self.word += "ab"[move % 2]
        return (len(self.word),)


class Dict(Probe):
    def compute(self, move):
        return ({move: 5}.get(1, 0),)


class GainsKey(Probe):
    seen: dict = {0: 1}

    def compute(self, move):
        self.seen[move] = 1
        return (len(self.seen),)


class Growing(Probe):
    log: list[int] = []

    def compute(self, move):
        self.log.extend([move] * 600)
        return (len(self.log),)


class GainsRows(Probe):
    def compute(self, move):
        self.grid.append([move] * 3)
        return (len(self.grid),)


class Undeclared(Probe):
    def compute(self, move):
        self.last = move
        return (self.last,)


class Forgets(Probe):
    def compute(self, move):
        if not hasattr(self, "note"):
            self.note = move
            return (5,)
        note = self.note
        del self.note
        return (note,)


class BecomesNone(Probe):
    last: float = 0.5

    def compute(self, move):
        self.last = None
        return (move,)


class Prints(Probe):
    def compute(self, move):
        if move > 99:
            print(move)
        return (move,)


class Catches(Probe):
    def compute(self, move):
        try:
            return (self.row[move + 3],)
        except IndexError:
            return (0,)


class KeepsOldList(Probe):
    def compute(self, move):
        old = self.row
        self.row = [move] * 6
        return (old[0],)


class CallerKeepsOldList(Probe):
    def wipe(self):
        self.grid = [[0] * 3 for _ in range(2)]

    def compute(self, move):
        old = self.grid[0]
        self.wipe()
        return (sum(old),)


class KeepsNewList(Probe):
    def compute(self, move):
        new = self.row[:]
        self.row = new
        new[0] = move
        return (self.row[0],)


class SwapsRows(Probe):
    def compute(self, move):
        self.grid[0], self.grid[1] = self.grid[1], self.grid[0]
        return (sum(self.grid[0]),)


class SharedRows(Probe):
    rows: list[list[int]] = [[0] * 2] * 2

    def compute(self, move):
        self.rows[0][0] += move
        return (self.rows[1][0],)


class Overflows(Probe):
    def compute(self, move):
        return ((self.code * 2**61 + move) // 3 % 101,)


class UnsignedHash(Probe):
    def compute(self, move):
        mixed = (self.code * 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
        return (mixed >> 57,)


class ChangesGathered(Probe):
    def compute(self, move):
        lines = self.grid + [[move] * 3]  # noqa: RUF005
        lines[0][0] = 7
        return (sum(self.grid[0]),)


class AsksIsTrue(Probe):
    def compute(self, move):
        return (move is True,)


class MixedMoves(Probe):
    def moves(self):
        yield 1
        yield 2, 3

    def play(self, move):
        Probe.play(self, 1 if move == 1 else 2)

    def compute(self, move):
        return (move,)


class DeepRecursion(Probe):
    def down(self, levels):
        return 0 if levels == 0 else 1 + self.down(levels - 1)

    def compute(self, move):
        return (sum(map(self.down, [move])),)


class ComparesIdentity(Probe):
    def compute(self, move):
        self.grid[0][:] = self.grid[1]
        return (int(self.grid[0] is self.grid[1]),)


class HoldingGenerator(Probe):
    def sums(self, move):
        for item in self.row[move:]:
            yield item + self.code

    def compute(self, move):
        for item in self.sums(move):
            self.code = item % 11
        return (move,)


class YieldsThenUndoes(Probe):
    def trials(self):
        row = self.row[:]
        for place in range(3):
            row[place] += 1
            yield row
            row[place] -= 1

    def compute(self, move):
        return (sum(sum(row) for row in self.trials()),)


class AssignsSharedRows(Probe):
    def compute(self, move):
        self.grid = [[0] * 3] * 2
        self.grid[0][0] = 1
        return (self.grid[1][0],)


class Side(enum.IntEnum):
    LEFT, RIGHT = range(2)


class AsksIsMember(Probe):
    def compute(self, move):
        return (move is Side.LEFT,)


class WritesAheadOfZip(Probe):
    def compute(self, move):
        total = 0
        for column in zip(*self.grid[:]):  # noqa: B905
            total += column[0]
            self.row[0] = total % 9
        return (total,)


@pytest.mark.parametrize("game", [x for x in Probe.__subclasses__() if x.__module__ == __name__])
def test_it_compiles_and_counts_as_python_does(game):
    assert outply.perft(game(), 4) == oracles.perft(game(), 4)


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


def test_a_state_of_objects_is_solved():
    result = outply.solve(Objects())
    assert (result.move, result.exact, result.compiled) == ("right 2", True, True)
    assert (result.value, result.plies) == oracles.value_and_plies(oracles.minimax(Objects()))


class Bonus(outply.Game):
    """The first move wins 1, so a search that trusts too small a range stops there."""

    prize: int = 0
    scores: list[int] = [0]

    def moves(self):
        return [0, 1]

    def is_over(self):
        return self.turn == 1

    def utility(self):
        return self.prize if self.prize else self.scores[-1]


@pytest.mark.filterwarnings("ignore::outply.InterpretedWarning")
@pytest.mark.parametrize(
    "line",
    [
        "setattr(self, 'prize', 9)",
        "vars(self)['prize'] = 9",
        "heapq.heapreplace(self.scores, 9)",
        "self.scores.__setitem__(0, 9)",
        "f'{move / 3}', self.scores.append(9)",
    ],
)
def test_a_change_that_is_no_assignment_widens_the_range_of_utilities(line):
    members = {"heapq": heapq}
    exec(f"def play(self, move):\n self.turn = 1\n if move: {line}\n else: self.prize = 1", members)
    assert outply.solve(type("Hidden", (Bonus,), {"play": members["play"]})()).value == 9


def test_a_long_shift_is_right_without_checks():
    class Shifts(Probe):
        runtime_checks = False

        def compute(self, move):
            return self.code >> 62 + move, -self.code >> 62 + move, (1 << 62 + 2 * move) & 255

    assert outply.perft(Shifts(), 5) == oracles.perft(Shifts(), 5)
