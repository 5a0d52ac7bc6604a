"""Exports to WebAssembly: whether they agree with Python, and their speed and size."""

import shutil
import statistics
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import outply
from benchmarks.explaining import QUIET
from benchmarks.measuring import PLAIN_GAME, ROOT, Row, agree, progress, timed
from benchmarks.ordinary_python import styles_folder

sys.path.insert(0, str(ROOT / "tests"))
import exports

LIMITS = [{"nodes": 3000, "seed": 1}, {"nodes": 300, "seed": 5}, {"level": 3, "seed": 2}]
DEPTHS = [{"depth": 2}, {"depth": 3, "nodes": 60_000, "seed": 3}]
SPEEDS = {
    "connect4": {"nodes": 5_000_000},
    "chess": {"nodes": 3_000_000},
    PLAIN_GAME: {"nodes": 300_000},
}
RUNS = 5
TIMED = """
const game = await load();
game.search(given);
const started = performance.now(), { nodes } = game.search(given);
return [nodes, (performance.now() - started) / 1000];
"""


def exactness(options: Namespace) -> Iterator[Row]:
    games = ["connect4", "chess", "go", "backgammon", "battleship"]
    games += sorted([*(ROOT / "examples").glob("*.py"), *styles_folder(options).glob("*.py")])
    positions = searches = 0
    for game in games:
        with tempfile.TemporaryDirectory() as folder:
            algorithm = outply.export(state := outply.load(game), folder).algorithm
            # An export lacks CFR, and a puzzle's look ahead by breadth-first search.
            is_named = algorithm == "ismcts" or getattr(state, "players", 2) == 1
            limits = LIMITS + DEPTHS * (not is_named)
            asked = {"algorithm": algorithm} if is_named else {}
            counts = exports.compare(state, Path(folder), limits, plies=120, every=20, **asked)
        positions, searches = positions + counts[0], searches + counts[1]
        progress(f"{Path(game).stem}: {algorithm}")
    yield Row(f"{len(games)} games", f"all {positions:,} positions and {searches} searches agree")


def speed(_: Namespace) -> Iterator[Row]:
    for game, limits in SPEEDS.items():
        with tempfile.TemporaryDirectory() as name:
            outply.export(state := outply.load(game), folder := Path(name))
            outply.search(state, tables=False, **limits)
            shares = []
            for _ in range(RUNS):
                own, native = timed(outply.search, state, tables=False, **limits)
                nodes, seconds = exports.in_node(folder, TIMED, limits)
                agree(f"the nodes of {game}", own.nodes, nodes)
                shares.append(native / seconds)
            share = statistics.median(shares)
            figure = f"{nodes / seconds:,.0f} nodes a second: {share:.2f} of the native rate"
            yield Row(Path(game).stem, figure, "at least 0.5", share >= 0.5)
            size, wait = (folder / "engine.wasm").stat().st_size / 1000, _first_move(folder)
            bar = "under 150 kB" if game == PLAIN_GAME else ""
            yield Row("  engine.wasm", f"{size:.0f} kB", bar, size < 150 or not bar)
            yield Row("  first move, with thinking", f"{wait:.2f} s", "under 0.5 s", wait < 0.5)


def _first_move(folder: Path) -> float:
    """From the start of the page's loading, with an empty cache, by the browser's clock."""
    from playwright.sync_api import sync_playwright

    waits, has_moved = [], "document.querySelector('#log li') && performance.now()"
    with exports.hosted(folder) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for _ in range(RUNS):
            page = browser.new_page()
            page.goto(f"{address}?seat=1", wait_until="commit")
            waits.append(page.wait_for_function(has_moved).json_value() / 1000)
            page.close()
    return statistics.median(waits)
