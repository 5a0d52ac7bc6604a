"""A crossword game, by the rules of Scrabble for two: its parameters, and how people read it."""

import contextlib
import os
from typing import Any, Self

from outply.core.game import CHANCE
from outply.core.narrated import Narrated
from outply.errors import IllegalMoveError, excerpt
from outply.games.crossword import cgp, lexicon, notation, tiles
from outply.games.crossword.evaluation import SIGNS, Evaluation
from outply.games.crossword.tiles import DRAW, PREMIUMS, SIDE, SQUARES, TILES
from outply.games.dealt import mover

_MARKS = dict(zip("TDtd.", "=-\"'.", strict=True))


class Crossword(Evaluation, Narrated):
    """The rules of Scrabble for two. Play as in 8H WINDY, exchange as in -UV, or pass."""

    player_names = ("First", "Second")
    runtime_checks = False

    def __init__(self, words: str | os.PathLike[str] | None = None) -> None:
        self.lexicon = lexicon.load(words)
        self.words = None if words is None else os.fspath(words)

    def first_state(self) -> Self:
        first = type(self).__new__(type(self))
        first.lexicon, first.words = self.lexicon, self.words
        return first

    def position(self) -> str:
        return cgp.write(self)

    def set_position(self, text: str) -> None:
        cgp.read(state := self.first_state(), text)
        vars(self).update(vars(state))

    def __eq__(self, other: object) -> bool:
        """What the players remember is no part of a position."""
        return isinstance(other, type(self)) and self._facts() == other._facts()

    def __hash__(self) -> int:
        return hash(self._facts())

    def _facts(self) -> tuple[Any, ...]:
        return self.table_key(), self.turn, self.has_ended, self.scores[0], self.lexicon

    def move_name(self, move: int) -> str:
        return notation.move_name(self, move)

    def parse_move(self, text: str) -> int:
        if self.is_over():
            raise IllegalMoveError(f"{excerpt(text)} cannot be played: the game is over.")
        if self.turn != CHANCE:
            return notation.parse(self, text)
        if (letter := text.strip().upper()) not in tuple(SIGNS) or not self.pool[
            SIGNS.index(letter)
        ]:
            raise IllegalMoveError(f"Chance is to draw, and {excerpt(text)} is no tile in the bag.")
        return DRAW | notation.tile_of(letter) << TILES

    def after(self, move: int) -> Self:
        """It checks the one move, which is far quicker than listing all."""
        name = None
        with contextlib.suppress(TypeError, IndexError, ValueError):
            name = self.move_name(move) if 0 <= move < 1 << TILES + 6 * tiles.RACK else None
        if name is None or self.parse_move(name) != move:
            raise IllegalMoveError(
                f"{move!r} is not a legal move. parse_move() gives one for a text."
            )
        (state := self.copy()).play(move)
        return state

    def narrate(self, move: int, player: int) -> str:
        if self.turn == CHANCE:
            return ""
        if tiles.is_placement(move):
            return f"{mover(self)} played {self.move_name(move)} for {self.score_of(move)}."
        if not (count := tiles.size_of(move >> TILES)):
            return f"{mover(self)} passed."
        what = notation.text_of(move >> TILES) if player == self.turn else _tiles(count)
        return f"{mover(self)} exchanged {what}."

    def last_squares(self) -> list[int]:
        """Those of the last move's word."""
        if not self.last or not tiles.is_placement(self.last):
            return []
        step = SIDE if self.last & tiles.DOWN else 1
        return list(notation.word_through(self, {}, self.last & 255, step))

    def unseen(self, player: int) -> str:
        letters = [sign for sign, count in zip(SIGNS, self.pool, strict=True) for _ in range(count)]
        others = notation.text_of(self.racks[1 - player]) + notation.text_of(self.aside)
        return "".join(sorted([*letters, *others]))

    def _picture(self, seats: tuple[int, ...]) -> str:
        cells = [
            notation.letter_of(tile) if (tile := self.tile_at(x)) else _MARKS[PREMIUMS[x]]
            for x in range(SQUARES)
        ]
        lines = ["   " + " ".join(notation.COLUMNS)]
        lines += (f"{x + 1:2} " + " ".join(cells[x * SIDE : (x + 1) * SIDE]) for x in range(SIDE))
        for player, name in enumerate(self.player_names):
            rack = f"  {notation.text_of(self.racks[player])}" * (player in seats)
            lines.append(f"{name}: {self.scores[player]}{rack}".rstrip())
        news = ""
        if squares := self.last_squares():
            word = "".join(cells[x] for x in squares)
            start = notation.square_name(squares[0], is_down=bool(self.last & tiles.DOWN))
            news = f"played {start} {word}"
        elif self.last:
            news = f"exchanged {_tiles(self.last >> TILES)}" if self.last >> TILES else "passed"
        news = news and f"{self.player_names[1 - self.due]} {news}. "
        return "\n".join([*lines, f"{news}The bag has {_tiles(self.in_bag())}."])

    def view_text(self, player: int) -> str:
        return self._picture((player,))

    def __str__(self) -> str:
        return self._picture((0, 1))

    def diagram(self) -> str:
        return f"{self.scores[0]} to {self.scores[1]}"

    def __repr__(self) -> str:
        words = f", words={self.words!r}" * (self.words is not None)
        return f"outply.load('crossword', {self.position()!r}{words})"


def _tiles(count: int) -> str:
    return f"{count} tile{'s' * (count != 1)}"
