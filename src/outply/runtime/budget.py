"""The limits of one search, and the flag that stops its kernels."""

import math
import threading
import time

from outply.native.record import new_words

_USUAL_PREPARATION_SECONDS = 0.01


class Exhausted(Exception):
    """The search was stopped, or has used all its time or nodes."""


class Budget:
    def __init__(self, seconds: float | None, nodes: int | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self.nodes = math.inf if nodes is None else nodes
        self.flag = new_words(1)
        self.stopped = False
        self._lock = threading.RLock()  # A signal handler may call `stop` at any moment.
        self._started = time.perf_counter()

    def forgive_compiling(self) -> None:
        """Start the clock again, if getting ready took longer than it does for a loaded game."""
        if self.elapsed > _USUAL_PREPARATION_SECONDS:
            self._started = time.perf_counter()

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
        self.flag[0] = 1

    def release_kernels(self) -> None:
        with self._lock:
            if self.is_spent:
                raise Exhausted
            self.flag[0] = 0
