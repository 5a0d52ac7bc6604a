"""An outside Go program."""

import contextlib
import math
from typing import Any

from outply.arena.external_engine import Outsider
from outply.arena.time_control import Control, Forfeit, Resignation, Turn
from outply.core import hooks
from outply.core.errors import IllegalMoveError, OptionError, excerpt
from outply.core.game import Game
from outply.games.go import Go

_KGS_RULES = {
    "korean": "japanese",
    "ing": "chinese",
    "new-zealand": "new_zealand",
    "tromp-taylor": "new_zealand",
}
"""KGS has four sets of rules. These are the ones that count alike."""


class GtpPlayer(Outsider):
    protocol = "GTP"
    leaves_dead_stones = True
    _OPENINGS = ("=", "?")

    def __init__(
        self, start: Game, command: str, options: dict[str, Any], control: Control
    ) -> None:
        if not isinstance(start, Go):
            raise OptionError(f"A GTP program plays Go, not {type(start).__name__}.")
        if refused := options.keys() - {"seconds"}:
            raise OptionError(
                f"GTP has no option {min(refused)!r}. Give the program its arguments."
            )
        super().__init__(command, options, control)
        self._start, self._clock = start, control.clock
        self._told: list[str] = []

    def new_game(self) -> None:
        self._launch_if_need_be()
        for command in (f"boardsize {self._start.size}", "clear_board", f"komi {self._start.komi}"):
            self._ask(command)
        self._suggest(f"kgs-rules {_KGS_RULES.get(self._start.rules, self._start.rules)}")
        self._told = []
        if self._clock is not None:
            self._suggest(f"time_settings {math.ceil(self._clock.seconds)} 0 0")
        elif "seconds" in self._limits:
            self._suggest(f"time_settings 0 {math.ceil(self._limits['seconds'])} 1")

    def choose(self, turn: Turn) -> Any:
        commands, colour = _commands_for(hooks.position(turn.state)), "BW"[turn.state.turn]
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
            why = (
                str(error).rpartition(": ")[2].rstrip(".") if "played" in str(error) else "no point"
            )
            problem = f"played the illegal move {excerpt(name, 20)}: {why}"
            raise Forfeit("rules infraction", problem) from None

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


def _commands_for(position: str) -> list[str]:
    commands, colour, has_handicap = list[str](), "B", False
    for word in position.split():
        kind, is_setup, rest = word.partition("=")
        if kind == "B" and has_handicap and not commands:
            commands.append(f"set_free_handicap {rest.replace(',', ' ')}")
        elif kind in ("B", "W"):
            commands += (f"play {kind} {name}" for name in rest.split(","))
        elif kind == "empty":
            raise OptionError("GTP cannot take stones off the board, as this opening does.")
        elif not is_setup:
            commands.append(f"play {colour} {word}")
            colour = "W" if colour == "B" else "B"
        colour, has_handicap = rest if kind == "turn" else colour, kind == "handicap"
    return commands
