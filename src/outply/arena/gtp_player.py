"""An outside program that speaks the Go Text Protocol."""

import contextlib
import math
from typing import Any

from outply import games
from outply.arena.external_engine import ExternalEngine
from outply.arena.player import Forfeit, Resignation, Turn
from outply.arena.time_control import Control
from outply.core import hooks
from outply.core.game import Game
from outply.errors import IllegalMoveError, OptionError, excerpt


class GtpPlayer(ExternalEngine):
    protocol = "GTP"
    expects_adjudication = True
    _OPENINGS = ("=", "?")

    def __init__(
        self, start: Game, command: str, options: dict[str, Any], control: Control
    ) -> None:
        if (gtp := games.spec_of(start).gtp) is None:
            raise self._wrong_game(start)
        if refused := sorted(options.keys() - {"seconds"}):
            raise OptionError(f"GTP has no option {refused[0]!r}. Give the program its arguments.")
        super().__init__(command, options, control)
        self._gtp, self._start, self._clock = gtp, start, control.clock
        self._told: list[str] = []

    def new_game(self) -> None:
        self._launch_if_need_be()
        required, optional = self._gtp.new_game_commands(self._start)
        for command in required:
            self._ask(command)
        if self._clock is not None:
            optional.append(f"time_settings {math.ceil(self._clock.seconds)} 0 0")
        elif "seconds" in self._limits:
            optional.append(f"time_settings 0 {math.ceil(self._limits['seconds'])} 1")
        for command in optional:
            self._suggest(command)
        self._told = []

    def choose(self, turn: Turn) -> Any:
        commands, colour = self._gtp.position_commands(turn.state), "BW"[turn.state.turn]
        for command in commands[len(self._told) :]:
            self._ask(command)
        if turn.clocks:
            self._suggest(f"time_left {colour} {int(turn.clocks[turn.state.turn].seconds)} 0")
        name = self._ask(f"genmove {colour}", turn.allowance(self._limits))
        self._told = [*commands, name]
        if name.lower() == "resign":
            raise Resignation
        try:
            return hooks.parse_move(turn.state, name)
        except IllegalMoveError as error:
            why = str(error).rpartition(": ")[2] if "played" in str(error) else "no point"
            raise Forfeit.illegal(name, f": {why.rstrip('.')}") from None

    def _ask(self, command: str, seconds: float | None = None) -> str:
        self._send(command)
        answer = self._await(f"answer to {command}", seconds or self._patience, bool)[-1]
        if answer.startswith("?"):
            raise _Refusal("abandoned", f"refused {command}: {excerpt(answer[1:].strip(), 60)}")
        return answer[1:].strip()

    def _suggest(self, command: str) -> None:
        with contextlib.suppress(_Refusal):
            self._ask(command)


class _Refusal(Forfeit):
    pass
