"""A solve for the outcome alone, and one that resumes from its journal."""

import json
import shutil

import oracles
import pytest
from conftest import ROOT
from graphs import random_graph, true_outcomes, with_hooks

import outply
from outply.algorithms.solver import proof_journal


def games(count):
    for seed in range(count):
        game = random_graph(seed, cycles=seed % 2)
        yield with_hooks(game, seed) if seed % 4 > 1 else game


def test_the_outcome_alone_is_right_and_its_move_keeps_it(interpret):
    for game in games(40):
        outcomes = true_outcomes(game)
        result = outply.solve(game, distance=False, interpret=interpret)
        assert result.exact and result.value == outcomes[0][0]
        assert outcomes[game.after(result.move).node][0] == result.value
        assert result.plies in (None, abs(outcomes[0][1]))


def test_the_outcome_alone_takes_fewer_nodes_and_is_put_in_words(cli):
    state = outply.load("connect4", position="4453321")
    assert 2 * outply.solve(state, distance=False).nodes < outply.solve(state, threads=1).nodes
    shown = cli("solve", "connect4", "--position", "435252", "--no-distance").stdout
    assert "X wins." in shown and "plies" not in shown.partition("X wins")[2].split("\n")[0]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_solve_that_is_stopped_again_and_again_stays_exact(
    tmp_path, monkeypatch, eager_threads, interpret, threads
):
    monkeypatch.setattr(proof_journal, "LEAST_NODES", {True: 2, False: 2})
    kept = 0
    for number, game in enumerate(games(16)):
        options = {"resume": tmp_path / str(number), "interpret": interpret, "threads": threads}
        for nodes in (230, 260, None):
            result = outply.solve(game, nodes=nodes, **options)
        assert result.exact
        assert (result.value, result.plies) == oracles.value_and_plies(true_outcomes(game)[0])
        kept += len(options["resume"].read_text().splitlines()) - 1
    assert kept > 50


def test_little_of_the_work_is_repeated(tmp_path):
    state, path = outply.load("connect4", position="327157"), tmp_path / "proof.jsonl"
    whole = outply.solve(state, threads=1)
    half = outply.solve(state, resume=path, nodes=whole.nodes // 2)
    with path.open("a") as file:
        file.write('{"number": 99')  # A kill has cut the last record short.
    rest = outply.solve(state, resume=path, threads=1)
    assert not half.exact and (rest.value, rest.plies) == (whole.value, whole.plies)
    assert rest.nodes < 0.7 * whole.nodes


def test_the_first_version_of_the_file_resumes(tmp_path):
    path = shutil.copy(ROOT / "tests/samples/proof-1.jsonl", tmp_path)
    result = outply.solve(
        outply.load("connect4", position="3246313"), resume=path, nodes=1_000_000
    )  # It takes twice that afresh.
    assert (result.exact, result.value, result.plies) == (True, 1, 32)  # Pons's score of -2.


def test_a_file_for_anything_else_is_refused_and_left_alone(tmp_path):
    path, state = tmp_path / "proof.jsonl", outply.load("tictactoe")
    outply.solve(state, resume=path)
    text = path.read_text()
    with pytest.raises(outply.OptionError, match="other rules, position, parameters"):
        outply.solve(state.after(0), resume=path)
    with pytest.raises(outply.UnsuitableGameError, match="resumes only by alphabeta"):
        outply.solve(outply.load("pig"), resume=path)
    with pytest.raises(outply.OptionError, match="for solve"):
        outply.search(state, resume=path)
    assert path.read_text() == text
    header, first, *_ = text.splitlines()
    for change in ({"score": ["1", 0]}, {"bound": "more"}, {"moves": []}, {"nodes": None}):
        path.write_text(f"{header}\n{json.dumps(json.loads(first) | change)}\n")
        with pytest.raises(outply.OptionError, match="not what solve writes"):
            outply.solve(state, resume=path)
