"""Chess and Chess960: positions, moves and pictures, on top of the rules."""

from typing import Self

from outply.games.chess import drawing, fen, notation
from outply.games.chess.moves import can_move
from outply.games.chess.rules import FIFTY_MOVES
from outply.games.chess.tactics import Tactics

_PLIES_GRANTED = 20


class Chess(Tactics):
    """Chess. A position is a FEN, and a move is SAN (Nf3) or UCI (g1f3)."""

    rules_version = 1
    network_file = "network.safetensors"

    def __init__(self, position: str = fen.START, chess960: bool = False) -> None:
        self.chess960 = bool(chess960)
        self.set_position(position)

    def position(self) -> str:
        return fen.write(self)

    def set_position(self, text: str) -> None:
        read = object.__new__(type(self))
        read.chess960 = self.chess960
        fen.read(read, text)
        vars(self).update(vars(read))

    def move_name(self, move: int) -> str:
        return notation.san(self, move)

    def parse_move(self, text: str) -> int:
        return notation.parse(self, text)

    def uci(self, move: int) -> str:
        """A move as the Universal Chess Interface writes it, such as e7e8q."""
        return notation.uci(move)

    def ending(self) -> str | None:
        """Why the game is over, if it is."""
        if not can_move(self):
            return "checkmate" if self.checkers else "stalemate"
        if self.is_dead():
            return "insufficient material"
        if self.quiet_plies >= FIFTY_MOVES:
            return "the fifty-move rule"
        return "threefold repetition" if self.repeats >= 2 else None

    def unclaimed(self) -> Self:
        """This position, if nobody claims its draw by repetition or by the fifty-move rule."""
        state = self.copy()
        state.repeats = min(state.repeats, 1)
        if state.quiet_plies >= FIFTY_MOVES:
            state.quiet_plies = FIFTY_MOVES - _PLIES_GRANTED
        return state

    def diagram(self) -> str:
        return "\n".join(drawing.rows(self))

    def svg(self) -> str:
        from outply.games.chess.web_board import ChessBoard
        from outply.render.board_svg import picture

        caption = f"{self.player_names[self.turn]} to move"
        return picture(ChessBoard(self, 0), self.position(), caption)

    _repr_svg_ = svg

    def __str__(self) -> str:
        return drawing.text(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.position()!r})"

    def __eq__(self, other: object) -> bool:
        """Positions are equal if their FENs are, however they were reached."""
        return self.position() == other.position() if isinstance(other, Chess) else NotImplemented

    def __hash__(self) -> int:
        return self.identity()
