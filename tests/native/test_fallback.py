"""What does not compile gives one warning, with its line, and Python's own answer."""

import fractions
import inspect
import re
import warnings

import oracles
import pytest
from test_compiler import Probe

import outply


class Prints(Probe):
    def compute(self, move):
        print(move)  # here
        return (move,)


class Searches(Probe):
    def compute(self, move):
        return (len(re.findall("1", str(self.code))),)  # here


class HoldsAFraction(Probe):
    share: fractions.Fraction = fractions.Fraction(1, 3)

    def compute(self, move):
        return (self.share * move,)  # here


class Row(list):
    pass


class Subclasses(Probe):
    def __init__(self):
        self.extra = Row([1, 2])

    def compute(self, move):
        return (self.extra[move % 2],)  # here


class Overflows(Probe):
    def compute(self, move):
        return ((self.code << 1500) % 101,)  # here


class HashesText(Probe):
    def compute(self, move):
        return (hash(str(move)) % 5,)  # here


class PicksAString(Probe):
    def compute(self, move):
        return (len(next(iter({"a", "bb", "ccc"}))),)  # here


class Imports(Probe):
    def compute(self, move):
        import os  # here

        return (len(os.sep) * move,)


REFUSED = [
    (Prints, "it calls print()"),
    (Searches, "it calls re.findall()"),
    (HoldsAFraction, "a value of class Fraction"),
    (Subclasses, "a value of class Row, a subclass of list"),
    (Overflows, "outgrows 1,023 bits"),
    (HashesText, "takes hash()"),
    (PicksAString, "order of a set"),
    (Imports, "at the top of the file"),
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


def test_every_blocker_is_named_with_its_line_and_remedy():
    class Several(Probe):
        def compute(self, move):
            print(move)
            for part in [fractions.Fraction(move, 3)]:
                if part > 1:
                    return (len(re.findall("1", "11")),)
            return ()

        def is_over(self):
            return str(self.code).encode() == 1

    with pytest.warns(outply.InterpretedWarning) as caught:
        outply.perft(Several(), 2)
    lines = str(caught[0].message).splitlines()
    assert [line.split("(")[0].strip() for line in lines[2::4]] == [
        "print",
        "for part in [fractions.Fraction",
        "return",
        "return str",
    ]
    assert "calls fractions.Fraction()" in lines[4] and "calls re.findall()" in lines[8]
    assert "print only on a path" in lines[3]


def test_a_state_that_grows_without_end_meets_a_limit():
    class Doubling(Probe):
        def compute(self, move):
            self.row += self.row * 15
            return ()

        def moves(self):
            return [0]

        def is_over(self):
            return len(self.row) > 100_000

    with pytest.warns(outply.InterpretedWarning, match="grows beyond 1 MiB"):
        assert outply.solve(Doubling()).value == 0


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


def test_a_fault_in_the_compiler_falls_back(monkeypatch):
    class Unlucky(Probe):
        def compute(self, move):
            return (move + 41,)

    def fail(*_):
        raise KeyError("lost")

    monkeypatch.setattr("outply.native.compiler.driver.compile_program", fail)
    with pytest.warns(outply.InterpretedWarning, match="the compiler failed with KeyError"):
        assert outply.perft(Unlucky(), 3) == oracles.perft(Unlucky(), 3)
