"""Threads: the gain from a second one, and the nodes that many of them waste."""

import statistics
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import outply
from benchmarks.connect4 import openings
from benchmarks.measuring import Row, progress, timed

CHESS_DEPTH, CHESS_POSITIONS = 11, 16
Work = Callable[[int], tuple[Any, float]]
"""Takes a number of threads, and gives its result and its seconds."""


def _chess_positions(options: Namespace) -> list[outply.Game]:
    """The ends of the book's first openings."""
    import chess.pgn

    with (options.data / "chess" / "openings-8moves-1000.pgn").open() as book:
        ends = (chess.pgn.read_game(book).end().board() for _ in range(CHESS_POSITIONS))
        return [outply.load("chess", position=board.fen()) for board in ends]


def _searches(options: Namespace) -> dict[str, list[Work]]:
    engine = outply.Engine()

    def afresh(call: Any, state: outply.Game, **limits: Any) -> Work:
        return lambda threads: (engine.clear(), timed(call, state, threads=threads, **limits))[1]

    solved = (outply.load("connect4", position=each) for each in openings(2))
    rolled = outply.load("backgammon").after(outply.load("backgammon").moves()[3])
    return {
        "solve, connect four": [afresh(engine.solve, state) for state in solved],
        f"chess to depth {CHESS_DEPTH}": [
            afresh(engine.search, state, depth=CHESS_DEPTH) for state in _chess_positions(options)
        ],
        "expectiminimax, backgammon to depth 3": [afresh(engine.search, rolled, depth=3)] * 3,
        "solve, Pig to 70": [afresh(engine.solve, outply.load("pig", goal=70))] * 2,
    }


def _gain_row(name: str, works: list[Work], least: float | None) -> Row:
    """One thread and two take turns, since the machine's speed drifts."""
    progress(name)
    works[0](2)
    times = [[work(threads)[1] for threads in (1, 2)] for work in works]
    one, two = map(sum, zip(*times, strict=True))
    figure = f"{two:.3g} s against {one:.3g} s: {one / two:.2f} times"
    return Row(name, figure, f"at least {least}" if least else "", one / two >= (least or 0))


def gain(options: Namespace) -> Iterator[Row]:
    for (name, works), least in zip(
        _searches(options).items(), (None, 1.6, None, None), strict=True
    ):
        yield _gain_row(name, works, least)

    def search(name: str, position: str | None = None, **limits: Any) -> Work:
        state = outply.load(name, position=position)
        return lambda threads: timed(outply.search, state, threads=threads, **limits)

    chess, dice = outply.load("chess"), outply.load("liars_dice")
    for name, work in {
        "MCTS, connect four": search("connect4", algorithm="mcts", nodes=1_000_000),
        "MCTS, 9x9 Go": search("go", algorithm="mcts", nodes=15_000),
        "ISMCTS, liar's dice": search("liars_dice", "3 5", algorithm="ismcts", nodes=1_000_000),
        "perft 6, chess": lambda threads: timed(outply.perft, chess, 6, threads=threads),
        "CFR, liar's dice": lambda threads: timed(outply.solve, dice, threads=threads),
    }.items():
        yield _gain_row(name, [work] * 5, 1.8)

    def apart(threads: int) -> tuple[Any, float]:
        with ThreadPoolExecutor(threads) as pool:
            return timed(lambda: list(pool.map(lambda _: outply.perft(chess, 6, threads=1), "ab")))

    yield _gain_row("the machine's own limit: two counts that share nothing", [apart] * 3, None)


def overhead(options: Namespace) -> Iterator[Row]:
    for name, works in _searches(options).items():
        progress(name)
        nodes = {
            x: statistics.fmean(work(x)[0].nodes for work in set(works)) for x in (1, 2, 8, 16)
        }
        shares = (f"{nodes[x] / nodes[1]:.2f} on {x}" for x in (2, 8, 16))
        yield Row(f"{name}: nodes, against one thread's", ", ".join(shares))
