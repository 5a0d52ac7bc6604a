"""Runs work on threads with deep stacks, while the caller keeps time and hears Ctrl-C."""

import contextlib
import ctypes
import itertools
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Generic, Protocol, TypeVar

from outply.runtime.budget import Budget

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

POLL_SECONDS = 0.02
STUCK_SECONDS = 3.0
"""Rules that take this long over one call are taken to loop for ever."""
_REPORT_SECONDS = 0.1
_STACK_BYTES = 128 << 20
_GRACE_SECONDS = 0.1
_lock = threading.Lock()
_deep_searches = 0
_usual_recursion_limit = 0


class Task(Generic[T]):
    """A call on a thread of its own."""

    def __init__(self, function: Callable[[], T]) -> None:
        self._function = function
        self._error: BaseException | None = None
        self.done = threading.Event()
        with _lock:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                self._thread = threading.Thread(target=self._run, name="outply", daemon=True)
                self._thread.start()
            finally:
                threading.stack_size(usual)

    def _run(self) -> None:
        try:
            self._value = self._function()
        except BaseException as error:
            self._error = error
        self.done.set()

    def abandon(self) -> traceback.StackSummary:
        """End a task that is stuck in Python code, and tell where it was."""
        ident = self._thread.ident or 0
        frame = sys._current_frames().get(ident)
        stack = traceback.extract_stack(frame) if frame else traceback.StackSummary()
        if not self.done.is_set():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(ident), ctypes.py_object(SystemExit)
            )
        return stack

    def result(self) -> T:
        self.done.wait()
        if self._error is not None:
            raise self._error
        return self._value


def supervise(task: Task[T], budget: Budget, report: Callable[[], None]) -> bool:
    """Stop a task at the deadline, and call `report` now and then until it ends.

    Returns False if it had to be left running, as when the rules loop for ever.
    """
    next_report = time.perf_counter() + _REPORT_SECONDS
    try:
        while not budget.stopped and (now := time.perf_counter()) < budget.deadline:
            if task.done.wait(min(budget.deadline - now, POLL_SECONDS)):
                return True
            # A slow report must not make the timer late.
            if next_report <= now < budget.deadline - _REPORT_SECONDS:
                next_report = now + _REPORT_SECONDS
                report()
    finally:
        if not task.done.is_set():
            (budget.recall_kernels if budget.is_spent else budget.stop)()
            if not task.done.wait(_GRACE_SECONDS):
                budget.stop()
    return task.done.is_set()


class Stoppable(Protocol[T_co]):
    def run(self) -> T_co: ...
    def stop(self) -> None: ...


def run_all(
    jobs: Iterable[Stoppable[T]], at_once: int, report: Callable[[], None]
) -> Generator[tuple[int, T], None, None]:
    """Each job's place and result, as it ends. Leaving early stops those that are running."""
    waiting = enumerate(jobs)
    running: dict[int, tuple[Stoppable[T], Task[T]]] = {}
    try:
        while True:
            for place, job in itertools.islice(waiting, at_once - len(running)):
                running[place] = job, Task(job.run)
            if not running:
                return
            next(iter(running.values()))[1].done.wait(POLL_SECONDS / 4)
            for place in [place for place, (_, task) in running.items() if task.done.is_set()]:
                yield place, running.pop(place)[1].result()
            report()
    finally:
        for job, _ in running.values():
            job.stop()
        for _, task in running.values():
            task.done.wait(_GRACE_SECONDS)


@contextlib.contextmanager
def recursion_limit(frames: int) -> Iterator[None]:
    """Let the interpreter go this much deeper, until the last search that needs it has ended."""
    global _deep_searches, _usual_recursion_limit
    with _lock:
        if not _deep_searches:
            _usual_recursion_limit = sys.getrecursionlimit()
        _deep_searches += 1
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _usual_recursion_limit + frames))
    try:
        yield
    finally:
        with _lock:
            _deep_searches -= 1
            if not _deep_searches:
                sys.setrecursionlimit(_usual_recursion_limit)
