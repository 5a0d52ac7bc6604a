"""The empty board of connect four on a cluster: its speed, and what a kill costs."""

import statistics
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import outply
from benchmarks.dask_cluster import Cluster
from benchmarks.measuring import Row, agree, progress, ratio_row, timed

_DOOMED = """
import os, sys, outply

def watch(result):
    if result.nodes >= int(sys.argv[3]):
        print(result.nodes, flush=True)
        os._exit(1)

outply.solve(outply.load("connect4"), cluster=sys.argv[1], resume=sys.argv[2], progress=watch)
"""


def _warmed() -> Cluster:
    workers = Cluster(2)
    for _ in range(2):  # Both workers compile.
        outply.solve(outply.load("connect4", position="44444"), cluster=workers.address)
    return workers


def cluster(options: Namespace) -> Iterator[Row]:
    empty, runs = outply.load("connect4"), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proof.jsonl")
        with _warmed() as workers:
            for _ in range(3):
                progress("the empty board")
                runs += [
                    timed(outply.solve, empty, **x)
                    for x in ({"threads": 1}, {"cluster": workers.address})
                ]
            agree("the solve", (1, 41), *((result.value, result.plies) for result, _ in runs))
            one, two = (statistics.median(taken for _, taken in runs[at::2]) for at in (0, 1))
            yield ratio_row("two workers", two, "one thread", one, 1.4)
            whole = int(statistics.median(result.nodes for result, _ in runs[1::2]))
            yield Row("nodes", f"{whole:,} against {runs[0][0].nodes:,}")
            words = sys.executable, "-c", _DOOMED, workers.address, path, whole // 2
            before = int(subprocess.run(list(map(str, words)), stdout=subprocess.PIPE).stdout)
            workers.scheduler.kill()
        with _warmed() as workers:
            rest = outply.solve(empty, cluster=workers.address, resume=path)
        agree("the solve", (1, 41), (rest.value, rest.plies))
        share = (before + rest.nodes) / whole - 1
        figure = f"{before:,} nodes and then {rest.nodes:,}: {share:+.1%}"
        yield Row("client and scheduler killed halfway", figure, "under +10%", share < 0.1)
