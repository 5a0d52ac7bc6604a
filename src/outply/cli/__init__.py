"""The `outply` command: a thin front over the public library."""

import gc
import io
import os
import sys
import threading
import warnings
from typing import Any

from outply.cli.app import application
from outply.cli.console import INTERRUPTED, complain
from outply.errors import OutplyError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's own 700, a tenth of the start goes on looking for garbage among new modules."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe the old code page, which lacks most of what we draw.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    warnings.showwarning = _show_warning
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status: Any = 0
    try:
        application(*sys.argv[1:2])(prog_name="outply")
    except SystemExit as leaving:
        status = leaving.code
    except OutplyError as error:
        complain(f"Error: {error}")
        status = 2
    except KeyboardInterrupt:
        status = INTERRUPTED
    if status == INTERRUPTED or any(thread.name == "outply" for thread in threading.enumerate()):
        # An orderly exit is slow, and can crash if the compiler or a runaway rule is still at work.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status or 0)
    sys.exit(status)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    complain(f"Warning: {message}")
