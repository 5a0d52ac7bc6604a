"""The job queue: it runs requests on threads, and cancels those that are abandoned or late."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from typing import Any, Unpack

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from outply.core.files import to_json
from outply.core.game import Game
from outply.engine.engine import Engine
from outply.engine.options import Options
from outply.engine.result import Result
from outply.native.machine_code import compiling
from outply.runtime import threads
from outply.web.error_responses import ApiError, api_error_for

MEMORY_MB = 32
NDJSON = "application/x-ndjson"
_TICK_SECONDS, _REPORT_SECONDS, _GRACE_SECONDS = 0.05, 0.3, 1.0

Work = Callable[["Job"], BaseModel]
Outcome = BaseModel | ApiError


class Job:
    def __init__(self) -> None:
        self.is_started = self.is_cancelled = self.has_compiled = False
        self.so_far: BaseModel | None = None
        self.engines: list[Engine] = []

    @property
    def status(self) -> str:
        if not self.is_started:
            return "waiting"
        return "compiling" if compiling.locked() and not self.has_compiled else "working"

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise ApiError("The request was cancelled.")

    def new_engine(self, **options: Unpack[Options]) -> Engine:
        self.raise_if_cancelled()
        self.engines[:] = [Engine(**options | {"memory_mb": MEMORY_MB})]
        return self.engines[0]

    def search(
        self, state: Game, options: Options, report: Callable[[Result], BaseModel] | None = None
    ) -> Result:
        thinking = self.new_engine(**options).think(state)
        while True:
            with contextlib.suppress(TimeoutError):
                result = thinking.result(_REPORT_SECONDS)
                self.raise_if_cancelled()
                return result
            if report is not None and (found := thinking.poll()) is not None:
                self.so_far, self.has_compiled = report(found), True


class JobQueue:
    def __init__(self, at_once: int, most_waiting: int, seconds: float) -> None:
        self._slots, self._most = asyncio.Semaphore(at_once), at_once + most_waiting
        self._seconds = seconds
        self.jobs: dict[Job, asyncio.Task[Outcome]] = {}

    async def answer(self, request: Request, work: Work) -> Response:
        found = await self._start(request, work)[1]
        if isinstance(found, ApiError):
            return found.response()
        return Response(to_json(found.model_dump()), media_type="application/json")

    def stream(self, request: Request, work: Work) -> Response:
        """A line of JSON whenever there is news. The last has the result or the error."""
        job, task = self._start(request, work)

        async def lines() -> AsyncIterator[str]:
            told: tuple[str, BaseModel | None] = "working", None
            while not (await asyncio.wait([task], timeout=_TICK_SECONDS))[0]:
                if (news := (job.status, job.so_far)) != told:
                    status, so_far = told = news
                    yield _line(status, so_far)
            found = task.result()
            yield _line("failed" if isinstance(found, ApiError) else "done", found)

        return StreamingResponse(lines(), media_type=NDJSON)

    def _start(self, request: Request, work: Work) -> tuple[Job, asyncio.Task[Outcome]]:
        if sum(not each.is_cancelled for each in self.jobs) >= self._most:
            raise ApiError(f"The server is busy with {self._most} requests. Try again.", status=503)
        job = Job()
        self.jobs[job] = asyncio.create_task(self._serve(request, job, work))
        return job, self.jobs[job]

    async def _serve(self, request: Request, job: Job, work: Work) -> Outcome:
        watching = asyncio.create_task(_cancel_on_leaving(request, job))
        try:
            async with self._slots:
                job.raise_if_cancelled()
                return await self._supervise(job, work)
        except (Exception, SystemExit) as error:
            return api_error_for(error)
        finally:
            watching.cancel()
            job.engines.clear()
            del self.jobs[job]

    async def _supervise(self, job: Job, work: Work) -> BaseModel:
        loop, ended, left = asyncio.get_running_loop(), asyncio.Event(), self._seconds

        def run() -> BaseModel:
            try:
                return work(job)
            finally:
                loop.call_soon_threadsafe(ended.set)

        job.is_started, future = True, threads.submit(run, is_side_by_side=True)
        while left > 0 and not job.is_cancelled:
            started = time.monotonic()
            if await _happens(ended):
                return future.result()
            left -= 0 if compiling.locked() else time.monotonic() - started
        job.is_cancelled, deadline = True, time.monotonic() + _GRACE_SECONDS
        while not ended.is_set() and time.monotonic() < deadline:
            for engine in job.engines:
                engine.stop()
            await _happens(ended)
        if not ended.is_set():
            threads.abandon(future)
        raise ApiError(f"That takes more than {self._seconds:g} s, which is the limit.")


async def _happens(event: asyncio.Event) -> bool:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), _TICK_SECONDS)
    return event.is_set()


async def _cancel_on_leaving(request: Request, job: Job) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    job.is_cancelled = True


def _line(status: str, found: Outcome | None) -> str:
    members: dict[str, Any] = {"status": status}
    if isinstance(found, ApiError):
        members |= found.as_object()
    elif found is not None:
        members["result"] = found.model_dump()
    return to_json(members) + "\n"
