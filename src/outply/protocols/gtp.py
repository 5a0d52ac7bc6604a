"""The engine's end of the Go Text Protocol, version 2. The game's spec keeps the position."""

import inspect
import math
import re
import time
from collections.abc import Callable, Iterable
from typing import Any

from outply import games
from outply.core import hooks
from outply.engine.engine import Engine
from outply.engine.options import Options
from outply.errors import OutplyError
from outply.formats import gtp
from outply.protocols.gtp_clock import Timer
from outply.protocols.precompile import Precompiler

_ALIASES = {"genmove_cleanup": "kgs-genmove_cleanup", "rules": "kgs-rules"}


def serve(lines: Iterable[str], version: str, options: Options) -> None:
    session = Session(version, options)
    try:
        for line in lines:
            if answer := session.answer(line):
                print(answer, end="\n\n", flush=True)
            if session.has_quit:
                return
    finally:
        session.close()


class Session:
    """Each method that starts with `do_` is a command, and takes its arguments as text."""

    def __init__(self, version: str, options: Options) -> None:
        self.has_quit = False
        self._version, self._options = version, options
        self._engine = Engine(**options)
        self._spec = games.spec_using("GTP")
        assert self._spec.gtp is not None
        self._game = self._spec.gtp(self._on_new_game)
        self._time: tuple[float, int, float] | None = None
        self._timers: dict[str, Timer] = {}
        self._precompilers: dict[int, Precompiler] = {}
        self._commands: dict[str, Callable[..., str | None]] = {
            _ALIASES.get(name[3:], name[3:]): getattr(owner, name)
            for owner in (self._game, self)
            for name in dir(owner)
            if name.startswith("do_")
        }

    def close(self) -> None:
        for precompiler in self._precompilers.values():
            precompiler.cancel()

    def answer(self, line: str) -> str | None:
        words = re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ufeff]", "", line).partition("#")[0].split()
        if not words:
            return None
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        try:
            command = self._commands.get(words[0].lower() if words else "")
            if command is None:
                raise gtp.Failure("unknown command")
            try:
                inspect.signature(command).bind(*words[1:])
            except TypeError:
                raise gtp.Failure("syntax error") from None
            return f"={number} {command(*words[1:]) or ''}"
        except OutplyError as error:
            return f"?{number} {' '.join(str(error).split())}"

    def do_protocol_version(self) -> str:
        return "2"

    def do_name(self) -> str:
        return "outply"

    def do_version(self) -> str:
        return self._version

    def do_known_command(self, name: str) -> str:
        return str(name in self._commands).lower()

    def do_list_commands(self) -> str:
        return "\n".join(sorted(self._commands))

    def do_quit(self) -> None:
        self.has_quit = True

    def do_boardsize(self, size: str) -> None:
        self._game.do_boardsize(size)
        self._precompiler()

    def _on_new_game(self) -> None:
        self._reset_timers()
        self._engine.clear()

    def _reset_timers(self) -> None:
        self._timers = {colour: Timer(*self._time) for colour in "BW"} if self._time else {}

    def do_genmove(self, colour: str) -> str:
        return self._played(colour, self._choose(colour, clean_up=False))

    def do_genmove_cleanup(self, colour: str) -> str:
        return self._played(colour, self._choose(colour, clean_up=True))

    def do_reg_genmove(self, colour: str) -> str:
        return self._choose(colour, clean_up=False)

    def _played(self, colour: str, name: str) -> str:
        if name != "resign":
            self._game.do_play(colour, name)
        return name

    def _choose(self, colour: str, *, clean_up: bool) -> str:
        from outply.engine import adjudication

        started, state = time.perf_counter(), self._game.turned(colour)
        timer = self._timers.get(gtp.colour(colour))
        allowance = timer.allowance(self._game.empty_points()) if timer else None
        interpret = not self._precompiler().is_compiled.wait(allowance and allowance / 2)
        moves = adjudication.fitting_moves(state, clean_up=clean_up, interpret=interpret)
        limits: dict[str, Any] = {"moves": moves, "interpret": interpret}
        if moves is not None and len(moves) == 1:
            limits["nodes"] = 1
        elif allowance is not None:
            left = max(allowance - (time.perf_counter() - started), allowance / 10)
            limits["seconds"] = min(left, self._options.get("seconds") or math.inf)
        result = self._engine.search(state, **limits)
        if timer:
            timer.charge(time.perf_counter() - started)
        resigns = not clean_up and adjudication.should_resign(state, result)
        return "resign" if resigns else hooks.move_name(state, result.move)

    def _precompiler(self) -> Precompiler:
        size = self._game.size()
        if size not in self._precompilers:
            self.close()
            self._precompilers = {size: Precompiler(self._spec.name, size=size)}
        return self._precompilers[size]

    def do_time_settings(self, main: str, period: str, stones: str) -> None:
        seconds, period_seconds, count = gtp.number(main), gtp.number(period), gtp.whole(stones)
        is_unlimited = not count and (period_seconds > 0 or seconds <= 0)
        timing = period_seconds, count * (period_seconds > 0), seconds
        self._time = None if is_unlimited else timing
        self._reset_timers()

    def do_time_left(self, colour: str, seconds: str, stones: str) -> None:
        left, count = gtp.number(seconds), gtp.whole(stones)
        timer = self._timers.setdefault(gtp.colour(colour), Timer(0, 0, left))
        timer.seconds, timer.stones = left, count

    def _adjudicator(self) -> games.Adjudicator:
        from outply.engine import adjudication

        self._precompiler().is_compiled.wait()
        judge = adjudication.adjudicator(self._game.state)
        assert judge is not None
        return judge

    def do_final_score(self) -> str:
        margin = self._adjudicator().margin()
        return f"{'B' if margin > 0 else 'W'}+{abs(margin):g}" if margin else "0"

    def do_final_status_list(self, status: str) -> str:
        if status.lower() not in ("alive", "dead", "seki"):
            raise gtp.Failure("syntax error")
        return "\n".join(map(" ".join, self._adjudicator().groups(status.lower())))
