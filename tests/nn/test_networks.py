"""Networks as evaluations: compiled as PyTorch has them, stored, and refused by name."""

import dataclasses
import json
import math
import pickle
import random

import numpy as np
import pytest
from conftest import ROOT, oracle
from nets import Medley, random_network
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import outply
from outply.nn import storage, weight_files
from outply.nn.network import network_of
from outply.runtime import chance


def positions(start, count):
    rng, state = random.Random(0), start
    for _ in range(count):
        while (state := state.after(chance.random_move(state, rng))).turn == outply.CHANCE:
            state = start if state.is_over() else state
        state = start if state.is_over() else state
        if state.turn != outply.CHANCE:
            yield state


def torch_outputs(path, state):
    """From the file alone, with PyTorch's own layers."""
    torch, tensors = oracle("torch"), load_file(path)
    values = torch.zeros(tensors["0.weight"].shape[1])
    for place, amount in network_of(type(state)).terms(state):
        values[place] += amount
    for number in range(len(tensors) // 2):
        weight, bias = (torch.tensor(tensors[f"{number}.{x}"]) for x in ("weight", "bias"))
        values = torch.nn.functional.linear(values.relu() if number else values, weight, bias)
    return values


@pytest.fixture(scope="module")
def medley_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("networks") / "medley.safetensors"
    storage.write(path, random_network(Medley(), has_policy=True))
    return path


@pytest.mark.parametrize("game", ["medley", "backgammon"])
def test_compiled_inference_agrees_with_pytorch_and_to_the_bit_with_python(game, medley_file):
    path = ROOT / "src/outply/games/backgammon/network.safetensors"
    start = outply.load(game) if game == "backgammon" else Medley()
    if game == "medley":
        start, path = weight_files.with_weights(start, medley_file), medley_file
    scale, values, rng = network_of(type(start)).scale, set(), random.Random(0)
    for state in positions(start, 60):
        result = outply.search(state, depth=1, moves=[rng.choice(list(state.moves()))])
        if not (later := state.after(result.move)).is_over():
            expected = (
                scale * math.tanh(torch_outputs(path, later)[0]) * (-1) ** later.network_side()
            )
            low, high = later.value_bounds()
            assert result.compiled and result.value == later.evaluate()
            assert result.value == pytest.approx(min(max(expected, low), high), abs=1e-5)
            values.add(result.value)
    assert len(values) > 40


def test_the_default_inputs_take_in_every_field_that_changes(medley_file):
    network = storage.read(medley_file)
    assert {field.name for field in network.encoding.fields} == set(vars(Medley()))
    assert sorted(network.encoding.moves) == sorted(Medley().moves())
    seen = {tuple(network.terms(state)): state for state in positions(Medley(), 300)}
    assert len(seen) == len(set(positions(Medley(), 300)))


def test_mcts_follows_the_policy_alike_compiled_and_interpreted(medley_file):
    for state in positions(weight_files.with_weights(Medley(), medley_file), 5):
        logits, encoding = torch_outputs(medley_file, state), network_of(type(state)).encoding
        favourite = max(state.moves(), key=lambda move: logits[1 + encoding.output_of(move)])
        first = outply.search(state, nodes=1)
        assert (first.move, first.algorithm, first.compiled) == (favourite, "mcts", True)
        fast, slow = (outply.search(state, nodes=60, seed=1, interpret=x) for x in (False, True))
        assert (fast.policy, fast.value) == (slow.policy, slow.value)


def test_a_network_changes_no_exact_answer(medley_file):
    late = [state for state in positions(Medley(), 40) if state.plies >= 6]
    assert len(late) > 5
    for state in late:
        plain = outply.solve(state, interpret=True)
        assert outply.solve(state, weights=medley_file).value == plain.value
        guided = outply.Engine(weights=medley_file).search(state, nodes=20_000)
        assert outply.solve(state.after(guided.move), interpret=True).value == plain.value


def test_a_state_keeps_its_network_through_moves_and_pickles(medley_file):
    state = weight_files.with_weights(Medley(), medley_file).after((0, 1))
    assert pickle.loads(pickle.dumps(state)).evaluate() == state.evaluate() != 0
    assert weight_files.with_weights(state, "default").evaluate() == 0
    assert Medley().after((0, 1)).evaluate() == 0


def test_a_class_can_name_its_own_network(write, tmp_path):
    path = write("game.py", (ROOT / "examples/morris.py").read_text())
    storage.write(tmp_path / "own.safetensors", random_network(outply.load(path)))
    expected = outply.load(path, weights=tmp_path / "own.safetensors").after((4, 4)).evaluate()
    path.write_text(
        path.read_text().replace(
            "    def moves", '    network_file = "own.safetensors"\n\n    def moves'
        )
    )
    assert outply.load(path).after((4, 4)).evaluate() == expected != 0


def test_a_class_refuses_a_size_that_its_own_network_lacks(tmp_path):
    connect4 = type(outply.load("connect4"))
    storage.write(tmp_path / "own.safetensors", random_network(connect4()))

    class Learned(connect4):
        network_file = tmp_path / "own.safetensors"

    with pytest.raises(outply.LoadError, match=r"own.safetensors' is for Learned with width=7"):
        outply.search(Learned(width=5), depth=1)


def test_weights_for_another_game_or_shape_are_refused_by_name(tmp_path, medley_file):
    with pytest.raises(outply.LoadError, match=r"medley.safetensors holds weights for 'Medley'"):
        outply.load("connect4", weights=medley_file)
    storage.write(path := tmp_path / "c4.safetensors", random_network(outply.load("connect4")))
    with pytest.raises(outply.LoadError, match=r"c4.safetensors is for .* width=7, .* width=5"):
        outply.load("connect4", width=5, weights=path)
    small = Medley()
    small.marks.pop()
    with pytest.raises(outply.LoadError, match="marks of 2 by 3, but this one has marks of 1 by 3"):
        outply.search(small, weights=medley_file)
    with pytest.raises(outply.LoadError, match=r"Cannot read .*absent.safetensors"):
        outply.load("connect4", weights=tmp_path / "absent.safetensors")


def test_a_damaged_file_is_refused_by_name(tmp_path, medley_file):
    data, rng = medley_file.read_bytes(), random.Random(0)
    header = 8 + int.from_bytes(data[:8], "little")
    places = [0, 8, *(rng.randrange(header, len(data)) for _ in range(20))]
    damaged = [b"", b"{}", data[:-4], data[: header // 2], data + b"x"]
    damaged += [data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :] for at in places]
    for number, each in enumerate(damaged):
        (path := tmp_path / f"bad{number}.safetensors").write_bytes(each)
        with pytest.raises(outply.LoadError, match=f"bad{number}.safetensors is damaged"):
            weight_files.with_weights(Medley(), path)


def test_foreign_newer_and_unsound_files_are_refused(tmp_path, medley_file):
    with safe_open(medley_file, "numpy") as file:
        metadata = file.metadata()
    assert (metadata["format"], metadata["version"]) == ("outply network", "1")
    assert json.loads(metadata["settings"])["marks"] == [2, 3]
    for name, changed in (("foreign", None), ("newer", metadata | {"version": "3"})):
        save_file(load_file(medley_file), tmp_path / f"{name}.safetensors", changed)
    network = storage.read(medley_file)
    storage.write(
        tmp_path / "gap.safetensors", dataclasses.replace(network, layers=network.layers[::2])
    )
    nan = [(weights * np.float32("nan"), biases) for weights, biases in network.layers]
    storage.write(tmp_path / "nan.safetensors", dataclasses.replace(network, layers=nan))
    problems = {
        "foreign": "not a network",
        "newer": "version 3",
        "gap": "damaged",
        "nan": "damaged",
    }
    for name, problem in problems.items():
        with pytest.raises(outply.LoadError, match=f"{name}.safetensors .*{problem}"):
            weight_files.with_weights(Medley(), tmp_path / f"{name}.safetensors")


def test_version_1_opens_and_plays_without_pytorch(python):
    code = """
import sys, outply
state = outply.load("tictactoe", "XX.OO....", weights=sys.argv[1])
print(outply.search(state, nodes=20, interpret=True).move, state.evaluate() > 0)
print(sorted({"torch", "dask", "distributed"} & set(sys.modules)))
"""
    assert python("-c", code, ROOT / "tests/samples/network-1.safetensors").stdout == "2 True\n[]\n"


@pytest.mark.parametrize(
    ("given", "interpret"), [("-1", False), ("16384", True), ("*range(5000)", True)]
)
def test_an_input_out_of_range_is_an_error_that_names_it(given, write, interpret):
    text = (ROOT / "examples/morris.py").read_text()
    hook = (
        "    def network_inputs(self):\n        return [{}] if self.turn else [0]\n\n    def moves"
    )
    network = random_network(
        outply.load(write("a.py", text.replace("    def moves", hook.format(1))))
    )
    state = outply.load(
        write("a.py", text.replace("    def moves", hook.format(given))), weights=network
    )
    with pytest.raises(outply.RulesError, match=r"network_inputs\(\) gives|more than 4,096"):
        outply.search(state, depth=1, interpret=interpret)
