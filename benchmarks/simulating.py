"""Monte Carlo tree search: its speed beside OpenSpiel's, and matches in connect four and Go."""

import random
import statistics
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import outply
from benchmarks.measuring import Row, progress, timed

GNU_GO = "gtp:gnugo --mode gtp --level 10 --chinese-rules --positional-superko,name=GNU Go"
SECONDS = 0.05
"""For each move of connect four."""


def _bot(game: Any, simulations: int, seed: int) -> Any:
    """As OpenSpiel's own example sets it up: one random rollout, c = 2, and its solver on."""
    import pyspiel

    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, 2, simulations, 1000, True, seed, False)


def _our_rate(state: outply.Game) -> float:
    result, seconds = timed(outply.search, state, algorithm="mcts", seconds=1, threads=1)
    return result.nodes / seconds


def _their_rate(game: Any, simulations: int) -> float:
    root, seconds = timed(_bot(game, simulations, 1).mcts_search, game.new_initial_state())
    return root.explore_count / seconds


def speed(options: Namespace) -> Iterator[Row]:
    import pyspiel

    go = "go(board_size=9,komi=7.5)"
    for title, state, name, simulations, least in (
        ("connect four", outply.load("connect4"), "connect_four", 100_000, 20),
        ("9x9 Go", outply.load("go"), go, 8000, 8),
        ("9x9 Go, random playouts", outply.load("go", playouts="random"), go, 8000, 5),
    ):
        outply.search(state, algorithm="mcts", nodes=1)
        game = pyspiel.load_game(name)
        runs = [(_our_rate(state), _their_rate(game, simulations)) for _ in range(5)]
        one, theirs = map(statistics.median, zip(*runs, strict=True))
        figure = f"{one:,.0f} a second against {theirs:,.0f}: {one / theirs:.1f} times"
        yield Row(title, figure, f"at least {least} times", one >= least * theirs)


def _against_bot(number: int) -> tuple[float, float, float]:
    """Our points, and each side's seconds for a move. The bot's count follows its last speed."""
    import pyspiel

    game, chooser, side = pyspiel.load_game("connect_four"), random.Random(number // 2), number % 2
    ours, theirs = outply.load("connect4"), game.new_initial_state()
    engine, rate = outply.Engine(algorithm="mcts", seconds=SECONDS, seed=number, threads=1), 2e5
    engine.search(ours, nodes=1)
    spent: tuple[list[float], list[float]] = [], []
    while not ours.is_over():
        if len(theirs.history()) < 2:
            move = chooser.choice(list(ours.moves()))
        elif ours.turn == side:
            result, seconds = timed(engine.search, ours)
            move = result.move
            spent[0].append(seconds)
        else:
            root, seconds = timed(_bot(game, int(rate * SECONDS), number).mcts_search, theirs)
            move, rate = root.best_child().action + 1, max(root.explore_count / seconds, 1e5)
            spent[1].append(seconds)
        ours = ours.after(move)
        theirs.apply_action(move - 1)
    return (theirs.returns()[side] + 1) / 2, *map(statistics.mean, spent)


def connect4(options: Namespace) -> Iterator[Row]:
    outply.search(outply.load("connect4"), algorithm="mcts", nodes=1)
    with ProcessPoolExecutor(options.jobs, get_context("fork")) as pool:
        points, ours, theirs = zip(*pool.map(_against_bot, range(200)), strict=True)
    wins, draws, losses = map(points.count, (1, 0.5, 0))
    times = f"{statistics.mean(ours):.3f} s a move against {statistics.mean(theirs):.3f} s"
    figure = f"+{wins} ={draws} -{losses}, {statistics.mean(points):.1%}; {times}"
    yield Row("against MCTSBot", figure, "at least 75%", statistics.mean(points) >= 0.75)


def _against_gnu_go(options: Namespace, size: int, games: int, seconds: float) -> outply.Standings:
    return outply.match(
        outply.load("go", size=size),
        f"name=outply,seconds={seconds}",
        f"{GNU_GO},seconds=60",
        games=games,
        random_plies=0,
        threads=options.jobs,
        progress=lambda now: progress(str(now)) if now.games % (games // 10) == 0 else None,
    )


def go9(options: Namespace) -> Iterator[Row]:
    found = _against_gnu_go(options, 9, 100, 0.5)
    yield Row("9x9, 0.5 s", str(found), "at least 95%", found.score >= 0.95)


def go19(options: Namespace) -> Iterator[Row]:
    found = _against_gnu_go(options, 19, 10, 2)
    is_met = found.score >= 0.5 and not any(found.forfeits)
    yield Row("19x19, 2 s", str(found), "at least 50%, no forfeit", is_met)
