"""A child process that makes calls within limits of time and memory."""

import contextlib
import enum
import itertools
import json
import math
import os
import pickle
import sys
import threading
import time
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import psutil

from outply.runtime import threads

LOADING_SECONDS = 20.0
_LONGEST_ANSWER = 16 << 20
_POLLS_BETWEEN_FAMILY_SEARCHES = 25
_LENIENCE = 10
_ORPHAN_SECONDS, _LONGEST_SECONDS = 5, 1e6


class Cause(enum.Enum):
    RAISED = enum.auto()
    TIME = enum.auto()
    MEMORY = enum.auto()
    ENDED = enum.auto()
    CANCELLED = enum.auto()


class Failure(Exception):
    """A call gave no answer. Unless it only raised, the process has been ended."""

    def __init__(self, cause: Cause, text: str) -> None:
        super().__init__(text)
        self.cause = cause


class Process:
    def __init__(self, memory_mb: float) -> None:
        # A fixed seed gives sets one order, so that the same call gives the same answer.
        environment = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "PYTHONHASHSEED": "0"}
        self._child = Popen(
            [sys.executable, "-P", "-m", "outply.isolation.child"],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=os.environ | environment,
        )
        self._family = [psutil.Process(self._child.pid)]
        self._memory_mb, self._is_too_large = memory_mb, False
        self._ended = threading.Event()
        if memory_mb < math.inf:
            threading.Thread(target=self._watch_memory, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def call(
        self,
        call: bytes,
        seconds: float,
        cancelled: threading.Event | None = None,
        *,
        is_lenient: bool = False,
    ) -> Any:
        """What the pickled function returns. Lenience excuses time spent waiting for a core."""
        longest = seconds * _LENIENCE if is_lenient else seconds
        request = pickle.dumps((min(longest, _LONGEST_SECONDS) + _ORPHAN_SECONDS, call))
        started, used = time.perf_counter(), None
        answering = threads.submit(lambda: self._exchange(request))
        while not threads.wait(answering, threads.POLL_SECONDS):
            used = self._work_seconds() if used is None else used
            waited = time.perf_counter() - started
            if cancelled is not None and cancelled.is_set():
                raise self._failure(Cause.CANCELLED, "was stopped")
            if waited > longest or (waited > seconds and self._work_seconds() - used > seconds):
                raise self._failure(Cause.TIME, f"gave no answer in {seconds:.3g} s")
        answer = answering.result()
        if self._is_too_large:
            raise self._failure(Cause.MEMORY, f"took more than {self._memory_mb:g} MiB of memory")
        if answer is None:
            raise self._failure(Cause.ENDED, "ended its process without an answer")
        if "error" in answer:
            raise Failure(Cause.RAISED, answer["error"])
        return answer["result"]

    def _exchange(self, request: bytes) -> Any:
        assert self._child.stdin is not None and self._child.stdout is not None
        with contextlib.suppress(OSError, ValueError):
            self._child.stdin.write(request)
            self._child.stdin.flush()
            return json.loads(self._child.stdout.readline(_LONGEST_ANSWER))
        return None

    def _failure(self, cause: Cause, text: str) -> Failure:
        self.close()
        return Failure(cause, text)

    def _work_seconds(self) -> float:
        with contextlib.suppress(psutil.Error):
            return float(sum(self._family[0].cpu_times()[:2]))
        return 0

    def _watch_memory(self) -> None:
        """Between calls too, since a thread that it started may still be running."""
        for poll in itertools.count(1):
            if self._ended.wait(threads.POLL_SECONDS):
                return
            if poll % _POLLS_BETWEEN_FAMILY_SEARCHES == 0:
                self._find_family()
            if sum(map(_bytes_of, self._family)) > self._memory_mb * 2**20:
                self._is_too_large = True
                self._kill()

    def _find_family(self) -> None:
        with contextlib.suppress(psutil.Error):
            self._family = [self._family[0], *self._family[0].children(recursive=True)]

    def _kill(self) -> None:
        self._ended.set()
        self._find_family()
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                member.kill()

    def close(self) -> None:
        self._kill()
        self._child.wait()
        for pipe in (self._child.stdin, self._child.stdout):
            with contextlib.suppress(OSError):
                pipe and pipe.close()


def _bytes_of(process: Any) -> int:
    with contextlib.suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0
