"""How soon `explain` answers, and how a large tree's page behaves in Chromium."""

import random
import shutil
import statistics
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import outply
from benchmarks.measuring import Row, timed
from benchmarks.overheads import OUTPLY, run_process, seconds_row

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# From a key press to the end of the layout that it causes, at 200 places in the search.
STEP_TIMES = """() => Array.from({ length: 200 }, (_, at) => {
  const slider = document.getElementById("slider");
  slider.value = Math.floor(slider.max * at / 200);
  slider.dispatchEvent(new Event("input"));
  document.getElementById("world").getBBox();
  const started = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
  document.getElementById("world").getBBox();
  return performance.now() - started;
})"""


def speed(options: Namespace) -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    typed = (*OUTPLY, "explain", "[[3,12,8],[2,4,6],[14,5,2]]")
    yield seconds_row("explain a typed tree", [run_process(*typed)[0] for _ in range(9)], 0.5)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for branching, depth in ((10, 2), (10, 3), (10, 4), (100, 2), (10_000, 1)):
            leaves = random.Random(0).choices(range(1000), k=branching**depth)
            path = Path(folder) / "page.html"
            outply.explain(leaves, branching=branching, algorithm="minimax").save(path)
            page = browser.new_page()
            opening = timed(page.goto, path.as_uri())[1]
            steps = page.evaluate(STEP_TIMES)
            figure = (
                f"{path.stat().st_size / 1e3:,.0f} kB, opens in {opening:.2f} s, a step takes "
                f"{statistics.median(steps):.1f} ms (slowest {max(steps):.1f})"
            )
            is_smooth = statistics.median(steps) < 16
            yield Row(f"{len(leaves):,} leaves, branching {branching}", figure, "16 ms", is_smooth)
            page.close()
