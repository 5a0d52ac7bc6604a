"""Runs the application until Ctrl-C."""

import os
import socket
from collections.abc import Callable, Sequence

import uvicorn

from outply.core.arguments import whole_number
from outply.errors import OptionError
from outply.web import app
from outply.web.catalogue import Catalogue

USUAL_PORT = 8642
_MOST_CONNECTIONS = 1000


def serve(
    catalogue: Catalogue,
    host: str,
    port: int | None,
    origins: Sequence[str],
    ready: Callable[[str], None],
) -> None:
    """`ready` gets the page's address once it can be opened."""
    application = app.create(catalogue, host, origins)
    with _listen(host, port) as listener:
        name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        ready(f"http://{name}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(
            application,
            log_level="warning",
            ws="none",
            lifespan="off",
            limit_concurrency=_MOST_CONNECTIONS,
        )
        _Server(config).run([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, *_: object) -> None:
        """Nothing is kept on disk, so there is no reason to wait for searches."""
        os._exit(0)


def _listen(host: str, port: int | None) -> socket.socket:
    """With no port asked for, any will do if the usual one is taken."""
    wanted = USUAL_PORT if port is None else whole_number("port", port, 0, 65535)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, wanted), family=family)
    except (OSError, UnicodeError) as error:
        if port is None:
            return _listen(host, 0)
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "there is no such host"
        raise OptionError(f"Cannot listen on {host}, port {wanted}: {reason}.") from None
