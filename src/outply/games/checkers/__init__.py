"""English checkers: the search's hooks, and positions, moves and pictures, on top of the rules."""

from typing import Self

from outply.games.checkers import drawing, notation
from outply.games.checkers.board import BLACK, WHITE, route_of
from outply.games.checkers.inputs import Inputs
from outply.games.checkers.rules import FORTY_MOVES

_PLIES_GRANTED = 20
_CLOCK_MATTERS = FORTY_MOVES - 30


class Checkers(Inputs):
    """English checkers. A position is a PDN FEN, and a move is 11-15 or 9x18x27."""

    rules_version = 1
    network_file = "network.safetensors"

    def __init__(self, position: str = notation.START) -> None:
        self.set_position(position)

    def in_danger(self) -> bool:
        """A capture is forced, so no estimate is made until none is left."""
        return self.attackers != 0

    def move_gain(self, move: int) -> int:
        return route_of(move).bit_length() >> 1

    def rough_key(self) -> int:
        clock = self.quiet_plies if self.quiet_plies >= _CLOCK_MATTERS else 0
        return self.identity() ^ self.seen_twice >> 1 ^ clock << 1

    def table_key(self) -> tuple[int, int, int, int]:
        """A fastest win repeats no position, so of the past only those seen twice can matter."""
        black = self.sides[BLACK] << 8 | self.quiet_plies & 255
        return black, self.sides[WHITE], self.kings, self.seen_twice

    def soonest_win(self, player: int) -> int:
        return 1 if player == self.turn else 2

    def position(self) -> str:
        return notation.write_position(self)

    def set_position(self, text: str) -> None:
        notation.read_position(self, text)

    def move_name(self, move: int) -> str:
        return notation.write_move(move)

    def parse_move(self, text: str) -> int:
        return notation.read_move(self, text)

    def ending(self) -> str | None:
        """Why the game is over, if it is."""
        if not all(self.sides):
            return "no pieces left"
        if not self.can_move():
            return "no move left"
        if self.quiet_plies >= FORTY_MOVES:
            return "the forty-move rule"
        return "threefold repetition" if self.repeats >= 2 else None

    def unclaimed(self) -> Self:
        """This position, if nobody claims its draw by repetition or by the forty-move rule."""
        state = self.copy()
        state.repeats = min(state.repeats, 1)
        if state.quiet_plies >= FORTY_MOVES:
            state.quiet_plies = FORTY_MOVES - _PLIES_GRANTED
        return state

    def diagram(self) -> str:
        return "\n".join(drawing.rows(self))

    def svg(self) -> str:
        from outply.games.checkers.web_board import CheckersBoard
        from outply.render.board_svg import picture

        return picture(CheckersBoard(self, WHITE), self.position())

    _repr_svg_ = svg

    def __str__(self) -> str:
        return drawing.text(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.position()!r})"

    def __eq__(self, other: object) -> bool:
        """Positions are equal if their FENs are, however they were reached."""
        return (
            self.position() == other.position() if isinstance(other, Checkers) else NotImplemented
        )

    def __hash__(self) -> int:
        return self.identity()
