"""The signature: a short seeded run of each algorithm has a fixed answer and node count.

A refactor keeps every figure here. A change to a search declares the new ones in its commit.
Other tests hold the answers to an oracle.
"""

import pytest

import outply
from outply import load, search, solve

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

RUNS = {
    "alphabeta": (search, ("connect4",), {"depth": 6}),
    "alphabeta, three lines": (search, ("connect4", "44"), {"depth": 5, "lines": 3}),
    "alphabeta with the solver": (search, ("nim",), {"nodes": 9000, "algorithm": "alphabeta"}),
    "solver": (solve, ("connect4", "4444443333335555"), {}),
    "solver without hooks": (solve, ("tictactoe",), {}),
    "selective": (search, ("checkers",), {"depth": 6}),
    "selective with every hook": (search, ("chess", KIWIPETE), {"depth": 3, "lines": 2}),
    "expectiminimax": (search, ("pig",), {"depth": 5}),
    "value iteration": (solve, ("pig",), {}, {"goal": 12}),
    "mcts": (search, ("connect4",), {"nodes": 400, "algorithm": "mcts"}),
    "mcts after a glance": (search, ("nim",), {"nodes": 500}, {"heaps": [7, 9, 12]}),
    "mcts with chance": (search, ("pig",), {"nodes": 200, "algorithm": "mcts"}, {"goal": 20}),
    "mcts with rave": (search, ("go",), {"nodes": 60}, {"size": 5}),
    "retrograde": (solve, ("nim",), {"algorithm": "retrograde"}),
    "cfr": (solve, ("kuhn",), {}),
    "sampled cfr": (solve, ("leduc",), {"nodes": 300, "memory_mb": 0.2}),
    "ismcts": (search, ("liars_dice", "3 5"), {"nodes": 300, "algorithm": "ismcts"}),
}

SIGNATURE = {
    "alphabeta": ("alphabeta", "4", 0, 970),
    "alphabeta, three lines": ("alphabeta", "4", 5, 1215),
    "alphabeta with the solver": ("alphabeta", "0,2", 1, 2424),
    "solver": ("alphabeta", "2", 1, 201),
    "solver without hooks": ("alphabeta", "7", 0, 3806),
    "selective": ("alphabeta", "11-15", 0.129143, 2103),
    "selective with every hook": ("alphabeta", "Bxa6", -0.230094, 1324),
    "expectiminimax": ("expectiminimax", "roll", 0.107815, 1262),
    "value iteration": ("expectiminimax", "roll", 0.36781, 53916),
    "mcts": ("mcts", "4", 0.113043, 400),
    "mcts after a glance": ("mcts", "2,6", 0.235294, 500),
    "mcts with chance": ("mcts", "roll", 0.271795, 200),
    "mcts with rave": ("mcts", "C3", 0.526563, 60),
    "retrograde": ("retrograde", "0,2", 1, 230),
    "cfr": ("cfr", None, -0.055555, 167),
    "sampled cfr": ("cfr", None, -0.219, 300),
    "ismcts": ("ismcts", "1x3", 0.204545, 300),
}
INTERPRETED = {
    "value iteration": ("expectiminimax", "roll", 0.36781, 4916),
    "sampled cfr": ("cfr", None, -2.08, 300),
}
"""Where its keys take other room, or its budget is smaller, the interpreter differs."""


def signature(name, interpret):
    run, position, options, *parameters = RUNS[name]
    state = load(*position, **dict(*parameters))
    result = run(state, seed=1, threads=1, interpret=interpret, **options)
    assert result.compiled != interpret
    move = None if result.move is None else state.move_name(result.move)
    return result.algorithm, move, round(result.value, 6), result.nodes


@pytest.mark.parametrize("name", RUNS)
def test_search(name, interpret):
    assert signature(name, interpret) == (SIGNATURE | (INTERPRETED if interpret else {}))[name]


def test_perft(interpret):
    assert outply.perft(load("tictactoe"), 5, interpret=interpret) == 15120


def test_rollouts(interpret):
    found = outply.rollout(load("pig", goal=9), games=45, depth=2, seed=2, interpret=interpret)
    assert [(each.move, round(each.value, 6)) for each in found] == [
        ("roll", 0.511111),
        ("hold", -0.511111),
    ]
