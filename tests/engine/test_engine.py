"""Limits, options, the table's keys, and what an engine keeps."""

import dataclasses
import math

import oracles
import pytest
from graphs import graph, tree

import outply
from outply.native import primitives
from outply.native.reachability import RulesAnalysis
from outply.native.utility_range import utility_range


def connect4(position=""):
    return outply.load("connect4", position=position)


def timeless(result):
    return dataclasses.replace(result, seconds=0)


@pytest.mark.parametrize("limit", [{"depth": 9}, {"nodes": 100_000}])
def test_a_seeded_search_is_reproducible(limit):
    first, second = (outply.search(connect4("44"), seed=5, **limit) for _ in range(2))
    assert timeless(first) == timeless(second)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_node_limit_holds(threads):
    for run in (outply.search, outply.solve):
        result = run(connect4(), nodes=50_000, threads=threads)
        assert 49_000 < result.nodes <= 50_000
        assert not result.exact


def test_node_counts_guard_refactors():
    """A change to the search declares its new counts here. Nothing else may move them."""
    counts = (
        outply.search(connect4("44"), depth=10).nodes,
        outply.solve(connect4("2416615552"), threads=1).nodes,
    )
    assert counts == (35393, 704457)


def test_an_engine_keeps_its_table_until_it_is_cleared():
    engine, state = outply.Engine(), connect4("2416615552")
    first = engine.solve(state)
    assert engine.solve(state.after(first.move)).nodes < first.nodes / 10
    engine.clear()
    assert engine.solve(state).nodes > first.nodes * 0.8


class Take(outply.Game):
    """Its key leaves out `most`, as a key may: that is a setting, not part of the position."""

    left: int = 12
    most: int = 2

    def moves(self):
        return range(1, min(self.most, self.left) + 1)

    def play(self, move):
        self.left -= move
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self):
        return 1 if self.turn else -1

    def table_key(self):
        return self.left


def test_an_engine_does_not_mix_up_settings(interpret):
    engine = outply.Engine(interpret=interpret)
    for most in (2, 4, 3, 6):
        assert engine.solve(Take(most=most)).value == (1 if 12 % (most + 1) else -1)


def test_colliding_hashes_change_no_answer(monkeypatch):
    monkeypatch.setattr(primitives, "mix", lambda word: 0)
    for position in ("X........", "XO.......", "X...O...X"):
        state = outply.load("tictactoe", position=position)
        expected = {"X........": (0, None), "XO.......": (1, 5), "X...O...X": (0, None)}[position]
        result = outply.solve(state, interpret=True)
        assert (result.value, result.plies) == expected


class Spread(outply.Game):
    """Its fields outgrow every width of packed key, and differ only in their high bits."""

    cells: list[int] = [0, 0, 0]
    total: int = 0
    plies: int = 0

    def moves(self):
        return [0, 1, 2]

    def play(self, move):
        self.cells[move] = (self.cells[move] + 1) * -256
        self.total += move << 40
        self.plies += 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.plies == 7

    def utility(self):
        return (self.cells[0] - 3 * self.cells[2] + self.total) % 11 - 5


def test_packed_keys_widen_rather_than_merge():
    result = outply.solve(Spread())
    assert result.compiled
    assert (result.value, result.plies) == oracles.value_and_plies(oracles.minimax(Spread()))


def test_a_win_outranks_any_estimate(interpret):
    game = graph([[1, 2], [3], [], []], [0, 1, 1, 0], [0, 0, 0.001, 0], [0, math.inf])
    result = outply.search(game, depth=1, interpret=interpret)
    assert (result.move, result.value) == (1, 0.001)


def test_a_quick_win_is_not_called_exact_while_a_larger_may_lie_beyond(interpret):
    game = tree([1, [[[[5]]]]])
    shallow = outply.search(game, depth=2, interpret=interpret)
    assert (shallow.value, shallow.exact) == (1, False)
    assert outply.search(game, seconds=60, interpret=interpret).value == 5


def test_search_stops_once_it_has_proved_a_win(interpret):
    result = outply.search(
        Take(left=10**6, most=10**6), moves=[1, 10**6], seconds=600, interpret=interpret
    )
    assert (result.move, result.exact, result.plies) == (10**6, True, 1)


def test_a_finished_game_has_a_value_and_no_move():
    result = outply.solve(outply.load("tictactoe", position="XXXOO...."))
    assert (result.move, result.value, result.exact, result.plies) == (None, 1, True, 0)


def test_progress_is_reported_and_stop_ends_the_search(interpret):
    engine, seen = outply.Engine(interpret=interpret, threads=2), []

    def report(result):
        seen.append(result)
        engine.stop()

    result = engine.solve(connect4(), progress=report)
    assert len(seen) == 1
    assert result.move in range(1, 8)
    assert not result.exact
    assert engine.solve(connect4("112233")).plies == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"second": 1}, "Did you mean 'seconds'"),
        ({"seconds": 0}, "above 0"),
        ({"seconds": math.nan}, "above 0"),
        ({"depth": 0}, "from 1 to 1,000"),
        ({"depth": 2.5}, "whole number"),
        ({"nodes": "many"}, "whole number"),
        ({"threads": -1}, "from 1 to"),
        ({"memory_mb": 1e12}, "at most"),
        ({"algorithm": "alpha-beta"}, "Did you mean 'alphabeta'"),
        ({"moves": [8]}, "8, given in `moves`"),
        ({"moves": 4}, r"such as \[4\]"),
        ({"moves": []}, "at least one"),
    ],
)
def test_bad_options_name_their_cause(options, words):
    with pytest.raises(outply.OutplyError, match=words):
        outply.search(connect4(), **options)


PAYOUTS = (0, 4, -2)


def sign_of(player):
    return 1 - 2 * player


class Ranged(Take):
    winner: int = 0
    cells: list[int] = [0, 0]

    def play(self, move):
        self.winner = 3 if self.turn else -1
        self.cells[move - 1] = sign_of(self.turn)
        self.left -= move

    def last_mark(self):
        for index in range(2):
            if self.cells[index]:
                return self.cells[index]
        return 0


def from_a_loop(self):
    total = 0
    for _ in range(self.left):
        total += 1
    return total


def through_a_closure(self):
    value = 1

    def raise_it():
        nonlocal value
        value = 9

    raise_it()
    return value


def after_an_exception(self):
    try:
        return 1 // self.left * 0
    except ZeroDivisionError:
        return 7


UNBOUNDED = (-math.inf, math.inf)


@pytest.mark.parametrize(
    ("utility", "expected"),
    [
        (lambda self: 1 if self.turn else -1, (-1, 1)),
        (lambda self: 5, (0, 5)),
        (lambda self: -self.winner, (-3, 1)),
        (lambda self: PAYOUTS[self.left], (-2, 4)),
        (lambda self: 10 * sign_of(self.turn), (-10, 10)),
        (lambda self: self.last_mark(), (-1, 1)),
        (lambda self: (self.left > 1) - (self.left < 1), (-1, 1)),
        (lambda self: self.left, UNBOUNDED),
        (lambda self: sum(self.cells), UNBOUNDED),
        (lambda self: sign_of(player=self.left), UNBOUNDED),
        (from_a_loop, UNBOUNDED),
        (through_a_closure, UNBOUNDED),
        (after_an_exception, UNBOUNDED),
    ],
)
def test_the_range_of_utility_is_read_from_its_code(utility, expected):
    state = type("Game", (Ranged,), {"utility": utility})()
    rules = RulesAnalysis(state, ("play", "utility"))
    assert utility_range(state, rules, has_fixed_lists=True) == expected


def test_the_range_of_utility_follows_the_fields_of_each_state():
    class Paid(Ranged):
        def utility(self):
            return self.most

    for most in (2, 5, -3):
        state = Paid(most=most)
        found = utility_range(
            state, RulesAnalysis(state, ("play", "utility")), has_fixed_lists=False
        )
        assert found == (min(most, 0), max(most, 0))


def test_fields_that_unseen_code_may_assign_give_no_range():
    class Referee:
        def __init__(self, state):
            state.winner = 100

    class Delegates(Ranged):
        def play(self, move):
            Referee(self)

        def utility(self):
            return self.winner

    state = Delegates()
    assert (
        utility_range(state, RulesAnalysis(state, ("play", "utility")), has_fixed_lists=False)
        == UNBOUNDED
    )
