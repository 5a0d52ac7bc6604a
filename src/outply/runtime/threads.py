"""A pool of deep-stack threads, which do the work while the caller keeps time and hears Ctrl-C.

The threads are daemons, so rules that loop for ever cannot hold up the exit. A call that finds none
idle starts another, so nested calls cannot deadlock. The standard executor offers neither.
"""

import contextlib
import contextvars
import ctypes
import inspect
import itertools
import os
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from types import FrameType
from typing import Any, Protocol, TypeVar

from outply.core.int_table import IntTable
from outply.runtime import cores
from outply.runtime.budget import Budget, Exhausted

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

_Inbox = queue.SimpleQueue[tuple[Callable[[], Any], contextvars.Context, Future[Any]]]
_idle: list[tuple[int, _Inbox]] = []
_busy: dict[Future[Any], int] = {}
"""The identifier of the thread that serves each future."""


class Stuck(Exhausted):
    """Work did not end when it was told to, and was left running."""


def submit(function: Callable[[], T], *, is_side_by_side: bool = False) -> Future[T]:
    """A frame that keeps the future is in a cycle with its error, so prefer `run`."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    context = contextvars.Context()
    context.run(cores.is_side_by_side.set, is_side_by_side or cores.is_side_by_side.get())
    with _lock:
        _busy[future], inbox = _idle.pop() if _idle else _start_thread()
        inbox.put((function, context, future))
    return future


def _start_thread() -> tuple[int, _Inbox]:
    inbox, usual = _Inbox(), threading.stack_size(_STACK_BYTES)
    try:
        thread = threading.Thread(target=_serve, args=(inbox,), name="outply", daemon=True)
        thread.start()
    finally:
        threading.stack_size(usual)
    return thread.ident or 0, inbox


def _serve(inbox: _Inbox) -> None:
    is_wanted = True
    publish: Callable[[Any], None]
    while is_wanted:
        function, context, future = inbox.get()
        try:
            outcome, publish = context.run(function), future.set_result
        except BaseException as error:
            let_go(error)
            outcome, publish = error, future.set_exception
        del function, context
        # It is idle before the caller wakes, so that the caller's next call finds it.
        with _lock:
            if is_wanted := future in _busy:
                _idle.append((_busy.pop(future), inbox))
        publish(outcome)
        del future, outcome, publish  # An idle thread must hold no table.


def _forget_threads() -> None:
    global _lock
    _lock = threading.Lock()
    _idle.clear()
    _busy.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)


def abandon(future: Future[Any]) -> traceback.StackSummary:
    """End a call that is stuck in Python code, and tell where it was. Its thread is not reused."""
    with _lock:
        ident = _busy.pop(future, 0)
        if (frame := sys._current_frames().get(ident)) is None:
            return traceback.StackSummary()
        stack = traceback.extract_stack(frame)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(ident), ctypes.py_object(SystemExit)
        )
    return stack


def wait(future: Future[Any], seconds: float) -> bool:
    """Whether it has ended by then."""
    with contextlib.suppress(TimeoutError):
        future.exception(seconds)
    return future.done()


def run(
    function: Callable[[], T],
    poll: Callable[[Future[T]], None] = lambda future: None,
    *,
    is_side_by_side: bool = False,
) -> T:
    """Call a function on the pool. `poll` is called meanwhile, and may raise to stop waiting."""
    future = submit(function, is_side_by_side=is_side_by_side)
    try:
        while not wait(future, POLL_SECONDS):
            poll(future)
        return future.result()
    finally:
        del future  # Its error's traceback holds this frame.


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


def supervise(function: Callable[[], T], budget: Budget, report: Callable[[], None]) -> T:
    """`run`, but stop the kernels at the deadline, and call `report` now and then. Raises Stuck."""
    future = submit(function)
    try:
        _keep_time(future, budget, report)
        if not future.done():
            raise Stuck
        return future.result()
    finally:
        del future


def _keep_time(future: Future[Any], budget: Budget, report: Callable[[], None]) -> None:
    next_report = time.perf_counter() + _REPORT_SECONDS
    try:
        while not budget.stopped and (now := time.perf_counter()) < budget.deadline:
            if wait(future, min(budget.deadline - now, POLL_SECONDS)):
                return
            # A slow report must not make the timer late.
            if next_report <= now < budget.deadline - _REPORT_SECONDS:
                next_report = now + _REPORT_SECONDS
                report()
    finally:
        if not future.done():
            (budget.recall_kernels if budget.is_spent else budget.stop)()
            if not wait(future, _GRACE_SECONDS):
                budget.stop()


class Stoppable(Protocol[T_co]):
    def run(self) -> T_co: ...
    def stop(self) -> None: ...


def run_all(
    jobs: Iterable[Stoppable[T]], at_once: Callable[[], int], report: Callable[[], None]
) -> Generator[tuple[int, T], None, None]:
    """Each job's place and result, as it ends. Leaving early stops those that are running."""
    waiting = enumerate(jobs)
    running: dict[int, tuple[Stoppable[T], Future[T]]] = {}
    try:
        while True:
            for place, job in itertools.islice(waiting, max(at_once() - len(running), 0)):
                running[place] = job, submit(job.run, is_side_by_side=True)
            if not running:
                return
            wait(next(iter(running.values()))[1], POLL_SECONDS / 4)
            for place in [place for place, (_, future) in running.items() if future.done()]:
                yield place, running.pop(place)[1].result()
            report()
    finally:
        for job, _ in running.values():
            job.stop()
        for _, future in running.values():
            wait(future, _GRACE_SECONDS)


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


def is_stuck(late_seconds: float) -> bool:
    """A rule that is the first to read a table waits for it to be built, which does not count."""
    return min(late_seconds, time.perf_counter() - IntTable._built_at) > STUCK_SECONDS
