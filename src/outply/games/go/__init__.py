"""Go: moves, set-up and SGF as text, on top of the rules."""

import itertools
import math
import re
from typing import Self

from outply.core.history import History
from outply.errors import IllegalMoveError, LoadError, OptionError, PositionError, excerpt
from outply.formats import sgf
from outply.formats.sgf import Node
from outply.games.go import kifu, notation, rule_sets
from outply.games.go.chains import BLACK, EMPTY, MAX_SIZE, NOWHERE, WHITE
from outply.games.go.inputs import Inputs
from outply.games.go.rules import PASS, SIEVE_WORDS

MAX_WORDS = 20_000
_KINDS = ("", "empty", "B", "W", "turn", "handicap")
"""`played` holds 1024 times one of these, plus a point or a number."""
_COLOURS = {"empty": EMPTY, "b": BLACK, "w": WHITE}


class Go(Inputs):
    """Go. A position is the moves played: E5 C3 pass."""

    def __init__(
        self,
        size: int = 9,
        komi: float = 7.5,
        handicap: int = 0,
        playouts: str = "shapes",
        position: str = "",
        rules: str = "chinese",
    ) -> None:
        if type(size) is not int or not 2 <= size <= MAX_SIZE:
            raise OptionError(f"size must be a whole number from 2 to {MAX_SIZE}, not {size!r}.")
        if type(komi) not in (int, float) or not math.isfinite(komi):
            raise OptionError(f"komi must be a number, not {komi!r}.")
        if playouts not in ("shapes", "random"):
            raise OptionError(f"playouts must be shapes or random, not {playouts!r}.")
        if not isinstance(rules, str) or (rule_set := rule_sets.named(rules)) is None:
            raise OptionError(f"rules must be {rule_sets.CHOICES}, not {rules!r}.")
        vars(self).update(size=size, stride=size + 1)
        self.komi, self.playouts, self.rule_set = float(komi), playouts, rule_set
        self.clear_board()
        self.turn = self.passes = self.handicap = self.surplus = self.idle = 0
        self.last = self.before_last = self.vital = NOWHERE
        self.held, self.seen, self.played = [0] * len(self.cells), History(), History()
        self.sieve = [0] * SIEVE_WORDS
        self.remember()
        if stones := notation.handicap_points(self, handicap):
            self.set_up(f"handicap={handicap} B={','.join(map(self.move_name, stones))} turn=W")
        if position:
            self.set_position(position)

    @property
    def rules(self) -> str:
        return rule_sets.NAMES[self.rule_set]

    def move_name(self, move: int) -> str:
        return notation.name_of(self, move)

    def parse_move(self, text: str) -> int:
        return self._checked(notation.point_of(self, text))

    def after(self, move: int) -> Self:
        if type(move) is not int or not (move == PASS or move in self.points()):
            return super().after(move)
        state = self.copy()
        state.play(self._checked(move))
        return state

    def _checked(self, move: int) -> int:
        why = ""
        if self.is_over():
            why = "the game is over"
        elif move != PASS and self.cells[move] != EMPTY:
            why = "the point is occupied"
        elif move != PASS and self.is_suicide(move):
            why = "it is suicide"
        elif move != PASS and self.repeats(move):
            why = "it is ko, and would repeat an earlier position"
        if why:
            raise IllegalMoveError(f"{self.move_name(move)} cannot be played: {why}.")
        return move

    def position(self) -> str:
        words = [] if self.rule_set == rule_sets.CHINESE else [f"rules={self.rules}"]
        for kind, codes in itertools.groupby(self.played.tolist(), lambda code: _KINDS[code >> 10]):
            values = [code & 1023 for code in codes]
            if kind in ("turn", "handicap"):
                words.append(f"{kind}={'BW'[values[-1]] if kind == 'turn' else values[-1]}")
            else:
                names = map(self.move_name, values)
                words += [f"{kind}={','.join(names)}"] if kind else names
        return " ".join(words)

    def set_position(self, text: str) -> None:
        """The handicap and the rules stay, unless the text states its own. It may also be SGF."""
        if sgf.is_sgf(text):
            try:
                state = self.from_sgf(sgf.first_game(text))
            except LoadError as error:
                raise PositionError(f"Cannot use the SGF: {error}") from None
        else:
            is_fixed = self.handicap <= notation.most_handicap(self.size)
            handicap = self.handicap if is_fixed and "handicap" not in text.lower() else 0
            state = type(self)(self.size, self.komi, handicap, self.playouts)
            state.rule_set = self.rule_set
            state.set_up(text)
        vars(self).update(vars(state))

    def start_of(self, root: Node) -> Self:
        """The empty board of a recorded game. One that names no rules gets these."""
        rule_set = kifu.rule_set_of(root, self.rule_set)
        parameters, handicap = kifu.parameters_of(root)
        state = type(self)(playouts=self.playouts, **parameters)
        state.rule_set = rule_set
        state.set_up(f"handicap={handicap}" if handicap else "")
        return state

    def from_sgf(self, root: Node, moves: float = math.inf) -> Self:
        """The main line's end, or the position after so many moves. Raises LoadError."""
        state = self.start_of(root)
        for node, words, move in kifu.steps(root, state.size):
            moves -= move is not None
            try:
                state.set_up(" ".join(words if move is None or moves < 0 else [*words, move]))
            except PositionError as error:
                raise LoadError(f"line {node.line}: {str(error).partition(': ')[2]}") from None
            if moves < 0:
                break
        return state

    def set_up(self, text: str) -> None:
        """Go on in place with the words of a position. Play may go on after two passes."""
        words = re.findall(
            r"[^\s,=]+\s*=\s*(?:[^\s,=]+(?:,[^\s,=]+)*)?|[^\s,]+", text[: 50 * MAX_WORDS]
        )
        if len(words) > MAX_WORDS or len(text) > 50 * MAX_WORDS:
            raise PositionError(f"A position has at most {MAX_WORDS:,} moves.")
        stones: dict[int, int] = {}
        for number, word in enumerate([*words, ""], 1):
            kind, is_setting, rest = (part.strip() for part in word.lower().partition("="))
            try:
                if is_setting and kind in _COLOURS:
                    points = (notation.point_of(self, name) for name in rest.split(","))
                    stones |= dict.fromkeys(filter(None, points), _COLOURS[kind])
                    continue
                self._arrange(stones)
                stones = {}
                if is_setting:
                    self._set(kind, rest)
                elif word:
                    self.passes %= 2
                    self.play(self.parse_move(word))
            except IllegalMoveError as error:
                place = min(number, len(words))
                raise PositionError(f"Word {place} of the position: {error}") from None

    def _set(self, kind: str, value: str) -> None:
        if kind == "turn" and value in ("b", "w"):
            if self.turn != "bw".index(value):
                self.turn, self.passes = 1 - self.turn, 0
                self.played.add(_KINDS.index(kind) << 10 | self.turn)
        elif kind == "handicap" and re.fullmatch("[0-9]{1,3}", value):
            self.handicap = int(value)
            self.played.add(_KINDS.index(kind) << 10 | self.handicap)
        elif kind == "rules":
            if (rule_set := rule_sets.named(value)) is None:
                raise IllegalMoveError(f"rules must be {rule_sets.CHOICES}, not {excerpt(value)}.")
            self.rule_set = rule_set
        else:
            raise IllegalMoveError(
                f"{excerpt(f'{kind}={value}')} is none of "
                "B=C3, W=E5, empty=C3, turn=W, handicap=2, rules=japanese."
            )

    def _arrange(self, stones: dict[int, int]) -> None:
        if not stones:
            return
        cells = {point: self.cells[point] for point in self.points()} | stones
        self.surplus -= self.cells.count(BLACK) - self.cells.count(WHITE)
        self.clear_board()
        for point, colour in cells.items():
            if colour != EMPTY:
                self.put(point, colour)
                self.held[point] |= colour
        self.surplus += self.cells.count(BLACK) - self.cells.count(WHITE)
        for point in cells:
            if cells[point] != EMPTY and not self.liberties[self.heads[point]]:
                raise IllegalMoveError(f"The stone on {self.move_name(point)} has no liberty.")
        for point, colour in sorted(stones.items(), key=lambda stone: stone[1]):
            self.played.add(1 + colour << 10 | point)
        self.remember()
        self.passes, self.last, self.before_last, self.vital = 0, NOWHERE, NOWHERE, NOWHERE

    def unclaimed(self) -> Self:
        """This position, as if nobody had just passed."""
        state = self.copy()
        state.passes = 0
        return state

    def sgf(self) -> str:
        """The game so far."""
        return sgf.write(kifu.tree_of(self.position().split(), self.size, self.komi, {}))

    def diagram(self) -> str:
        return "\n".join(notation.rows(self))

    def svg(self) -> str:
        from outply.games.go.web_board import GoBoard
        from outply.render.board_svg import picture

        last = None if self.last == NOWHERE else (self, self.last)
        return picture(GoBoard(self, 0, last), f"Go, {self.size} by {self.size}")

    _repr_svg_ = svg

    def __str__(self) -> str:
        return notation.text(self)

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(size={self.size}, komi={self.komi!r}, "
            f"playouts={self.playouts!r}, position={self.position()!r})"
        )
