"""What a search costs besides searching: starting up, memory, and stopping on time."""

import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator

import outply
from benchmarks.measuring import PLAIN_GAME, Row, progress, timed

OUTPLY = (sys.executable, "-m", "outply")
TABLE_MB, MEMORY_SECONDS = 96, 20


def run_process(*command: object, cache: str | None = None) -> tuple[float, bytes]:
    """A process's seconds and its output."""
    environment = {**os.environ, **({"OUTPLY_CACHE_DIR": cache} if cache else {})}
    arguments = list(map(str, command))
    done, seconds = timed(
        subprocess.run, arguments, env=environment, capture_output=True, check=True
    )
    return seconds, done.stdout


def seconds_row(measure: str, seconds: list[float], most: float) -> Row:
    middle = statistics.median(seconds)
    figure = f"{middle:.2f} s, the median of {len(seconds)} (slowest {max(seconds):.2f} s)"
    return Row(measure, figure, f"under {most:g} s", middle < most)


def start_up(options: Namespace) -> Iterator[Row]:
    search = (*OUTPLY, "best", PLAIN_GAME, "--depth", 4)
    cold, cached = [], []
    for _ in range(3):
        progress("compiling")
        with tempfile.TemporaryDirectory() as cache:
            cold.append(run_process(*search, cache=cache)[0])
            cached += [run_process(*search, cache=cache)[0] for _ in range(3)]
    yield seconds_row("first search from the shell, empty cache", cold, 2)
    yield seconds_row("the same once cached", cached, 0.3)
    yield seconds_row("outply --help", [run_process(*OUTPLY, "--help")[0] for _ in range(9)], 0.3)
    importing = [run_process(sys.executable, "-c", "import outply")[0] for _ in range(9)]
    yield seconds_row("import outply", importing, 0.3)


def calls(options: Namespace) -> Iterator[Row]:
    for name, most in (("tictactoe", 0.15), ("chess", 0.3)):
        state, engine = outply.load(name), outply.Engine()
        for title, search in (("Engine.search", engine.search), ("outply.search", outply.search)):
            search(state, depth=1)
            taken = statistics.median(1000 * timed(search, state, depth=1)[1] for _ in range(5000))
            target = f"at most {most} ms" if search == engine.search else ""
            yield Row(f"{title}, {name}", f"{taken:.3f} ms", target, not target or taken <= most)


def _negamax(state: outply.Game, depth: int, alpha: float, beta: float, nodes: list[int]) -> float:
    nodes[0] += 1
    if state.is_over():
        return state.utility() * (1 - 2 * state.turn)
    if depth == 0:
        return state.evaluate() * (1 - 2 * state.turn)
    for move in state.moves():
        (child := state.copy()).play(move)
        alpha = max(alpha, -_negamax(child, depth - 1, -beta, -alpha, nodes))
        if alpha >= beta:
            break
    return alpha


def interpreter(options: Namespace) -> Iterator[Row]:
    for game, depth in ((PLAIN_GAME, 8), ("tictactoe", 9), ("nim", 7), ("checkers", 5)):
        state, shares = outply.load(game), []
        for _ in range(7):
            bare = timed(_negamax, state, depth, -math.inf, math.inf, nodes := [0])[1]
            result, ours = timed(outply.search, state, depth=depth, interpret=True)
            shares.append((result.nodes / ours / (nodes[0] / bare), bare / ours))
        rate, speed = map(statistics.median, zip(*shares, strict=True))
        figure = f"{rate:.2f} of a bare negamax's node rate; {speed:.2f} times as fast to the depth"
        yield Row(type(state).__name__, figure, "at least 0.5", rate >= 0.5)


def memory(options: Namespace) -> Iterator[Row]:
    limits = ("--memory-mb", TABLE_MB, "--seconds", MEMORY_SECONDS)
    for name, arguments in (
        ("solve connect4, two threads", ("solve", "connect4", "--threads", 2)),
        ("best, plain game", ("best", PLAIN_GAME)),
        ("best, plain game, interpreted", ("best", PLAIN_GAME, "--interpret")),
    ):
        progress(name)
        with tempfile.TemporaryDirectory() as cache:
            command = (sys.executable, "-m", "benchmarks.peak", *OUTPLY, *arguments, *limits)
            peak = float(run_process(*command, cache=cache)[1])
        figure = f"{peak:.0f} MiB, the table's {TABLE_MB} plus {peak - TABLE_MB:.0f}"
        yield Row(f"{name}, {MEMORY_SECONDS} s", figure, "plus 250 at most", peak <= TABLE_MB + 250)


def overrun(options: Namespace) -> Iterator[Row]:
    connect4, plain = outply.load("connect4"), outply.load(PLAIN_GAME)
    for name, run, state, settings in (
        ("search", outply.search, connect4, {}),
        ("search, one thread", outply.search, connect4, {"threads": 1}),
        ("search, chess", outply.search, outply.load("chess"), {}),
        ("search, MCTS", outply.search, plain, {}),
        ("solve", outply.solve, connect4, {}),
        ("search, interpreted", outply.search, plain, {"interpret": True}),
    ):
        progress(name)
        run(state, nodes=10, **settings)
        limits = (0.01, 0.05, 0.1, 0.5) * 5
        late = [
            1000 * (timed(run, state, seconds=limit, **settings)[1] - limit) for limit in limits
        ]
        middle = statistics.median(late)
        figure = f"{max(late):.1f} ms at worst in {len(late)} calls (median {middle:.1f})"
        yield Row(name, figure, "under 10 ms", max(late) < 10)
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([*OUTPLY, "solve", "connect4", "--threads", "2"], **pipes) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        seconds = timed(process.communicate)[1]
    yield Row(
        "Ctrl-C until the process has ended", f"{seconds:.2f} s", "under 0.2 s", seconds < 0.2
    )
