"""Utilities at the edges of a float: infinity, the largest float, and ints that it would round."""

import functools
import math
import random
import sys

import numpy as np
import oracles
import pytest
from graphs import NODES, graph, random_graph, tree, true_outcomes, with_hooks
from test_chance import dicey, no_glance, outcomes, random_game  # noqa: F401

import outply
from outply import CHANCE

INF = math.inf


def with_utilities(game, seed, *choices):
    rng = random.Random(seed)
    values = rng.choice(choices)
    game.utilities = [float(rng.choice(values)) for _ in range(NODES)]
    return game


def extreme_game(seed, *, cycles):
    choices = (INF, -INF), (INF, -INF, 0), (INF, -INF, 0, 3, -2, 1e307, -1e307), (-INF, -1, 5)
    return with_utilities(random_graph(seed, cycles=cycles), seed, *choices)


@pytest.mark.parametrize("algorithm", ["auto", "retrograde"])
def test_an_infinite_win_is_solved_like_any_other(interpret, algorithm):
    for seed in range(60):
        game = extreme_game(seed, cycles=seed % 2)
        truth = true_outcomes(game)
        game = with_hooks(game, seed) if seed % 3 == 0 and interpret else game
        result = outply.solve(game, algorithm=algorithm, memory_mb=4, interpret=interpret)
        assert result.exact and result.compiled != interpret
        assert (result.value, result.plies) == oracles.value_and_plies(truth[0]), seed
        assert oracles.one_ply_earlier(truth[game.after(result.move).node]) == truth[0]


def test_the_largest_float_is_less_than_infinity():
    most = sys.float_info.max
    assert outply.solve(tree([1, most]), interpret=True).value == most
    assert outply.solve(tree([most, [INF]]), interpret=True).move == 1


def test_check_accepts_infinity():
    assert not outply.check(Staked(stake=INF, total=22), interpret=True).faults


def test_a_search_to_a_depth_equals_minimax(interpret):
    for seed in range(60):
        game, depth = extreme_game(seed, cycles=seed % 2), 1 + seed % 6
        result = outply.search(game, depth=depth, interpret=interpret)
        best = oracles.minimax(game, depth)
        assert (result.value, result.plies) == oracles.value_and_plies(best), seed
        assert not result.exact or best == true_outcomes(game)[0]


def test_mcts_proves_infinite_wins(interpret):
    proved = set()
    for seed in range(40):
        game = extreme_game(seed, cycles=False)
        result = outply.search(game, algorithm="mcts", nodes=500, interpret=interpret)
        truth = true_outcomes(game)
        assert not math.isnan(result.value)
        if result.exact:
            assert (result.value, result.plies) == oracles.value_and_plies(truth[0]), seed
            assert oracles.one_ply_earlier(truth[game.after(result.move).node]) == truth[0]
            proved.add(result.value)
    assert {INF, -INF} <= proved


class Staked(outply.Game):
    """Add 1, 2 or 3. Whoever reaches 30 wins the stake."""

    stake: float = 1.0
    total: int = 0

    def moves(self):
        return [1, 2, 3]

    def play(self, move):
        self.total += move
        self.turn = 1 - self.turn

    def is_over(self):
        return self.total >= 30

    def utility(self):
        return self.stake if self.turn else -self.stake


def test_sampling_takes_infinity_for_a_plain_win():
    games = Staked(), Staked(stake=INF)
    plain, infinite = (outply.search(x, algorithm="mcts", nodes=200, interpret=True) for x in games)
    assert infinite.value == pytest.approx(plain.value, abs=0.2) and not infinite.exact
    plain, infinite = (outply.rollout(x, games=50, interpret=True) for x in games)
    for one, other in zip(plain, infinite, strict=True):
        assert (other.value, other.low) == pytest.approx((one.value, one.low))


def test_a_rollout_that_has_a_mean_gives_it():
    found = outply.rollout(tree([7, [INF, 0], -INF, INF]), games=20, interpret=True)
    assert [(each.move, each.value) for each in found] == [(3, INF), (1, INF), (0, 7), (2, -INF)]
    assert "nan" not in " ".join(map(str, found))


def expectation(game):
    """In floats. NaN if any chance node that can be reached has no mean."""

    @functools.cache
    def value(node, depth):
        if game.children[node][0] < 0:
            return game.utilities[node]
        if depth == 0:
            return game.estimates[node]
        if game.turns[node] == CHANCE:
            return sum(float(p) * value(child, depth) for p, child in outcomes(game, node) if p)
        below = [value(child, depth - 1) for child in game.children[node] if child >= 0]
        return (
            math.nan if any(map(math.isnan, below)) else (min if game.turns[node] else max)(below)
        )

    return value


@pytest.mark.parametrize(
    "options", [{"depth": 2}, {"depth": 4}, {}, {"algorithm": "mcts"}], ids=str
)
def test_a_mean_with_infinity_is_right_or_refused(interpret, options, no_glance):  # noqa: F811
    met = set()
    for seed in range(120):
        finite = [-2, 0, 1, 3] * 3
        choices = [INF, *finite], [-INF, *finite], [INF, -INF, 1]
        game = with_utilities(random_game(seed), seed, *choices)
        game.bounds = [(min(*game.utilities, -9.0), max(*game.utilities, 9.0))] * NODES
        value, depth = expectation(game), options.get("depth", NODES)
        call = functools.partial(outply.search, nodes=300) if "algorithm" in options else None
        call = call or (outply.search if options else outply.solve)
        try:
            result = call(game, memory_mb=4, interpret=interpret, **options)
        except outply.RulesError as error:
            assert "no mean" in str(error) and math.isnan(value(0, depth)), seed
            met.add("none")
            continue
        assert not math.isnan(result.value) and (options or result.exact), seed
        if not math.isnan(value(0, depth)) and (result.exact or "depth" in options):
            assert result.value == pytest.approx(value(0, depth), abs=1e-9), seed
            met.add(result.value)
            if game.turn != CHANCE:
                assert value(game.after(result.move).node, depth - 1) == pytest.approx(result.value)
    assert {"none", INF, -INF} < met


def cyclic(children, turns, utilities):
    return dicey(graph(children, turns, utilities), [[1] * 4] * NODES, (-INF, INF))


@pytest.mark.parametrize("blunder", [-INF, -1e13])
def test_a_loss_that_can_be_avoided_does_not_spoil_a_cycle(interpret, no_glance, blunder):  # noqa: F811
    """Throwing is worth x = (x + 1 + 4) / 3."""
    game = cyclic([[1, 2], [0, 3, 4], [], [], []], [0, CHANCE], [0, 0, blunder, 1, 4])
    result = outply.solve(game, interpret=interpret)
    assert (result.move, result.value, result.exact) == (0, pytest.approx(2.5, abs=1e-9), True)


def test_the_winner_of_a_cycle_heads_for_infinity(interpret, no_glance):  # noqa: F811
    """Move 0 is worth as much, but only because move 1 may yet follow."""
    game = cyclic([[1, 2], [0, 3], [4], [], [5], [6], []], [0, CHANCE], [0] * 6 + [INF])
    game.children[4][1] = 0
    result = outply.solve(game, interpret=interpret)
    assert (result.move, result.value, result.exact) == (1, INF, True)


class Matrix(outply.Game):
    """Both choose in secret."""

    payoffs: list[list[float]]
    chosen: list[int] = []

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.chosen.append(move)
        self.turn = 1 - self.turn

    def is_over(self):
        return len(self.chosen) == 2

    def utility(self):
        return self.payoffs[self.chosen[0]][self.chosen[1]]

    def view(self, player):
        return len(self.chosen)


@pytest.mark.parametrize(
    ("payoffs", "value"),
    [
        ([[INF, INF], [5, -INF]], INF),
        ([[INF, -1], [-1, INF]], INF),
        ([[-INF, 4], [-INF, 0]], -INF),
        ([[-INF, 9], [1, 2]], 1),
        ([[INF, -INF], [-INF, INF]], None),  # There is no mean.
        ([[INF, 0], [0, 1]], None),  # MAX can come ever nearer to 1, but has no best strategy.
    ],
)
def test_cfr_is_exact_only_with_the_true_value(payoffs, value):
    result = outply.solve(Matrix(payoffs=payoffs), interpret=True, nodes=3000)
    assert (result.value if result.exact else None) == pytest.approx(value, abs=2e-3)
    assert math.isfinite(result.value) or result.exact
    assert sum(result.policy.values()) == pytest.approx(1)


def test_ismcts_prefers_infinity_to_any_number():
    options = {"algorithm": "ismcts", "nodes": 300, "seed": 1, "interpret": True}
    best = outply.search(Matrix(payoffs=[[1e9, 1e9], [INF, INF]]), **options)
    assert (best.move, best.value) == (1, INF)
    safe = outply.search(Matrix(payoffs=[[INF, -INF], [-3, -3]]), **options)
    assert not math.isnan(safe.value) and not safe.exact


class Prize(outply.Game):
    prizes: list[int]
    taken: int = -1

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.taken = move

    def is_over(self):
        return self.taken >= 0

    def utility(self):
        return self.prizes[self.taken]


@pytest.mark.parametrize("algorithm", ["alphabeta", "retrograde", "mcts", "expectiminimax"])
@pytest.mark.parametrize("prize", [2**53 + 1, -sys.maxsize, 2**70 + 2048, np.int64(2**60 + 1)])
def test_an_int_that_a_float_would_round_is_refused(algorithm, prize):
    game = Prize(prizes=[-(2**53), prize])
    with pytest.raises(outply.RulesError, match=r"beyond 2\*\*53"):
        outply.search(game, algorithm=algorithm, nodes=100, interpret=True)


def test_compiled_rules_too_keep_a_large_int_whole_or_refuse():
    assert outply.solve(Prize(prizes=[2**53, 2**53 + 2])).value == 2**53 + 2
    with pytest.raises(outply.RulesError, match=r"beyond 2\*\*53"):
        outply.solve(Prize(prizes=[2**53, 2**53 + 1]))
