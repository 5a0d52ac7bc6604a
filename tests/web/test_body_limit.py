"""A body that does not tell its length is limited too, and refused in the API's form."""

import asyncio
import json

import pytest

from outply.web import app
from outply.web.catalogue import Catalogue
from outply.web.middleware import MAX_BODY_BYTES


@pytest.mark.parametrize(("size", "status"), [(MAX_BODY_BYTES, 200), (MAX_BODY_BYTES + 1, 413)])
def test_a_chunked_body(size, status):
    body, sent = b'{"game": "nim"}'.ljust(size), []
    chunks = [(body[size // 2 :], False), (body[: size // 2], True)]
    headers = [(b"host", b"localhost"), (b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": "/api/position", "query_string": b""}

    async def receive():
        if not chunks:
            await asyncio.Event().wait()
        chunk, has_more = chunks.pop()
        return {"type": "http.request", "body": chunk, "more_body": has_more}

    async def send(message):
        sent.append(message)

    asyncio.run(
        app.create(Catalogue([], {}), "localhost", [])(scope | {"headers": headers}, receive, send)
    )
    assert sent[0]["status"] == status
    assert ("4 MiB" in json.loads(sent[1]["body"]).get("error", "")) == (status == 413)
