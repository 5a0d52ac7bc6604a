"""The limits of one search, and the flag that stops its kernels."""

import contextlib
import math
import threading
import time
from collections.abc import Iterator

from outply.native.record import new_words

_USUAL_PREPARATION_SECONDS = 0.01


class Exhausted(Exception):
    """The search was stopped, or has used all its time or nodes."""


def share_of(limit: float, thread: int, thread_count: int) -> int:
    """One thread's part of a limit, which may be infinite. The parts add up to the whole."""
    return (int(min(limit, 1 << 62)) + thread_count - 1 - thread) // thread_count


class Budget:
    def __init__(self, seconds: float | None, nodes: int | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self.nodes = math.inf if nodes is None else nodes
        self.flag = new_words(1)
        self.stopped = False
        self.solo_seconds = 0.0
        """How long one thread searches alone, so that a short search gives one answer each time."""
        self._lock = threading.RLock()  # A signal handler may call `stop` at any moment.
        self._started = self._preparing_since = time.perf_counter()

    def begin_preparing(self) -> None:
        self._preparing_since = time.perf_counter()

    def forgive_compiling(self) -> None:
        """Leave it off the clock, if getting ready took longer than it does for a loaded game."""
        taken = time.perf_counter() - self._preparing_since
        if taken > _USUAL_PREPARATION_SECONDS:
            self.forgive(taken)
        self.begin_preparing()

    @contextlib.contextmanager
    def part(self, time_share: float, node_share: float) -> Iterator[None]:
        """Other limits for a while, which count from the same start."""
        seconds, nodes = self.seconds, self.nodes
        self.seconds, self.nodes = seconds * time_share, nodes * node_share // 1
        self.nodes = nodes if math.isinf(nodes) else self.nodes
        try:
            yield
        finally:
            self.seconds, self.nodes = seconds, nodes

    def forgive(self, seconds: float) -> None:
        self._started += seconds

    @property
    def deadline(self) -> float:
        return self._started + self.seconds

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    @property
    def is_spent(self) -> bool:
        return self.stopped or time.perf_counter() >= self.deadline

    def stop(self) -> None:
        with self._lock:
            self.stopped = True
            self.flag[0] = 1

    def recall_kernels(self) -> None:
        """Make the running kernels return, but let the search go on."""
        with self._lock:
            self.flag[0] = 1

    def release_kernels(self) -> None:
        with self._lock:
            if self.is_spent:
                raise Exhausted
            self.flag[0] = 0
