"""An external engine: a subprocess that may crash, hang or talk nonsense at any moment."""

import contextlib
import os
import queue
import shlex
import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from outply import games
from outply.arena.player import Player
from outply.arena.time_control import Cancelled, Control, Forfeit
from outply.core.errors import OptionError, excerpt
from outply.core.game import Game
from outply.runtime.threads import POLL_SECONDS

_START_SECONDS = 20.0
_LONGEST_LINE = 1 << 16
_LINES_KEPT = 10_000
_GAMES_FOLDER = "/usr/games"
"""Where Debian puts such programs, though it is seldom on the path."""


class ExternalEngine(Player):
    protocol: str
    _OPENINGS: tuple[str, ...]
    """How the lines that matter begin."""

    def __init__(self, command: str, options: dict[str, Any], control: Control) -> None:
        """It takes its limits out of `options`."""
        self._command = _command_line(command)
        self.name = ",".join(
            [Path(self._command[0]).stem, *(f"{k}={v}" for k, v in options.items())]
        )
        self.facts, self.code = [command, dict(options)], [self._command, dict(options)]
        own: dict[str, Any] = {
            name: options.pop(name) for name in ("seconds", "depth", "nodes") if name in options
        }
        Control.checked(own.get("seconds"), own.get("depth"), own.get("nodes"), None, 1, 1)
        self._limits = control.limits_for(own)
        self._patience = min(control.patience, _START_SECONDS)
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: queue.Queue[str | None] = queue.Queue()
        self._stopped = threading.Event()

    def _wrong_game(self, start: Game) -> OptionError:
        title = games.spec_using(self.protocol).title
        return OptionError(f"A {self.protocol} program plays {title}, not {type(start).__name__}.")

    def prepare(self) -> None:
        try:
            self.new_game()
        except Forfeit as failure:
            raise OptionError(
                f"{self.name} does not speak {self.protocol}: it {failure}."
            ) from None

    def _launch_if_need_be(self) -> bool:
        if self._process is not None and self._process.poll() is None:
            return False
        self.close()
        try:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise Forfeit("abandoned", f"could not be started ({error.strerror})") from None
        self._lines = queue.Queue()
        threading.Thread(
            target=_read_lines,
            args=(self._process.stdout, self._lines, self._OPENINGS),
            daemon=True,
        ).start()
        return True

    def _send(self, *lines: str) -> None:
        """On a thread, since a program that has stopped reading would block the write."""
        assert self._process is not None
        writer = threading.Thread(
            target=_write_lines, args=(self._process.stdin, lines), daemon=True
        )
        writer.start()
        writer.join(self._patience)

    def _await(
        self, word: str, seconds: float, is_last: Callable[[str], bool] | None = None
    ) -> list[str]:
        """The lines up to the last, by default the one with the word. Failure ends the program."""
        deadline, heard = time.perf_counter() + seconds, list[str]()
        while (left := deadline - time.perf_counter()) > 0:
            if self._stopped.is_set():
                raise Cancelled
            try:
                line = self._lines.get(timeout=min(left, POLL_SECONDS))
            except queue.Empty:
                continue
            if line is None:
                process = self._process
                self.close()
                if self._stopped.wait(5 * POLL_SECONDS):  # Ctrl-C reaches it before it reaches us.
                    raise Cancelled
                status = f", with status {process.returncode}" if process else ""
                raise Forfeit("abandoned", f"ended without an answer{status}")
            if is_last(line) if is_last else line.split()[0] == word:
                return [*heard, line]
            heard += [line] * (len(heard) < _LINES_KEPT)
        self.close()
        raise Forfeit("time forfeit", f"gave no {word} in {seconds:.3g} s")

    def stop(self) -> None:
        self._stopped.set()

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            threading.Thread(target=_send_quit, args=(process.stdin,), daemon=True).start()
            try:
                process.wait(2 * POLL_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _write_lines(pipe: IO[bytes], lines: tuple[str, ...]) -> None:
    with contextlib.suppress(OSError, ValueError):
        pipe.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
        pipe.flush()


def _send_quit(pipe: IO[bytes]) -> None:
    _write_lines(pipe, ("quit",))
    with contextlib.suppress(OSError):
        pipe.close()


def _read_lines(
    pipe: IO[bytes], lines: "queue.Queue[str | None]", openings: tuple[str, ...]
) -> None:
    with pipe:
        while data := pipe.readline(_LONGEST_LINE):
            line = data.decode(errors="replace").strip()
            if line.startswith(openings) and lines.qsize() < _LINES_KEPT:
                lines.put(line)
    lines.put(None)


def _command_line(command: str) -> list[str]:
    folders = os.pathsep.join([os.environ.get("PATH", ""), _GAMES_FOLDER])
    attempts = [[command]]
    with contextlib.suppress(ValueError):
        attempts.append(
            [word.strip('"') for word in shlex.split(command, posix=os.name == "posix")]
        )
    for words in filter(None, attempts):
        if program := shutil.which(os.path.expanduser(words[0]), path=folders):  # noqa: PTH111
            return [program, *words[1:]]
    raise OptionError(
        f"There is no program {excerpt(command, 200)} that can be run. Give its path."
    )
