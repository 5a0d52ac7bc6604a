"""An outside chess program, which may crash, hang or talk nonsense at any moment."""

import contextlib
import os
import queue
import re
import shlex
import shutil
import subprocess
import threading
import time
from pathlib import Path
from typing import IO, Any

from outply.arena.control import Cancelled, Control, Forfeit, Turn
from outply.arena.players import Player
from outply.errors import IllegalMoveError, OptionError, excerpt, suggestion
from outply.game import Game
from outply.games.chess import Chess, notation
from outply.runtime.threads import POLL_SECONDS

_START_SECONDS = 20.0
_LONGEST_LINE = 1 << 16
_LINES_KEPT = 10_000
_GAMES_FOLDER = "/usr/games"
"""Where Debian puts chess programs, though it is seldom on the path."""


class UciPlayer(Player):
    def __init__(
        self, start: Game, command: str, options: dict[str, Any], control: Control
    ) -> None:
        if not isinstance(start, Chess):
            raise OptionError(f"A UCI program plays chess, not {type(start).__name__}.")
        self._command = _command_line(command)
        self.name = ",".join(
            [Path(self._command[0]).stem, *(f"{k}={v}" for k, v in options.items())]
        )
        self.facts = [command, dict(options)]
        own: dict[str, Any] = {
            name: options.pop(name) for name in ("seconds", "depth", "nodes") if name in options
        }
        Control.checked(own.get("seconds"), own.get("depth"), own.get("nodes"), None, 1, 1)
        self._limits, self._options = control.limits_for(own), options
        self._patience = min(control.patience, _START_SECONDS)
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: queue.Queue[str | None] = queue.Queue()
        self._stopped = threading.Event()

    def prepare(self) -> None:
        try:
            self.new_game()
        except Forfeit as failure:
            raise OptionError(f"{self.name} does not speak UCI: it {failure}.") from None

    def new_game(self) -> None:
        if self._process is None or self._process.poll() is not None:
            self._launch()
        self._send("ucinewgame", "isready")
        self._await("readyok", self._patience)

    def _launch(self) -> None:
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
            target=_listen, args=(self._process.stdout, self._lines), daemon=True
        ).start()
        self._send("uci")
        offers = (
            re.match(r"option\s+name\s+(.+?)\s+type\b", line)
            for line in self._await("uciok", self._patience)
        )
        known = {offer[1].casefold(): offer[1] for offer in offers if offer}
        options = {name.casefold(): value for name, value in self._options.items()}
        if "uci_elo" in options and "uci_limitstrength" in known:
            options.setdefault("uci_limitstrength", True)  # Without it, the rating is ignored.
        for name, value in options.items():
            if name not in known:
                self.close()
                raise OptionError(
                    f"{self.name} has no option {name!r}.{suggestion(name, known.values())} "
                    f"Its options are: {', '.join(known.values()) or 'none'}."
                )
            text = str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())
            self._send(f"setoption name {known[name]} value {text}")

    def choose(self, turn: Turn) -> Any:
        moves = " ".join(["moves", *map(notation.uci, turn.moves)]) if turn.moves else ""
        self._send(f"position fen {turn.first.position()} {moves}".strip(), self._go(turn))
        words = self._await("bestmove", turn.allowance(self._limits))[-1].split()
        text = words[1] if words[1:] else ""
        try:
            return turn.state.parse_move(text)
        except IllegalMoveError:
            raise Forfeit(
                "rules infraction", f"played the illegal move {excerpt(text, 20)}"
            ) from None

    def _go(self, turn: Turn) -> str:
        words = [
            f"{name} {int(self._limits[name])}"
            for name in ("depth", "nodes")
            if name in self._limits
        ]
        if "seconds" in self._limits:
            words.append(f"movetime {max(round(1000 * self._limits['seconds']), 1)}")
        for side, clock in zip("wb", turn.clocks or (), strict=False):
            words.append(f"{side}time {max(int(1000 * clock.seconds), 1)}")
            words.append(f"{side}inc {int(1000 * clock.increment)}")
        if turn.clocks and (to_go := turn.clocks[turn.state.turn].moves_to_go):
            words.append(f"movestogo {to_go}")
        return " ".join(["go", *words])

    def _send(self, *lines: str) -> None:
        """On a thread, since a program that has stopped reading would block the write."""
        assert self._process is not None
        writer = threading.Thread(target=_tell, args=(self._process.stdin, lines), daemon=True)
        writer.start()
        writer.join(self._patience)

    def _await(self, word: str, seconds: float) -> list[str]:
        """The lines up to the one that starts with this word. A failure ends the program."""
        deadline, heard = time.perf_counter() + seconds, list[str]()
        while (left := deadline - time.perf_counter()) > 0:
            if self._stopped.is_set():
                raise Cancelled
            try:
                line = self._lines.get(timeout=min(left, POLL_SECONDS))
            except queue.Empty:
                continue
            if line is None:
                self.close()
                if self._stopped.wait(5 * POLL_SECONDS):  # Ctrl-C reaches it before it reaches us.
                    raise Cancelled
                raise Forfeit("abandoned", "ended without an answer")
            if line.split()[0] == word:
                return [*heard, line]
            heard += [line] * (len(heard) < _LINES_KEPT)
        self.close()
        raise Forfeit("time forfeit", f"gave no {word} in {seconds:.3g} s")

    def stop(self) -> None:
        self._stopped.set()

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            threading.Thread(target=_dismiss, args=(process.stdin,), daemon=True).start()
            try:
                process.wait(2 * POLL_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _tell(pipe: IO[bytes], lines: tuple[str, ...]) -> None:
    with contextlib.suppress(OSError, ValueError):
        pipe.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
        pipe.flush()


def _dismiss(pipe: IO[bytes]) -> None:
    _tell(pipe, ("quit",))
    with contextlib.suppress(OSError):
        pipe.close()


def _listen(pipe: IO[bytes], lines: "queue.Queue[str | None]") -> None:
    with pipe:
        while data := pipe.readline(_LONGEST_LINE):
            line = data.decode(errors="replace").strip()
            if (
                line.startswith(("option", "uciok", "readyok", "bestmove"))
                and lines.qsize() < _LINES_KEPT
            ):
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
