"""Refuses requests from other sites, and bodies that are too large, before anything reads them."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from outply.core.errors import excerpt
from outply.textbook.pictures import page
from outply.web.error_responses import Refusal

MAX_BODY_BYTES = 4 << 20
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?")


class Guard:
    """`host` is where the server listens."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._is_open = app, host in ("0.0.0.0", "::")
        self._names = _LOOPBACK | {(socket.gethostname() if self._is_open else host).lower()}
        # A frame with a step-through inherits this policy, so it must allow that page's script.
        self._headers = {
            "Content-Security-Policy": (
                f"default-src 'self'; script-src 'self' 'sha256-{page.script_digest()}'; "
                "style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; "
                "form-action 'none'; frame-ancestors 'none'"
            ),
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        try:
            self._check(scope["method"], Headers(scope=scope))
            unread = [await _whole_body(receive)]
        except Refusal as refusal:
            await refusal.response()(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive_again, send_with_headers)

    def _check(self, method: str, headers: Headers) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own(host):
            raise Refusal(f"This server does not answer as {excerpt(host)}.", status=403)
        if origin is not None and origin.lower() != f"http://{host}":
            raise Refusal(f"This server does not answer pages of {excerpt(origin)}.", status=403)
        length = headers.get("content-length", "")
        _require_small(int(length[:20]) if length.isdecimal() else 0)
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method == "POST" and kind != "application/json":
            raise Refusal("Send JSON, with the header Content-Type: application/json.", status=415)

    def _is_own(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not an address."""
        found = _HOST.fullmatch(host)
        name = (found[1] or found[2]) if found else ""
        try:
            return name in self._names or (self._is_open and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False


def _require_small(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal(f"A request holds at most {MAX_BODY_BYTES >> 20} MiB.", status=413)


async def _whole_body(receive: Receive) -> Message:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        _require_small(len(body))
        if not message.get("more_body"):
            return {"type": "http.request", "body": bytes(body)}
    return message
