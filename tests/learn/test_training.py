"""Weights, their files, and fitting them."""

import json
import shutil

import numpy as np
import oracles
import pytest
from conftest import ROOT

import outply
from outply.learn.linear import fitting

SAMPLES = ROOT / "tests" / "samples"
OTHELLO = ROOT / "examples" / "othello.py"
SMALL = {"games": 12, "rounds": 3, "nodes": 30}


class Heaps(outply.Game):
    heaps: list[int] = [3, 4, 5]
    feature_weights = {"first": (1, 3), "second": -2, "third": (0.5, 0)}

    def moves(self):
        return [heap for heap in range(3) if self.heaps[heap]]

    def play(self, move):
        self.heaps[move] -= 1
        self.turn = 1 - self.turn

    def is_over(self):
        return not any(self.heaps)

    def utility(self):
        return 1

    def features(self):
        for heap in range(3):
            if self.heaps[heap] % 2:
                yield heap, self.heaps[heap]

    def phase(self):
        return 1 - sum(self.heaps) / 16


def test_sparse_features_in_two_phases(interpret):
    assert Heaps().evaluate() == 3 * 1.5 + 5 * 0.375
    result = outply.search(Heaps(), depth=3, interpret=interpret)
    assert result.value == oracles.minimax(Heaps(), 3)[1]


class Astray(Heaps):
    def features(self):
        return [(sum(self.heaps) // 11 - 1, 1)]


def test_a_place_without_a_weight_is_an_error(interpret):
    with pytest.raises(outply.RulesError, match="place -1, but there are 3"):
        outply.search(Astray(), depth=3, interpret=interpret)


def test_one_engine_tells_weights_apart(interpret):
    engine = outply.Engine(depth=2, interpret=interpret)
    for weights in ({"lines open to X": 2}, {"lines open to O": -3}, "default"):
        state = outply.load("tictactoe", weights=weights)
        assert engine.search(state).value == oracles.minimax(state, 2)[1]
        assert state.position() == outply.load("tictactoe").position()
    assert outply.load("tictactoe", weights={"lines open to X": 2}).evaluate() == 16


def test_the_fit_finds_the_weights_that_made_the_data():
    dice, truth = np.random.default_rng(0), np.array([[2.0, -1.0, 0.0], [4.0, 1.0, -3.0]])
    amounts, phases = dice.normal(size=(40_000, 3)), dice.random(40_000)
    values = (amounts @ truth[0]) * (1 - phases) + (amounts @ truth[1]) * phases
    examples = fitting.Examples(
        np.full(40_000, 3),
        np.tile([0, 1, 2], 40_000),
        amounts.ravel(),
        phases,
        1 / (1 + np.exp(-values / 5)),
    )
    fitted = fitting.fit(examples, np.zeros((2, 3)), np.zeros((2, 3)), 5, lambda: None)
    assert fitted == pytest.approx(truth, abs=0.1)


def test_training_from_nothing_beats_nothing(tmp_path):
    blank, path = outply.load(OTHELLO, weights={}), tmp_path / "othello.json"
    trained = outply.train(blank, path, games=60, rounds=2, nodes=60)
    assert outply.load(OTHELLO, weights=path).feature_weights == trained.feature_weights
    standings = outply.match(blank, {"weights": path}, "engine", games=30, depth=2)
    assert standings.elo_range[0] > 0


def test_training_resumes_to_the_same_weights(tmp_path):
    state, path, seen = outply.load("tictactoe"), tmp_path / "w.json", []

    def interrupt(text):
        if text.startswith("round 3"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outply.train(state, path, progress=interrupt, **SMALL)
    assert json.loads(path.read_text())["training"]["rounds done"] == 2
    with pytest.raises(outply.OptionError, match="other rules or options"):
        outply.train(state, path, seed=1, **SMALL)
    resumed = outply.train(state, path, progress=seen.append, **SMALL)
    assert resumed.feature_weights == outply.train(state, threads=1, **SMALL).feature_weights
    assert seen[0].startswith("carrying on after round 2")
    assert not any(text.startswith(("round 1", "round 2")) for text in seen)
    assert [each.name for each in tmp_path.iterdir()] == ["w.json"]
    with pytest.raises(outply.OptionError, match="exists already"):
        outply.train(state, path, **SMALL)


def test_version_1_of_each_file_opens(tmp_path):
    state = outply.load("tictactoe", weights=SAMPLES / "weights-1.json")
    assert dict(state.feature_weights) == {"lines open to X": 1.5, "lines open to O": -0.25}
    shutil.copy(SAMPLES / "training-1.resume", tmp_path / "w.json.resume")
    seen = []
    outply.train(outply.load("tictactoe"), tmp_path / "w.json", progress=seen.append, **SMALL)
    assert {text[:7] for text in seen if text.startswith("round")} == {"round 3"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "has version 2"),
        ("TicTacToe", "Chess", "for 'Chess', not for TicTacToe"),
        ("open to X", "open to Y", "no feature 'lines open to Y'"),
        ("1.5", '"much"', "must be a number or a pair"),
        ("1.5", "NaN", "must be a number or a pair"),
        ("1.5,", "1.5", "line 8"),
        ("outply weights", "other", "not a file of weights"),
    ],
)
def test_a_bad_file_is_refused_by_name(write, old, new, words):
    path = write("bad.json", (SAMPLES / "weights-1.json").read_text().replace(old, new))
    with pytest.raises(outply.LoadError, match=words) as caught:
        outply.load("tictactoe", weights=path)
    assert "bad.json" in str(caught.value)


def test_the_command(cli):
    done = cli("train", "tictactoe", "--games", 8, "--nodes", 20, "--json")
    assert json.loads(done.stdout)["output"] == "tictactoe-weights.json"
    assert cli("best", "tictactoe", "--set", "weights=tictactoe-weights.json").returncode == 0
    refused = cli("train", "nim", "--method", "linear")
    assert refused.returncode == 2 and "no features to weigh" in refused.stderr
    assert "Did you mean 'material'" in cli("best", "chess", "--set", "weights=materal").stderr


def test_the_shipped_weights_are_what_train_wrote():
    path = ROOT / "src" / "outply" / "games" / "chess" / "weights.json"
    assert (
        outply.load("chess", weights=path).feature_weights == outply.load("chess").feature_weights
    )
    training = json.loads(path.read_text())["training"]
    command = "--games {games} --rounds {rounds} --nodes {nodes}".format(**training)
    assert command in (ROOT / "docs" / "games" / "chess.md").read_text(encoding="utf-8")
    assert training["rounds done"] == training["rounds"]
