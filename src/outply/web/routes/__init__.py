"""The API, by topic, and what its routes share."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from outply.web.catalogue import Catalogue
from outply.web.job_queue import NDJSON, JobQueue
from outply.web.replay import Replayer
from outply.web.requests import MAX_SECONDS

MOST_WAITING = 60


class Services:
    def __init__(self, games: Sequence[str]) -> None:
        self.replayer = Replayer(Catalogue(games))
        self.searches = JobQueue(max(os.cpu_count() or 1, 4), MOST_WAITING, 2 * MAX_SECONDS)
        self.quick_jobs = JobQueue(8, 4 * MOST_WAITING, MAX_SECONDS)
        """Quick work, which must not wait for the searches."""


async def _services(request: Request) -> Services:
    found: Services = request.app.state.services
    return found


Served = Annotated[Services, Depends(_services)]


class _JsonLines(StreamingResponse):
    media_type = NDJSON


def streaming(result: type[BaseModel]) -> dict[str, Any]:
    """How OpenAPI describes a route that streams."""
    description = (
        "Lines of JSON, each with a `status`: waiting, compiling or working, and at last done or "
        "failed. The schema is that of their `result`. A line that failed has `error` and `field`."
    )
    return {
        "response_class": _JsonLines,
        "responses": {200: {"model": result, "description": description}},
    }
