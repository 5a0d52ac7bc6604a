"""Timing, progress and the table of results."""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ROOT = Path(__file__).parent.parent
PLAIN_GAME = ROOT / "examples" / "plain_connect4.py"


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str
    target: str = ""
    met: bool = True


def timed(function: Callable[..., T], *arguments: object, **options: object) -> tuple[T, float]:
    started = time.perf_counter()
    value = function(*arguments, **options)
    return value, time.perf_counter() - started


def ratio_row(measure: str, ours: float, peer: str, theirs: float, least: float | None) -> Row:
    figure = f"{ours:.3g} s against {theirs:.3g} s for {peer}: {theirs / ours:.2f} times"
    if least is None:
        return Row(measure, figure)
    return Row(measure, figure, f"at least {least:g} times", theirs / ours >= least)


def progress(text: str) -> None:
    print(f"  ... {text}", file=sys.stderr, flush=True)


def agree(what: str, *answers: object) -> None:
    if any(answer != answers[0] for answer in answers):
        sys.exit(f"The answers differ on {what}: {answers}")


def print_rows(section: str, rows: Iterable[Row]) -> bool:
    """Returns whether every target was met."""
    print(section, flush=True)
    all_met = True
    for row in rows:
        verdict = f"  [{row.target}: {'met' if row.met else 'MISSED'}]" if row.target else ""
        print(f"  {row.measure}: {row.figure}{verdict}", flush=True)
        all_met &= row.met
    return all_met
