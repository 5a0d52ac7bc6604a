"""The hooks of the selective search: captures, move ordering, null moves and keys."""

from outply.core.structured import Structured
from outply.games.chess.geometry import (
    ALL,
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    pawn_attacks,
    piece_moves,
)
from outply.games.chess.inputs import Inputs
from outply.games.chess.moves import (
    add_moves,
    attackers,
    castles_onto_rook,
    origin_of,
    piece_of,
    promotion_of,
    target_of,
)
from outply.games.chess.rules import FIFTY_MOVES

_WORTH = [1, 3, 3, 5, 9, 100, 0]
"""In pawns, for each kind of piece and for an empty square."""
_CLOCK_MATTERS = FIFTY_MOVES - 24


class Tactics(Inputs, Structured):
    def structures(self) -> tuple[int, int, int]:
        """The pawns, and each side's other pieces."""
        pawns, white = self.pieces[PAWN], self.sides[0]
        return pawns ^ (pawns & white) >> 8, white & ~pawns, self.sides[1] & ~pawns

    def tactical_moves(self) -> list[int]:
        found: list[int] = []
        add_moves(self, found, False)
        return found

    def in_danger(self) -> bool:
        return self.checkers != 0

    def move_priority(self, move: int) -> int:
        """1 if the piece that moves gives check."""
        kind, target = promotion_of(move) or piece_of(move), target_of(move)
        king = self.pieces[KING] & self.sides[1 - self.turn]
        if kind == PAWN:
            return int(pawn_attacks(1 << target, self.turn) & king != 0)
        occupied = self.sides[0] | self.sides[1]
        return int(kind != KING and piece_moves(kind, target, occupied) & king != 0)

    def move_gain(self, move: int) -> int:
        target = target_of(move)
        gain = _WORTH[self.kind_at(target)]
        if piece_of(move) != PAWN:
            return 0 if castles_onto_rook(move) else gain
        if target == self.passant != 0:
            return _WORTH[PAWN]
        return gain + _WORTH[promotion_of(move)] - _WORTH[PAWN]

    def move_loss(self, move: int) -> int:
        """Each side in turn takes on the target with its least piece, or stops."""
        if castles_onto_rook(move):
            return 0
        target, side = target_of(move), 1 - self.turn
        occupied = (self.sides[0] | self.sides[1]) & ~(1 << origin_of(move))
        exposed = _WORTH[promotion_of(move) or piece_of(move)]
        # The opponent's balance so far, and what each side can already hold it to.
        balance, least, most = 0, 0, exposed
        while least < most:
            takers = attackers(self, target, side, occupied) & occupied & ~(1 << target)
            if not takers:
                break
            kind = PAWN
            while not takers & self.pieces[kind]:
                kind += 1
            takers &= self.pieces[kind]
            occupied ^= takers & -takers
            if side != self.turn:
                balance += exposed
                most = min(most, balance)
            else:
                balance -= exposed
                least = max(least, balance)
            exposed, side = _WORTH[kind], 1 - side
        if least >= most:
            return least if side == self.turn else most
        return most if side == self.turn else least

    def play_null(self) -> bool:
        """With only pawns left, zugzwang is too common."""
        if not self.sides[self.turn] & ~(self.pieces[PAWN] | self.pieces[KING]):
            return False
        self.seen.clear()
        self.hand_over()
        return True

    def rough_key(self) -> int:
        clock = self.quiet_plies if self.quiet_plies >= _CLOCK_MATTERS else 0
        return self.identity() ^ self.seen_twice >> 1 ^ clock

    def table_key(self) -> tuple[int, int, int, int, int, int]:
        """A fastest win repeats no position, so of the past only those seen twice can matter."""
        pieces = self.pieces
        return (
            self.sides[0],
            pieces[PAWN] | pieces[KNIGHT] | pieces[KING],
            pieces[KNIGHT] | pieces[BISHOP] | pieces[QUEEN],
            pieces[ROOK] | pieces[QUEEN] | pieces[KING],
            self.rights() | self.passant << 16 | self.quiet_plies << 22,
            self.seen_twice,
        )

    def soonest_win(self, player: int) -> int:
        return 1 if player == self.turn else 2

    def value_bounds(self) -> tuple[int, int]:
        """A bare king cannot win."""
        men = ALL ^ self.pieces[KING]
        return -1 if self.sides[1] & men else 0, 1 if self.sides[0] & men else 0
