"""Games of chance, against plain recursions in exact fractions."""

import collections
import functools
import itertools
import json
import random
from fractions import Fraction

import pytest
from conftest import oracle
from graphs import BRANCHES, NODES, Graph, graph, random_graph

import outply
from outply import CHANCE


class Dicey(Graph):
    weights: list[list[float]]
    bounds: list[tuple[float, float]]

    def odds(self, move):
        return self.weights[self.node][move]

    def value_bounds(self):
        return self.bounds[self.node]


def dicey(game, weights, bounds=(-9.0, 9.0)):
    return Dicey(
        **vars(game), weights=[list(map(float, row)) for row in weights], bounds=[bounds] * NODES
    )


def random_game(seed, *, cycles=False):
    rng, game = random.Random(seed), random_graph(seed, cycles=cycles)
    game.turns = [rng.choice((0, 1, CHANCE, CHANCE)) for _ in range(NODES)]
    game.turn = game.turns[0]
    game.utilities = [float(rng.choice((-9, -3, -1, 0, 0.1, 1, 2, 9))) for _ in range(NODES)]
    game.estimates = [rng.randint(-20, 20) / 7 for _ in range(NODES)]
    weights = [
        [1.0 + rng.randrange(5)] + [rng.choice((0, 0.3, 1.0, 4.0)) for _ in range(3)]
        for _ in range(NODES)
    ]
    return dicey(
        game, [list(map(float, row)) for row in weights], rng.choice([(-9.0, 9.0), (-9.0, 1e30)])
    )


def outcomes(game, node):
    children = [child for child in game.children[node] if child >= 0]
    weights = list(map(Fraction, game.weights[node][: len(children)]))
    return [(weight / sum(weights), child) for weight, child in zip(weights, children, strict=True)]


def recursion(game):
    @functools.cache
    def value(node, depth):
        if game.children[node][0] < 0:
            return Fraction(game.utilities[node])
        if depth == 0:
            return Fraction(game.estimates[node])
        if game.turns[node] == CHANCE:
            return sum(share * value(child, depth) for share, child in outcomes(game, node))
        below = (value(child, depth - 1) for child in game.children[node] if child >= 0)
        return (min if game.turns[node] else max)(below)

    return value


def near(value):
    return pytest.approx(float(value), abs=1e-9)


@pytest.mark.parametrize("without", [(), ["star2"], ["star1", "star2"]], ids=str)
@pytest.mark.parametrize("threads", [1, 2])
def test_search_to_a_depth_equals_the_recursion(interpret, threads, without, eager_threads):
    for seed in range(80):
        game, depth = random_game(seed), 1 + seed % 5
        options = {"threads": threads, "without": without, "memory_mb": (4, 0.0002)[seed % 2]}
        result, value = (
            outply.search(game, depth=depth, interpret=interpret, **options),
            recursion(game),
        )
        assert result.value == near(value(0, depth)), seed
        assert (result.algorithm, result.compiled) == ("expectiminimax", not interpret)
        if game.turn == CHANCE:
            assert (result.move, result.line) == (None, ())
        else:
            assert value(game.after(result.move).node, depth - 1) == near(value(0, depth))
        if result.exact:
            assert result.value == near(value(0, NODES))


def test_several_lines_have_their_own_values():
    for game in (game for game in map(random_game, range(40)) if game.turn != CHANCE):
        result, value = outply.search(game, depth=3, lines=4), recursion(game)
        found = {each.move: each.value for each in (result, *result.alternatives)}
        assert found == {move: near(value(game.after(move).node, 2)) for move in game.moves()}


@pytest.fixture
def no_glance(monkeypatch):
    """Small games would be over before value iteration began."""
    from outply.algorithms.expectiminimax import driver

    monkeypatch.setattr(driver, "_BRIEF_NODES", {True: 1, False: 1})


def test_solve_equals_the_recursion(interpret, no_glance):
    for game in map(random_game, range(60)):
        result, value = outply.solve(game, interpret=interpret), recursion(game)
        assert (result.value, result.exact, result.plies) == (near(value(0, NODES)), True, None)
        assert game.turn == CHANCE or value(game.after(result.move).node, NODES) == near(
            result.value
        )


def chain_value(game, choices):
    """With every choice fixed: a linear system, in which play that never ends is worth 0."""
    import numpy as np

    size = len(choices)
    steps, results = np.zeros((size, size)), np.array(game.utilities[:size])
    for node in (node for node in range(size) if game.children[node][0] >= 0):
        ways = outcomes(game, node) if game.turns[node] == CHANCE else [(1, choices[node])]
        for share, child in ways:
            steps[node, child] += float(share)
        results[node] = 0
    can_end = np.linalg.matrix_power(steps + np.eye(size), size) @ (steps.sum(axis=1) == 0) > 0
    return np.linalg.solve(np.eye(size) - steps * can_end[:, None], results)[0]


def small_cyclic_game(seed):
    rng = random.Random(seed)
    children = [[rng.randrange(9) for _ in range(2)] for _ in range(7)]
    turns = [rng.choice((0, 1, CHANCE)) for _ in range(7)]
    weights = [[float(rng.randint(1, 4)) for _ in range(BRANCHES)] for _ in range(NODES)]
    return dicey(graph(children, turns, [0] * 7 + [rng.randint(1, 5), -rng.randint(1, 5)]), weights)


def test_solve_with_cycles_equals_the_best_of_all_strategies(interpret, no_glance):
    for game in map(small_cyclic_game, range(60 if interpret else 200)):
        own = [[node for node in range(7) if game.turns[node] == side] for side in (0, 1)]
        plans = [list(itertools.product(*(game.children[x][:2] for x in each))) for each in own]

        def worth(one, other, game=game, own=own):
            chosen = dict(zip(own[0] + own[1], one + other, strict=True))
            return chain_value(game, [chosen.get(node) for node in range(9)])

        result = outply.solve(game, interpret=interpret)
        value = max(min(worth(one, other) for other in plans[1]) for one in plans[0])
        assert (result.value, result.exact) == (near(value), True)
        if not interpret:  # Its moves must get that much, and not merely wait for it.
            starts = (Dicey(**{**vars(game), "node": node, "turn": 0}) for node in own[0])
            played = tuple(start.after(outply.solve(start).move).node for start in starts)
            assert min(worth(played, other) for other in plans[1]) == near(value)


COIN = "[4, chance(10, 0)]"


@pytest.mark.parametrize(
    "call",
    [
        outply.solve,
        outply.explain,
        functools.partial(outply.search, depth=1 + 1),
        functools.partial(outply.search, algorithm="mcts", nodes=200),
    ],
)
def test_chance_is_weighted_once(call):
    result = call(outply.Tree(COIN))
    assert (result.move, result.value) == (1, 5)


def test_mcts_converges_and_its_proofs_hold(interpret):
    for game in map(random_game, range(12 if interpret else 40)):
        nodes = 2000 if interpret else 100_000
        result = outply.search(game, algorithm="mcts", nodes=nodes, interpret=interpret)
        value = recursion(game)
        assert not result.exact or result.value == near(value(0, NODES))
        found = result.value if game.turn == CHANCE else value(game.after(result.move).node, NODES)
        assert abs(found - value(0, NODES)) < (1 if interpret else 0.3)


def test_rollouts_cover_the_true_value_about_as_often_as_they_claim(interpret):
    game = dicey(
        graph([[1, 2], [], [3, 4]], [0, 0, CHANCE], [0, 1, 0, 9, -1]), [[1.0, 3.0, 0, 0]] * NODES
    )
    runs = [outply.rollout(game, games=200, seed=seed, interpret=interpret) for seed in range(40)]
    gambles = [each for run in runs for each in run if each.move == 1]
    assert sum(each.low <= 1.5 <= each.high for each in gambles) >= 34 and len(gambles) == 40
    assert all(0.4 < each.high - each.value < 0.8 for each in gambles)
    assert {(x.value, x.low, x.games) for run in runs for x in run if x.move == 0} == {(1, 1, 200)}


@pytest.mark.parametrize("depth", [0, 1])
def test_rollouts_choose_evenly_among_equal_moves(depth, interpret):
    """After MAX's one move, MIN picks from three ends that look alike one ply before them."""
    children = [[1], [2, 3, 4], [5], [6], [7]]
    game = dicey(graph(children, [0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 0, 3, 9]), [[1.0] * 4] * NODES)
    game.estimates = [0 * each for each in game.estimates]
    (found,) = outply.rollout(game, games=600, depth=depth, interpret=interpret)
    assert found.value == pytest.approx((0 + 3 + 9) / 3, abs=0.5)


class Again(outply.Game):
    """It never names CHANCE, and throws a 1 again."""

    face: int = 0

    def moves(self):
        return [1, 2, 3] if self.turn == -1 else [0]

    def play(self, move):
        self.face, self.turn = move * (move > 1), -1

    def is_over(self):
        return self.face > 0

    def utility(self):
        return self.face


def test_chance_is_found_by_play_and_may_go_round():
    assert outply.solve(Again(), interpret=True).value == near(2.5)
    assert outply.search(Again(), depth=30, interpret=True).value == near(2.5)


@pytest.mark.parametrize("state", [Again(), outply.load("pig"), outply.Tree(COIN)], ids=type)
def test_alphabeta_refuses_by_name(state):
    with pytest.raises(outply.UnsuitableGameError, match="game of chance, and alphabeta"):
        outply.search(state, algorithm="alphabeta", interpret=True)


@pytest.mark.parametrize("weights", [[1.0, -1.0, 0, 0], [0.0] * 4])
def test_bad_odds_are_found(weights, interpret, no_glance):
    game = dicey(
        graph([[1], [2, 3]], [0, CHANCE], [0, 0, 1, -1]), [list(map(float, weights))] * NODES
    )
    assert [fault.kind for fault in outply.check(game, interpret=True).faults] == ["odds"]
    mcts = functools.partial(outply.search, algorithm="mcts")
    for call in (outply.search, outply.solve, outply.rollout, mcts):
        with pytest.raises(outply.RulesError, match=r"odds\(\) must be"):
            call(game, interpret=interpret)


def test_pig_has_its_published_value():
    """Neller and Presser, Optimal Play of the Dice Game Pig (2004)."""
    result = outply.solve(outply.load("pig"))
    assert (round((1 + result.value) / 2, 4), result.exact, result.move) == (0.5306, True, "roll")


def test_a_game_too_large_says_so_and_a_limit_gives_the_best_so_far():
    with pytest.raises(outply.LimitError, match=r"too large to solve.*Use search"):
        outply.solve(outply.load("pig"), memory_mb=2)
    result = outply.solve(outply.load("pig"), nodes=100_000)
    assert (result.exact, result.move) == (False, "roll")


def test_paired_games_share_their_dice_and_can_be_analysed(tmp_path):
    path, start = tmp_path / "games.jsonl", outply.load("pig", goal=20)
    outply.match(start, "level=3", "random", games=4, output=path)
    games = sorted(map(json.loads, path.read_text().splitlines()[1:]), key=lambda x: x["number"])
    dice = [[move for move in game["moves"] if move.isdigit()] for game in games]
    assert all(a == b for pair in (dice[:2], dice[2:]) for a, b in zip(*pair, strict=False))
    assert dice[0][:4] != dice[2][:4]
    for found in outply.analyze(path, start, depth=3):
        assert not any(move.mark for move in found.moves if move.player == CHANCE)


def test_play_throws_the_dice(cli):
    done = cli(
        "play", "pig", "--set", "goal=9", "--seed", 1, "--level", 2, stdin=b"roll\nhold\n" * 40
    )
    assert "Chance gives" in done.stdout and "has won" in done.stdout


def test_openspiels_chance_games():
    pyspiel = oracle("pyspiel")
    peer = oracle("open_spiel.python.algorithms.minimax")
    game = pyspiel.load_game("pig", {"winscore": 7})
    value, _ = peer.expectiminimax(game.new_initial_state(), 4, lambda state: 0, 0)
    assert 0 < value == near(outply.search(outply.adapt(game), depth=4).value)


Throw = collections.namedtuple("Throw", "to_move kept chance")


class AimaDice:
    """Each player in turn keeps its throw, or takes a sure 3."""

    initial = Throw(to_move="A", kept=(), chance=None)

    def chances(self, state):
        return [1, 6]

    def probability(self, chance):
        return 0.75 if chance == 1 else 0.25

    def outcome(self, state, chance):
        return state._replace(chance=chance)

    def actions(self, state):
        return [state.chance, 3 if state.to_move == "A" else 2]

    def result(self, state, move):
        return Throw(to_move="B", kept=(*state.kept, move), chance=None)

    def terminal_test(self, state):
        return len(state.kept) == 2

    def utility(self, state, player):
        return (state.kept[0] - state.kept[1]) * (1 if player == "A" else -1)


def test_aimas_stochastic_games():
    state = outply.adapt(AimaDice())
    assert (state.turn, state.player_names) == (CHANCE, ("A", "B"))
    assert outply.solve(state).value == near(0.75 * (3 - 2))


def test_traces_of_games_equal_the_recursion_and_open_again(tmp_path):
    for seed in range(12):
        game = random_game(seed)
        trace = outply.explain(game, depth=2)
        assert trace.value == near(recursion(game)(0, 2))
        for each in (trace, outply.explain(game, algorithm="mcts")):
            each.save(tmp_path / "trace.json")
            assert outply.explain(tmp_path / "trace.json").svg() == each.svg()
    assert "<circle cy" in outply.explain(COIN).svg() and "●" in outply.explain(COIN).dot()


def test_rules_that_lose_their_chance_get_a_winner_who_hurries(monkeypatch):
    class Toss(outply.Game):
        left: int = 2

        def moves(self):
            return [1, 2]

        def play(self, move):
            self.left -= move
            self.turn = CHANCE

        def is_over(self):
            return self.left <= 0

        def utility(self):
            return 1

    def play(self, move):
        self.left -= move

    assert outply.solve(Toss(), interpret=True).plies is None
    monkeypatch.setattr(Toss, "play", play)
    result = outply.solve(Toss(), interpret=True)
    assert (result.move, result.plies) == (2, 1)
