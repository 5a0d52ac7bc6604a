"""How long `grade` takes, from the shell, on the right and wrong functions of the tests."""

import itertools
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import ROOT, Row, timed
from benchmarks.overheads import OUTPLY
from outply.core import sources

STUDENTS = 200


def speed(options: Namespace) -> Iterator[Row]:
    solutions = sources.import_file(ROOT / "tests" / "grader" / "solutions.py")
    listed = [*solutions.RIGHT.values(), *solutions.WRONG]
    with tempfile.TemporaryDirectory() as folder:

        def seconds_for(name: str, given: dict[str, object]) -> float:
            flags = [f"--{option}={value}" for option, value in given.items()]
            command = [*OUTPLY, "grade", f"{name}:search", *flags]
            done, seconds = timed(subprocess.run, command, cwd=folder, capture_output=True)
            assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
            return seconds

        times = []
        for source, given, _ in listed:
            Path(folder, "one.py").write_text(solutions.module(source))
            times.append(seconds_for("one.py", given))
        figure = f"median {sorted(times)[len(times) // 2]:.2f} s, slowest {max(times):.2f} s"
        yield Row(f"each of {len(times)} functions", figure, "under 2 s", max(times) < 2)
        Path(folder, "class").mkdir()
        plain = itertools.cycle(source for source, given, _ in listed if not given)
        for number in range(STUDENTS):
            Path(folder, "class", f"{number}.py").write_text(solutions.module(next(plain)))
        seconds = seconds_for("class", {})
        yield Row(f"{STUDENTS} students", f"{seconds:.0f} s", "under 120 s", seconds < 120)
