"""A search in the background, for a game loop or for asyncio."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any

from outply.engine.result import Result

if TYPE_CHECKING:
    from outply.engine.search_job import SearchJob


class Thinking:
    """What `Engine.think` returns. Any thread may use it, and a coroutine may await it."""

    def __init__(self, run: "Callable[[Callable[[SearchJob], None]], Result]") -> None:
        self._future: Future[Result] = Future()
        self._future.set_running_or_notify_cancel()
        self._job: SearchJob | None = None
        self._is_cancelled = False
        threading.Thread(target=self._run, args=(run,), name="outply", daemon=True).start()

    def _run(self, run: "Callable[[Callable[[SearchJob], None]], Result]") -> None:
        try:
            self._future.set_result(run(self._watch))
        except BaseException as error:
            self._future.set_exception(error)
        self._job = None

    def _watch(self, job: "SearchJob") -> None:
        self._job = job
        if self._is_cancelled:
            job.stop()

    def done(self) -> bool:
        return self._future.done()

    def poll(self) -> Result | None:
        """The best answer so far, or None while the game compiles. It never waits."""
        job = self._job
        if self.done():
            return self.result()
        return job.so_far() if job else None

    def cancel(self) -> None:
        """Stop thinking. `result` then gives the best answer so far."""
        self._is_cancelled = True
        if (job := self._job) is not None:
            job.stop()

    def result(self, timeout: float | None = None) -> Result:
        """Wait for the answer. It raises what the search raised, or TimeoutError."""
        if not wait([self._future], timeout).done:
            raise TimeoutError(f"The engine is still thinking after {timeout} s.")
        return self._future.result()

    def __await__(self) -> Generator[Any, None, Result]:
        import asyncio

        try:
            return (yield from asyncio.wrap_future(self._future).__await__())
        except asyncio.CancelledError:
            self.cancel()
            raise
