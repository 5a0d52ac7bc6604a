"""A repeated call does none of the set-up again, and yet sees every edit of the rules."""

import threading

import oracles
import pytest

import outply
from outply.core.reachability.walk import Reach
from outply.native import record
from outply.runtime import threads

SOURCE = """
import collections, types
import numpy as np
import outply

TAKES, UNUSED = [1, 2], [3]
PRIZE = 1
PRIZES = np.array([1, 1])
BY_NAME = {"win": 1}
ORDER = collections.OrderedDict(a=1, b=0)
CONFIG = types.SimpleNamespace(bonus=[[0]])

class Limits:
    least = 0

def scaled(factor):
    def scale(value):
        return value * factor
    return scale

scale = scaled(1)

def prize(extra=0):
    first = next(iter(ORDER.values()))
    return scale(PRIZE * int(PRIZES[0]) * BY_NAME.get("win", 5) * first) + extra

class Base(outply.Game):
    def sign(self):
        return 1

class Take(Base):
    left: int = 6

    def moves(self):
        return [take for take in TAKES if take <= self.left] + [x for x in UNUSED if x < 0]

    def play(self, move):
        self.left, self.turn = self.left - move, 1 - self.turn

    def is_over(self):
        return self.left <= Limits.least

    def utility(self):
        return (2 * self.turn - 1) * self.sign() * (prize() + CONFIG.bonus[0][0])
"""
EDITS = [
    "TAKES.append(3)",
    "TAKES.append(UNUSED.pop(0))",
    "PRIZE = 2",
    "PRIZES[0] = 3",
    "BY_NAME['won'] = BY_NAME.pop('win')",
    "ORDER.move_to_end('a')",
    "CONFIG.bonus[0][0] = 4",
    "Limits.least = 1",
    "scale.__closure__[0].cell_contents = 7",
    "prize.__defaults__ = (2,)",
    "prize.__code__ = (lambda extra=0: 9).__code__",
    "Take.sign = lambda self: -1",
    "Take.__bases__ = (type('Other', (outply.Game,), {'sign': lambda self: 3}),)",
    "int = lambda value: 8",
]


@pytest.mark.filterwarnings("ignore::outply.InterpretedWarning")
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_in_place_is_seen_by_the_next_call(edit, monkeypatch):
    exec(SOURCE, names := {"__name__": "edited"})
    engine, state = outply.Engine(interpret=True), names["Take"]()
    walks = count_calls(monkeypatch, Reach, "close")

    def both():
        found = engine.search(state, depth=6)
        assert (found.value, found.plies) == oracles.value_and_plies(oracles.minimax(state))
        return found.value, found.plies

    before = both()
    walks.clear()
    assert both() == before and not walks
    exec(edit, names)
    assert both() != before


def count_calls(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *x, **y: (calls.append(x), real(*x, **y))[1])
    return calls


@pytest.mark.parametrize("name", ["tictactoe", "chess", "pig"])
def test_a_short_search_walks_no_rules_wakes_no_thread_and_maps_no_memory(name, monkeypatch):
    state = outply.load(name)
    outply.search(state, depth=1)
    later = state.after(next(iter(state.moves())))
    costs = ((Reach, "close"), (threads, "submit"), (record.mmap, "mmap"))
    calls = [count_calls(monkeypatch, *each) for each in costs]
    assert outply.search(later, depth=1).compiled
    assert calls == [[], [], []]


class Sized(outply.Game):
    """`prize` never changes, so a backend lays it out once."""

    prize: int = 1
    cells: list[int] = [0, 0]

    def moves(self):
        return [cell for cell in range(len(self.cells)) if not self.cells[cell]]

    def play(self, move):
        self.cells[move], self.turn = 1, 1 - self.turn

    def is_over(self):
        return 0 not in self.cells

    def utility(self):
        return self.prize * (2 * self.turn - 1)


def test_a_backend_serves_only_the_states_that_it_fits():
    for values in ({}, {"prize": 5}, {"cells": [0, 1]}, {"cells": [0, 0, 0]}, {"prize": 2}, {}):
        state = Sized(**values)
        result = outply.search(state, depth=3)
        assert (result.value, result.plies) == oracles.value_and_plies(oracles.minimax(state))


def test_what_came_before_changes_no_result():
    state = outply.load("connect4", position="4453")
    first = outply.search(state, depth=7)
    outply.search(outply.load("connect4", position="1122"), depth=9)
    again = outply.search(state, depth=7)
    assert (again.line, again.nodes) == (first.line, first.nodes)


class Slow(outply.Game):
    left: int = 30
    turns: int = 0

    def moves(self):
        return [1]

    def play(self, move):
        self.left, self.turn = self.left - 1, 1 - self.turn
        while self.left == 1 and self.turns < 300_000_000:
            self.turns += 1 + (self.turns * self.turns % 7 == 3)

    def is_over(self):
        return self.left == 0

    def utility(self):
        return 1


def test_a_loop_that_seems_endless_is_left_to_a_thread_that_can_be_stopped(monkeypatch):
    engine, supervise = outply.Engine(), threads.supervise

    def stopped(*arguments):
        threading.Timer(0.01, engine.stop).start()
        return supervise(*arguments)

    engine.search(Slow(), depth=1)
    monkeypatch.setattr(threads, "supervise", stopped)
    assert not engine.search(Slow(), depth=30).exact
