"""Hidden information: CFR beside OpenSpiel's, and how soon Battleship's engine sinks a fleet."""

import random
import statistics
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import outply
from benchmarks.measuring import Row, agree, ratio_row, timed
from outply.games.battleship.rules import meet, only

TOLERANCE = 0.001
GAMES, SECONDS = 500, 0.02


def _peer(name: str) -> tuple[float, int]:
    """Seconds and iterations. Its exploitability is measured off the clock."""
    import pyspiel

    game = pyspiel.load_game(name)
    solver, seconds = timed(pyspiel.CFRPlusSolver, game)
    count = 0
    while (
        count < 50
        or count % 5
        or pyspiel.exploitability(game, solver.average_policy()) >= TOLERANCE
    ):
        seconds, count = seconds + timed(solver.evaluate_and_update_policy)[1], count + 1
    return seconds, count


def cfr(options: Namespace) -> Iterator[Row]:
    for name, peer, least in (("leduc", "leduc_poker", 50), ("liars_dice", "liars_dice", 20)):
        outply.solve(outply.load(name), nodes=1)
        runs = [timed(outply.solve, outply.load(name), threads=1) for _ in range(3)]
        result, ours = sorted(runs, key=lambda run: run[1])[1]
        agree("reaching the tolerance", result.exploitability < TOLERANCE, True)
        theirs, count = _peer(peer)
        title = f"{name}, in {result.nodes} iterations against {count}"
        yield ratio_row(title, ours, "CFRPlusSolver", theirs, least)


def _sink(number: int) -> tuple[int, float]:
    """Shots, and the most seconds for one. The other side keeps out of the way by missing."""
    state, chooser = outply.load("battleship"), random.Random(number)
    while state.placed < len(state.berths):
        state = state.after(chooser.choice(state.moves()))
    ours = {cell for cell in range(100) if meet(only(cell), state.fleet(0))}
    replies, longest = sorted(range(100), key=ours.__contains__), 0.0
    while not state.is_over():
        started = time.perf_counter()
        move = (
            replies.pop(0)
            if state.turn
            else outply.search(state, seconds=SECONDS, seed=number, threads=1).move
        )
        longest = max(longest, time.perf_counter() - started)
        state.play(move)
    agree("the winner", state.utility(), 1)
    return (state.fired + 1) // 2, longest


def battleship(options: Namespace) -> Iterator[Row]:
    outply.search(outply.load("battleship"), nodes=1)
    with ThreadPoolExecutor(options.jobs) as pool:
        shots, seconds = zip(*pool.map(_sink, range(GAMES)), strict=True)
    mean, error = statistics.mean(shots), statistics.stdev(shots) / GAMES**0.5
    figure = f"{mean:.2f} ± {error:.2f}, {SECONDS} s a shot; slowest {max(seconds):.3f} s"
    yield Row(f"shots to sink a fleet, {GAMES} games", figure, "at most 46", mean <= 46)
