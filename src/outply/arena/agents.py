"""Agents: players that are Python functions, each in a process of its own."""

import contextlib
import functools
import hashlib
import math
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from outply.arena import agent_side
from outply.arena.player import CLOCK_GRACE_SECONDS, Cancelled, Forfeit, Player, Turn
from outply.arena.time_control import Control
from outply.cluster import serialization
from outply.core import files, hooks, sources
from outply.core.game import Game
from outply.errors import OptionError, excerpt
from outply.isolation.process import LOADING_SECONDS, Cause, Failure, Process

USUAL_SECONDS = 1.0
_DELIVERY_SECONDS = 0.5
"""The agent's process times the move itself. This is for the state to get there, and no more."""
_COMPILING_SECONDS = 120
_USES_ENGINE = re.compile(rb"\boutply(?:\.| import .*\b)(?:search|solve|Engine)\b")


@dataclass(frozen=True)
class AgentFile:
    name: str
    path: Path
    function: str
    seconds: float | None
    memory_mb: float
    may_print: bool
    problem: str | None = None
    folder: serialization.Folder | None = None
    """Its files, on a machine that does not have them."""


class Unfit(OptionError):
    """An agent can play no game at all."""


class _Agent(Player):
    _memory_mb = math.inf

    def __init__(self, start: Game) -> None:
        self._start = start
        self._process: Process | None = None

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self._process is None or not self._process.is_alive:
            self.close()
            self._process = Process(self._memory_mb)
            self._call(agent_side.meet, self._start)
        call = serialization.dumps(functools.partial(function, *arguments))
        return self._process.call(call, LOADING_SECONDS)

    def _ask(self, turn: Turn, allowance: float) -> tuple[Any, str]:
        """Its move, and what it printed."""
        assert self._process is not None
        legal = list(turn.state.moves())
        position = serialization.dumps((hooks.copy(turn.state), legal), type(self._start))
        call = serialization.dumps(functools.partial(agent_side.choose, position, turn.seed))
        late = Forfeit("time forfeit", f"gave no move in {allowance:.2g} s")
        try:
            answer = self._process.call(call, allowance + _DELIVERY_SECONDS, turn.cancelled)
        except Failure as failure:
            if failure.cause is Cause.CANCELLED:
                raise Cancelled from None
            raise late if failure.cause is Cause.TIME else _abandoned(failure) from None
        if answer["seconds"] > allowance + CLOCK_GRACE_SECONDS:
            raise late
        if answer["place"] is None:
            raise Forfeit.illegal(*answer["text"])
        return legal[answer["place"]], answer["printed"]

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()


def _abandoned(failure: Failure) -> Forfeit:
    """It names a file without its folder, which differs from one machine to another."""
    said = " ".join(
        re.sub(r'\n  File "(?:.*[/\\])?(.*)", (.*)\n?', r" (\1, \2):", str(failure)).split()
    )
    return Forfeit("abandoned", f"raised {said}" if failure.cause is Cause.RAISED else said)


class FileAgent(_Agent):
    sees_only_its_view = True

    def __init__(self, start: Game, spec: AgentFile, control: Control) -> None:
        super().__init__(start)
        self.name, self._spec, self._memory_mb = spec.name, spec, spec.memory_mb
        self._path = spec.folder.unpack() if spec.folder else spec.path
        self._seconds = spec.seconds or control.limits.get("seconds")
        self.facts = [spec.function, spec.seconds, spec.memory_mb, spec.may_print]
        self._uses_engine, self._practised_in = False, self._process

    def prepare(self) -> None:
        if self._spec.problem:
            raise Unfit(self._spec.problem)
        try:
            own, *others = map(Path, self._import())
        except Failure as failure:
            how = "" if failure.cause is Cause.RAISED else f"{self._path.name} failed to load: it "
            raise Unfit(f"{how}{failure}{'.' * bool(how)}") from None
        beside = [path for path in others if path.is_relative_to(own.parent)]
        texts = {x: files.read_bytes(x, sources.MAX_SOURCE_BYTES << 4) for x in (own, *beside)}
        self._folder = serialization.Folder.of(texts)
        self._uses_engine = any(map(_USES_ENGINE.search, texts.values()))
        self.code = [hashlib.sha256(text).hexdigest() for text in texts.values()]

    def portable_spec(self) -> Any:
        return replace(self._spec, name=self.name, folder=self._folder)

    def _import(self) -> Any:
        return self._call(agent_side.take_file, str(self._path), self._spec.function)

    def new_game(self) -> None:
        with contextlib.suppress(Failure):  # What the last game left running may be to blame.
            if self._process is not None and self._import():
                return
        self.close()
        try:
            self._import()
        except Failure as failure:
            raise _abandoned(failure) from None

    def warm_up(self, turn: Turn) -> None:
        """The engine compiles in a practice move, which the agent then forgets."""
        if self._uses_engine and self._practised_in is not self._process:
            self._ask(turn, _COMPILING_SECONDS)
            self.new_game()
            self._practised_in = self._process

    def choose(self, turn: Turn) -> Any:
        limits = [self._seconds, *([turn.clocks[turn.state.turn].seconds] if turn.clocks else [])]
        allowance = min((each for each in limits if each is not None), default=USUAL_SECONDS)
        move, printed = self._ask(turn, allowance)
        if printed and not self._spec.may_print:
            raise Forfeit("rules infraction", f"printed {excerpt(printed.strip(), 40)}")
        return move


class FunctionAgent(_Agent):
    is_function = True

    def __init__(self, start: Game, function: Callable[[Game], Any], control: Control) -> None:
        """Raises Failure or ClusterError if the function or the game cannot be sent."""
        super().__init__(start)
        self.name, self.code, self._limits = function.__name__, function, control.limits
        try:
            self._call(agent_side.take_function, function)
        except BaseException:
            self.close()
            raise

    def new_game(self) -> None:
        if self._process is None or not self._process.is_alive:
            try:
                self._call(agent_side.take_function, self.code)
            except Failure as failure:
                raise _abandoned(failure) from None

    def choose(self, turn: Turn) -> Any:
        self.new_game()
        move, printed = self._ask(turn, turn.allowance(self._limits))
        sys.stdout.write(printed)
        return move
