"""Chess: perft and matches against Stockfish, two suites, and what each technique is worth."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import outply
from benchmarks.measuring import ROOT, Row, agree, progress, ratio_row, timed
from outply.runtime.options import TECHNIQUES


def stockfish() -> str:
    return (
        shutil.which("stockfish")
        or shutil.which("/usr/games/stockfish")
        or sys.exit("Install stockfish.")
    )


def perft(options: Namespace) -> Iterator[Row]:
    state = outply.load("chess")
    outply.perft(state, 2)
    ours, theirs = [], []
    with subprocess.Popen(
        [stockfish()], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as peer:

        def ask(command: str, answer: str) -> str:
            peer.stdin.write(command + "\n")
            return next(line for line in peer.stdout if line.startswith(answer))

        ask("isready", "readyok")
        for _ in range(5):
            count, seconds = timed(outply.perft, state, 6, threads=1)
            line, peer_seconds = timed(ask, "go perft 6", "Nodes searched")
            agree("perft 6", count, int(line.split()[-1]))
            ours.append(seconds)
            theirs.append(peer_seconds)
        peer.stdin.write("quit\n")
    yield ratio_row("perft 6, median of 5", sorted(ours)[2], "Stockfish", sorted(theirs)[2], 0.5)
    counts = 0
    for line in (options.data / "chess" / "perft-standard.epd").read_text().splitlines():
        state = outply.load("chess", position=line.split(";")[0])
        for depth, count in re.findall(r";D(\d+) (\d+)", line):
            agree(line, outply.perft(state, int(depth)), int(count))
            counts += 1
    yield Row("the standard suite", f"all {counts} counts match")


def match(options: Namespace, one: Any, other: Any, **settings: Any) -> outply.Standings:
    def show(now: outply.Standings) -> None:
        if now.games % 20 == 0:
            progress(str(now))

    settings["threads"] = options.jobs
    openings = options.data / "chess" / "openings-8moves-1000.pgn"
    return outply.match(
        outply.load("chess"), one, other, openings=openings, progress=show, **settings
    )


def strength(options: Namespace) -> Iterator[Row]:
    for elo in options.elos:
        peer = f"uci:{stockfish()},Threads=1,UCI_Elo={elo},name=Stockfish at {elo}"
        yield _strength_row(options, f"UCI_Elo {elo}", peer, {2500: 0.7, 2850: 0.4}.get(elo, 0))


def glaurung(options: Namespace) -> Iterator[Row]:
    path = shutil.which("glaurung") or "/usr/games/glaurung"
    yield _strength_row(options, "Glaurung", f"uci:{path},Threads=1,OwnBook=false", 0.5)


def _strength_row(options: Namespace, title: str, peer: str, least: float) -> Row:
    found = match(options, "name=outply", peer, games=options.games, seconds=0.1)
    is_met = found.score >= least and not any(found.forfeits)
    return Row(title, str(found), f"at least {least:.0%}, no forfeit", is_met)


def ratings(options: Namespace) -> Iterator[Row]:
    """For `rated_nodes`. Stockfish 15.1 has chosen its move at that depth, whatever its time."""
    for nodes, elo in ((35, 1350), (100, 1600), (1300, 1900), (11_000, 2100)):
        depth = 1 + int(((elo - 1346.6) / 143.4) ** (1 / 0.806))
        peer = f"uci:{stockfish()},Threads=1,UCI_Elo={elo},depth={depth},name=Stockfish at {elo}"
        found = match(options, f"nodes={nodes}", peer, games=options.games)
        yield Row(f"{nodes:,} nodes", f"{elo + found.elo:.0f}, from {found}")


def suites(options: Namespace) -> Iterator[Row]:
    tactics = list(outply.analyze(options.data / "chess" / "wac.epd", seconds=1, threads=1))
    missed = [each.name for each in tactics if not each.solved]
    figure = f"{len(tactics) - len(missed)} of {len(tactics)}; missed {' '.join(missed)}"
    yield Row("Win At Chess, 1 s each", figure, "at least 297", len(tactics) - len(missed) >= 297)
    path = options.data / "chess" / "mate-in-1-to-5.epd"
    mates, seconds = timed(list, outply.analyze(path, seconds=10, threads=1))
    lengths = [2 * int(moves) - 1 for moves in re.findall(r"bm #(\d+)", path.read_text())]
    proved = [(each, plies) for each, plies in zip(mates, lengths, strict=True) if each.value.exact]
    wrong = sum(not each.solved or each.value.plies != plies for each, plies in proved)
    figure = f"{len(proved)} of {len(mates)} proved, {wrong} wrong, in {seconds:.0f} s"
    yield Row(
        "mates, 10 s each", figure, "at least 280, none wrong", len(proved) >= 280 and not wrong
    )


def cold_start(options: Namespace) -> Iterator[Row]:
    import chess
    import chess.engine

    command = [sys.executable, "-m", "outply"]
    with tempfile.TemporaryDirectory() as cache:
        empty = {**os.environ, "OUTPLY_CACHE_DIR": cache}
        done, seconds = timed(
            subprocess.run,
            [*command, "best", "chess", "--nodes", "1"],
            env=empty,
            capture_output=True,
            check=True,
        )
        is_shown = b"compiling Chess" in done.stderr
    yield Row(
        "compiling chess",
        f"{seconds:.1f} s",
        "under 45 s, with progress",
        seconds < 45 and is_shown,
    )
    with tempfile.TemporaryDirectory() as cache:
        empty = {**os.environ, "OUTPLY_CACHE_DIR": cache}
        engine, seconds = timed(chess.engine.SimpleEngine.popen_uci, [*command, "uci"], env=empty)
        yield Row("uciok from an empty cache", f"{seconds:.2f} s")
        least = 5.0
        for game in range(3):
            board, left = chess.Board(), [5.0, 5.0]
            while not board.is_game_over(claim_draw=True):
                limit = chess.engine.Limit(
                    white_clock=left[1], black_clock=left[0], white_inc=0.05, black_inc=0.05
                )
                started = time.perf_counter()
                move = engine.play(board, limit, game=game).move
                left[board.turn] -= time.perf_counter() - started
                least = min(least, left[board.turn])
                left[board.turn] += 0.05
                board.push(move)
        engine.quit()
    yield Row(
        "three games at 5 s + 0.05 s from then on",
        f"least time left {least:.2f} s",
        "above 0",
        least > 0,
    )


def techniques(options: Namespace) -> Iterator[Row]:
    for name in options.techniques or TECHNIQUES:
        found = match(
            options,
            "name=all",
            f"without={name}",
            games=options.games,
            nodes=options.nodes,
            max_plies=300,
        )
        yield Row(name, str(found), "above 50%", found.score > 0.5)


def training(options: Namespace) -> Iterator[Row]:
    found = match(options, "weights=features", "weights=material", games=100, nodes=10_000)
    yield Row("chess, 10,000 nodes", str(found))
    start = outply.load(ROOT / "examples" / "othello.py")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "weights.json"
        _, seconds = timed(outply.train, start, path, games=600, nodes=300)
        found = outply.match(
            start, {"weights": path, "name": "fitted"}, "name=as written", games=200, depth=3
        )
    yield Row(
        f"Othello after {seconds:.0f} s, depth 3", str(found), "above 50%", found.elo_range[0] > 0
    )
