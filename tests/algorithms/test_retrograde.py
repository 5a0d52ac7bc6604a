"""Retrograde analysis of games that have no hook, and of a user's game that has an index."""

import functools
import itertools

import oracles
import pytest
from conftest import ROOT
from graphs import NODES, Graph, random_graph, true_outcomes
from test_random_games import assert_perfect

import outply
from outply.tablebases import driver

MORRIS = ROOT / "examples" / "morris.py"


def value_iteration(start):
    """Every reachable state's outcome, by lengthening a horizon until nothing changes."""
    children, waiting = {}, [start]
    while waiting:
        state = waiting.pop()
        if state not in children:
            children[state] = [] if state.is_over() else [state.after(m) for m in state.moves()]
            waiting += children[state]
    states = list(children)
    numbers = {state: number for number, state in enumerate(states)}
    links = [[numbers[child] for child in children[state]] for state in states]
    outcomes = [(state.utility() if state.is_over() else 0, 0) for state in states]
    while True:
        longer = [
            (min if state.turn else max)(oracles.one_ply_earlier(outcomes[to]) for to in row)
            if row
            else outcome
            for state, row, outcome in zip(states, links, outcomes, strict=True)
        ]
        if longer == outcomes:
            return dict(zip(states, outcomes, strict=True))
        outcomes = longer


@functools.cache
def morris_outcomes():
    return value_iteration(outply.load(MORRIS))


@pytest.mark.parametrize("cycles", [False, True])
def test_random_graphs(cycles, interpret):
    for seed in range(60):
        game = random_graph(seed, cycles=cycles)
        result = outply.solve(game, algorithm="retrograde", interpret=interpret, memory_mb=4)
        assert (result.algorithm, result.compiled) == ("retrograde", not interpret)
        assert_perfect(game, result, true_outcomes(game))


class Sliced(Graph):
    def endgame_slices(self, pieces):
        return [(7, "all", NODES)] if pieces == 1 else []

    def endgame_index(self):
        return 7, self.node

    def set_endgame(self, number, index):
        self.node, self.turn = index, self.turns[index]
        return True


def test_random_graphs_with_an_index(tmp_path, interpret):
    for seed in range(15):
        game = Sliced(**vars(random_graph(seed, cycles=True)))
        tables = outply.Tables(game, tmp_path / str(seed)).build(1, interpret=interpret)
        assert tables.verify(interpret=interpret) == NODES
        for node, outcome in enumerate(true_outcomes(game)):
            state = game.copy()
            state.set_endgame(7, node)
            if not state.is_over():
                assert tables.probe(state) == oracles.value_and_plies(outcome)


def test_morris_is_solved_with_no_hook():
    start = outply.load(MORRIS)
    for state in (start, *map(start.after, start.moves())):
        result = outply.solve(state)
        assert result.exact and result.compiled
        assert (result.value, result.plies) == oracles.value_and_plies(morris_outcomes()[state])
    assert outply.solve(start).value == 1  # The centre wins, as every book on the game says.


def test_solve_turns_backwards_when_cycles_hold_it_up(monkeypatch):
    monkeypatch.setitem(driver.PATIENCE_NODES, True, 100)
    state = outply.load(MORRIS).after((0, 0))
    result = outply.solve(state)
    assert (result.algorithm, result.exact) == ("retrograde", True)
    assert (result.value, result.plies) == oracles.value_and_plies(morris_outcomes()[state])


def test_a_table_without_an_index_holds_every_position(tmp_path):
    start = outply.load(MORRIS)
    tables = outply.Tables(start, tmp_path).build()
    unfinished = {state: each for state, each in morris_outcomes().items() if not state.is_over()}
    assert tables.verify() == tables.slices()[0].positions == len(unfinished)
    for state, outcome in unfinished.items():
        assert tables.probe(state) == oracles.value_and_plies(outcome)
    result = outply.search(start, tables=tmp_path)
    assert (result.exact, result.nodes, result.algorithm) == (True, 0, "retrograde")


def test_too_many_positions_are_refused():
    with pytest.raises(outply.LimitError, match="memory_mb"):
        outply.solve(outply.load("connect4"), algorithm="retrograde", memory_mb=2)


def test_a_limit_stops_it_with_a_legal_move():
    state = outply.load("connect4")
    result = outply.solve(state, algorithm="retrograde", seconds=0.05, memory_mb=500)
    assert not result.exact and result.move in state.moves()


class Skewed(Sliced):
    def endgame_index(self):
        return 7, self.node + NODES * (self.node == 4)


class Entangled(Sliced):
    def endgame_slices(self, pieces):
        return [(0, "even", NODES // 2), (1, "odd", NODES // 2)] if pieces == 1 else []

    def endgame_index(self):
        return self.node % 2, self.node // 2

    def set_endgame(self, number, index):
        return super().set_endgame(number, 2 * index + number)


@pytest.mark.parametrize(
    ("kind", "reason"), [(Skewed, "disagree in slice 7"), (Entangled, "lead to each other")]
)
def test_a_bad_index_is_an_error(kind, reason, tmp_path):
    game = kind(**vars(random_graph(3, cycles=True)))
    assert 4 in itertools.chain(*game.children)
    with pytest.raises(outply.RulesError, match=reason):
        outply.Tables(game, tmp_path).build(1, interpret=True)
