"""How many threads a call takes, unless it is told."""

import contextvars
import os

from outply.core.arguments import whole_number

MAX_THREADS = 256
is_side_by_side = contextvars.ContextVar("is_side_by_side", default=False)
"""Whether this is one of many pieces of work, among which the cores are divided already."""


def available() -> int:
    """The cores that this process may use, or 1 in a piece of work that has only its own."""
    if is_side_by_side.get():
        return 1
    is_told = hasattr(os, "sched_getaffinity")
    return min(len(os.sched_getaffinity(0)) if is_told else os.cpu_count() or 1, MAX_THREADS)


def thread_count(threads: int | None) -> int:
    return available() if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
