"""Writing to the terminal: answers to standard output, all else to standard error."""

import contextlib
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator

INTERRUPTED = 130
"""The exit status after Ctrl-C."""
_PIPED_PROGRESS_SECONDS = 2.0
# Colours pass, since a game may draw with them. Other control characters are shown, not obeyed.
_CONTROL = re.compile(r"\x1b(?!\[[\d;]*m)|[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]")


def _tame(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(text: str = "") -> None:
    print(_tame(text), flush=True)


def complain(text: str) -> None:
    print(_tame(text), file=sys.stderr, flush=True)


class Progress(contextlib.ExitStack):
    """A line on standard error that says what is going on: live on a terminal, else now and then.

    Meanwhile whatever the rules print goes to standard error too, clear of the answer.
    """

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def show(self, text: str) -> None:
        self.text = text

    def __enter__(self) -> "Progress":
        finished = threading.Event()
        show = self._show_live if sys.stderr.isatty() else self._show_lines
        thread = threading.Thread(target=show, args=(finished, time.perf_counter()), daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(finished.set)
        self.enter_context(contextlib.redirect_stdout(sys.stderr))
        return self

    def _line(self, started: float) -> str:
        return _tame(f"{time.perf_counter() - started:5.1f} s  {self.text}")

    def _show_lines(self, finished: threading.Event, started: float) -> None:
        while not finished.wait(_PIPED_PROGRESS_SECONDS):
            complain(self._line(started))

    def _show_live(self, finished: threading.Event, started: float) -> None:
        if finished.wait(0.3):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        with Live(
            console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        ) as live:
            while not finished.wait(0.1):
                line = Text(self._line(started), style="dim", no_wrap=True, overflow="ellipsis")
                live.update(line, refresh=True)


@contextlib.contextmanager
def on_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """Make Ctrl-C call `action` instead of raising."""
    usual = signal.signal(signal.SIGINT, lambda *_: action())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
