"""Learned evaluations: backgammon before GNU Backgammon, training runs, and a cluster."""

import functools
import random
import statistics
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import outply
from benchmarks.chance import backgammon_choices
from benchmarks.dask_cluster import Cluster
from benchmarks.measuring import PLAIN_GAME, Row, agree, progress, timed
from outply.games.backgammon import plays
from outply.nn import storage

POSITIONS, SECONDS = 1000, 0.2
_SCREENED, _SCREENING_MARGIN = 8, 0.16
PERFECT_POSITIONS = 300


def _board(state: outply.Game) -> list[list[int]]:
    """As GNU Backgammon takes it, with the side on roll second."""
    sides = (state.checkers(1 - state.roller), state.checkers(state.roller))
    return [[plays.count(side, point) for point in range(1, 26)] for side in sides]


def _equity(state: outply.Game, move: int, plies: int) -> float:
    """GNU Backgammon's cubeless equity of a play, for the side that makes it."""
    import gnubg_nn

    later = state.after(move)
    if later.is_over():
        return abs(later.utility())
    win, gammon, backgammon, gammoned, backgammoned = gnubg_nn.probabilities(_board(later), plies)
    return 1 - 2 * win - gammon - backgammon + gammoned + backgammoned


def _quick_play(state: outply.Game) -> int:
    return max(state.moves(), key=functools.partial(_equity, state, plies=0))


def _losses(state: outply.Game, chosen: list[int]) -> list[float]:
    """Against the best at 2-ply, among those plays and the best few at 0-ply."""
    quick = {move: _equity(state, move, 0) for move in state.moves()}
    ranked = sorted(quick, key=quick.get, reverse=True)[:_SCREENED]
    rivals = [move for move in ranked if quick[move] > quick[ranked[0]] - _SCREENING_MARGIN]
    deep = {move: _equity(state, move, 2) for move in {*rivals, *chosen, ranked[0]}}
    return [max(deep.values()) - deep[move] for move in [*chosen, ranked[0]]]


def backgammon(options: Namespace) -> Iterator[Row]:
    engine, losses = outply.Engine(), []
    for state, number in zip(backgammon_choices(_quick_play), range(POSITIONS), strict=False):
        chosen = [
            engine.search(state, threads=1, **limit).move
            for limit in ({"seconds": SECONDS}, {"depth": 1})
        ]
        losses.append(_losses(state, chosen))
        engine.clear()
        if number % 100 == 0:
            progress(f"{number} of {POSITIONS} positions")
    titles = f"outply at {SECONDS} s", "outply at depth 1", "GNU Backgammon at 0-ply"
    for title, column in zip(titles, zip(*losses, strict=True), strict=True):
        mean, error = statistics.fmean(column), statistics.stdev(column) / POSITIONS**0.5
        target = "at most 0.012" if title == titles[0] else ""
        figure = f"{mean:.4f} ± {error:.4f} for each play"
        yield Row(f"equity lost by {title}", figure, target, not target or mean <= 0.012)
    table = (options.data / "backgammon" / "opening-plays.tsv").read_text().splitlines()[1:]
    same = {"clear": [], "other": []}
    for roll, play, kind in (line.split("\t") for line in table):
        state = outply.load("backgammon").after(int(roll))
        same[kind].append(
            engine.search(state, seconds=SECONDS, threads=1).move == state.parse_move(play)
        )
    for kind, matches in same.items():
        figure, target = f"{sum(matches)} of {len(matches)}", "all" if kind == "clear" else ""
        yield Row(
            f"{kind} opening rolls played as listed", figure, target, not target or all(matches)
        )


def trained(
    state: outply.Game, name: str, minutes: float, options: Namespace, method: str = "auto"
) -> tuple[Path, Row]:
    """A file that is kept from an earlier run is used again, or carried on."""
    path, shown = options.networks / f"{name}.safetensors", [0.0]

    def show(text: str) -> None:
        if time.monotonic() > shown[0] + 30:
            shown[0] = time.monotonic()
            progress(text)

    if not (path.exists() and storage.read(path).training["reached"]):
        outply.train(
            state, path, method=method, minutes=minutes, threads=options.jobs, progress=show
        )
    facts = storage.read(path).training
    figure = f"{facts['games']:,} games in {facts['seconds'] / 60:.1f} minutes"
    return path, Row(f"training with --jobs {options.jobs}", figure)


def match_row(title: str, standings: outply.Standings, least: float) -> Row:
    figure = f"+{standings.wins} ={standings.draws} -{standings.losses}, {standings.score:.1%}"
    return Row(title, figure, f"at least {least:.0%}", standings.score >= least)


def connect4(options: Namespace) -> Iterator[Row]:
    start = outply.load("connect4")
    path, row = trained(start, "connect4", 20, options)
    yield row
    plain = {"algorithm": "mcts", "nodes": 400}
    players = {"the network": plain | {"weights": path}, "plain MCTS": plain}
    standings = outply.match(start, *players.values(), games=200, threads=options.jobs)
    yield match_row("against plain MCTS, 400 simulations each", standings, 0.85)
    kept, solver = dict.fromkeys(players, 0), outply.Engine()
    for state, values in _decisions(start, players["the network"], solver):
        for name, player in players.items():
            kept[name] += values[outply.search(state, **player).move] == max(values.values())
    for name, count in kept.items():
        yield Row(
            f"perfect moves by {name}", f"{count / PERFECT_POSITIONS:.1%} of {PERFECT_POSITIONS}"
        )


def _decisions(start: outply.Game, player: dict, solver: outply.Engine) -> Iterator[tuple]:
    """Positions after 8 random plies and then the player's own, where some move loses value."""
    chooser, count = random.Random(0), 0
    while count < PERFECT_POSITIONS:
        state, plies = start, chooser.randint(8, 30)
        for ply in range(plies):
            if not state.is_over():
                move = outply.search(state, **player).move if ply >= 8 else None
                state = state.after(move or chooser.choice(list(state.moves())))
        if not state.is_over():
            sign = -1 if state.turn else 1
            values = {x: sign * solver.solve(state, moves=[x]).value for x in state.moves()}
            if len(set(values.values())) > 1:
                count += 1
                yield state, values


def go7(options: Namespace) -> Iterator[Row]:
    path, row = trained(outply.load("go", size=7), "go7", 40, options)
    yield row
    for playouts, least in (("random", 0.8), ("shapes", 0)):
        start = outply.load("go", size=7, playouts=playouts)
        standings = outply.match(
            start, {"weights": path}, "engine", games=100, nodes=200, threads=options.jobs
        )
        row = match_row(
            f"against MCTS with {playouts} playouts, 200 simulations each", standings, least
        )
        yield row if least else Row(row.measure, row.figure)


def example(options: Namespace) -> Iterator[Row]:
    start = outply.load(PLAIN_GAME)
    path, row = trained(start, "example", 5, options)
    yield row
    standings = outply.match(
        start, {"weights": path}, "engine", games=100, seconds=0.1, threads=options.jobs
    )
    yield match_row("against its untrained self, 0.1 s a move", standings, 0.65)


def cluster(options: Namespace) -> Iterator[Row]:
    start, seconds, results = outply.load(PLAIN_GAME), [], []
    play = functools.partial(outply.match, start, "algorithm=mcts", "algorithm=mcts", nodes=20_000)
    with Cluster(0) as workers:
        client, address = workers.client, workers.address
        for _ in range(2):
            workers.add_worker()
            play(games=8, cluster=address)  # Compiles.
            result, taken = timed(play, games=100, cluster=address)
            seconds.append(taken)
            results.append(result)
        scheduler = client.run_on_scheduler(time.process_time)
        tiny = timed(outply.match, start, "random", "random", games=1000, cluster=address)[1]
        scheduler = client.run_on_scheduler(time.process_time) - scheduler
    play(games=2)
    local, taken = timed(play, games=100, threads=1)
    agree("the match", local, *results)
    figure = f"{seconds[1]:.1f} s against {seconds[0]:.1f} s: {seconds[0] / seconds[1]:.2f} times"
    yield Row(
        "a match on two workers and on one",
        figure,
        "at least 1.7 times",
        seconds[0] / seconds[1] >= 1.7,
    )
    yield Row("the same on one local thread", f"{taken:.1f} s")
    yield Row("1000 games of random moves", f"{tiny:.1f} ms each, {scheduler:.1f} in the scheduler")
