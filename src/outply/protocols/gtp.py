"""The Go Text Protocol, version 2."""

import inspect
import math
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from outply.core import files, hooks
from outply.core.errors import IllegalMoveError, LoadError, OutplyError, PositionError
from outply.engine.engine import Engine
from outply.formats import sgf
from outply.games.go import Go, notation
from outply.games.go.chains import MAX_SIZE
from outply.protocols.gtp_clock import Timer
from outply.protocols.precompile import Warming
from outply.runtime.options import Options

_COLOURS = {"b": "B", "black": "B", "w": "W", "white": "W"}
_ALIASES = {"kgs-genmove_cleanup": "genmove_cleanup", "kgs-rules": "rules"}


class _Failure(Exception):
    """Its text is the answer, after a ?."""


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
        self._state, self._earlier = Go(MAX_SIZE), list[Go]()
        self._time: tuple[float, int, float] | None = None
        self._timers: dict[str, Timer] = {}
        self._warmings: dict[int, Warming] = {}
        own = (name[3:] for name in dir(self) if name.startswith("do_"))
        names = {name: name for name in own if name not in _ALIASES.values()} | _ALIASES
        self._commands: dict[str, Callable[..., str | None]] = {
            name: getattr(self, f"do_{method}") for name, method in names.items()
        }

    def close(self) -> None:
        for warming in self._warmings.values():
            warming.cancel()

    def answer(self, line: str) -> str | None:
        words = re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ufeff]", "", line).partition("#")[0].split()
        if not words:
            return None
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        try:
            command = self._commands.get(words[0].lower() if words else "")
            if command is None:
                raise _Failure("unknown command")
            try:
                inspect.signature(command).bind(*words[1:])
            except TypeError:
                raise _Failure("syntax error") from None
            return f"={number} {command(*words[1:]) or ''}"
        except (_Failure, OutplyError) as error:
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
        if not 2 <= _whole(size) <= MAX_SIZE:
            raise _Failure("unacceptable size")
        self._start(self._empty_board(int(size)))
        self._warming()

    def do_clear_board(self) -> None:
        self._start(self._empty_board(self._state.size))

    def _empty_board(self, size: int) -> Go:
        return Go(size, self._state.komi, rules=self._state.rules)

    def _start(self, state: Go) -> None:
        self._state, self._earlier = state, []
        self._timers = {colour: Timer(*self._time) for colour in "BW"} if self._time else {}
        self._engine.clear()

    def do_komi(self, komi: str) -> None:
        self._state.komi = _number(komi)

    def do_rules(self, name: str) -> None:
        self._state.rule_set = Go(rules=name).rule_set

    def do_fixed_handicap(self, count: str) -> str:
        if not 2 <= _whole(count) <= notation.most_handicap(self._state.size):
            raise _Failure("invalid number of stones")
        return self._place(notation.handicap_points(self._state, int(count)))

    def do_place_free_handicap(self, count: str) -> str:
        """The protocol lets an engine place fewer than it was asked to."""
        state = self._state
        if not 2 <= _whole(count) < state.size**2:
            raise _Failure("invalid number of stones")
        points = notation.handicap_points(
            state, min(int(count), notation.most_handicap(state.size))
        )
        return self._place(points or [state.points()[state.size**2 // 2 + x] for x in (0, -1)])

    def do_set_free_handicap(self, *names: str) -> None:
        points = list(map(self._point, names))
        if not 2 <= len(set(points) - {0}) == len(points) < self._state.size**2:
            raise _Failure("bad vertex list")
        self._place(points)

    def _place(self, points: list[int]) -> str:
        if self._state.empty_count < self._state.size**2:
            raise _Failure("board not empty")
        names = list(map(hooks.move_name.of(self._state), points))
        self._start(self._empty_board(self._state.size))
        self._state.set_up(f"handicap={len(names)} B={','.join(names)} turn=W")
        return " ".join(names)

    def _point(self, name: str) -> int:
        try:
            return notation.point_of(self._state, name)
        except IllegalMoveError:
            is_vertex = re.fullmatch("[A-HJ-Za-hj-z][1-9][0-9]?", name)
            raise _Failure("illegal move: off the board" if is_vertex else "syntax error") from None

    def _turned(self, colour: str) -> Go:
        """The position with this side to move. Play may go on after two passes."""
        state = hooks.copy(self._state)
        state.set_up(f"turn={_colour(colour)}")
        state.passes = min(state.passes, 1)
        return state

    def do_play(self, colour: str, name: str) -> None:
        state, point = self._turned(colour), self._point(name)
        try:
            later = hooks.after(state, point)
        except IllegalMoveError as error:
            raise _Failure(f"illegal move: {str(error).partition(': ')[2].rstrip('.')}") from None
        self._earlier.append(self._state)
        self._state = later

    def do_undo(self) -> None:
        if not self._earlier:
            raise _Failure("cannot undo")
        self._earlier[-1].komi, self._earlier[-1].rule_set = self._state.komi, self._state.rule_set
        self._state = self._earlier.pop()

    def do_genmove(self, colour: str) -> str:
        return self._played(colour, self._choose(colour, clean_up=False))

    def do_genmove_cleanup(self, colour: str) -> str:
        return self._played(colour, self._choose(colour, clean_up=True))

    def do_reg_genmove(self, colour: str) -> str:
        return self._choose(colour, clean_up=False)

    def _played(self, colour: str, name: str) -> str:
        if name != "resign":
            self.do_play(colour, name)
        return name

    def _choose(self, colour: str, *, clean_up: bool) -> str:
        from outply.engine import adjudication

        started, state = time.perf_counter(), self._turned(colour)
        timer = self._timers.get(_colour(colour))
        allowance = timer.allowance(state.empty_count) if timer else None
        interpret = not self._warming().is_compiled.wait(allowance and allowance / 2)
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

    def _warming(self) -> Warming:
        size = self._state.size
        if size not in self._warmings:
            self.close()
            self._warmings = {size: Warming("go", size=size)}
        return self._warmings[size]

    def do_time_settings(self, main: str, period: str, stones: str) -> None:
        seconds, period_seconds, count = _number(main), _number(period), _whole(stones)
        is_unlimited = not count and (period_seconds > 0 or seconds <= 0)
        self._time = (
            None if is_unlimited else (period_seconds, count * (period_seconds > 0), seconds)
        )
        self._timers = {colour: Timer(*self._time) for colour in "BW"} if self._time else {}

    def do_time_left(self, colour: str, seconds: str, stones: str) -> None:
        left, count = _number(seconds), _whole(stones)
        timer = self._timers.setdefault(_colour(colour), Timer(0, 0, left))
        timer.seconds, timer.stones = left, count

    def _judgement(self) -> Any:
        from outply.engine import adjudication

        self._warming().is_compiled.wait()
        return adjudication.Judgement(self._state)

    def do_final_score(self) -> str:
        from outply.engine import adjudication

        return adjudication.score_text(self._judgement().margin)

    def do_final_status_list(self, status: str) -> str:
        if status.lower() not in ("alive", "dead", "seki"):
            raise _Failure("syntax error")
        chains = self._judgement().chains[status.lower()]
        return "\n".join(" ".join(map(hooks.move_name.of(self._state), chain)) for chain in chains)

    def do_loadsgf(self, *words: str) -> str:
        """To the position before a numbered move. A name may hold spaces."""
        has_number = len(words) > 1 and re.fullmatch("[0-9]{1,9}", words[-1])
        path = Path(" ".join(words[:-1] if has_number else words).strip('"')).expanduser()
        try:
            text = sgf.decode(files.read_bytes(path, sgf.MAX_BYTES))
            state = self._state.from_sgf(
                sgf.first_game(text), max(int(words[-1]) - 1, 0) if has_number else math.inf
            )
        except (LoadError, PositionError) as error:
            raise _Failure(f"cannot load file: {error}") from None
        self._start(Go(state.size, state.komi))
        for word in hooks.position(state).split():
            if "=" not in word:
                self._earlier.append(hooks.copy(self._state))
            self._state.set_up(word)
        return "white" if state.turn else "black"

    def do_printsgf(self) -> str:
        return self._state.sgf().strip()

    def do_showboard(self) -> str:
        return f"\n{self._state}"


def _colour(text: str) -> str:
    if text.lower() not in _COLOURS:
        raise _Failure("syntax error")
    return _COLOURS[text.lower()]


def _whole(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise _Failure("syntax error")
    return int(text)


def _number(text: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,10}\.?[0-9]*|\.[0-9]+)", text):
        raise _Failure("syntax error")
    return float(text)
