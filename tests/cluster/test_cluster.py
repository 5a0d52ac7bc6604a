"""A real Dask scheduler and two workers, which cannot see the client's files."""

import json
import math
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import time
import types

import pytest
from conftest import ROOT, oracle
from nets import random_network

import outply
from outply.algorithms.solver import proof_journal, work_splitting
from outply.cluster import distributed_solve, open_cluster
from outply.games.tictactoe import TicTacToe
from outply.nn import storage
from outply.nn.network import network_of

GAME = """
import outply
from helping import HEAPS, Take

class Heaps(outply.Game):
    heaps: list[int] = HEAPS

    def moves(self):
        return [Take(heap, count) for heap in range(4) for count in range(1, self.heaps[heap] + 1)]

    def play(self, move):
        self.heaps[move.heap] -= move.count
        self.turn = 1 - self.turn

    def is_over(self):
        return sum(self.heaps) == 0

    def utility(self):
        return 1 if self.turn == 1 else -1
"""
HELPING = """
import dataclasses

HEAPS = [3, 4, 5, 6]

@dataclasses.dataclass(frozen=True)
class Take:
    heap: int
    count: int
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes, port = folder, [], free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self._dask("scheduler", "--port", port)
        self.client = oracle("distributed").Client(self.address, set_as_default=False)

    def _dask(self, *words):
        loopback = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
        command = [sys.executable, "-m", "dask", *map(str, words), *loopback.split()]
        environment = {**os.environ, "PYTHONPATH": ""}
        self.processes.append(
            subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL)
        )

    def fill(self):
        while sum(process.poll() is None for process in self.processes) < 3:
            self._dask("worker", self.address, "--nthreads", 1, "--no-nanny")
        self.client.wait_for_workers(2, timeout=120)
        return self.address

    def kill_a_worker(self):
        victim = [process for process in self.processes if process.poll() is None][1]
        victim.kill()
        victim.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    oracle("distributed")
    found = Cluster(tmp_path_factory.mktemp("workers"))
    try:
        yield found
        found.client.close()
    finally:
        for process in found.processes:
            process.kill()


@pytest.fixture
def heaps(write, tmp_path):
    """Its files are gone once it is loaded, so the workers can have it only from the client."""
    paths = write("rules/heaps.py", GAME), write("rules/helping.py", HELPING)
    state = outply.load(paths[0])
    for path in paths:
        path.unlink()
    return state


def games_in(path):
    return sorted(path.read_text().splitlines()[1:], key=lambda line: json.loads(line)["number"])


def test_a_seeded_match_is_the_local_one_though_a_worker_is_killed(cluster, heaps, tmp_path):
    def match(name, **options):
        players = "nodes=300", "algorithm=mcts,nodes=50"
        return outply.match(heaps, *players, games=40, seed=7, output=tmp_path / name, **options)

    counts = []

    def watch(standings):
        counts.append(standings.games)
        if standings.games == 10:
            cluster.kill_a_worker()

    assert match("local") == match("spread", cluster=cluster.fill(), progress=watch)
    assert counts == list(range(41)) and len(cluster.client.nthreads()) == 1
    assert games_in(tmp_path / "spread") == games_in(tmp_path / "local")
    assert len({json.dumps(json.loads(x)["moves"]) for x in games_in(tmp_path / "local")}) > 20


def test_seeded_training_is_the_local_one_though_a_worker_is_killed(cluster):
    oracle("torch")
    killed = []

    def watch(text):
        if "128 games" in text and not killed:
            killed.append(cluster.kill_a_worker())

    options = {"method": "alphazero", "games": 320, "hidden": [64], "round_games": 64}
    spread = outply.train(TicTacToe(), cluster=cluster.fill(), progress=watch, **options)
    assert network_of(type(spread)) == network_of(type(outply.train(TicTacToe(), **options)))
    assert killed


def test_weights_functions_and_stray_modules_reach_the_workers(cluster, tmp_path):
    from nets import Medley

    storage.write(path := tmp_path / "m.safetensors", random_network(Medley()))
    players = {"weights": path, "depth": 2, "interpret": True}, lambda state: state.moves()[-1]
    local = outply.match(Medley(), *players, games=6)
    assert outply.match(Medley(), *players, games=6, cluster=cluster.fill()) == local


def test_one_solve_is_split_and_gives_the_local_answer(cluster, monkeypatch):
    monkeypatch.setattr(distributed_solve, "LOCAL_NODES", 10)
    monkeypatch.setattr(distributed_solve, "JOB_NODES", {True: 8000, False: 8000})
    splits, split, rng = [], work_splitting.SplittingProver._split, random.Random(0)

    def counted(self, move):
        splits.append(len(move.route))
        if len(splits) == 5:
            cluster.kill_a_worker()
        split(self, move)

    monkeypatch.setattr(work_splitting.SplittingProver, "_split", counted)
    address, values = cluster.fill(), set()
    while len(values) < 2:
        state = outply.load("connect4")
        while len(state.history) < 14 and not state.is_over():
            state = state.after(rng.choice(list(state.candidate_moves())))
        local = outply.solve(state)
        if 20_000 < local.nodes < 100_000 and local.value not in values:
            values.add(local.value)
            spread = outply.solve(state, cluster=address)
            assert (spread.value, spread.plies, spread.exact) == (local.value, local.plies, True)
            for move in spread.line:
                state = state.after(move)
            assert state.is_over() and state.utility() == local.value
    assert max(splits) > 2
    assert not outply.solve(outply.load("connect4"), cluster=address, nodes=30_000).exact


def test_a_shared_solve_resumes_after_its_client_and_scheduler_die(tmp_path, monkeypatch):
    monkeypatch.setattr(distributed_solve, "JOB_NODES", {True: 400_000})
    monkeypatch.setattr(proof_journal, "LEAST_NODES", {True: 4000})
    state, path = outply.load("connect4", position="327157"), tmp_path / "proof.jsonl"
    doomed = Cluster(tmp_path)

    def kill_all(result):
        for process in doomed.processes if result.nodes > 6_000_000 else ():
            process.kill()

    try:
        with pytest.raises(outply.ClusterError):
            outply.solve(state, cluster=doomed.fill(), resume=path, progress=kill_all)
    finally:
        kill_all(types.SimpleNamespace(nodes=math.inf))
        doomed.client.close()
    whole, rest = outply.solve(state, threads=1), outply.solve(state, resume=path, threads=1)
    assert (rest.value, rest.plies, rest.exact) == (whole.value, whole.plies, True)
    assert rest.nodes < 0.8 * whole.nodes


def test_a_batch_of_positions_prints_what_it_does_locally(cluster, cli, write):
    write("some.txt", "XX.OO....\nnonsense\nX........\n.........\n")
    words = "solve", "tictactoe", "--positions", "some.txt", "--all"
    local, spread = cli(*words), cli(*words, "--cluster", cluster.fill(), "--resume", "done.jsonl")
    assert (spread.stdout, spread.returncode) == (local.stdout, 2)
    assert "line 2" in spread.stderr and local.stdout.count("best move") == 3


def test_a_fault_on_a_worker_comes_back_with_its_moves(cluster, write):
    text = (ROOT / "examples/morris.py").read_text()
    text = text.replace(
        "    def play(self, move):\n",
        "    def play(self, move):\n        assert 'games' not in __file__\n",
    )
    state = outply.load(write("fussy.py", text))
    with pytest.raises(outply.RulesError, match="AssertionError"):
        outply.match(state, "random", "random", games=2, cluster=cluster.fill())


def test_local_starts_its_own_workers(cli):
    oracle("distributed")
    words = "match", "tictactoe", "random", "random", "--games", 20, "--json"
    assert cli(*words, "--cluster", "local").stdout == cli(*words).stdout != ""


def test_local_listens_on_loopback_alone():
    oracle("distributed")
    process = oracle("psutil").Process()
    before = set(process.children())
    with open_cluster("local", 1) as workers:
        workers.client.wait_for_workers(1, timeout=120)
        (worker,) = set(process.children()) - before
        sockets = process.net_connections() + worker.net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_scheduler_that_dies_is_one_error(tmp_path):
    oracle("distributed")
    own, words = (
        Cluster(tmp_path),
        ["-m", "outply", "match", "tictactoe", "random", "random", "--cluster"],
    )
    match = subprocess.Popen(
        [sys.executable, *words, own.address], stderr=subprocess.PIPE, text=True
    )
    try:
        while not own.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
            assert match.poll() is None
            time.sleep(0.05)
        own.client.close()
        own.processes[0].kill()
        said = match.communicate(timeout=120)[1]
    finally:
        for process in (match, *own.processes):
            process.kill()
    errors = [line for line in said.splitlines() if not re.match(r" *[\d.]+ s  ", line)]
    assert len(errors) == 1 and "has gone" in errors[0], said


@pytest.mark.parametrize("port", ["none", "99999"])
def test_a_malformed_address_is_one_error(cli, port):
    oracle("distributed")
    done = cli("match", "tictactoe", "random", "random", "--cluster", f"tcp://127.0.0.1:{port}")
    assert "Cannot reach" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "nonsense://127.0.0.1"])
def test_an_unreachable_scheduler_is_one_error(address, monkeypatch):
    distributed, timeouts = oracle("distributed"), []
    connect = distributed.Client

    def watched(address, **options):
        timeouts.append(options["timeout"])
        return connect(address, **options)

    monkeypatch.setattr(distributed, "Client", watched)
    with socket.socket() as deaf, pytest.raises(outply.ClusterError, match="Cannot reach a Dask"):
        deaf.bind(("127.0.0.1", 0))
        outply.match(TicTacToe(), "random", "random", cluster=address.format(deaf.getsockname()[1]))
    assert timeouts == ([3] if "tcp" in address else []), "Dask's own timeout is 30 s"


def test_what_a_cluster_cannot_share_is_refused():
    with pytest.raises(outply.OptionError, match="but no search"):
        outply.search(TicTacToe(), cluster="local")
    with pytest.raises(outply.UnsuitableGameError, match="without chance"):
        outply.solve(outply.load("pig"), cluster="local")


def test_a_tournaments_agents_reach_the_workers(cluster, write, tmp_path):
    write(
        "class/reader.py", "from places import PLACE\ndef move(state): return state.moves()[PLACE]"
    )
    write("class/places.py", "PLACE = -1")
    write("class/crasher.py", "def move(state): return 1 / 0")
    players = outply.load("tictactoe"), tmp_path / "class", "random"
    local = outply.tournament(*players).rows

    def remove_the_files(table):
        shutil.rmtree(tmp_path / "class", ignore_errors=True)

    spread = outply.tournament(*players, cluster=cluster.fill(), progress=remove_the_files)
    assert spread.rows == local and [row.forfeits for row in local] == [0, 0, 4]
