"""The search for one `go` command of UCI, from its limits to its `bestmove`."""

import contextlib
import itertools
import math
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from outply import games
from outply.core import hooks
from outply.core.game import Game
from outply.engine.engine import Engine
from outply.engine.options import Options
from outply.engine.result import Result
from outply.errors import IllegalMoveError, OutplyError, TableError
from outply.protocols.precompile import Precompiler
from outply.runtime.options import MAX_DEPTH
from outply.runtime.time_management import Clock

_NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate")
_COMPILING = "info string Compiling, which happens once. Until it is done, moves are weak."
_POLL_SECONDS = 0.002
_LEAST_SECONDS = 0.015
"""Time to finish the first depth, however soon `stop` comes."""


class Limits:
    """The arguments of `go`."""

    def __init__(self, words: list[str], state: Game, overhead: float) -> None:
        self.numbers = numbers = {
            name: max(int(float(value)), 0)
            for name, value in itertools.pairwise(words)
            if name in _NUMBERS and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", value)
        }
        self.moves: list[int] = []
        for word in words[words.index("searchmoves") :] if "searchmoves" in words else ():
            with contextlib.suppress(IllegalMoveError):
                self.moves.append(hooks.parse_move(state, word))
        side, self.clock = "wb"[state.turn], None
        if f"{side}time" in numbers:
            left, increment = numbers[f"{side}time"] / 1000, numbers.get(f"{side}inc", 0) / 1000
            to_go = numbers.get("movestogo") or None
            self.clock = Clock(max(left - overhead, 0), max(increment - overhead, 0), to_go)
        self.seconds = self.clock.limit if self.clock else math.inf
        """The most that the move may take, once its clock runs."""
        if "movetime" in numbers:
            self.seconds = min(self.seconds, max(numbers["movetime"] / 1000 - _POLL_SECONDS, 0.001))
        has_an_end = math.isfinite(self.seconds) or numbers.keys() & {"depth", "nodes", "mate"}
        self.is_infinite = "infinite" in words or not has_an_end
        self.is_pondering = "ponder" in words


class Search:
    def __init__(
        self,
        engine: Engine,
        uci: games.Uci,
        state: Game,
        limits: Limits,
        options: Options,
        precompiler: Precompiler,
        send: Callable[[str], None],
    ) -> None:
        self._engine, self._state, self._limits, self._options = engine, state, limits, options
        self._uci, self._precompiler, self._send = uci, precompiler, send
        self.is_open_ended = limits.is_infinite or limits.is_pondering
        self._started = time.perf_counter()
        self._deadline = math.inf if self.is_open_ended else self._started + limits.seconds
        self._stopped = threading.Event()
        self._last_info: Any = None
        self._thread = threading.Thread(target=self._run, name="outply", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def join(self) -> None:
        self._thread.join()

    def start_the_clock(self) -> None:
        """The pondered move was played. What was thought so far counts towards the usual time."""
        limits = self._limits
        if limits.is_pondering and not limits.is_infinite:
            usual = min(limits.clock.aim * 1.5 if limits.clock else math.inf, limits.seconds)
            self._deadline = max(self._started + usual, time.perf_counter() + usual / 4)
            self.is_open_ended = False

    def _is_due(self) -> bool:
        return self._stopped.is_set() or time.perf_counter() >= self._deadline

    def _run(self) -> None:
        line = self._fallback_line()
        try:
            if self._state.is_over():
                score = "mate 0" if self._state.utility() else "cp 0"
                self._send(f"info depth 0 score {score}")
            elif result := self._search():
                self._send_info(result, is_final=True)
                line = result.line
        except OutplyError as error:
            self._send(f"info string {error}")
        finally:
            while self.is_open_ended and not self._stopped.wait(_POLL_SECONDS):
                pass
            names = [self._uci.move_text(move) for move in line[:2]] or ["0000"]
            self._send(f"bestmove {' ponder '.join(names)}")

    def _fallback_line(self) -> tuple[int, ...]:
        """A move that takes no search, in case there is no time for one."""
        state = self._state
        moves = self._limits.moves or list(state.moves())
        if self._precompiler.is_compiled.is_set() or not moves:
            return tuple(moves[:1])
        return (max(moves, key=lambda x: hooks.move_gain(state, x) - hooks.move_loss(state, x)),)

    def _search(self) -> Result | None:
        """The compiler gets half of the time, and then the interpreter gets the rest."""
        precompiler = self._precompiler
        if not precompiler.is_compiled.is_set() and precompiler.can_interpret.is_set():
            self._send(_COMPILING)
        while not precompiler.is_compiled.is_set() and not self._stopped.is_set():
            is_half_spent = time.perf_counter() > (self._started + self._deadline) / 2
            if is_half_spent and (precompiler.can_interpret.is_set() or self._is_due()):
                break
            precompiler.is_compiled.wait(_POLL_SECONDS)
        if not precompiler.can_interpret.is_set():
            return None
        with ThreadPoolExecutor(1, "outply") as pool:
            answer = pool.submit(self._call_engine, interpret=not precompiler.is_compiled.is_set())
            while not wait([answer], _POLL_SECONDS).done:
                has_had_time = time.perf_counter() > self._started + _LEAST_SECONDS
                if self._is_due() and (self._last_info or has_had_time):
                    self._engine.stop()
        return answer.result()

    def _call_engine(self, *, interpret: bool) -> Result:
        numbers = self._limits.numbers
        options: Options = {
            **self._options,
            "seconds": max(self._deadline - time.perf_counter(), 0.001),
            "depth": min(max(numbers["depth"], 1), MAX_DEPTH) if "depth" in numbers else None,
            "nodes": max(numbers["nodes"], 1) if "nodes" in numbers else None,
            "moves": self._limits.moves or None,
            "interpret": interpret,
            "progress": self._send_info,
        }
        if numbers.get("mate"):
            options |= {"depth": min(2 * numbers["mate"] - 1, MAX_DEPTH), "lines": 1, "level": None}
        else:
            options["clock"] = None if self.is_open_ended else self._limits.clock
        find = self._engine.solve if numbers.get("mate") else self._engine.search
        try:
            return find(self._state, **options)
        except TableError as error:
            self._send(f"info string {error}")
            options["tables"] = False
            return find(self._state, **options)

    def _send_info(self, result: Result, is_final: bool = False) -> None:
        news = result.depth, result.move, result.value, int(result.seconds)
        if news == self._last_info and not is_final:
            return
        self._last_info = news
        speed = int(result.nodes / max(result.seconds, 1e-6))
        spent = int(1000 * (time.perf_counter() - self._started))
        effort = f"nodes {result.nodes} nps {speed} time {spent}"
        for rank, each in enumerate((result, *result.alternatives), 1):
            line, score = " ".join(map(self._uci.move_text, each.line)), self._score(each)
            self._send(f"info depth {each.depth} multipv {rank} score {score} {effort} pv {line}")

    def _score(self, result: Result) -> str:
        """UCI reads a score from the side of the player to move."""
        value = -result.value if self._state.turn else result.value
        if result.plies is None:
            return f"cp {round(100 * value)}"
        return f"mate {(result.plies + 1) // 2 * (1 if value > 0 else -1)}"
