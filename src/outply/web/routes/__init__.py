"""The API, by topic, and what its routes share."""

import inspect
import os
from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from outply.web.catalogue import Catalogue
from outply.web.job_queue import NDJSON, Job, JobQueue
from outply.web.replay import Replayer
from outply.web.schemas.common import MAX_SECONDS

MOST_WAITING = 60
_STREAMED = (
    "Lines of JSON, each with a `status`: waiting, compiling or working, and at last done or "
    "failed. The schema is that of their `result`. A line that failed has `error` and `field`."
)


class Services:
    def __init__(self, catalogue: Catalogue) -> None:
        self.replayer = Replayer(catalogue)
        self.searches = JobQueue(max(os.cpu_count() or 1, 4), MOST_WAITING, 2 * MAX_SECONDS)
        self.quick_jobs = JobQueue(8, 4 * MOST_WAITING, MAX_SECONDS)
        """Quick work, which must not wait for the searches."""


class _JsonLines(StreamingResponse):
    media_type = NDJSON


class Router(APIRouter):
    def job(self, path: str, kind: Literal["quick", "search", "stream"]) -> Callable[..., None]:
        """Makes a function a route that runs in a job queue. A stream is a search that reports.

        Its `question` is the body. It is also given the `job` and the `replayer`, if it names them.
        """

        def register(function: Callable[..., BaseModel]) -> None:
            hints = inspect.get_annotations(function)

            async def endpoint(question: Any, request: Request) -> Response:
                services: Services = request.app.state.services

                def work(job: Job) -> BaseModel:
                    offered = {"question": question, "job": job, "replayer": services.replayer}
                    return function(**{name: offered[name] for name in offered.keys() & hints})

                queue = services.quick_jobs if kind == "quick" else services.searches
                if kind == "stream":
                    return queue.stream(request, work)
                return await queue.answer(request, work)

            endpoint.__annotations__["question"] = hints["question"]
            schema: dict[str, Any] = {"response_model": hints["return"]}
            if kind == "stream":
                answer = {"model": hints["return"], "description": _STREAMED}
                schema = {"response_class": _JsonLines, "responses": {200: answer}}
            about = inspect.getdoc(function)
            self.post(path, name=function.__name__, description=about, **schema)(endpoint)

        return register
