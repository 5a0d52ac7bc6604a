"""An outside program that speaks the Universal Chess Interface."""

import re
from typing import Any

from outply import games
from outply.arena.external_engine import ExternalEngine
from outply.arena.player import Forfeit, Turn
from outply.arena.time_control import Control
from outply.core import hooks
from outply.core.game import Game
from outply.errors import IllegalMoveError, OptionError, excerpt, suggestion


class UciPlayer(ExternalEngine):
    protocol = "UCI"
    _OPENINGS = ("option", "uciok", "readyok", "bestmove")

    def __init__(
        self, start: Game, command: str, options: dict[str, Any], control: Control
    ) -> None:
        if (uci := games.spec_of(start).uci) is None:
            raise self._wrong_game(start)
        super().__init__(command, options, control)
        self._uci, self._options, self._is_chess960 = uci, options, uci.is_chess960(start)

    def new_game(self) -> None:
        if self._launch_if_need_be():
            self._greet()
        self._send("ucinewgame", "isready")
        self._await("readyok", self._patience)

    def _greet(self) -> None:
        self._send("uci")
        lines = self._await("uciok", self._patience)
        offers = (re.match(r"option\s+name\s+(.+?)\s+type\b.*", line) for line in lines)
        known = {offer[1].casefold(): offer for offer in offers if offer}
        options = {name.casefold(): value for name, value in self._options.items()}
        if "uci_elo" in options and "uci_limitstrength" in known:
            options.setdefault("uci_limitstrength", True)  # Without it, the rating is ignored.
        if self._is_chess960:
            options.setdefault("uci_chess960", True)
        for name, value in options.items():
            text = str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())
            if problem := self._misfit(name, text, known) or _objection(name, text, known):
                self.close()
                raise OptionError(f"{self.name} {problem}")
            self._send(f"setoption name {known[name][1]} value {text}")

    def _misfit(self, name: str, text: str, known: dict[str, re.Match[str]]) -> str:
        """Chess960 writes castling in its own way, so the two ends must agree on it."""
        if name != "uci_chess960":
            return ""
        if (text.lower() == "true") != self._is_chess960:
            return "has UCI_Chess960 set by the match. Leave it out, and use --set chess960=True."
        is_unable = self._is_chess960 and name not in known
        return "does not play Chess960: it has no option UCI_Chess960." * is_unable

    def choose(self, turn: Turn) -> Any:
        moves = " ".join(["moves", *map(self._uci.move_text, turn.moves)]) if turn.moves else ""
        self._send(f"position fen {hooks.position(turn.first)} {moves}".strip(), self._go(turn))
        words = self._await("bestmove", turn.allowance(self._limits))[-1].split()
        text = words[1] if words[1:] else ""
        try:
            return hooks.parse_move(turn.state, text)
        except IllegalMoveError:
            raise Forfeit.illegal(text) from None

    def _go(self, turn: Turn) -> str:
        limits = self._limits
        words = [f"{name} {int(limits[name])}" for name in ("depth", "nodes") if name in limits]
        if "seconds" in limits:
            words.append(f"movetime {max(round(1000 * limits['seconds']), 1)}")
        for side, clock in zip("wb", turn.clocks or (), strict=False):
            words.append(f"{side}time {max(int(1000 * clock.seconds), 1)}")
            words.append(f"{side}inc {int(1000 * clock.increment)}")
        if turn.clocks and (to_go := turn.clocks[turn.state.turn].moves_to_go):
            words.append(f"movestogo {to_go}")
        return " ".join(["go", *words])


def _objection(name: str, text: str, known: dict[str, re.Match[str]]) -> str:
    """Programs ignore what they cannot use, which would spoil a match unseen."""
    if name not in known:
        names = [offer[1] for offer in known.values()]
        listed = ", ".join(names) or "none"
        return f"has no option {name!r}.{suggestion(name, names)} Its options are: {listed}."
    limits = re.search(r"\bmin\s+(-?\d{1,18})\s+max\s+(-?\d{1,18})\b", known[name][0])
    is_whole = re.fullmatch(r"-?\d{1,18}", text)
    if limits and not (is_whole and int(limits[1]) <= int(text) <= int(limits[2])):
        return f"takes {known[name][1]} from {limits[1]} to {limits[2]}, not {excerpt(text)}."
    return ""
