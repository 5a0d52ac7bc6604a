"""The application: the routes, the page, and one form for every error."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import outply
from outply.web.catalogue import Catalogue
from outply.web.error_responses import ApiError
from outply.web.middleware import TOO_LARGE, SecurityMiddleware, origin_of
from outply.web.routes import Services, analysing, learning, playing, records
from outply.web.schemas.common import Error


def create(catalogue: Catalogue, host: str, origins: Sequence[str]) -> FastAPI:
    origins = list(map(origin_of, origins))
    # FastAPI's own pages of documentation would fetch their scripts from the network.
    app = FastAPI(
        title="outply",
        version=outply.__version__,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.services = Services(catalogue)
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": Error}, 503: {"model": Error}}
    for topic in (playing, analysing, records, learning):
        app.include_router(topic.router, prefix="/api", responses=errors)
    # Windows' registry may call a script plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/textbook", StaticFiles(packages=[("outply.textbook.pictures", "assets")]))
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    for kind in (ApiError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(SecurityMiddleware, host=host, origins=origins)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=("GET", "POST"))
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, ApiError):
        return error.response({"Retry-After": "1"} if error.status == 503 else None)
    if isinstance(error, HTTPException):
        if error.status_code == 413:
            return ApiError(TOO_LARGE, status=413).response()
        if error.status_code not in (404, 405):
            return ApiError(f"{error.detail}.", status=error.status_code).response()
        # The page's files take whatever no route does, and know nothing of the routes.
        if methods := request.app.openapi()["paths"].get(request.url.path):
            method = next(iter(methods)).upper()
            return ApiError(f"This route takes {method}.", status=405).response({"Allow": method})
        return ApiError("There is no such route. /openapi.json lists them.", status=404).response()
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    place = [str(part)[:60] for part in first["loc"][1:]]
    if first["type"] == "json_invalid":
        return ApiError(f"Character {place[0]} of the body is not JSON.").response()
    message = f"{'.'.join(place) or 'The body'}: {first['msg']}."
    return ApiError(message, place[0] if place else None).response()
