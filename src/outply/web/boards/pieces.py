"""Boards on which pieces move: chess and checkers. The viewer sits at the bottom."""

from outply.games.checkers import Checkers, notation
from outply.games.checkers import drawing as checkers
from outply.games.chess import Chess
from outply.games.chess import drawing as chess
from outply.games.chess.fen import SQUARES, letter_at
from outply.games.chess.geometry import DARK
from outply.games.chess.moves import king_of, origin_of, target_of
from outply.web.boards.board import UNIT, Board

_NAMES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
_MARGIN = 18


def _centre(row: int, column: int, is_turned: bool) -> tuple[float, float]:
    row, column = (7 - row, 7 - column) if is_turned else (row, column)
    return (column + 0.5) * UNIT, (row + 0.5) * UNIT


class ChessBoard(Board[Chess]):
    def draw(self) -> tuple[float, float]:
        state = self.state
        for square, name in enumerate(SQUARES):
            x, y = _centre(7 - square // 8, square % 8, self.side == 1)
            x, letter = x + _MARGIN, letter_at(state, square)
            is_checked = state.checkers and square == king_of(state, state.turn)
            self.square("alarm" if is_checked else "dark" if DARK >> square & 1 else "light", x, y)
            if square % 9 == 0:
                self.text("soft", name[0], x, 8 * UNIT + _MARGIN / 2, 12)
                self.text("soft", name[1], _MARGIN / 2, y, 12)
            colour, piece = "black" if letter.islower() else "white", _NAMES.get(letter.lower())
            if piece:
                self.path(colour, chess.outline(letter), x - UNIT / 2, y - UNIT / 2)
            self.cell(
                name, f"{name}, {colour} {piece}" if piece else name, x, y, occupied=bool(piece)
            )
        return 8 * UNIT + _MARGIN, 8 * UNIT + _MARGIN

    def cells_of(self, move: int) -> list[str]:
        return [SQUARES[origin_of(move)], SQUARES[target_of(move)]]


class CheckersBoard(Board[Checkers]):
    def draw(self) -> tuple[float, float]:
        self.box("light", 0, 0, 8 * UNIT, 8 * UNIT)
        for number, row, column, letter in checkers.cells(self.state):
            x, y = _centre(row, column, self.side == 0)
            colour, label = "black" if letter in "bB" else "white", str(number)
            self.square("dark", x, y)
            self.text("on-white", number, x - 17, y - 18, 8)
            if letter != ".":
                self.disc(colour, x, y, 17)
                label += f", {colour} {'king' if letter.isupper() else 'man'}"
            if letter.isupper():
                self.path(f"on-{colour}", checkers.CROWN, x - 25, y - 25)
            self.cell(str(number), label, x, y, occupied=letter != ".")
        return 8 * UNIT, 8 * UNIT

    def cells_of(self, move: int) -> list[str]:
        return list(map(str, notation.squares_of(move)))
