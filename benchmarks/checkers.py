"""Checkers: building its tables, the books' problems, and two matches."""

import os
import random
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import outply
from benchmarks.measuring import ROOT, Row, agree, progress, timed
from outply.formats import pgn
from outply.games.checkers.spec import CheckersPdn

CHINOOK = {1: 120, 2: 6972, 3: 261224, 4: 7092774, 5: 148688232}
SECONDS = 0.1
_VERDICTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}


def _build(folder: Path, pieces: int) -> tuple[float, float]:
    """Seconds and peak MiB, in a process of its own."""
    command = ["tables", "build", "checkers", "--pieces", str(pieces), "--tables", str(folder)]
    process = subprocess.Popen(
        [sys.executable, "-m", "outply", *command], stdout=subprocess.DEVNULL
    )
    (_, status, usage), seconds = timed(os.wait4, process.pid, 0)
    agree("the build's exit status", status, 0)
    return seconds, usage.ru_maxrss / 1024


def tables(options: Namespace) -> Iterator[Row]:
    folder = Path(options.tables or tempfile.mkdtemp(dir=os.environ["OUTPLY_CACHE_DIR"]))
    options.tables = folder
    if any(folder.glob("*.table")):
        sys.exit(f"{folder} holds tables already.")
    four, _ = _build(folder, 4)
    yield Row("up to 4 pieces, with compiling", f"{four:.1f} s", "under 60 s", four < 60)
    five, peak = _build(folder, 5)
    built = outply.Tables(outply.load("checkers"), folder)
    size = sum(each.bytes for each in built.slices()) / 2**20
    figure = f"{four + five:.0f} s, {peak:.0f} MiB at the peak, {size:.0f} MiB on disk"
    met = four + five < 1800 and peak < 2048
    yield Row("up to 5 pieces", figure, "under 30 minutes and 2 GiB", met)
    for pieces, count in CHINOOK.items():
        ours = sum(each.positions for each in built.slices() if each.pieces == pieces)
        agree(f"positions with {pieces} pieces", ours, count)
    count, seconds = timed(built.verify)
    yield Row("verify", f"{count:,} entries in {seconds:.0f} s; the counts are Chinook's")
    yield from _problems(options.data / "checkers", built)


def _problems(folder: Path, built: outply.Tables) -> Iterator[Row]:
    count = matches = 0
    for path in sorted(folder.glob("*.pdn")):
        for record in pgn.read(path.read_text("latin-1").splitlines(), CheckersPdn.dialect):
            try:
                found = built.probe(outply.load("checkers", record.position))
            except outply.PositionError:
                continue
            if found is not None:
                count += 1
                matches += found[0] == _VERDICTS.get(record.result)
                if found[0] != _VERDICTS.get(record.result):
                    figure = f"{record.position}: the book has {record.result}, the tables {found}"
                    yield Row(record.tags["Event"], figure)
    yield Row("problems within the tables", f"{matches} of {count} match the book")


def _against_peer(pair: int, folder: Path) -> list[int]:
    """Our results in two games from one opening of three plies."""
    chooser, results = random.Random(pair), []
    opening, names = outply.load("checkers"), []
    for _ in range(3):
        move = chooser.choice(opening.moves())
        opening, names = opening.after(move), [*names, opening.move_name(move)]
    command = [sys.executable, str(ROOT / "benchmarks" / "py_draughts_player.py"), str(SECONDS)]
    environment = {**os.environ, "PYTHONPATH": str(Path(sys.prefix) / "py-draughts")}
    environment["PYTHONSAFEPATH"] = "1"
    for side in (0, 1):
        state, moves = opening, list(names)
        engine = outply.Engine(seconds=SECONDS, tables=folder, memory_mb=32, threads=1)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=environment, **pipes) as peer:
            while not state.is_over():
                if len(state.moves()) == 1:
                    move = state.moves()[0]
                elif state.turn == side:
                    move = engine.search(state).move
                else:
                    print(*moves, file=peer.stdin, flush=True)
                    move = state.parse_move(peer.stdout.readline())
                moves.append(state.move_name(move))
                state = state.after(move)
        results.append(state.utility() * (1 - 2 * side))
    progress(f"pair {pair + 1}: {results}")
    return results


def strength(options: Namespace) -> Iterator[Row]:
    folder = Path(options.tables or tempfile.mkdtemp(dir=os.environ["OUTPLY_CACHE_DIR"]))
    start = outply.load("checkers")
    outply.Tables(start, folder).build(5)
    outply.search(start, nodes=1)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = [x for two in pool.map(_against_peer, range(50), [folder] * 50) for x in two]
    wins, draws, losses = map(results.count, (1, 0, -1))
    figure, met = f"+{wins} ={draws} -{losses}, {wins + draws / 2}%", wins + draws / 2 >= 80
    yield Row("against py-draughts", figure, "at least 80%, no losses", met and not losses)
    ours, textbook = {"tables": folder, "name": "fitted"}, "weights=textbook,tables=none"
    found = outply.match(
        start, ours, textbook, games=100, seconds=SECONDS, random_plies=3, threads=options.jobs
    )
    yield Row("against the textbook", str(found), "at least 70%", found.score >= 0.7)
