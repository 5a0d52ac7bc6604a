"""The method nnue: what it learns, its store of positions, and how a run resumes."""

import functools
import shutil

import numpy as np
import pytest
from conftest import ROOT, oracle
from nets import random_states

import outply
from outply.games.pig import Pig
from outply.games.tictactoe import TicTacToe
from outply.learn.methods import method_for
from outply.learn.nnue import store
from outply.nn.network import network_of
from outply.nn.weight_files import with_weights

SMALL = {"method": "nnue", "hidden": [32], "nodes": 60, "round_games": 600}
DIGEST = bytes(range(16))


def exact(state):
    return outply.solve(with_weights(state, "default")).value


def test_it_learns_tictactoe_and_carries_on(tmp_path):
    oracle("torch")
    path, lines = tmp_path / "t.safetensors", []
    first = outply.train(TicTacToe(), path, games=600, threads=1, **SMALL)
    again = outply.train(TicTacToe(), games=600, threads=2, **SMALL)
    assert network_of(type(first)) == network_of(type(again))
    with (tmp_path / "t.safetensors.positions").open("ab") as file:
        file.write(store.MAGIC + b"torn")
    with pytest.warns(UserWarning, match="20 of the .* bytes of .* are damaged or cut short"):
        trained = outply.train(TicTacToe(), path, games=2500, progress=lines.append, **SMALL)
    assert f"carrying on after the 600 games in {path}.positions" in lines
    assert network_of(type(trained)).training["games"] == 2500
    states = list(random_states(trained, 200))
    learned = np.tanh([state.evaluate() / 3.2 for state in states])
    assert np.corrcoef(learned, list(map(exact, states)))[0, 1] > 0.55


def test_a_limit_in_games_ends_with_a_fit_of_them_all_however_often_it_is_stopped(tmp_path):
    oracle("torch")
    from outply.learn.nnue import fitting

    shares = []

    class Stopped(fitting.Learner):
        def learn(self, kept, blocks, count, *more):
            shares.append((len(blocks) / len(kept.blocks), count / kept.rows))
            if len(shares) in (2, 3):
                raise InterruptedError
            return super().learn(kept, blocks, count, *more)

    train = functools.partial(outply.train, Pig(10), tmp_path / "p.safetensors", games=1000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("outply.learn.nnue.training.Learner", Stopped)
        for _ in range(2):
            with pytest.raises(InterruptedError):
                train(**SMALL)
        train(**SMALL)
    assert shares == 4 * [(1, 8)]
    with pytest.raises(outply.OptionError, match="Raise the limit"):
        train(**SMALL)


def test_it_learns_a_game_of_chance():
    oracle("torch")
    trained = outply.train(Pig(10), games=2500, **SMALL)
    states = [state for state in random_states(trained, 150) if state.turn == outply.CHANCE]
    values = list(map(exact, states))
    assert np.abs(np.array([x.evaluate() for x in states]) - values).mean() < np.std(values) / 2


def test_a_network_gives_no_chance_to_a_game_without_it():
    oracle("torch")
    trained = outply.train(outply.load(ROOT / "examples/ultimate_tictactoe.py"), games=4, **SMALL)
    assert outply.search(trained, nodes=100).algorithm == "alphabeta"


def test_the_weights_decay_faster_only_where_games_are_learned_by_heart():
    """Every position of Pig to 10 comes up again, and hardly any of ultimate tic-tac-toe."""
    oracle("torch")

    def decay(start, games):
        trained = outply.train(start, games=games, **SMALL)
        return network_of(type(trained)).training["decay_percent"]

    ultimate = outply.load(ROOT / "examples/ultimate_tictactoe.py")
    assert decay(Pig(10), 2500) == 100 < decay(ultimate, 1100)


def test_a_few_games_do_not_make_a_network_forget_those_of_a_store_that_is_gone():
    oracle("torch")
    from outply.learn.nnue import fitting

    fitted, start = [], outply.load("checkers")

    class Watched(fitting.Learner):
        def network(self):
            fitted.append(super().network())
            return fitted[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("outply.learn.nnue.training.Learner", Watched)
        outply.train(start, method="nnue", games=8, nodes=50)
    states = list(random_states(start, 100))
    networks = network_of(type(start)), fitted[-1]
    before, after = ([x.outputs(s)[0] for s in states] for x in networks)
    assert before != after
    assert np.std(np.subtract(before, after)) < np.std(before) / 10


def test_dead_units_are_replaced_and_the_values_are_kept():
    oracle("torch")
    from outply.learn.nnue import design

    start = outply.load("checkers")
    rows, biases, heads, offsets = (whole := network_of(type(start))).as_floats()
    rows[:, ::2], biases[::2], heads[::2] = 0, -1, 0
    dead = whole.with_floats([rows, biases, heads, offsets])
    revived = design.widened(dead, len(biases), seed=0)
    assert revived.hidden == dead.hidden and revived.layers[0][0].any(0).all()
    states = list(random_states(start, 100))
    before, after = ([x.outputs(s)[0] for s in states] for x in (dead, revived))
    assert np.std(np.subtract(before, after)) < np.std(before) / 10


def test_a_fit_is_the_same_however_the_weights_lie_in_memory(tmp_path):
    """NumPy lays them out by columns when just one unit is replaced."""
    oracle("torch")
    from outply.learn.nnue import fitting

    network, fitted = network_of(type(outply.load("checkers"))), []
    rows = np.random.default_rng(0).integers(0, 1 << 9, (200, network.words + 1))
    rows[:, -1] = store.labels(*2 * [rows[:, 0] % 2], np.zeros(200))
    (kept := store.Store(tmp_path / "s", DIGEST)).add(store.pack(rows, 1))
    for order in "CF":
        first, *others = network.as_floats()
        learner = fitting.Learner(network.with_floats([np.array(first, order=order), *others]))
        learner.learn(kept, kept.blocks, 1, 0, 0)
        fitted.append(learner.network())
    assert fitted[0] == fitted[1] != network


def test_mistakes_in_a_network_s_hooks_are_named_with_their_place():
    oracle("torch")

    class Dense(TicTacToe):
        def network_inputs(self):
            return [0, 1, *(int(cell in self.moves()) for cell in range(9))]

    class Negative(TicTacToe):
        def network_inputs(self):
            return [-self.turn]

    class FromOne(TicTacToe):
        def network_inputs(self):
            return self.moves()

        def network_side(self):
            return self.turn + 1

    for game, message in (
        (Dense, "the same inputs in every position"),
        (Negative, r"gives -1, .*\nMoves that led there: \w+$"),
        (FromOne, r"network_side\(\) returns 2, not a player from 0 to 1\nMoves that led"),
    ):
        with pytest.raises(outply.RulesError, match=message):
            outply.train(game(), games=4, **SMALL)
    assert "returns 2, not a player" in str(outply.check(FromOne(), interpret=True))


def test_a_generation_that_loses_its_match_does_not_replace_the_best():
    oracle("torch")
    from outply.learn.nnue import fitting

    class Contrary(fitting.Learner):
        def learn(self, *_):
            rows, biases, heads, offsets = self.network().as_floats()
            self.network = lambda: self._network.with_floats([rows, biases, -heads, -offsets])
            return 0.0

    start = outply.load("checkers")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("outply.learn.nnue.training.Learner", Contrary)
        kept = network_of(type(outply.train(start, method="nnue", games=8, nodes=50)))
    assert kept == network_of(type(start)) and kept.training["curve"][0]["score"] < 0.2


def blocks():
    return [np.random.default_rng(x).integers(-(2**63), 2**63, (50 + x, 3)) for x in range(3)]


def test_the_sample_of_version_1_opens(tmp_path):
    path = shutil.copy(ROOT / "tests" / "samples" / "positions-1.positions", tmp_path / "copy")
    opened = store.Store(path, DIGEST)
    (rows,) = map(opened.read, opened.blocks)
    assert (opened.games, rows[:, 0].tolist()) == (2, [1, 3, -1, 7])
    assert rows[:, 1].view(store.LABEL).tolist() == 4 * [(0.5, -1.0, 1)]


@pytest.mark.parametrize("place", [0, 20, 34, 40, 52, 300])
def test_damage_costs_only_its_block(tmp_path, place):
    path = tmp_path / "s"
    written = store.Store(path, DIGEST)
    for rows in blocks():
        written.add(store.pack(rows, 2))
    data = bytearray(path.read_bytes())
    data[data.index(store.MAGIC, 1) + place] ^= 1
    path.write_bytes(data)
    with pytest.warns(UserWarning, match="The other 102 positions are whole"):
        opened = store.Store(path, DIGEST)
    assert [opened.read(x).tolist() for x in opened.blocks] == [x.tolist() for x in blocks()[::2]]


def test_other_files_are_left_alone(tmp_path):
    store.Store(tmp_path / "s", DIGEST).add(store.pack(blocks()[0], 1))
    with pytest.raises(outply.OptionError, match="other rules or network inputs"):
        store.Store(tmp_path / "s", bytes(16))
    (tmp_path / "notes").write_text("1. e4")
    with pytest.raises(outply.OptionError, match="is no store of positions"):
        store.Store(tmp_path / "notes", DIGEST)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hidden": [64, 32]}, "one hidden layer"),
        ({"hidden": [2000]}, "from 1 to 1,?024"),
        ({"hidden": [32]}, "fix `hidden` at .* or more"),
        ({"depth": 2}, "takes no `depth`"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(outply.OptionError, match=words):
        outply.train(outply.load("checkers"), method="nnue", **options)


@pytest.mark.parametrize(
    ("game", "weights", "output", "options", "method"),
    [
        ("checkers", "default", None, {"minutes": 10}, "nnue"),
        ("checkers", "default", None, {"minutes": 9}, "linear"),
        ("checkers", "default", None, {}, "linear"),
        ("checkers", "default", "w.JSON", {"minutes": 10}, "linear"),
        ("checkers", "default", None, {"minutes": 10, "rounds": 3}, "linear"),
        ("checkers", "textbook", None, {"minutes": 10}, "linear"),
        ("tictactoe", "default", "network-2.safetensors", {}, "nnue"),
        ("connect4", "default", None, {"minutes": 10}, "alphazero"),
    ],
)
def test_auto(game, weights, output, options, method):
    oracle("torch")
    path = output and ROOT / "tests" / "samples" / output
    options = {"minutes": None, "rounds": None} | options
    assert method_for(outply.load(game, weights=weights), "auto", path, options) == method
