"""`search` and `solve` against independent oracles, on seeded random games."""

import itertools
import os

import oracles
import pytest
from graphs import random_graph, true_outcomes, with_hooks

import outply

GAMES = int(os.environ.get("OUTPLY_RANDOM_GAMES", 30))
OVERFLOWING_MB = 0.0002  # One to three buckets.


@pytest.fixture(params=list(itertools.product((1, 2), (4, OVERFLOWING_MB))), ids=str)
def options(request, interpret, eager_threads):
    threads, memory_mb = request.param
    return {"threads": threads, "memory_mb": memory_mb, "interpret": interpret}


@pytest.fixture(params=["plain", "cycles", "hooks", "cycles and hooks"])
def games(request):
    made = [random_graph(seed, cycles="cycles" in request.param) for seed in range(GAMES)]
    return list(map(with_hooks, made, range(GAMES))) if "hooks" in request.param else made


def assert_perfect(game, result, outcomes):
    assert result.exact
    assert (result.value, result.plies) == oracles.value_and_plies(outcomes[game.node])
    assert result.line[0] == result.move
    for move in result.line:
        later = game.after(move)
        assert oracles.one_ply_earlier(outcomes[later.node]) == outcomes[game.node]
        game = later
    assert game.is_over() or result.value == 0


def test_solve_is_exact(games, options):
    for game in games:
        result = outply.solve(game, **options)
        assert result.compiled != options["interpret"]
        assert_perfect(game, result, true_outcomes(game))


def test_search_with_time_to_spare_proves_the_value(games, interpret):
    for game in games:
        result = outply.search(game, seconds=60, interpret=interpret)
        assert_perfect(game, result, true_outcomes(game))


def test_search_to_a_depth_equals_minimax(games, options):
    for number, game in enumerate(games):
        depth = 1 + number % 7
        result = outply.search(game, depth=depth, seed=number, **options)
        outcomes = oracles.move_outcomes(game, depth)
        best = (min if game.turn else max)(outcomes.values())
        assert (result.value, result.plies) == oracles.value_and_plies(best)
        assert outcomes[result.move] == best
        if result.exact:
            assert best == true_outcomes(game)[0]
        for ply, move in enumerate(result.line, 1):
            game = game.after(move)
            assert oracles.minimax(game, result.depth - ply)[0] == best[0]
        assert game.is_over() or game.evaluate() == result.value


def test_one_engine_stays_right_from_move_to_move_and_game_to_game(games, options):
    engine = outply.Engine(**options)
    for game in games[: GAMES // 5]:
        outcomes = true_outcomes(game)
        for ply in range(4):
            if game.is_over():
                break
            engine.search(game, nodes=100)
            cut_off = engine.search(game, depth=5 - ply)
            expected = oracles.value_and_plies(oracles.minimax(game, 5 - ply))
            assert (cut_off.value, cut_off.plies) == expected
            assert_perfect(game, engine.solve(game), outcomes)
            game = game.after(game.moves()[-1])


def test_each_move_alone_gets_its_own_value(games, interpret):
    for game in games[:20]:
        engine, outcomes = outply.Engine(interpret=interpret), true_outcomes(game)
        for move in game.moves():
            result = engine.solve(game, moves=[move])
            expected = oracles.one_ply_earlier(outcomes[game.after(move).node])
            assert result.exact
            assert (result.move, result.value, result.plies) == (
                move,
                *oracles.value_and_plies(expected),
            )


def test_an_answer_cut_short_is_never_wrongly_exact(games, interpret):
    for game in games[:20]:
        outcomes = true_outcomes(game)
        for limit in ({"nodes": 1}, {"nodes": 30}, {"nodes": 260}, {"depth": 2}, {"depth": 6}):
            result = outply.solve(game, interpret=interpret, **limit)
            assert result.move in game.moves()
            assert result.nodes <= limit.get("nodes", result.nodes)
            if result.exact:
                assert (result.value, result.plies) == oracles.value_and_plies(outcomes[0])


def test_compiled_and_interpreted_choose_the_same_move_at_a_depth(games):
    for game in games[:20]:
        both = [outply.search(game, depth=5, seed=1, interpret=flag) for flag in (False, True)]
        assert both[0].move == both[1].move
