"""Checkers: building its tables, the books' problems, and two matches."""

import os
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import outply
from benchmarks.measuring import ROOT, Row, agree, timed
from benchmarks.piped_match import PipedMatch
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


def strength(options: Namespace) -> Iterator[Row]:
    folder = Path(options.tables or tempfile.mkdtemp(dir=os.environ["OUTPLY_CACHE_DIR"]))
    start = outply.load("checkers")
    outply.Tables(start, folder).build(5)
    engine = partial(outply.Engine, seconds=SECONDS, tables=folder, memory_mb=32, threads=1)
    peer = [ROOT / "benchmarks" / "py_draughts_player.py", SECONDS], Path(sys.prefix, "py-draughts")
    figure, score, losses = PipedMatch(start, 3, engine, *peer).play(100, options.jobs)
    yield Row("against py-draughts", figure, "at least 80%, no losses", score >= 0.8 and not losses)
    ours, textbook = {"tables": folder, "name": "fitted"}, "weights=textbook,tables=none"
    found = outply.match(
        start, ours, textbook, games=100, seconds=SECONDS, random_plies=3, threads=options.jobs
    )
    yield Row("against the textbook", str(found), "at least 70%", found.score >= 0.7)
