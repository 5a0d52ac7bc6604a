"""Time budgets for the stages of `check`, since a state may be slow to copy, or may grow."""

import contextlib
import time
from collections.abc import Callable, Iterator


class BudgetExceeded(Exception):
    """Ends a stage, which reports what it has found so far."""


def clock() -> float:
    """Half is this thread's work, which a busy machine does not inflate. Half allows for waits."""
    return (time.thread_time() + time.perf_counter()) / 2


class TimeBudget:
    """Seconds that are spent a little at a time."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    @contextlib.contextmanager
    def spending(self) -> Iterator[None]:
        began = clock()
        try:
            yield
        finally:
            self.seconds -= clock() - began


def ticking(seconds: float, beat: Callable[[], None]) -> Callable[[], None]:
    """A stage calls the result at each step. It raises once the stage has had its share."""
    deadline = clock() + seconds

    def tick() -> None:
        beat()
        if clock() > deadline:
            raise BudgetExceeded

    return tick
