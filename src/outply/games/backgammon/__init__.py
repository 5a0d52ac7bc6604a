"""Backgammon for money, without the cube: positions, moves and pictures, on top of the rules."""

import re

from outply.core.game import CHANCE
from outply.core.narrated import Narrated
from outply.errors import IllegalMoveError, OptionError, PositionError, excerpt
from outply.games.backgammon import bearoff, drawing, ids, notation, plays
from outply.games.backgammon.evaluation import Evaluation
from outply.games.backgammon.plays import HOME
from outply.games.backgammon.rules import OPENING

START = "4HPwATDgc/ABMA"
_ROLL = re.compile(r"([1-6])[-, ]?([1-6])")


class Backgammon(Evaluation, Narrated):
    """Backgammon for money, without the cube. A position is a GNU ID, then any roll."""

    def __init__(self, position: str = START) -> None:
        self.set_position(position)

    def position(self, *, with_side: bool = False) -> str:
        """An ID does not say who is on roll, and is read as X's unless an O follows it."""
        words = [ids.write(self.checkers(self.roller), self.checkers(1 - self.roller))]
        words += [str(self.roll)] * (self.roll > 0) + ["O"] * (with_side and self.roller == 1)
        return " ".join(words)

    def set_position(self, text: str) -> None:
        name, *rest = text[:200].split() or [""]
        side = rest.pop().upper() if rest and rest[-1].upper() in ("X", "O") else ""
        roll = _ROLL.fullmatch(" ".join(rest))
        try:
            if ":" in name:
                raise ValueError("Leave the match ID out, and write the roll after a space")
            own, other = ids.read(name)
            if rest and not roll:
                raise ValueError("After the ID may stand a roll, such as 31, and then X or O")
        except ValueError as error:
            raise PositionError(f"Cannot use the position {excerpt(text, 40)}. {error}.") from None
        self.words, self.roller, self.turn = [0] * 4, int(side == "O"), CHANCE
        self.place(self.roller, own)
        self.place(1 - self.roller, other)
        self.roll = OPENING if name == START and not (roll or side) else 0
        if roll:
            self.play(int(roll[1] + roll[2]))

    def move_name(self, move: int) -> str:
        return str(move) if self.turn == CHANCE else notation.write(self, move)

    def parse_move(self, text: str) -> int:
        if self.is_over():
            raise IllegalMoveError(f"{excerpt(text)} cannot be played: the game is over.")
        if self.turn != CHANCE:
            return notation.read(self, text)
        roll = _ROLL.fullmatch(text.strip())
        if roll is None:
            raise IllegalMoveError(f"{excerpt(text)} is no roll. Write two dice, such as 31.")
        if self.roll == OPENING and roll[1] == roll[2]:
            raise IllegalMoveError("The opening roll is one die of each side, and never a double.")
        return int("".join(roll.groups() if self.roll == OPENING else sorted(roll.groups())[::-1]))

    def narrate(self, move: int, player: int) -> str:
        who, other, later = f"{{{self.roller}}}", f"{{{1 - self.roller}}}", self.after(move)
        if self.turn == CHANCE:
            one, two = divmod(move, 10)
            if self.roll == OPENING:
                return f"{{0}} rolled a {one} and {{1}} a {two}, so {{{later.roller}}} began."
            return f"{who} rolled {one}-{two}."
        if (name := self.move_name(move)) == "pass":
            return f"{who} could not move."
        text = f"{who} played {name if player == self.roller else notation.mirrored(name)}"
        text += {0: ".", 1: ", and hit a blot."}.get(name.count("*"), ", and hit blots.")
        if not later.is_over() or abs(later.utility()) == 1:
            return text
        if abs(later.utility()) == 2:
            return f"{text} That is a gammon, since {other} had borne off nothing."
        trapped = f"still had a checker on the bar or in {who}'s home"
        return f"{text} That is a backgammon, since {other} had borne off nothing and {trapped}."

    def pips(self, side: int) -> int:
        return drawing.pips(self, side)

    def rolls_to_bear_off(self, side: int) -> tuple[float, ...]:
        """The probability that a side needs just 0 rolls, just 1, and so on, if it is not hit."""
        if plays.holding(self.checkers(side), 1) >> HOME + 1:
            raise OptionError(f"{self.player_names[side]} has checkers that are not yet home.")
        return bearoff.chances(bearoff.index_of(self.checkers(side)))

    def diagram(self) -> str:
        return f"{self.pips(0)}:{self.pips(1)}"

    def svg(self) -> str:
        from outply.games.backgammon.web_board import BackgammonBoard
        from outply.render.board_svg import picture

        caption = f"{self.player_names[self.roller]} on roll" * (self.roll != OPENING)
        return picture(BackgammonBoard(self, self.roller), "Backgammon", caption)

    _repr_svg_ = svg

    def __str__(self) -> str:
        return drawing.text(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.position(with_side=True)!r})"
