"""The web app: how soon the page is up, and how it bears a crowd."""

import contextlib
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
import urllib.request
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks.explaining import QUIET
from benchmarks.measuring import Row, progress, timed
from benchmarks.overheads import OUTPLY, seconds_row

CLIENTS, SECONDS = 30, 60
GAMES = ("connect4", "chess", "tictactoe", "backgammon", "leduc", "checkers")


@contextlib.contextmanager
def _server(**environment: str) -> Iterator[tuple[str, int]]:
    """Its address and its process."""
    command = [*OUTPLY, "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, env=os.environ | environment, **pipes) as process:
        try:
            yield process.stdout.readline().split()[-1], process.pid
        finally:
            process.kill()


def _ask(address: str, route: str, body: dict) -> dict:
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{address}api/{route}", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request) as response:
        answer = json.loads(response.readlines()[-1])
    if "error" in answer:
        raise OSError(answer["error"])
    return answer.get("result", answer)


def _first_visits() -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    seconds = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for _ in range(5):
            with tempfile.TemporaryDirectory() as cache, browser.new_page() as page:
                started = time.perf_counter()
                with _server(OUTPLY_CACHE_DIR=cache) as (address, _):
                    page.goto(f"{address}#play?game=chess")
                    page.locator('#play [data-cell="e2"]').wait_for()
                    seconds.append(time.perf_counter() - started)
                    page.get_by_text("Compiling Chess").wait_for()
    yield seconds_row("from the command to a board, with empty caches", seconds, 3)


def _play(address: str, number: int, until: float) -> tuple[int, int]:
    """Random moves, with no pause, against each level in turn. Counts requests and failures."""
    chooser, requests, failures = random.Random(number), 0, 0
    game, line = GAMES[number % len(GAMES)], {}
    while time.monotonic() < until:
        deal = str(chooser.random()) if game == "leduc" else None
        line = line or {"game": game, "moves": [], "deal": deal}
        try:
            position, requests = _ask(address, "position", line), requests + 1
            if position["turn"] is None:
                line = {}
            elif position["turn"] == 0:
                line["moves"].append(chooser.choice(position["moves"])["name"])
            else:
                reply = _ask(address, "reply", line | {"level": 1 + number // 3})
                line["moves"] += [reply["move_name"]] * (reply["move_name"] is not None)
                requests += 1
        except OSError as error:
            progress(f"{game}: {error}")
            failures, line = failures + 1, {}
    return requests, failures


def _resident_mb(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) / 1024


def _crowd() -> Iterator[Row]:
    with _server() as (address, process), ThreadPoolExecutor(CLIENTS) as pool:
        for game in GAMES:
            progress(f"compiling {game}")
            _ask(address, "analysis", {"game": game, "seconds": 0.01})
        idle, until = _resident_mb(process), time.monotonic() + SECONDS
        clients = [pool.submit(_play, address, number, until) for number in range(CLIENTS)]
        sizes, waits, pause = [], [], threading.Event()
        while time.monotonic() < until and not pause.wait(0.25):
            sizes.append(_resident_mb(process))
            waits.append(timed(_ask, address, "position", {"game": "chess", "moves": ["e4"]})[1])
        requests, failures = map(sum, zip(*(each.result() for each in clients), strict=True))
    title = f"{CLIENTS} clients for {SECONDS} s"
    yield Row(title, f"{failures} of {requests:,} requests failed", "none", not failures)
    early, late = max(sizes[: len(sizes) // 2]), max(sizes[len(sizes) // 2 :])
    figure = f"{idle:.0f} MiB before, at most {early:.0f} in the first half and {late:.0f} after"
    yield Row("the server's memory", figure, "no growth above 100", late < early + 100)
    figure = f"{1000 * statistics.median(waits):.0f} ms (slowest {1000 * max(waits):.0f})"
    yield Row("a board meanwhile, median", figure, "under 1 s at worst", max(waits) < 1)


def web(options: Namespace) -> Iterator[Row]:
    yield from _first_visits()
    yield from _crowd()
