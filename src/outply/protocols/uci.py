"""The Universal Chess Interface: its commands and options. `uci_search` answers `go`."""

import itertools
import math
import re
import threading
import warnings
from collections.abc import Iterable
from typing import Any

from outply import games
from outply.core.game import Game
from outply.engine.engine import Engine
from outply.engine.options import Options
from outply.errors import OutplyError, excerpt, printable
from outply.nn import weight_files
from outply.protocols.precompile import Precompiler
from outply.protocols.uci_search import Limits, Search
from outply.runtime.cores import MAX_THREADS
from outply.runtime.options import DEFAULT_MEMORY_MB, LEVELS, MAX_MEMORY_MB

_SPINS = {
    "Hash": (DEFAULT_MEMORY_MB, 1, MAX_MEMORY_MB),
    "Threads": (1, 1, MAX_THREADS),
    "MultiPV": (1, 1, 256),
    "Skill Level": (len(LEVELS), 1, len(LEVELS)),
    "Move Overhead": (20, 0, 10_000),
}
"""Each option's default, least and most."""
_OTHER_OPTIONS = (
    "Ponder type check default false",
    "UCI_Chess960 type check default false",
    "UCI_LimitStrength type check default false",
    "Weights type string default <empty>",
    "Clear Hash type button",
)
_READY_SECONDS = 3.0


def serve(lines: Iterable[str], name: str) -> None:
    session = _Session(name)
    # A GUI shows its user no standard error.
    warnings.showwarning = lambda message, *_: session._send(f"info string {message}")
    try:
        if all(map(session.obey, lines)):
            session.await_search()
    finally:
        session.close()


def _nodes_for(rating: int, rated: tuple[tuple[int, int], ...]) -> int:
    """Between two measured ratings, each doubling of the nodes adds about as much."""
    (low, few), (high, many) = next(x for x in itertools.pairwise(rated) if rating <= x[1][0])
    return round(few * math.pow(many / few, (rating - low) / (high - low)))


class _Session:
    """Each method that starts with `do_` is a command, and takes the words that follow it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._engine = Engine()
        self._weights: Any = None
        self._is_chess960 = self._is_limited = False
        self._spec = games.spec_using("UCI")
        assert self._spec.uci is not None
        self._uci = self._spec.uci
        (least, _), *_, (most, _) = self._uci.rated_nodes
        self._ranges = _SPINS | {"UCI_Elo": (least, least, most)}
        self._spins = {name.casefold(): spin[0] for name, spin in self._ranges.items()}
        self._state: Game | None = self._uci.start()
        self._position: list[str] = []
        """The words that gave `_state`. The next position usually adds two moves to them."""
        self._search: Search | None = None
        self._printing = threading.Lock()
        self._precompiler: Precompiler | None = None

    def obey(self, line: str) -> bool:
        """False for quit. Unknown words before a command are skipped, as the protocol asks."""
        words = line.replace("\ufeff", "").split()
        at = next((at for at, x in enumerate(words) if hasattr(self, f"do_{x.lower()}")), None)
        if at is None:
            return True
        try:
            getattr(self, f"do_{words[at].lower()}")(words[at + 1 :])
        except OutplyError as error:
            self._send(f"info string {error}")
        return words[at].lower() != "quit"

    def _send(self, line: str) -> None:
        with self._printing:
            print(printable(line), flush=True)

    def _precompiled(self) -> Precompiler:
        self._precompiler = self._precompiler or Precompiler(self._spec.name)
        return self._precompiler

    def do_uci(self, _: list[str]) -> None:
        self._send(f"id name {self._name}")
        self._send("id author the outply project")
        for name, (default, least, most) in self._ranges.items():
            self._send(f"option name {name} type spin default {default} min {least} max {most}")
        for option in _OTHER_OPTIONS:
            self._send(f"option name {option}")
        self._send("uciok")
        self._precompiled()

    def do_isready(self, _: list[str]) -> None:
        """It waits for the library to load, but never for the compiler."""
        self._precompiled().can_interpret.wait(_READY_SECONDS)
        self._send("readyok")

    def do_setoption(self, words: list[str]) -> None:
        found = re.fullmatch(r"name (.+?)(?: value ?(.*))?", " ".join(words), re.IGNORECASE)
        name, value = (found[1].casefold(), found[2] or "") if found else ("", "")
        if name in self._spins:
            _, least, most = next(
                x for known, x in self._ranges.items() if known.casefold() == name
            )
            if not re.fullmatch(r"[-+]?[0-9]{1,18}", value):
                self._send(f"info string {name} takes a whole number, not {excerpt(value)}.")
            else:
                self._spins[name] = max(least, min(int(value), most))
        elif name == "weights":
            chosen = "default" if value in ("", "<empty>") else value
            weighted = weight_files.with_weights(self._uci.start(), chosen)
            self._weights = weight_files.weights_in(weighted)
        elif name == "uci_chess960":
            self._is_chess960, self._position = value.lower() == "true", []
            if self._state is not None and self._is_chess960:
                self._state = self._uci.as_chess960(self._state)
        elif name == "uci_limitstrength":
            self._is_limited = value.lower() == "true"
        elif name == "clear hash":
            self.do_ucinewgame([])
        elif name != "ponder":
            self._send(f"info string There is no option {excerpt(name)}.")

    def do_ucinewgame(self, _: list[str]) -> None:
        self._end_search()
        self._engine.clear()

    def do_position(self, words: list[str]) -> None:
        """After a bad position there is none, so that no move is given for the wrong one."""
        words = words if "moves" in words else [*words, "moves"]
        state, known = self._state, self._position
        self._state, self._position = None, []
        if state is None or not known or words[: len(known)] != known:
            known = words[: words.index("moves") + 1]
            fen = " ".join(known[known[0] == "fen" : -1]) if known[0] != "startpos" else None
            state = self._uci.start(fen, self._is_chess960)
        for word in words[len(known) :]:
            state = self._uci.after(state, word)
        self._state, self._position = state, words

    def do_go(self, words: list[str]) -> None:
        self._end_search()
        if self._state is None:
            self._send("bestmove 0000")
            return
        state = self._spec.conventions.reopened(self._state, is_played_on=True)
        if self._weights is not None:
            state = weight_files.with_weights(state, self._weights)
        options: Options = {
            "memory_mb": self._spins["hash"],
            "threads": self._spins["threads"],
            "lines": self._spins["multipv"],
            "level": self._spins["skill level"],
            "variety": self._spins["skill level"] < len(LEVELS),
        }
        limits = Limits(words, state, self._spins["move overhead"] / 1000)
        if self._is_limited:  # All as it was in the matches that gave the ratings.
            options |= {"threads": 1, "lines": 1, "level": None, "variety": True, "tables": False}
            nodes = _nodes_for(self._spins["uci_elo"], self._uci.rated_nodes)
            limits.numbers["nodes"] = min(limits.numbers.get("nodes", nodes), nodes)
        self._search = Search(
            self._engine, self._uci, state, limits, options, self._precompiled(), self._send
        )

    def do_stop(self, _: list[str]) -> None:
        if self._search is not None:
            self._search.stop()

    def do_ponderhit(self, _: list[str]) -> None:
        if self._search is not None:
            self._search.start_the_clock()

    def do_quit(self, _: list[str]) -> None:
        """There is nothing to do: `obey` itself ends the session."""

    do_debug = do_register = do_quit

    def await_search(self) -> None:
        """A search with an end of its own is left to reach it."""
        if self._search is not None:
            if self._search.is_open_ended:
                self._search.stop()
            self._search.join()

    def _end_search(self) -> None:
        self.do_stop([])
        self.await_search()

    def close(self) -> None:
        if self._precompiler is not None:
            self._precompiler.cancel()
        self._end_search()
