"""Training networks: what they learn, and how a run stops and resumes."""

import json
import subprocess
import sys
import time
import xml.dom.minidom

import numpy as np
import pytest
from conftest import ROOT, oracle
from nets import random_network, random_states

import outply
from outply.core import extras
from outply.games.pig import Pig
from outply.games.tictactoe import TicTacToe
from outply.learn.neural.design import Sample
from outply.learn.neural.examples import Examples, ReplayBuffer
from outply.learn.neural.selfplay import RoundSetup, self_play
from outply.nn import storage, weight_files
from outply.nn.network import network_of

SMALL = {"method": "alphazero", "hidden": [64], "round_games": 64}


def test_alphazero_learns_tictactoe(tmp_path):
    oracle("torch")
    trained = outply.train(TicTacToe(), tmp_path / "t.safetensors", games=4000, **SMALL)
    solver, kept = outply.Engine(), []
    for state in random_states(TicTacToe(), 200):
        learned = weight_files.with_weights(state, tmp_path / "t.safetensors")
        move = outply.search(learned, nodes=1).move  # The policy alone.
        kept.append(solver.solve(state.after(move)).value == solver.solve(state).value)
    assert np.mean(kept) > 0.9
    training = network_of(type(trained)).training
    assert (training["games"], training["job"]["method"]) == (4000, "alphazero")
    assert training["curve"][-1]["policy_loss"] < training["curve"][0]["policy_loss"]
    assert xml.dom.minidom.parse(str(tmp_path / "t-curve.svg")).getElementsByTagName("circle")


def test_td_learns_the_exact_values_of_pig():
    oracle("torch")
    trained = outply.train(Pig(10), games=16_000, hidden=[64], round_games=128)
    assert network_of(type(trained)).training["job"]["method"] == "td"
    states = [state for state in random_states(trained, 150) if state.turn == outply.CHANCE]
    exact = [outply.solve(weight_files.with_weights(each, "default")).value for each in states]
    errors = np.array([state.evaluate() for state in states]) - exact
    assert np.abs(errors).mean() < 0.07 and np.std(exact) > 0.3


def test_self_play_gives_each_position_under_each_symmetry():
    """Interpreted, so the images of moves and their outputs are those of the hooks themselves."""
    start = outply.load("go", size=3)
    state = weight_files.with_weights(start, random_network(start, has_policy=True))
    extent = Sample(start).extent()
    found = self_play(RoundSetup(state, extent, 4, True), (0, 0, 1)).run()
    assert extent.symmetries == 7 and found.size % 8 == 0
    images = [Examples(*(column[x :: found.size // 8] for column in found)) for x in range(3)]
    for one in images:
        assert len(set(one.targets[:, 0])) == 1 and np.allclose(
            one.shares.sum(axis=1), 1, atol=0.01
        )
        assert (one.shares == one.shares[0]).all()
        assert len({tuple(row) for row in one.outputs}) == 8


def test_compiled_self_play_gives_the_interpreters_examples():
    start = TicTacToe()
    state = weight_files.with_weights(start, random_network(start, has_policy=True))
    setups = (
        RoundSetup(state, Sample(start).extent(), 12, interpret) for interpret in (False, True)
    )
    fast, slow = (self_play(setup, (3, 0, 4)).run() for setup in setups)
    assert fast.size > 20 and all(map(np.array_equal, fast, slow))


def test_the_weights_do_not_depend_on_the_threads():
    oracle("torch")
    runs = [
        outply.train(TicTacToe(), games=200, threads=x, seed=y, **SMALL)
        for x, y in ((1, 0), (3, 0), (1, 1))
    ]
    one, three, other = (network_of(type(state)) for state in runs)
    assert one == three != other


def test_with_a_limit_in_time_self_play_goes_on_while_the_fitting_does(monkeypatch):
    oracle("torch")
    from outply.learn.neural import fitting, training

    learn, play, played = fitting.Learner.learn, training.self_play, []

    def slow(self, *arguments):
        wanted, until = len(played) + 20, time.monotonic() + 3
        while len(played) < wanted and time.monotonic() < until:
            time.sleep(0.01)
        outran.append(len(played) >= wanted)
        return learn(self, *arguments)

    outran = []
    outply.train(TicTacToe(), games=16, **SMALL)  # Compiles.
    monkeypatch.setattr(fitting.Learner, "learn", slow)
    monkeypatch.setattr(training, "self_play", lambda *x: (played.append(x), play(*x))[1])
    outply.train(TicTacToe(), minutes=0.05, threads=2, **SMALL | {"round_games": 16})
    assert outran[0]


def test_the_replay_buffer_keeps_the_latest_when_it_wraps_and_widens():
    def rows(first, count, width):
        numbers = np.arange(first, first + count)[:, None]
        places = np.repeat(numbers, width, axis=1).astype(np.int16)
        return Examples(
            places, places.astype(np.float32), places, places.astype(np.float16), numbers
        )

    buffer = ReplayBuffer(10)
    for first, width in ((0, 1), (7, 1), (14, 2)):
        buffer.add(rows(first, 7, width))
    latest = buffer.latest(np.arange(buffer.size))
    assert latest.targets[:, 0].tolist() == list(range(20, 10, -1))
    assert latest.inputs[6:8].tolist() == [[14, 14], [13, -1]]


def test_a_killed_run_resumes_and_a_finished_one_goes_further(tmp_path, cli):
    oracle("torch")
    output = tmp_path / "tictactoe.safetensors"
    words = ["train", "tictactoe", "--method", "alphazero", "--hidden", "64", "--round-games", "64"]
    quick = (
        "import outply.learn.neural.training as t; t._SAVING_SECONDS = 0; import outply.__main__"
    )
    process = subprocess.Popen(
        [sys.executable, "-c", quick, *words], cwd=tmp_path, stderr=subprocess.DEVNULL
    )
    try:
        while not (output.exists() and storage.read(output).training["games"] >= 500):
            assert process.poll() is None
            time.sleep(0.05)
    finally:
        process.kill()
        process.wait()
    before = storage.read(output).training
    done = cli(*words, "--games", before["games"] + 64, "--json")
    after = json.loads(done.stdout)
    assert (after["games"], after["method"]) == (before["games"] + 64, "alphazero")
    assert after["seconds"] > before["seconds"]
    with pytest.raises(outply.OptionError, match="Raise the limit"):
        outply.train(TicTacToe(), output, games=after["games"], **SMALL)
    with pytest.raises(outply.OptionError, match="from a run with another `seed`"):
        outply.train(TicTacToe(), output, seed=5, **SMALL)
    played = cli(
        "match",
        "tictactoe",
        f"weights={output.name}",
        "random",
        "--nodes",
        300,
        "--games",
        6,
        "--json",
    )
    standings = json.loads(played.stdout)
    assert standings["wins"] > standings["losses"]
    best = cli("best", "tictactoe", "--weights", output.name, "--nodes", 5, "--json")
    assert json.loads(best.stdout)["algorithm"] == "mcts"


def test_given_weights_fix_the_layers():
    given = weight_files.with_weights(TicTacToe(), random_network(TicTacToe(), has_policy=True))
    with pytest.raises(outply.OptionError, match="fix `hidden` at"):
        outply.train(given, hidden=[3], method="alphazero")


def test_a_loss_that_turns_nan_keeps_the_last_good_weights(tmp_path, monkeypatch):
    oracle("torch")
    from outply.learn.neural import fitting

    rounds, learn = [], fitting.Learner.learn

    def poisoned(self, new, *rest):
        rounds.append(self.network())
        return learn(self, new._replace(amounts=new.amounts * np.nan) if rounds[2:] else new, *rest)

    monkeypatch.setattr(fitting.Learner, "learn", poisoned)
    with pytest.raises(outply.TrainingError, match=r"NaN after 256 games.*holds the last good"):
        outply.train(TicTacToe(), tmp_path / "t.safetensors", games=1000, **SMALL)
    assert storage.read(tmp_path / "t.safetensors") == rounds[-1] != rounds[0]


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(
        extras, "_MODULES", {"learn": ("absent", "PyTorch"), "cluster": ("absent", "Dask")}
    )
    with pytest.raises(outply.OptionError, match=r'needs PyTorch.*pip install "\.\[learn\]"'):
        outply.train(TicTacToe(), **SMALL)
    with pytest.raises(outply.OptionError, match=r'needs Dask.*pip install "\.\[cluster\]"'):
        outply.match(TicTacToe(), "random", "random", cluster="local")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "alpha"}, "Did you mean 'alphazero'"),
        ({"minutes": 0}, "minutes must be a number above 0"),
        ({"hidden": [0]}, "width must be from 1 to 4,096"),
        ({"hidden": []}, "from 1 to 7 widths"),
        ({"depth": 2}, "alphazero takes no `depth`"),
        ({"method": "td", "nodes": 2}, "td takes no `nodes`"),
        ({"method": "linear", "hidden": [8]}, "linear takes no `hidden`"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(outply.OptionError, match=message):
        outply.train(outply.load("connect4"), **options)


def test_wrong_symmetries_are_refused_and_true_ones_skipped_off_centre():
    class Askew(TicTacToe):
        def symmetries(self, move):
            return [(move + 1) % 9]

    with pytest.raises(outply.RulesError, match="symmetries is wrong"):
        Sample(Askew()).extent()
    assert Sample(outply.load("connect4", "1")).extent().symmetries == 0
    assert Sample(outply.load("connect4", "4", width=7)).extent().symmetries == 1


def test_a_game_with_nothing_to_see_asks_for_the_hook():
    with pytest.raises(outply.UnsuitableGameError, match="Give it a network_inputs"):
        random_network(Sets())


class Sets(outply.Game):
    taken: set = set()

    def moves(self):
        return sorted({0, 1, 2} - self.taken)

    def play(self, move):
        self.taken.add(move)
        self.turn = 1 - self.turn

    def is_over(self):
        return len(self.taken) == 3

    def utility(self):
        return 1


def test_shipped_weights_are_small():
    shipped = [*(ROOT / "src").rglob("*.safetensors"), *(ROOT / "src").rglob("weights.json")]
    assert 0 < sum(path.stat().st_size for path in shipped) < 5_000_000
