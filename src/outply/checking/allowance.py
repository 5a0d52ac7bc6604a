"""How much work each stage of `check` may do, since a state may be slow to copy, or may grow."""

import contextlib
import time
from collections.abc import Callable, Iterator


class Spent(Exception):
    """Ends a stage, which reports what it has found so far."""


class Allowance:
    """Seconds of this thread's own work, so that a busy machine checks as much as an idle one."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    @contextlib.contextmanager
    def spending(self) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            self.seconds -= time.thread_time() - began


def ticking(seconds: float, beat: Callable[[], None]) -> Callable[[], None]:
    """A stage calls the result at each step. It raises Spent once the stage has had its share."""
    deadline = time.thread_time() + seconds

    def tick() -> None:
        beat()
        if time.thread_time() > deadline:
            raise Spent

    return tick
