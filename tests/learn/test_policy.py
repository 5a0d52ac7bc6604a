"""The method policy: weights for the features of moves."""

import numpy as np
import pytest

import outply
from outply.learn.methods import method_for
from outply.learn.policy import fitting
from outply.nn.weight_files import with_weights


class Race(outply.WeightedMoves):
    """Take up to three, and the last one wins. So the winner leaves a multiple of 4."""

    feature_weights = {f"leaves {rest}": 0 for rest in range(4)}
    pile: int = 21

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.pile]

    def play(self, take):
        self.pile -= take
        self.turn = 1 - self.turn

    def is_over(self):
        return self.pile == 0

    def utility(self):
        return 1 if self.turn else -1

    def move_features(self, move):
        yield (self.pile - move) % 4


def test_it_learns_the_winning_rule_and_carries_on(tmp_path):
    def stop(text):
        if text.startswith("round 2"):
            raise KeyboardInterrupt

    options, path = {"games": 30, "rounds": 2, "nodes": 60}, tmp_path / "race.json"
    whole = outply.train(Race(), threads=2, **options)
    with pytest.raises(KeyboardInterrupt):
        outply.train(Race(), path, progress=stop, **options)
    resumed = outply.train(Race(), path, threads=1, **options)
    best, *others = whole.feature_weights.values()
    assert best > max(others) + 0.3 and resumed.feature_weights == whole.feature_weights
    assert whole.move_prior(1) == 6 * best


def test_the_weights_and_the_features_guide_a_search(interpret, monkeypatch):
    def chosen(rest):
        options = {"algorithm": "mcts", "nodes": 20, "interpret": interpret}
        found = outply.search(Race(pile=203), weights={f"leaves {rest}": 9}, **options)
        assert found.compiled != interpret
        return found.move

    assert list(map(chosen, range(3))) == [3, 2, 1]
    monkeypatch.setattr(Race, "move_features", lambda self, move: [move - 1])
    assert list(map(chosen, range(3))) == [1, 2, 3]


def test_fitting_recovers_the_weights_of_a_softmax():
    chooser, positions = np.random.default_rng(0), []
    truth = chooser.normal(size=8)
    for count in chooser.integers(1, 9, 3000):
        rows = [np.flatnonzero(chooser.random(8) < 0.3).tolist() for _ in range(count)]
        odds = np.exp([truth[row].sum() for row in rows])
        positions.append((rows, odds / odds.sum()))
    fitted = fitting.fit(fitting.Choices.of(positions), np.zeros(8), np.zeros(8), lambda: None)
    assert fitted == pytest.approx(truth, abs=0.05)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"move_features": lambda self, move: [4]}, "gives 4. Give places among its 4"),
        ({"move_features": lambda self, move: ["leaves 0"]}, "gives 'leaves 0'"),
        ({"move_features": lambda self, move: [4 * (self.pile < 19)]}, "gives 4"),
        ({"features": lambda self: [0] * 4}, "cannot have features"),
    ],
)
def test_bad_features(members, words):
    with pytest.raises(outply.RulesError, match=words):
        outply.train(type("Bad", (Race,), members)(), games=2, nodes=1, interpret=True)


def test_each_method_takes_its_own_games(tmp_path):
    with pytest.raises(outply.OptionError, match="needs move_features"):
        outply.train(outply.load("tictactoe"), method="policy")
    with pytest.raises(outply.OptionError, match="takes the method policy"):
        outply.train(Race(), method="linear")
    go, options = outply.load("go"), {"minutes": None, "rounds": None}
    assert method_for(go, "auto", None, options) == "alphazero"
    assert method_for(go, "auto", tmp_path / "go.json", options) == "policy"


def test_weights_open_under_a_network_s_name(tmp_path):
    trained = outply.train(Race(), path := tmp_path / "w.safetensors", games=2, nodes=9)
    assert with_weights(Race(), path).feature_weights == trained.feature_weights
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert with_weights(Race(), path).feature_weights == trained.feature_weights


def test_check_finds_the_base_class_missing():
    report = outply.check(type("Plain", (outply.Game,), dict(vars(Race)))(), interpret=True)
    assert any("derives from outply.WeightedMoves" in each.remedy for each in report.warnings)


def test_check_finds_the_hook_misspelled():
    members = {name.replace("move_features", "move_feature"): x for name, x in vars(Race).items()}
    report = outply.check(type("Typo", (outply.WeightedMoves,), members)(), interpret=True)
    assert "Did you mean move_features()?" in [each.remedy for each in report.warnings]
