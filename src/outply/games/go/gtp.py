"""Go's side of the Go Text Protocol: the commands that set a position up, taken and given."""

import math
import re
from collections.abc import Callable
from pathlib import Path

from outply.core import files, hooks
from outply.errors import IllegalMoveError, LoadError, OptionError, PositionError
from outply.formats import gtp, sgf
from outply.games.go import Go, notation
from outply.games.go.chains import MAX_SIZE
from outply.games.spec import Gtp

_KGS_RULES = {
    "korean": "japanese",
    "ing": "chinese",
    "new-zealand": "new_zealand",
    "tromp-taylor": "new_zealand",
}
"""KGS has four sets of rules. These are the ones that count alike."""


class GoGtp(Gtp):
    state: Go

    def __init__(self, on_new_game: Callable[[], None]) -> None:
        self._on_new_game = on_new_game
        self.state, self._earlier = Go(MAX_SIZE), list[Go]()

    def size(self) -> int:
        return self.state.size

    def empty_points(self) -> int:
        return self.state.empty_count

    def do_boardsize(self, size: str) -> None:
        if not 2 <= gtp.whole(size) <= MAX_SIZE:
            raise gtp.Failure("unacceptable size")
        self._start(self._empty_board(int(size)))

    def do_clear_board(self) -> None:
        self._start(self._empty_board(self.state.size))

    def _empty_board(self, size: int) -> Go:
        return Go(size, self.state.komi, rules=self.state.rules)

    def _start(self, state: Go) -> None:
        self.state, self._earlier = state, []
        self._on_new_game()

    def do_komi(self, komi: str) -> None:
        self.state.komi = gtp.number(komi)

    def do_rules(self, name: str) -> None:
        self.state.rule_set = Go(rules=name).rule_set

    def do_fixed_handicap(self, count: str) -> str:
        if not 2 <= gtp.whole(count) <= notation.most_handicap(self.state.size):
            raise gtp.Failure("invalid number of stones")
        return self._place(notation.handicap_points(self.state, int(count)))

    def do_place_free_handicap(self, count: str) -> str:
        """The protocol lets an engine place fewer than it was asked to."""
        state = self.state
        if not 2 <= gtp.whole(count) < state.size**2:
            raise gtp.Failure("invalid number of stones")
        placed = min(int(count), notation.most_handicap(state.size))
        points = notation.handicap_points(state, placed)
        return self._place(points or [state.points()[state.size**2 // 2 + x] for x in (0, -1)])

    def do_set_free_handicap(self, *names: str) -> None:
        points = list(map(self._point, names))
        if not 2 <= len(set(points) - {0}) == len(points) < self.state.size**2:
            raise gtp.Failure("bad vertex list")
        self._place(points)

    def _place(self, points: list[int]) -> str:
        if self.state.empty_count < self.state.size**2:
            raise gtp.Failure("board not empty")
        names = list(map(hooks.move_name.of(self.state), points))
        self._start(self._empty_board(self.state.size))
        self.state.set_up(f"handicap={len(names)} B={','.join(names)} turn=W")
        return " ".join(names)

    def _point(self, name: str) -> int:
        try:
            return notation.point_of(self.state, name)
        except IllegalMoveError:
            is_vertex = re.fullmatch("[A-HJ-Za-hj-z][1-9][0-9]?", name)
            problem = "illegal move: off the board" if is_vertex else "syntax error"
            raise gtp.Failure(problem) from None

    def turned(self, colour: str) -> Go:
        """Play may go on after two passes."""
        state = hooks.copy(self.state)
        state.set_up(f"turn={gtp.colour(colour)}")
        state.passes = min(state.passes, 1)
        return state

    def do_play(self, colour: str, name: str) -> None:
        state, point = self.turned(colour), self._point(name)
        try:
            later = hooks.after(state, point)
        except IllegalMoveError as error:
            why = str(error).partition(": ")[2].rstrip(".")
            raise gtp.Failure(f"illegal move: {why}") from None
        self._earlier.append(self.state)
        self.state = later

    def do_undo(self) -> None:
        if not self._earlier:
            raise gtp.Failure("cannot undo")
        self._earlier[-1].komi, self._earlier[-1].rule_set = self.state.komi, self.state.rule_set
        self.state = self._earlier.pop()

    def do_loadsgf(self, *words: str) -> str:
        """To the position before a numbered move. A name may hold spaces."""
        has_number = len(words) > 1 and re.fullmatch("[0-9]{1,9}", words[-1])
        path = Path(" ".join(words[:-1] if has_number else words).strip('"')).expanduser()
        moves = max(int(words[-1]) - 1, 0) if has_number else math.inf
        try:
            text = sgf.decode(files.read_bytes(path, sgf.MAX_BYTES))
            state = self.state.from_sgf(sgf.first_game(text), moves)
        except (LoadError, PositionError) as error:
            raise gtp.Failure(f"cannot load file: {error}") from None
        self._start(Go(state.size, state.komi))
        for word in hooks.position(state).split():
            if "=" not in word:
                self._earlier.append(hooks.copy(self.state))
            self.state.set_up(word)
        return "white" if state.turn else "black"

    def do_printsgf(self) -> str:
        return self.state.sgf().strip()

    def do_showboard(self) -> str:
        return f"\n{self.state}"

    @staticmethod
    def new_game_commands(start: Go) -> tuple[list[str], list[str]]:
        rules = f"kgs-rules {_KGS_RULES.get(start.rules, start.rules)}"
        return [f"boardsize {start.size}", "clear_board", f"komi {start.komi}"], [rules]

    @staticmethod
    def position_commands(state: Go) -> list[str]:
        commands, colour, has_handicap = list[str](), "B", False
        for word in hooks.position(state).split():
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
