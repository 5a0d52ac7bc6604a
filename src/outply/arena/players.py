"""The built-in players of a match, and the text that names each player."""

import contextlib
import os
import random
import re
import time
from collections.abc import Callable, Mapping
from typing import Any

from outply.arena.agents import AgentFile, FileAgent, FunctionAgent
from outply.arena.gtp_player import GtpPlayer
from outply.arena.player import Cancelled, Forfeit, Player, Resignation, Turn
from outply.arena.time_control import Control
from outply.arena.uci_player import UciPlayer
from outply.core import fields, hooks
from outply.core.game import Game, is_multiplayer
from outply.core.reachability.sharing import shares_data
from outply.engine import adjudication
from outply.engine.engine import Engine
from outply.engine.options import Options
from outply.engine.strategy import Strategy
from outply.errors import ClusterError, OptionError, excerpt, suggestion
from outply.isolation import submissions
from outply.isolation.process import Failure
from outply.nn import weight_files
from outply.runtime import threads
from outply.runtime.options import Settings, tables_named

_EXAMPLES = (
    "engine, random, depth=6,weights=FILE, agent.py, gtp:PROGRAM or uci:PROGRAM,OPTION=VALUE"
)
_AGENT_OPTIONS = ("name", "seconds", "memory_mb")
_TABLE_MB = 32
_TEXT_OPTIONS = ("name", "weights", "tables", "strategy")
_NOT_FOR_MATCHES = ("moves", "progress", "clock", "lines", "cluster", "resume")


class RandomPlayer(Player):
    name = "random"

    def choose(self, turn: Turn) -> Any:
        return random.Random(turn.seed).choice(list(turn.state.moves()))


class EnginePlayer(Player):
    def __init__(self, start: Game, options: dict[str, Any], control: Control) -> None:
        self.name = ",".join(f"{name}={value}" for name, value in options.items()) or "engine"
        if refused := options.keys() & _NOT_FOR_MATCHES:
            raise OptionError(f"A player in a match takes no `{min(refused)}`.")
        self._weights = None
        if "weights" in options:
            start = weight_files.with_weights(start, options.pop("weights"))
            self._weights = weight_files.weights_in(start) or "default"
        Settings().updated(options)
        self._start, self._own_seed = start, options.pop("seed", None) or 0
        usual: dict[str, Any] = {"memory_mb": _TABLE_MB, "variety": True}
        self._engine = Engine(**usual | control.limits_for(options))
        self.facts = [options, self._own_seed, weight_files.fingerprint_of(start)]
        self.code = options.get("strategy")

    def prepare(self) -> None:
        self._engine.search(self._start, nodes=1)  # Compiles, off the clock.

    def portable_spec(self) -> Any:
        spec = self.facts[0] | {"name": self.name, "seed": self._own_seed}
        if isinstance(path := spec.get("strategy"), str | os.PathLike):
            spec["strategy"] = Strategy.load(path, self._start)
        return spec if self._weights is None else spec | {"weights": self._weights}

    def new_game(self) -> None:
        self._engine._start_afresh()

    def choose(self, turn: Turn) -> Any:
        state = turn.state
        if is_multiplayer(state) and len(moves := list(state.moves())) == 1:
            return moves[0]
        if self._weights is not None:
            state = weight_files.with_weights(state, self._weights)
        clock = turn.clocks[state.turn] if turn.clocks else None
        options: Options = {"clock": clock, "seed": turn.seed + self._own_seed}
        if judge := adjudication.adjudicator(state):
            options["moves"] = judge.fitting_moves(clean_up=not judge.is_required())
        result = self._engine.search(state, **options)
        if adjudication.should_resign(state, result):
            raise Resignation
        return result.move

    def stop(self) -> None:
        self._engine.stop()


class FunctionPlayer(Player):
    """A function that must stay in this process."""

    is_function = True

    def __init__(self, function: Callable[[Game], Any], control: Control) -> None:
        self.name = getattr(function, "__name__", type(function).__name__)
        self.code, self._limits = function, control.limits

    def choose(self, turn: Turn) -> Any:
        allowance, started = turn.allowance(self._limits), time.perf_counter()
        future = threads.submit(lambda: self.code(hooks.copy(turn.state)))
        while not threads.wait(future, threads.POLL_SECONDS):
            if turn.cancelled.is_set() or time.perf_counter() - started > allowance:
                threads.abandon(future)
                if turn.cancelled.is_set():
                    raise Cancelled
                raise Forfeit("time forfeit", f"gave no move in {allowance:.3g} s")
        try:
            return future.result()
        except (Exception, SystemExit) as error:
            raise Forfeit("abandoned", f"raised {type(error).__name__}: {error}") from None


def player_for(spec: Any, start: Game, control: Control) -> Player:
    if isinstance(spec, AgentFile):
        return FileAgent(start, spec, control)
    if callable(spec) and not isinstance(spec, Engine):
        with contextlib.suppress(Failure, ClusterError):
            if not shares_data(spec):
                return FunctionAgent(start, spec, control)
        return FunctionPlayer(spec, control)
    if not isinstance(spec, str | Mapping):
        raise OptionError(
            f"A player is text, a dict of an engine's options or a function, not {spec!r}."
        )
    kind, options = _parse(spec) if isinstance(spec, str) else ("engine", dict(spec))
    name = options.pop("name", None)
    player: Player
    if kind.lower().startswith("uci:"):
        player = UciPlayer(start, kind[4:].strip(), options, control)
    elif kind.lower().startswith("gtp:"):
        player = GtpPlayer(start, kind[4:].strip(), options, control)
    elif kind.lower() == "engine":
        player = EnginePlayer(start, options, control)
    elif kind.lower() == "random" and not options:
        player = RandomPlayer()
    else:
        is_random = kind.lower() == "random"
        hint = " It takes no option." if is_random else suggestion(kind, ("engine", "random"))
        raise OptionError(
            f"There is no player {excerpt(str(spec))}.{hint} Write, for example: {_EXAMPLES}."
        )
    player.name = player.name if name is None else str(name)
    return player


def expanded(spec: Any, memory_mb: float, may_print: bool) -> list[Any]:
    """The agents that a file or a folder stands for. Any other player stands for itself."""
    if isinstance(spec, os.PathLike):
        kind, options = os.fspath(spec), dict[str, Any]()
    elif isinstance(spec, str):
        kind, options = _parse(spec)
        is_known = re.match(r"(engine|random)$|uci:|gtp:", kind.lower())
        looks_like_path = re.search(r"\.py(:\w+)?$|[/\\]", kind, re.IGNORECASE)
        if is_known or not (looks_like_path or os.path.isdir(kind.partition(":")[0])):  # noqa: PTH112
            return [spec]
    else:
        return [spec]
    if unknown := sorted(options.keys() - set(_AGENT_OPTIONS)):
        raise OptionError(f"An agent takes {', '.join(_AGENT_OPTIONS)}, and not {unknown[0]!r}.")
    limits = {"seconds": options.get("seconds"), "memory_mb": options.get("memory_mb", memory_mb)}
    Settings().updated(limits)  # Refuses a bad limit.
    path, function = submissions.split_function(kind)
    found = submissions.found_at(path, function := function or "move")
    own = options.get("name") if len(found) == 1 else None
    rest = function, limits["seconds"], limits["memory_mb"], may_print
    return [AgentFile(own or each.name, each.path, *rest, each.problem) for each in found]


def threads_of(spec: Any) -> int:
    """Those that a player is told to take. It gets one otherwise."""
    options = (
        _parse(spec)[1] if isinstance(spec, str) else spec if isinstance(spec, Mapping) else {}
    )
    counts = [value for name, value in options.items() if str(name).lower() == "threads"]
    return max([1, *(each for each in counts if type(each) is int)])


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    """A comma parts two options only where a name and = follow it."""
    parts = re.split(r",(?=\s*\w[\w ]*=)", text.strip())
    kind = "engine" if re.match(r"\w[\w ]*=", parts[0]) else parts.pop(0).strip()
    options: dict[str, Any] = {}
    for name, _, value in (map(str.strip, part.partition("=")) for part in parts):
        if kind.lower() == "engine":
            name = name.lower()
        options[name] = value if name in _TEXT_OPTIONS else fields.read_value(value)
    if "tables" in options:
        options["tables"] = tables_named(options["tables"])
    if isinstance(options.get("without"), str):
        options["without"] = re.split(r"\s*[,+]\s*", options["without"])
    return kind, options
