"""Runs work on threads with deep stacks, while the caller keeps time and hears Ctrl-C."""

import contextlib
import ctypes
import inspect
import itertools
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from types import FrameType
from typing import Any, Generic, Protocol, TypeVar, cast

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
        self._ending: list[Any] = []
        self.done = threading.Event()
        with _lock:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                self._thread = threading.Thread(
                    target=_run,
                    args=(function, self._ending, self.done),
                    name="outply",
                    daemon=True,
                )
                self._thread.start()
            finally:
                threading.stack_size(usual)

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
        """An error is raised only once, since a task that kept it would be in a cycle with it."""
        self.done.wait()
        if len(self._ending) > 1:
            raise self._ending.pop()
        return cast(T, self._ending[0])


def _run(function: Callable[[], Any], ending: list[Any], done: threading.Event) -> None:
    try:
        ending.append(function())
    except BaseException as error:
        let_go(error)
        ending += None, error
    del function, ending  # An error's traceback holds this frame.
    done.set()


def let_go(error: BaseException | None) -> None:
    """Empty those of our own frames that an error holds, and that have ended.

    They hold tables, and often the error itself, so that only the garbage collector could free
    them. The frames of the rules are left for a debugger.
    """
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        frame: FrameType | None
        for frame, _ in traceback.walk_tb(error.__traceback__):
            while frame is not None and id(frame) not in seen:
                seen.add(id(frame))
                is_ours = frame.f_globals.get("__name__", "").startswith("outply.")
                if is_ours and not frame.f_code.co_flags & inspect.CO_GENERATOR:
                    with contextlib.suppress(RuntimeError):  # It is still running.
                        frame.clear()
                frame = frame.f_back
        error = error.__cause__ or error.__context__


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
