"""Errors as the API gives them: a message, and the field of the request that caused it."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from fastapi import Response

from outply.core.files import to_json
from outply.errors import OutplyError, describe_exception


class ApiError(OutplyError):
    def __init__(self, message: str, field: str | None = None, status: int = 400) -> None:
        super().__init__(message)
        self.field, self.status = field, status

    def as_object(self) -> dict[str, Any]:
        return {"error": str(self), "field": self.field}

    def response(self, headers: Mapping[str, str] | None = None) -> Response:
        return Response(to_json(self.as_object()), self.status, headers, "application/json")


def api_error_for(error: BaseException, field: str | None = None) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, OutplyError):
        return ApiError(str(error), field)
    return ApiError(f"The game raised {describe_exception(error)}", field)


@contextlib.contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise api_error_for(error, field) from error
