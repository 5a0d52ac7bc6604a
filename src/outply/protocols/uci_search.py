"""One `go` of UCI, from its limits to its `bestmove`."""

import contextlib
import itertools
import math
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from outply.core import hooks
from outply.core.errors import IllegalMoveError, OutplyError, TableError
from outply.engine.engine import Engine
from outply.engine.result import Result
from outply.games.chess import Chess
from outply.protocols.precompile import Warming
from outply.runtime.options import MAX_DEPTH, Options
from outply.runtime.time_management import Clock

_NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate")
_POLL_SECONDS = 0.002
_LEAST_SECONDS = 0.015
"""Time to finish the first depth, however soon `stop` comes."""


@dataclass(frozen=True)
class Go:
    numbers: dict[str, int]
    clock: Clock | None
    seconds: float
    """The most that the move may take, once its clock runs."""
    moves: list[int]
    is_infinite: bool
    is_pondering: bool

    @staticmethod
    def parsed(words: list[str], state: Chess, overhead: float) -> "Go":
        pairs = itertools.pairwise(words)
        numbers = {
            name: max(int(float(value)), 0)
            for name, value in pairs
            if name in _NUMBERS and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", value)
        }
        moves = []
        for word in words[words.index("searchmoves") :] if "searchmoves" in words else ():
            with contextlib.suppress(IllegalMoveError):
                moves.append(hooks.parse_move(state, word))
        side, clock, seconds = "wb"[state.turn], None, math.inf
        if f"{side}time" in numbers:
            left, increment = numbers[f"{side}time"] / 1000, numbers.get(f"{side}inc", 0) / 1000
            clock = Clock(
                max(left - overhead, 0),
                max(increment - overhead, 0),
                numbers.get("movestogo") or None,
            )
            seconds = clock.limit
        if "movetime" in numbers:
            seconds = min(seconds, max(numbers["movetime"] / 1000 - _POLL_SECONDS, 0.001))
        has_an_end = math.isfinite(seconds) or numbers.keys() & {"depth", "nodes", "mate"}
        return Go(
            numbers, clock, seconds, moves, "infinite" in words or not has_an_end, "ponder" in words
        )


class Search:
    def __init__(
        self,
        engine: Engine,
        state: Chess,
        go: Go,
        options: Options,
        warming: Warming,
        send: Callable[[str], None],
    ) -> None:
        self._engine, self._state, self._go, self._options = engine, state, go, options
        self._warming, self._send = warming, send
        self.is_open_ended = go.is_infinite or go.is_pondering
        self._started = time.perf_counter()
        self._deadline = math.inf if self.is_open_ended else self._started + go.seconds
        self._stopped = threading.Event()
        self._last_told: Any = None
        self._thread = threading.Thread(target=self._run, name="outply", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def join(self) -> None:
        self._thread.join()

    def start_the_clock(self) -> None:
        """The pondered move was played. What was thought so far counts towards the usual time."""
        if self._go.is_pondering and not self._go.is_infinite:
            usual = min(self._go.clock.aim * 1.5 if self._go.clock else math.inf, self._go.seconds)
            self._deadline = max(self._started + usual, time.perf_counter() + usual / 4)
            self.is_open_ended = False

    def _is_due(self) -> bool:
        return self._stopped.is_set() or time.perf_counter() >= self._deadline

    def _run(self) -> None:
        line = self._first_thought()
        try:
            if self._state.is_over():
                score = "mate 0" if self._state.utility() else "cp 0"
                self._send(f"info depth 0 score {score}")
            elif result := self._think():
                self._tell(result, is_final=True)
                line = result.line
        except OutplyError as error:
            self._send(f"info string {error}")
        finally:
            while self.is_open_ended and not self._stopped.wait(_POLL_SECONDS):
                pass
            names = [self._state.uci(move) for move in line[:2]] or ["0000"]
            self._send(f"bestmove {' ponder '.join(names)}")

    def _first_thought(self) -> tuple[int, ...]:
        """A move that takes no search, in case there is no time for one."""
        state = self._state
        moves = self._go.moves or state.moves()
        if self._warming.is_compiled.is_set() or not moves:
            return tuple(moves[:1])
        return (
            max(
                moves, key=lambda move: hooks.move_gain(state, move) - hooks.move_loss(state, move)
            ),
        )

    def _think(self) -> Result | None:
        """The compiler gets half of the time, and then the interpreter gets the rest."""
        warming = self._warming
        if not warming.is_compiled.is_set() and warming.can_interpret.is_set():
            self._send(
                "info string Compiling, which happens once. Until it is done, moves are weak."
            )
        while not warming.is_compiled.is_set() and not self._stopped.is_set():
            now = time.perf_counter()
            if now > (self._started + self._deadline) / 2 and (
                warming.can_interpret.is_set() or self._is_due()
            ):
                break
            warming.is_compiled.wait(_POLL_SECONDS)
        if not warming.can_interpret.is_set():
            return None
        with ThreadPoolExecutor(1, "outply") as pool:
            answer = pool.submit(self._call_engine, interpret=not warming.is_compiled.is_set())
            while not wait([answer], _POLL_SECONDS).done:
                if self._is_due() and (
                    self._last_told or time.perf_counter() > self._started + _LEAST_SECONDS
                ):
                    self._engine.stop()
        return answer.result()

    def _call_engine(self, *, interpret: bool) -> Result:
        numbers = self._go.numbers
        options: Options = {
            **self._options,
            "seconds": max(self._deadline - time.perf_counter(), 0.001),
            "depth": min(max(numbers["depth"], 1), MAX_DEPTH) if "depth" in numbers else None,
            "nodes": max(numbers["nodes"], 1) if "nodes" in numbers else None,
            "moves": self._go.moves or None,
            "interpret": interpret,
            "progress": self._tell,
        }
        if numbers.get("mate"):
            options |= {"depth": min(2 * numbers["mate"] - 1, MAX_DEPTH), "lines": 1, "level": None}
        else:
            options["clock"] = None if self.is_open_ended else self._go.clock
        find = self._engine.solve if numbers.get("mate") else self._engine.search
        try:
            return find(self._state, **options)
        except TableError as error:
            self._send(f"info string {error}")
            options["tables"] = False
            return find(self._state, **options)

    def _tell(self, result: Result, is_final: bool = False) -> None:
        news = result.depth, result.move, result.value, int(result.seconds)
        if news == self._last_told and not is_final:
            return
        self._last_told = news
        speed = int(result.nodes / max(result.seconds, 1e-6))
        spent = int(1000 * (time.perf_counter() - self._started))
        effort = f"nodes {result.nodes} nps {speed} time {spent}"
        for rank, each in enumerate((result, *result.alternatives), 1):
            line, score = " ".join(map(self._state.uci, each.line)), self._score(each)
            self._send(f"info depth {each.depth} multipv {rank} score {score} {effort} pv {line}")

    def _score(self, result: Result) -> str:
        """UCI reads a score from the side of the player to move."""
        value = -result.value if self._state.turn else result.value
        if result.plies is None:
            return f"cp {round(100 * value)}"
        return f"mate {(result.plies + 1) // 2 * (1 if value > 0 else -1)}"
