"""Strings, None, enums, records, dicts and lists that grow mean what they mean in Python."""

import dataclasses
import enum
import random
from typing import NamedTuple

import oracles
import pytest
from inputs import DOZEN
from test_compiler import Probe

import outply

WORDS = ["", "a", "ab", "B", " ", None]
POINTS = {"a": 1, "B": -2, None: 4}
BY_CELL = {(0, 1): [1, 2], (2, 3): [], (-5, 1 << 40): [7]}


class Way(enum.Enum):
    UP = (-1, 0)
    RIGHT = (0, 1)
    DOWN = (1, 0)

    def turned(self):
        return Way.RIGHT if self is Way.UP else Way.DOWN if self is Way.RIGHT else Way.UP


class Mark(enum.StrEnum):
    X = "x"
    NONE = ""


class Spot(NamedTuple):
    row: int
    column: int = 3


@dataclasses.dataclass
class Piece:
    owner: str
    size: int
    crowned: bool = False

    @property
    def worth(self):
        return self.size * (2 if self.crowned else 1)


class Strings(Probe):
    word: str = "a"

    def pick(self, move, fallback="ab"):
        return WORDS[(move + self.code) % 6] or fallback

    def compute(self, move):
        word = WORDS[(self.code + move) % 6]
        self.word = self.pick(move)
        return [
            *(int(bool(word)), int(not word), int(word is None), int(word == "a"), int(word != 0)),
            *(
                len(self.word),
                int(self.word in "xaby"),
                int("b" in self.word),
                "aB b".find(self.word),
            ),
            *(int(self.word[-1].upper() == "B"), int(self.word.isspace()), WORDS.index(word)),
            *(sum(letter == "a" for letter in self.word), int(word in ("a", None, 3))),
            *(POINTS.get(word, 9), int(word in POINTS), len(POINTS), int(POINTS.get(word) is None)),
            *(int((word, move) == ("a", 1)), int(word == (1, 2)), int([word] != ["B"])),
        ]


class Nones(Probe):
    last: int | None = None
    where: tuple | None = None
    cells: list = [None, 0, None]

    def find(self, move):
        for place, item in enumerate(self.row):
            if item == move:
                return place
        return None

    def compute(self, move):
        found, local = self.find(move), [None] * 2
        local[move % 2] = found
        before = self.where
        self.cells[move % 3], self.last = self.last, found
        self.where = None if move == 1 else (move, self.code % 2)
        scaled = self.row[self.last] * 3 - self.last if self.last is not None else -1
        default, second = int(found or 7), before[1] if before else 5
        return [
            *(int(found == 2), int(found != self.cells[0]), int(bool(found)), default),
            *(self.cells.count(None), local.count(0), int(self.cells[:2] == local)),
            scaled,
            *(int(before == self.where), int(before != (0, 1)), second),
        ]


class Enums(Probe):
    way: Way = Way.UP

    def compute(self, move):
        self.way = self.way.turned() if move else Way((1, 0))
        down, across = self.way.value
        return [
            down,
            across,
            len(Way),
            int(self.way.name == "UP"),
            list(Way).index(self.way),
            int(bool(self.way)),
        ]


class TextEnums(Probe):
    mark: Mark = Mark.NONE

    def compute(self, move):
        self.mark = Mark.X if move % 2 else Mark.NONE
        return [int(self.mark == "x"), int(bool(self.mark)), len(self.mark.value)]


class Records(Probe):
    pieces: list = [Piece("a", 2), None]

    def compute(self, move):
        old = self.pieces[move % 2]
        self.pieces[self.code % 2] = Piece("B", size=move, crowned=move > 1) if move else None
        spot = Spot(move)
        return [
            *(old.worth if old else -1, int(old == Piece("B", 1)), self.pieces.count(None)),
            *(spot.column, spot[0], int(spot == (1, 3)), int(old in self.pieces)),
        ]


@dataclasses.dataclass(frozen=True)
class Cell:
    row: int
    column: int


@dataclasses.dataclass(frozen=True)
class Step:
    row: int
    column: int


class UnlikeRecords(Probe):
    def compute(self, move):
        cell = Cell(move, 0)
        same = cell == (1, 0), cell in [(1, 0), (2, 0)], cell == Step(1, 0), cell == Cell(1, 0)
        return [int(each) for each in same]


class Sets(Probe):
    def compute(self, move):
        seen, word = set(), WORDS[move % 5]
        for item in self.row:
            seen.add(item % 3)
        columns = zip(*self.grid)  # noqa: B905
        first, second = any(c[0] > 0 for c in columns), any(c[0] > 0 for c in columns)
        for column in zip(*self.grid):  # noqa: B905
            self.grid[0][2] = (self.grid[0][2] + column[0] + 1) % 9
        lines = self.grid[:]
        lines.append([move, 1])
        return [
            len(seen),
            int(word in {"a", "B"}),
            len({word, "a", " "}),
            first + 2 * second,
            lines[-1][0] + lines[0][1],
            ord("ab"[move % 2]),
        ]


class Dicts(Probe):
    hands: dict = {"a": [1], "B": []}
    scores: dict = {1: 0, -1: 0}

    def compute(self, move):
        self.hands["a" if move % 2 else "B"].append(move)
        self.scores[1 - 2 * self.turn] += move
        return [
            *(sum(len(hand) for hand in self.hands.values()), max(self.scores.values())),
            *(sum(key * score for key, score in self.scores.items()), sum(self.scores)),
            sum(BY_CELL[move, move + 1]) if (move, move + 1) in BY_CELL else 11,
        ]


class Growing(Probe):
    hand: list[int] = [1, 2, 3]
    pairs: list = []

    def compute(self, move):
        hand, choice = self.hand, (self.code + move) % 9
        if choice == 0 or len(hand) < 2:
            hand.extend((move, 4))
        elif choice == 1:
            hand.insert(move - 3, hand.pop() + 1)
        elif choice == 2:
            hand.remove(hand[-1])
        elif choice == 3:
            del hand[::2]
        elif choice == 4:
            hand[1:2] = [move] * move
        elif choice == 5:
            hand.sort(reverse=True)
        elif choice == 6:
            hand.reverse()
        elif choice == 7:
            for card in hand:
                if card % 2:
                    hand.remove(card)
        else:
            self.pairs.clear()
        self.pairs += [(move, choice)]
        return [*hand, len(hand), len(self.pairs), self.pairs[0][1]]


class Rebuilt(Probe):
    hand: list[int] = [1, 2, 3]
    played: tuple = ()
    rows: tuple = ((0,) * 5,) * 4

    def compute(self, move):
        self.hand = [card for card in self.hand if card != move] + [move] * (move == 0)
        self.played += (move,)
        row = list(self.rows[move % 4])
        row[self.code % 5] = move
        self.rows = self.rows[: move % 4] + (tuple(row),) + self.rows[move % 4 + 1 :]  # noqa: RUF005
        same = self.played[-2:] == (1, 1), self.played[:1] == [1], self.played == ()
        return [len(self.hand), sum(self.played), sum(same), sum(row[1] for row in self.rows)]


class Gathered(Probe):
    def lines(self):
        yield self.grid[0]
        yield self.row[:3]

    def compute(self, move):
        lines = self.grid + [list(column) for column in zip(*self.grid)]  # noqa: B905
        self.grid[1][0] = move + 20
        return [
            *(sum(line) + len(set(line)) for line in lines),
            max(line[-1] for line in self.lines()),
        ]


class RareChanges(Probe):
    """Random play sees neither the None nor the append."""

    last: int = 0
    notes: list[int] = []

    def is_over(self):
        return len(self.notes) > 40

    def moves(self):
        return range(900) if self.code == 1 else range(2 + self.code % 2)

    def play(self, move):
        if move == 777:
            self.notes.extend(range(30))
            self.last = None
        self.code = 2 + (len(self.notes) == 30 and self.last is None)


@pytest.mark.parametrize(
    "game",
    [
        Strings,
        Nones,
        Enums,
        TextEnums,
        Records,
        UnlikeRecords,
        Sets,
        Dicts,
        Growing,
        Rebuilt,
        Gathered,
        RareChanges,
    ],
)
def test_it_compiles_and_means_the_same(game):
    depth = 3 if game is RareChanges else 6
    assert outply.perft(game(), depth) == oracles.perft(game(), depth)


@pytest.mark.parametrize("name", DOZEN, ids=lambda name: name.rpartition("/")[2])
def test_a_newcomers_game_compiles_once_and_agrees_with_plain_minimax(name, monkeypatch):
    from outply.native.compiler import driver

    state, chooser = outply.load(name), random.Random(1)
    engine = outply.Engine(depth=2)
    assert engine.search(state).compiled
    monkeypatch.setattr(driver, "compile_program", lambda *_: pytest.fail("compiled again"))
    for _ in range(2):
        later = state
        while not later.is_over():
            outcomes, result = oracles.move_outcomes(later, 2), engine.search(later)
            best = oracles.minimax(later, 2)
            assert result.compiled and outcomes[result.move] == best
            assert (result.value, result.plies) == oracles.value_and_plies(best)
            later = later.after(chooser.choice(list(outcomes)))


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        ("RED = 1", "RED = 5", 35),
        ("return self.value", "return self.value + 100", 131),
        ("{Colour.RED: 10", "{Colour.RED: 50", 71),
        ("return 20", "return 900", 911),
    ],
)
def test_edited_enums_dicts_and_base_classes_never_run_stale(old, new, value, write):
    rules = """
        import enum, outply
        class Colour(enum.Enum):
            RED = 1
            def worth(self):
                return self.value
        BONUS = {Colour.RED: 10}
        class Base(outply.Game):
            colour: object = None
            def moves(self):
                return [Colour.RED]
            def play(self, move):
                self.colour = move
            def is_over(self):
                return self.colour is not None
            def utility(self):
                return 20
        class Paint(Base):
            def utility(self):
                return super().utility() + BONUS[self.colour] + self.colour.worth()
    """
    for text, expected in ((rules, 31), (rules.replace(old, new), value)):
        result = outply.search(outply.load(f"{write('paint.py', text)}:Paint"), depth=1)
        assert (result.value, result.compiled, result.move.name) == (expected, True, "RED")


def test_strings_that_only_the_state_holds(write, monkeypatch):
    from outply.native.compiler import driver

    rules = """
        import outply
        class Cards(outply.Game):
            def __init__(self):
                self.hand = [rank + "H" for rank in "789"] + ["joker"]
                self.title = "unread"
            def moves(self):
                return self.hand[:]
            def play(self, card):
                self.hand.remove(card)
                self.turn = 1 - self.turn
            def is_over(self):
                return len(self.hand) == 1
            def utility(self):
                return 5 if self.hand[0] == "joker" else -len(self.hand[0])
    """
    assert outply.search(outply.load(write("cards.py", rules)), depth=3).value == -2
    monkeypatch.setattr(driver, "compile_program", lambda *_: pytest.fail("compiled again"))
    edited = rules.replace("unread", "A").replace('"789"', '"9"')
    result = outply.search(outply.load(write("cards.py", edited)), depth=3)
    assert (result.value, result.move, result.compiled) == (5, "9H", True)
