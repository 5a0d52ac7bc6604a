"""The clickable board of chess. The viewer sits at the bottom."""

from outply.games.chess.fen import SQUARES, letter_at
from outply.games.chess.geometry import DARK
from outply.games.chess.moves import king_of, origin_of, target_of
from outply.games.chess.rules import Rules
from outply.render.board import UNIT, Board, square_centre

_NAMES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
_MARGIN = 18
_FOOT = "M12 42h24v-4q-3-3-6-3h-12q-3 0-6 3Z"
# Outlines, not a font's glyphs, so that the picture is the same everywhere.
_SHAPES = {
    "p": "M17 35q4-6 4-12h-3v-3h3a6 6 0 1 1 6 0h3v3h-3q0 6 4 12Z",
    "n": "M16 35q0-7 8-12q-4 0-8 3q-4 2-6-3l8-11l1-6l4 4q13 2 11 25Z",
    "b": "M18 35l2-6q-9-9 2-18a2.8 2.8 0 1 1 4 0l2 2l-5 7l2 1l5-6q6 7-2 14l2 6Z",
    "r": "M16 35l2-16l-4-3v-8h5v4h3v-4h4v4h3v-4h5v8l-4 3l2 16Z",
    "q": "M15 35l-7-21l9 10l-1-15l6 13l2-16l2 16l6-13l-1 15l9-10l-7 21Z",
    "k": "M16 35q-10-12-3-16q5-2 9 3v-9h-4v-4h4v-4h4v4h4v4h-4v9q4-5 9-3q7 4-3 16Z",
}


class ChessBoard(Board[Rules]):
    def draw(self) -> tuple[float, float]:
        state = self.state
        for square, name in enumerate(SQUARES):
            x, y = square_centre(7 - square // 8, square % 8, self.side == 1)
            x, letter = x + _MARGIN, letter_at(state, square)
            is_checked = state.checkers and square == king_of(state, state.turn)
            self.square("alarm" if is_checked else "dark" if DARK >> square & 1 else "light", x, y)
            if square % 9 == 0:
                self.text("soft", name[0], x, 8 * UNIT + _MARGIN / 2, 12)
                self.text("soft", name[1], _MARGIN / 2, y, 12)
            colour, piece = "black" if letter.islower() else "white", _NAMES.get(letter.lower())
            if piece:
                self.path(colour, _FOOT + _SHAPES[letter.lower()], x - UNIT / 2, y - UNIT / 2)
            label = f"{name}, {colour} {piece}" if piece else name
            self.cell(name, label, x, y, occupied=bool(piece))
        return 8 * UNIT + _MARGIN, 8 * UNIT + _MARGIN

    def cells_of(self, move: int) -> list[str]:
        return [SQUARES[origin_of(move)], SQUARES[target_of(move)]]
