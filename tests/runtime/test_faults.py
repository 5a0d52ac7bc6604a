"""Faults in a game's rules, and games at the limits."""

import inspect
import math
import threading

import pytest
from graphs import Graph, HookedGraph, tree, with_hooks

import outply


class Faulty(outply.Game):
    """Each fault strikes after the moves 1, 0, 2."""

    fault: int = 0
    trail: int = 1
    cells: list[int] = [0, 0]

    def strikes(self, fault):
        return self.fault == fault and self.trail == 1102

    def moves(self):
        if self.strikes(1):
            raise KeyError(f"lost at {self.trail}")  # moves
        return [0, 1, 2]

    def play(self, move):
        self.trail = 10 * self.trail + move
        self.cells[5 if self.strikes(2) else 0] = move  # play
        self.turn = 2 if self.strikes(3) else 1 - self.turn

    def is_over(self):
        return self.trail > 9999 or self.strikes(4) or self.strikes(5)

    def utility(self):
        if self.strikes(4):
            return 1 // (self.trail - 1102)  # utility
        return math.nan if self.strikes(5) else 0.0

    def evaluate(self):
        on_route = self.trail in (11, 110, 1102)  # Leads every search to the fault.
        return math.nan if self.strikes(6) else (1.0 if self.turn else -1.0) * on_route


def line_of(marker):
    lines, first = inspect.getsourcelines(Faulty)
    return first + next(index for index, text in enumerate(lines) if marker in text)


@pytest.mark.parametrize(
    ("fault", "words", "marker"),
    [
        (1, "KeyError: 'lost at 1102'", "# moves"),
        (2, "IndexError", "# play"),
        (3, "turn is 2", "def play"),
        (4, "ZeroDivisionError", "# utility"),
        (5, "NaN", "def utility"),
        (6, "NaN", "def evaluate"),
    ],
)
@pytest.mark.parametrize("threads", [1, 2])
def test_a_fault_shows_its_line_and_moves(interpret, eager_threads, threads, fault, words, marker):
    with pytest.raises(outply.RulesError) as caught:
        outply.search(
            Faulty(fault=fault, trail=11, turn=1), depth=3, interpret=interpret, threads=threads
        )
    assert words in str(caught.value)
    assert f'test_faults.py", line {line_of(marker)}\n' in str(caught.value)
    assert str(caught.value).endswith("Moves that led there: 0 2")


def test_perft_shows_a_fault_and_keeps_its_cause(interpret):
    with pytest.raises(outply.RulesError, match=r"led there: 1 0 2$") as caught:
        outply.perft(Faulty(fault=2), 4, interpret=interpret)
    assert isinstance(caught.value.__cause__, IndexError)


def test_the_moves_to_a_fault_include_forced_ones(interpret):
    class Breaks(HookedGraph):
        def utility(self):
            return 1 / self.utilities[self.node]

    chain = [0]
    for _ in range(30):
        chain = [chain]
    game = Breaks(**vars(with_hooks(tree(chain), 0)))
    game.bounds = [(-1.0, 1.0)] * len(game.bounds)
    with pytest.raises(outply.RulesError, match="led there:" + " 0" * 31 + "$"):
        outply.solve(game, interpret=interpret)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Graph, r"such as Graph\(\)"),
        (lambda: "tictactoe", "outply.load"),
        (type("Empty", (outply.Game,), {}), r"needs a method moves\(\)"),
        (type("Clash", (Graph,), {"__init__": lambda self: setattr(self, "moves", 0)}), "hides"),
    ],
)
def test_what_is_not_a_game_is_told_so(make, words):
    with pytest.raises(outply.OutplyError, match=words):
        outply.search(make())


class Race(outply.Game):
    """Whoever reaches zero wins. A move takes from 1 to `width`."""

    left: int = 0
    width: int = 1

    def moves(self):
        yield_to = min(self.width, self.left) if self.left > 0 else 1
        for step in range(yield_to):  # noqa: UP028
            yield step

    def play(self, move):
        self.left -= move + 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self):
        return 1 if self.turn else -1


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"play": lambda self, move: self.copy()}, "must change `self` in place"),
        ({"is_over": lambda self: self.moves}, r"missing \(\)"),
        ({"utility": lambda self: 1 if self.turn else None}, r"(?s)utility\(\) must.*there: 0 0$"),
    ],
)
def test_a_beginners_slip_is_an_error_and_not_an_answer(interpret, rules, words):
    with pytest.raises(outply.RulesError, match=words):
        outply.solve(type("Slip", (Race,), rules)(left=2), interpret=interpret)


def test_a_deep_game_is_solved(interpret):
    result = outply.solve(Race(left=5001), interpret=interpret)
    assert (result.value, result.plies, result.exact) == (1, 5001, True)
    assert outply.perft(Race(left=5001), 5000, interpret=interpret) == 1


def test_a_game_without_end_gets_a_clear_error():
    with pytest.raises(outply.LimitError, match="more than 30,000 plies"):
        outply.solve(Race(left=-1))
    assert outply.search(Race(left=-1), depth=1000).depth == 1000


def test_a_wide_game_grows_its_buffers(interpret):
    state = Race(left=5001, width=5000)
    assert outply.perft(state, 2, interpret=False) == 5000 * 5001 // 2
    result = outply.solve(state, moves=[0], interpret=interpret)
    assert (result.value, result.plies, result.line) == (-1, 2, (0, 4999))


def test_a_game_past_the_width_limit_gets_a_clear_error():
    with pytest.raises(outply.LimitError, match="more than 1,048,576 moves"):
        outply.perft(Race(left=10**15, width=10**14), 2)

    class Explodes(Race):
        def play(self, move):
            self.width = 10**14

    with pytest.raises(outply.LimitError, match="more than 1,048,576 moves"):
        outply.perft(Explodes(left=10**15), 2)


def test_runaway_recursion_in_the_rules_does_not_crash():
    class Bottomless(Race):
        def dig(self, depth):
            return self.dig(depth + 1) * 3 % 7

        def play(self, move):
            self.left = self.dig(0)

    with pytest.raises(outply.RulesError, match="RecursionError"):
        outply.perft(Bottomless(left=5), 2)


def test_rules_that_hang_do_not_hang_a_timed_search():
    release = threading.Event()

    class Hangs(Race):
        def evaluate(self):
            return self.left < 8 and release.wait(60)

    result = outply.search(Hangs(left=9, width=2), seconds=0.05, interpret=True)
    assert result.move in (0, 1)
    assert not release.is_set()
    release.set()
