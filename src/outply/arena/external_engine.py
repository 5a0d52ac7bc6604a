"""An external engine: a subprocess that may crash, hang or talk nonsense at any moment."""

import contextlib
import os
import queue
import shlex
import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import IO, Any

from outply import games
from outply.arena.player import Cancelled, Forfeit, Player
from outply.arena.time_control import LIMITS, Control
from outply.core.game import Game
from outply.errors import OptionError, excerpt
from outply.runtime.options import Settings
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
        settings = (f"{name}={value}" for name, value in options.items())
        self.name = ",".join([Path(self._command[0]).stem, *settings])
        self.facts, self.code = [command, dict(options)], [self._command, dict(options)]
        own = {name: options.pop(name) for name in LIMITS if name in options}
        Settings().updated(own)  # Refuses a bad limit.
        self._limits = control.limits_for(own)
        self._patience = min(control.patience, _START_SECONDS)
        self._process: Popen[bytes] | None = None
        self._lines: queue.Queue[str | None] = queue.Queue()
        self._stopped = threading.Event()

    def _wrong_game(self, start: Game) -> OptionError:
        title = games.spec_using(self.protocol).title
        return OptionError(f"A {self.protocol} program plays {title}, not {type(start).__name__}.")

    def prepare(self) -> None:
        try:
            self.new_game()
        except Forfeit as failure:
            problem = f"{self.name} does not speak {self.protocol}: it {failure}."
            raise OptionError(problem) from None

    def _launch_if_need_be(self) -> bool:
        if self._process is not None and self._process.poll() is None:
            return False
        self.close()
        try:
            self._process = Popen(self._command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except OSError as error:
            raise Forfeit("abandoned", f"could not be started ({error.strerror})") from None
        self._lines = queue.Queue()
        _in_background(_read_lines, self._process.stdout, self._lines, self._OPENINGS)
        return True

    def _send(self, *lines: str) -> None:
        """On a thread, since a program that has stopped reading would block the write."""
        assert self._process is not None
        _in_background(_write_lines, self._process.stdin, lines).join(self._patience)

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
            _in_background(_send_quit, process.stdin)
            try:
                process.wait(2 * POLL_SECONDS)
            except TimeoutExpired:
                process.kill()
                process.wait()


def _in_background(function: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _write_lines(pipe: IO[bytes], lines: tuple[str, ...]) -> None:
    with contextlib.suppress(OSError, ValueError):
        pipe.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
        pipe.flush()


def _send_quit(pipe: IO[bytes]) -> None:
    _write_lines(pipe, ("quit",))
    with contextlib.suppress(OSError):
        pipe.close()


def _read_lines(pipe: IO[bytes], lines: queue.Queue[str | None], openings: tuple[str, ...]) -> None:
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
        words = shlex.split(command, posix=os.name == "posix")
        attempts.append([word.strip('"') for word in words])
    for words in filter(None, attempts):
        if program := shutil.which(os.path.expanduser(words[0]), path=folders):  # noqa: PTH111
            return [program, *words[1:]]
    name = excerpt(command, 200)
    raise OptionError(f"There is no program {name} that can be run. Give its path.")
