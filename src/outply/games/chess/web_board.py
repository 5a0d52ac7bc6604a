"""The clickable board of chess. The viewer sits at the bottom."""

from outply.games.chess import Chess, drawing
from outply.games.chess.fen import SQUARES, letter_at
from outply.games.chess.geometry import DARK
from outply.games.chess.moves import king_of, origin_of, target_of
from outply.render.board import UNIT, Board, square_centre

_NAMES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
_MARGIN = 18


class ChessBoard(Board[Chess]):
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
                self.path(colour, drawing.outline(letter), x - UNIT / 2, y - UNIT / 2)
            self.cell(
                name, f"{name}, {colour} {piece}" if piece else name, x, y, occupied=bool(piece)
            )
        return 8 * UNIT + _MARGIN, 8 * UNIT + _MARGIN

    def cells_of(self, move: int) -> list[str]:
        return [SQUARES[origin_of(move)], SQUARES[target_of(move)]]
