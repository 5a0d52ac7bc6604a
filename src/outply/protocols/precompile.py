"""Compiles a built-in game in the background, while a protocol is already being answered."""

import contextlib
import sys
import threading
from subprocess import DEVNULL, Popen

from outply.engine.engine import search
from outply.engine.loading import load
from outply.errors import TableError


class Precompiler:
    """Another process compiles, since a compiler in this one would make every answer late."""

    def __init__(self, game: str, **parameters: object) -> None:
        self.can_interpret = threading.Event()
        self.is_compiled = threading.Event()
        self._game, self._parameters = game, parameters
        self._compiler: Popen[bytes] | None = None
        self._is_cancelled = False
        self._lock = threading.Lock()
        threading.Thread(target=self._run, name="outply", daemon=True).start()

    def _run(self) -> None:
        try:
            from outply.engine.search_job import is_ready

            state = load(self._game, None, **self._parameters)
            if not is_ready(state):
                search(state, nodes=1, interpret=True, tables=False)
                self.can_interpret.set()
                self._compile_apart()
            if not self._is_cancelled:
                with contextlib.suppress(TableError):  # The first real search reports it.
                    search(state, nodes=1)  # This compiles, if the cache cannot be written.
        finally:
            self.is_compiled.set()
            self.can_interpret.set()

    def _compile_apart(self) -> None:
        command = [sys.executable, "-m", "outply", "best", self._game, "--nodes=1", "--tables=none"]
        command += (f"--set={name}={value}" for name, value in self._parameters.items())
        with self._lock, contextlib.suppress(OSError):
            if not self._is_cancelled:
                self._compiler = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
        if self._compiler is not None:
            self._compiler.wait()

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            if self._compiler is not None:
                self._compiler.kill()
