"""Middleware that checks Host, Origin and the body's size, and sets the security headers."""

import ipaddress
import re
import socket
from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from outply.errors import OptionError, excerpt
from outply.textbook.pictures import page
from outply.web.error_responses import ApiError

MAX_BODY_BYTES = 4 << 20
TOO_LARGE = f"A request holds at most {MAX_BODY_BYTES >> 20} MiB."
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?")


def origin_of(text: str) -> str:
    """As a browser sends it."""
    found = re.fullmatch(rf"(https?)://({_HOST.pattern})/?", text.strip().lower())
    if found is None:
        raise OptionError(
            "--allow-origin takes one site, without a path, such as http://localhost:5173. "
            f"Not {excerpt(text)}."
        )
    return f"{found[1]}://{found[2].removesuffix(':80' if found[1] == 'http' else ':443')}"


class SecurityMiddleware:
    """`host` is where the server listens, and `origins` are the other sites that may call it."""

    def __init__(self, app: ASGIApp, host: str, origins: Sequence[str]) -> None:
        self._app, self._origins = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES), origins
        self._is_open = host in ("0.0.0.0", "::")
        self._names = _LOOPBACK | {(socket.gethostname() if self._is_open else host).lower()}
        # A frame with a step-through inherits this policy, so it must allow that page's script.
        self._headers = {
            "Content-Security-Policy": (
                f"default-src 'self'; script-src 'self' 'sha256-{page.script_digest()}'; "
                "style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; "
                "form-action 'none'; frame-ancestors 'none'; "
                "frame-src 'self' blob:"  # Firefox takes a frame's download for a page.
            ),
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        try:
            self._check(scope["method"], Headers(scope=scope))
        except ApiError as refusal:
            await refusal.response()(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check(self, method: str, headers: Headers) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own(host):
            raise ApiError(f"This server does not answer as {excerpt(host)}.", status=403)
        if origin is not None and origin.lower() not in (f"http://{host}", *self._origins):
            raise ApiError(f"This server does not answer pages of {excerpt(origin)}.", status=403)
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length[:20]) > MAX_BODY_BYTES:
            raise ApiError(TOO_LARGE, status=413)  # Starlette would answer in plain text.
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method == "POST" and kind != "application/json":
            raise ApiError("Send JSON, with the header Content-Type: application/json.", status=415)

    def _is_own(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not an address."""
        found = _HOST.fullmatch(host)
        name = (found[1] or found[2]) if found else ""
        try:
            return name in self._names or (self._is_open and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False
