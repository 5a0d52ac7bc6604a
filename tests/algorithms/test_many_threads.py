"""Every algorithm stays right on 2, 8 and 64 threads, and takes as many as it should."""

import os

import oracles
import pytest
from graphs import random_graph, true_outcomes
from test_chance import near, random_game, recursion

import outply
from outply.algorithms.cfr import equilibrium, sequence_form
from outply.algorithms.value_iteration import root as value_iteration
from outply.native import primitives
from outply.native.interpreted import InterpretedBackend
from outply.native.program import Program
from outply.native.reachability import analyse_rules
from outply.runtime import cores, tree_runner
from outply.runtime import transposition_table as table
from outply.runtime.budget import Budget
from outply.runtime.runner import Runner
from outply.runtime.table_memory import TableMemory

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@pytest.fixture(params=[2, 8, 64])
def threads(request, eager_threads):
    return request.param


@pytest.fixture
def teams(monkeypatch):
    """The size of each team that has run a kernel."""
    sizes, attempt = [], Runner._attempt

    def counted(self, kernel, team, **options):
        sizes.append(len(team))
        return attempt(self, kernel, team, **options)

    monkeypatch.setattr(Runner, "_attempt", counted)
    return sizes


def test_the_solver_gives_ponss_scores_with_a_table_that_threads_fight_over(data, threads, teams):
    tree_runner.SOLO_NODES = 300  # Else each of the many short tests would start every thread.
    for line in (data / "connect4" / "Test_L2_R2").read_text().splitlines()[: 200 // threads + 1]:
        position, score = line.split()
        state = outply.load("connect4", position=position)
        result = outply.solve(state, threads=threads, memory_mb=0.02)
        stones = (len(position) + (result.plies or 0) + 1) // 2
        assert result.value * (1 - 2 * state.turn) * (22 - stones) == int(score)
    assert max(teams) == threads


def test_cycles_and_cut_offs_equal_minimax(threads):
    for seed in range(64 // threads + 1):
        game = random_graph(seed, cycles=True)
        solved, seen = (x(game, threads=threads) for x in (outply.solve, search_six))
        assert (solved.value, solved.plies) == oracles.value_and_plies(true_outcomes(game)[0])
        assert (seen.value, seen.plies) == oracles.value_and_plies(oracles.minimax(game, 6))


def search_six(game, threads):
    return outply.search(game, depth=6, threads=threads)


def test_a_selective_search_finds_a_mate_in_three(threads):
    state = outply.load("chess", position="r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1")
    result = outply.search(state, depth=10, threads=threads)
    assert (state.move_name(result.move), result.plies) == ("Ra6+", 5)


def test_perft_gives_the_published_count(threads, teams):
    assert outply.perft(outply.load("chess", position=KIWIPETE), 4, threads=threads) == 4_085_603
    assert outply.perft(outply.load("tictactoe"), 9, threads=threads) == 127_872
    assert max(teams) == threads


def test_expectiminimax_equals_the_recursion(threads):
    for seed in range(64 // threads + 1):
        game = random_game(seed)
        result = outply.search(game, depth=4, threads=threads)
        assert result.value == near(recursion(game)(0, 4))


def test_value_iteration_equals_plain_sweeps(threads, teams, monkeypatch):
    """Pig's own recurrence, after Neller and Presser, swept until it stands still."""
    monkeypatch.setattr(value_iteration, "_FIRST_BYTES", 1 << 40)
    goal = 14
    cases = [(i, j, k) for i in range(goal) for j in range(goal) for k in range(goal - i)]
    wins = dict.fromkeys(cases, 0.0)
    for _ in range(60):
        for i, j, k in reversed(cases):
            roll = (1 - wins[j, i, 0] + sum(wins.get((i, j, k + x), 1) for x in range(2, 7))) / 6
            wins[i, j, k] = max(roll, 1 - wins[j, i + k, 0])
    result = outply.solve(outply.load("pig", goal=goal), threads=threads, memory_mb=32)
    assert result.exact and result.value == pytest.approx(2 * wins[0, 0, 0] - 1, abs=1e-9)
    assert max(teams) == threads


def test_cfr_gives_the_published_value_of_leduc(threads, teams, monkeypatch):
    monkeypatch.setattr(equilibrium, "_FIRST_BYTES", 1 << 40)
    monkeypatch.setattr(sequence_form, "_LEAST_SHARED_ENDS", 0)
    monkeypatch.setattr(sequence_form, "_ENDS_PER_BLOCK", 100)
    result = outply.solve(outply.load("leduc"), threads=threads)
    assert result.exact and result.value == pytest.approx(-0.0856, abs=0.002)
    assert len(result.strategy) == len(outply.solve(outply.load("leduc"), threads=1).strategy)
    assert max(teams) == threads


def test_sampled_cfr_learns_kuhns_pure_choices(threads, monkeypatch):
    monkeypatch.setattr(equilibrium.Equilibrium, "flatten", lambda *_: False)
    result = outply.solve(outply.load("kuhn"), nodes=20_000, threads=threads)
    assert result.nodes == 20_000 and len(result.strategy) == 12
    assert result.value == pytest.approx(-1 / 18, abs=0.08)


def test_mcts_counts_each_simulation_once_and_blocks(threads):
    state = outply.load("connect4", position="4455")
    result = outply.search(outply.load("connect4"), algorithm="mcts", nodes=30_000, threads=threads)
    assert result.nodes == 30_000 and sum(result.policy.values()) == pytest.approx(1)
    assert outply.search(state, algorithm="mcts", nodes=30_000, threads=threads).move in (3, 6)


def test_ismcts_calls_with_the_best_card(threads, teams):
    state = outply.load("kuhn", position="J K bet")
    result = outply.search(state, algorithm="ismcts", nodes=3000, threads=threads)
    assert (result.nodes, result.value, max(teams)) == (3000, -2, threads)


def test_a_read_that_a_write_overtakes_finds_nothing(monkeypatch):
    state = outply.load("tictactoe")
    program = Program((), table.TableRecord, ("moves",))
    backend = InterpretedBackend(program, state, analyse_rules(state, program.methods))
    runner = tree_runner.TreeRunner(backend, Budget(None, None), TableMemory(backend, state, 1e-4))
    runner.set_root(state)
    (work,) = runner._prepared(1, 1, (), {})
    runner.close()
    table.identify(work, 0)
    table.store(work, 0, table.PROVED, table.LOWER, (1.0, -3.0))
    assert table.probe(work, 0, table.PROVED)[1] == (1, -3)

    def write():
        table.store(work, 0, table.PROVED, table.LOWER, (1.0, -3.0))

    monkeypatch.setattr(primitives, "fence", write)
    assert table.probe(work, 0, table.PROVED)[0] == 0


@pytest.fixture
def four_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4), raising=False)


@pytest.mark.parametrize(
    ("call", "options", "expected"),
    [
        (outply.search, {"seconds": 0.3}, 4),
        (outply.search, {"seconds": 0.3, "algorithm": "mcts"}, 4),
        (outply.solve, {"seconds": 0.3}, 4),
        (outply.search, {"seconds": 0.3, "threads": 1}, 1),
        (outply.search, {"seconds": 0.1, "interpret": True}, 1),
        (outply.search, {"depth": 12, "seconds": 5}, 1),
        (outply.search, {"nodes": 200_000}, 1),
        (outply.search, {"level": 9}, 1),
    ],
)
def test_only_a_limit_in_time_takes_every_core(
    four_cores, eager_threads, teams, call, options, expected
):
    call(outply.load("connect4"), **options)
    assert max(teams) == expected


def test_a_short_solve_stays_on_one_thread(four_cores, teams):
    outply.solve(outply.load("connect4", position="4444443333335555"))
    assert max(teams) == 1


def test_a_match_does_not_oversubscribe(four_cores, eager_threads, teams, monkeypatch):
    def own(state):
        return outply.search(state, seconds=0.02).move

    outply.match(outply.load("connect4"), own, "seconds=0.02", games=2, max_plies=6)
    assert max(teams) == 1 and cores.available() == 4
    at_once, start = [], outply.cluster.Pool.__init__
    monkeypatch.setattr(
        outply.cluster.Pool, "__init__", lambda x, n: (at_once.append(n), start(x, n))[1]
    )
    outply.match(outply.load("tictactoe"), "threads=2", "random", games=2)
    assert at_once == [2]
