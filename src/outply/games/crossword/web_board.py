"""The clickable board. Click a square, again to go down, and then the tiles to lay or exchange."""

from typing import Any

from outply.errors import IllegalMoveError
from outply.games.crossword import Crossword, notation, tiles
from outply.games.crossword.evaluation import SIGNS
from outply.games.crossword.tiles import BLANK, CENTRE, PASS, POINTS, PREMIUMS, SIDE, SQUARES
from outply.render.board import Board, Selection

_SIZE, _EDGE, _TILE = 34, 20, 58
_WIDE = _EDGE + SIDE * _SIZE
_LOOKS = {"T": "alarm", "D": "rose", "t": "sea", "d": "sky", ".": "light"}
_WORDS = {"T": "triple word", "D": "double word", "t": "triple letter", "d": "double letter"}
_SQUARES = {notation.square_name(square): square for square in range(SQUARES)}


class TileBoard(Board[Crossword]):
    _start: int | None = None
    _step, _remark = 1, ""
    _taken: tuple[tuple[int, str], ...] = ()
    """Each place on the rack that was clicked, and for a blank its letter."""

    def offered(self) -> list[Any]:
        return [PASS]

    def last_cells(self) -> list[str]:
        return list(map(notation.square_name, self.state.last_squares()))

    def _rack(self) -> list[int]:
        return list(tiles.each_of(self.state.racks[self.side]))

    def _wants_letter(self) -> bool:
        is_laying = self._start is not None
        return is_laying and any(self._rack()[x] == BLANK and not y for x, y in self._taken)

    def _spread(self) -> tuple[dict[int, tuple[int, int]], int]:
        """The place on the rack and the tile for each square, and the next empty square."""
        laid, square = {}, -1 if self._start is None else self._start
        for place, letter in (*self._taken, (-1, "")):
            while self.state.tile_at(square):
                square = tiles.neighbour(square, self._step)
            if square >= 0 and place >= 0:
                laid[square] = (
                    place,
                    notation.tile_of(letter.lower()) if letter else self._rack()[place],
                )
                square = tiles.neighbour(square, self._step)
        return laid, square

    def _click(self, id: str) -> None:
        kind, _, detail = id.partition(" ")
        laid, following = self._spread()
        places = [place for place, _ in self._taken]
        if kind == "letter" and detail in tuple(SIGNS[1:]) and self._wants_letter():
            blank = next(x for x, y in self._taken if self._rack()[x] == BLANK and not y)
            self._taken = tuple((x, detail if x == blank else y) for x, y in self._taken)
        elif kind == "tile" and detail in map(str, range(len(self._rack()))):
            if int(detail) in places:
                self._taken = tuple(x for x in self._taken if x[0] != int(detail))
            elif self._start is None or following >= 0:
                self._taken += ((int(detail), ""),)
        elif (square := _SQUARES.get(id)) is not None:
            if square == self._start:
                self._step = SIDE + 1 - self._step
            elif square in laid:
                self._click(f"tile {laid[square][0]}")
            else:
                self._start = square
        elif id == "clear":
            self._start, self._taken = None, ()

    def follow(self, moves: list[Any], clicks: list[str]) -> Selection:
        if not moves:
            return Selection([], [], [], [], [])
        for id in clicks:
            self._click(id)
        picked = [] if self._start is None else [notation.square_name(self._start)]
        picked *= 1 + (self._step == SIDE)
        for place, letter in self._taken:
            picked += [f"tile {place}", *[f"letter {letter}"] * bool(letter)]
        # Letters go to the first blank that lacks one, so the page may send these back as they are.
        rack = [f"tile {place}" for place in range(len(self._rack()))]
        letters = [f"letter {x}" for x in SIGNS[1:]] * self._wants_letter()
        chosen = [f"tile {place}" for place, _ in self._taken if self._start is None]
        return Selection(picked, chosen, [], [*_SQUARES, *rack, *letters, "clear"], self._moves())

    def _moves(self) -> list[Any]:
        state, laid = self.state, {square: x[1] for square, x in self._spread()[0].items()}
        self._remark = "Click a square, and then your tiles."
        try:
            if self._wants_letter():
                self._remark = "Choose the blank's letter."
            elif self._start is None and self._taken:
                letters = "".join(notation.letter_of(self._rack()[x]) for x, _ in self._taken)
                self._remark = "Exchange these, or click a square to lay them."
                return [notation.exchange(state, letters)]
            elif laid:
                move = notation.placement(state, laid, self._step)
                self._remark = f"That scores {state.score_of(move)}. Press its button to play it."
                return [move]
            elif self._start is not None:
                self._remark = "Click your tiles, or the square again to change direction."
        except IllegalMoveError as error:
            self._remark = f"{str(error)[0].upper()}{str(error)[1:]}."
        return []

    def draw(self) -> tuple[float, float]:
        state, (laid, following) = self.state, self._spread()
        for line in range(SIDE):
            self.text("soft", notation.COLUMNS[line], _EDGE + (line + 0.5) * _SIZE, _EDGE / 2)
            self.text("soft", line + 1, _EDGE / 2 - 1, _EDGE + (line + 0.5) * _SIZE)
        for name, square in _SQUARES.items():
            x, y = (_EDGE + (each + 0.5) * _SIZE for each in (square % SIDE, square // SIDE))
            tile, premium = (
                laid[square][1] if square in laid else state.tile_at(square),
                PREMIUMS[square],
            )
            self.square(_LOOKS[premium], x, y, _SIZE - 1.5, 3)
            if tile:
                self._draw_tile(tile, x, y, _SIZE - 2, "yellow" if square in laid else "wood")
            elif square == following:
                self.text("on-white bold", "→" if self._step == 1 else "↓", x, y, 24)
            elif premium != ".":
                mark = f"{2 + (premium in 'Tt')}{'W' if premium.isupper() else 'L'}"
                self.text("on-white", "★" if square == CENTRE else mark, x, y, 12)
            what = notation.letter_of(tile) if tile else _WORDS.get(premium, "empty")
            self.cell(name, f"{name}, {what}", x, y, _SIZE, occupied=bool(tile))
        self.text("ink", self._remark, _WIDE / 2, _WIDE + 14, 15)
        self._draw_rack(_WIDE + 30 + _TILE / 2)
        return _WIDE, self._draw_footer(_WIDE + _TILE + 50)

    def _draw_tile(self, tile: int, x: float, y: float, size: float, look: str) -> None:
        self.square(look, x, y, size, size / 8)
        letter = notation.letter_of(tile).upper() * (tile != BLANK)
        self.text(f"{'heart' if tile > BLANK else 'on-white'} bold", letter, x, y, size * 0.6)
        self.text("on-white", POINTS[tile] or "", x + size * 0.33, y + size * 0.33, size * 0.26)

    def _draw_rack(self, y: float) -> None:
        for place, tile in enumerate(self._rack()):
            x, is_laid = _EDGE + (place + 0.5) * (_TILE + 4), self._start is not None
            is_laid &= place in dict(self._taken)
            self._draw_tile(tile, x, y, _TILE, "wood spent" if is_laid else "wood")
            label = "blank" if tile == BLANK else notation.letter_of(tile)
            self.cell(f"tile {place}", f"Tile {label}", x, y, _TILE, occupied=True)
        if self._taken or self._start is not None:
            self.text("ink bold", "Clear", _WIDE - 34, y, 15)
            self.cell("clear", "Take the tiles back", _WIDE - 34, y, _TILE)

    def _draw_footer(self, y: float) -> float:
        state = self.state
        if self._wants_letter():
            for place, letter in enumerate(SIGNS[1:]):
                x, down = _EDGE + (place % 13 + 0.5) * 39, y + place // 13 * 39
                self._draw_tile(notation.tile_of(letter.lower()), x, down, 36, "wood")
                self.cell(f"letter {letter}", f"Blank as {letter}", x, down, 39, occupied=True)
            return y + 60
        scores = (f"{self.name_of(x)} {state.scores[x]}" for x in (self.side, 1 - self.side))
        self.text("ink bold", f"{', '.join(scores)}. Bag {state.in_bag()}.", _WIDE / 2, y, 17)
        unseen = state.unseen(self.side)
        counts = [f"{x}{unseen.count(x)}" for x in SIGNS if x in unseen]
        for line, part in enumerate((["Unseen:", *counts[:13]], counts[13:])):
            self.text("soft", " ".join(part), _WIDE / 2, y + 24 + 20 * line, 15)
        return y + 60

    def fits(self) -> bool:
        return self.state.turn >= 0
