"""Incrementally updated networks: their values, their inputs and their files."""

import dataclasses
import pickle

import numpy as np
import pytest
from conftest import ROOT
from nets import Medley, random_network, random_nnue

import outply
from outply.games.tictactoe import TicTacToe
from outply.nn import storage
from outply.nn.network import network_of
from outply.nn.weight_files import with_weights
from outply.runtime.options import TECHNIQUES


class Lamps(outply.Game):
    """It gives its inputs in every form."""

    lit: int = 0
    plies: int = 0

    def moves(self):
        return [0, 31, 32, 63]

    def play(self, move):
        self.lit ^= 1 << move
        self.plies += 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.plies == 9

    def utility(self):
        return self.lit.bit_count() - 2

    def network_side(self):
        return self.turn

    def network_inputs(self):
        yield outply.Bits(37, self.lit)
        yield self.plies
        yield 20, (self.plies - 3) / 5


def full_value(state):
    """From the file's description in the docs, with no code of the package's evaluation."""
    network = network_of(type(state))
    (rows, biases), (heads, offsets) = ([x.tolist() for x in layer] for layer in network.layers)
    bits = network.input_bits(state)
    active = [rows[place] for place in range(len(rows)) if bits >> place & 1]
    least, most = network.counts
    head = (min(max(len(active), least), most) - least) * 8 // (most - least + 1)
    head += 8 * (state.turn != state.network_side())
    units = [min(max(sum(column), 0), 255) for column in zip(biases, *active, strict=True)]
    total = offsets[head] + sum(unit**2 * row[head] for unit, row in zip(units, heads, strict=True))
    output = total * network.gain * (-1 if state.network_side() else 1)
    return network.unit * output if network.unit else network.scale * np.tanh(output)


def minimax(state, depth):
    """Where no game ends so soon."""
    if not depth:
        return full_value(state)
    return (min if state.turn else max)(minimax(state.after(x), depth - 1) for x in state.moves())


@pytest.mark.parametrize("game", [Medley, Lamps])
def test_a_search_gives_the_minimax_of_full_evaluations(game):
    state = with_weights(game(), random_nnue(game()))
    other = with_weights(state, random_nnue(game(), 41))
    for each, depth in ((state, 1), (other, 2), (state, 3), (state.after(state.moves()[1]), 2)):
        result, slow = (
            outply.search(each, depth=depth, without=TECHNIQUES, interpret=x) for x in (False, True)
        )
        assert result.compiled and result.value == pytest.approx(minimax(each, depth), abs=1e-12)
        assert result.value == slow.value


def test_each_form_of_input_has_its_bits():
    network, state = random_nnue(Lamps()), Lamps(lit=1 << 63 | 1, plies=1)
    assert network.spacing == 8
    sixteenths = {37: 16, 100: 16, 1: 16, 20: 256 - 6}
    assert network.input_bits(state) == sum(x << 8 * place for place, x in sixteenths.items())


@pytest.mark.parametrize("name", ["chess", "checkers"])
def test_the_incremental_value_is_the_full_one_at_every_node(name, monkeypatch):
    """Estimates steer the selective search, so one wrong value would change the nodes."""
    # A search that needs more room does some of its work again.
    monkeypatch.setattr("outply.runtime.tree_runner.first_slot_count", lambda _: 1024)
    state = outply.load(name)
    for seed in range(3):
        for _ in range(12):
            state = state.after(outply.search(state, nodes=100, seed=seed, variety=True).move)
        assert state.evaluate() == pytest.approx(full_value(state), abs=1e-12)
        fast, full = (outply.search(state, nodes=1200, interpret=x) for x in (False, True))
        assert fast.compiled and not full.compiled
        assert (fast.value, fast.line, fast.depth) == (full.value, full.line, full.depth)


def test_the_sample_of_version_2_opens():
    state = with_weights(TicTacToe(), ROOT / "tests" / "samples" / "network-2.safetensors")
    assert state.evaluate() == pytest.approx(full_value(state), abs=1e-12)
    won, drawn = (state.after(4).after(reply).evaluate() for reply in (1, 0))
    assert won > 5 and abs(drawn) < 2


def test_weights_that_could_overflow_are_never_written_or_read(tmp_path, monkeypatch):
    network, path = random_nnue(Medley()), tmp_path / "n.safetensors"
    (rows, biases), (heads, offsets) = network.layers
    with pytest.raises(outply.TrainingError, match="accumulator could reach"):
        network.with_floats([x + 200 for x in network.as_floats()])
    for first, last in ((rows - 1000, heads), (rows, heads + 200)):
        large = dataclasses.replace(network, layers=((first, biases), (last, offsets)))
        with pytest.raises(outply.TrainingError, match="Medley would overflow"):
            storage.write(path, large)
        assert not path.exists()
        with monkeypatch.context() as patch:
            patch.setattr(type(network), "require_room", lambda self: None)
            storage.write(path, large)
        with pytest.raises(outply.LoadError, match="damaged"):
            storage.read(path)
        path.unlink()


def test_a_network_for_another_game_is_refused_by_name():
    path = ROOT / "src" / "outply" / "games" / "checkers" / "network.safetensors"
    with pytest.raises(outply.LoadError, match="weights for 'Checkers', not for Chess"):
        outply.load("chess", weights=path)


def test_features_stand_in_for_a_game_s_network():
    class Variant(type(outply.load("chess"))):
        def is_dead(self):
            return False

    class Hopeful(type(outply.load("chess"))):
        def evaluate(self):
            return super().evaluate() + 1

    position = "4k3/pp6/8/8/8/8/8/R3K3 w"
    usual, fitted, counted = (
        outply.load("chess", position, weights=name) for name in ("default", "features", "material")
    )
    assert counted.evaluate() == pickle.loads(pickle.dumps(counted)).evaluate() == 3
    assert Variant(position).evaluate() == fitted.evaluate() != usual.evaluate()
    assert Hopeful(position).evaluate() == fitted.evaluate() + 1
    assert with_weights(counted, "default").evaluate() == usual.evaluate() == full_value(usual)


def test_chess_s_network_sees_both_colours_and_both_wings_alike():
    positions = (
        "r5k1/pp3ppp/2n5/3P4/8/2N5/PP3PPP/R5K1 w",
        "1k5r/ppp3pp/5n2/4P3/8/5N2/PPP3PP/1K5R w",
        "r5k1/pp3ppp/2n5/8/3p4/2N5/PP3PPP/R5K1 b",
    )
    first, mirrored, swapped = (outply.load("chess", each).evaluate() for each in positions)
    assert first == mirrored == -swapped > 0


@pytest.mark.parametrize(
    ("inputs", "bonus", "problem"),
    [
        (outply.Bits(0, 1 << 20), 0.5, None),
        ([-1], 0, "network_inputs() gives -1"),
        (["a"], 0, "network_inputs() gives an unusable item"),
        (None, 0, "network_inputs() returns None"),
        ([1], float("nan"), "network_bonus() returns nan"),
    ],
)
def test_check_tries_the_hooks(inputs, bonus, problem):
    class Helped(Lamps, outply.HelpedNetwork):
        def network_inputs(self):
            return inputs

        def network_bonus(self):
            return bonus

    faults = outply.check(Helped(), playouts=2, interpret=True).faults
    assert [problem in each.problem for each in faults] == [True] * bool(problem)


def test_a_network_of_version_1_ignores_the_hooks_that_its_game_has_gained():
    class Sided(Medley, outply.HelpedNetwork):
        def network_inputs(self):
            return [self.plies]

        def network_side(self):
            return self.turn

        def network_bonus(self):
            return 1

    network = random_network(Medley())
    before, now = (with_weights(game().after((0, 1)), network) for game in (Medley, Sided))
    assert before.evaluate() == now.evaluate() != 0
