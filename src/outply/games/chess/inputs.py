"""What the network sees, and the lone king that it is helped to mate.

The board is turned so that the mover plays upwards, and mirrored so that its king is on the right.
"""

from outply.core.network_hooks import Bits, HelpedNetwork
from outply.games.chess import tallies
from outply.games.chess.evaluation import Evaluation
from outply.games.chess.geometry import (
    A_FILE,
    BISHOP,
    BLACK,
    DARK,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    distance,
)
from outply.games.chess.moves import king_of

_LEFT_HALF = 15 * A_FILE
_SURE_WIN = 6.0
_URGENCY = 3.0
"""The network's values of such wins differ by some pawns, which progress must outweigh."""


def _swapped(squares: int, mask: int, step: int) -> int:
    return (squares & mask) << step | squares >> step & mask


def _seen(squares: int, is_turned: bool, is_mirrored: bool) -> int:
    turned = _swapped(squares, 0x00FF00FF00FF00FF, 8)
    turned = _swapped(_swapped(turned, 0x0000FFFF0000FFFF, 16), 0xFFFFFFFF, 32)
    squares = turned if is_turned else squares
    mirrored = _swapped(
        _swapped(_swapped(squares, 0x55 * A_FILE, 1), 0x33 * A_FILE, 2), _LEFT_HALF, 4
    )
    return mirrored if is_mirrored else squares


class Inputs(Evaluation, HelpedNetwork):
    def network_side(self) -> int:
        return self.turn

    def network_inputs(self) -> tuple[Bits, ...]:
        """A rook that may castle is also marked among the pawns, on a rank that they never use."""
        pieces, own = self.pieces, self.sides[self.turn]
        way = self.turn == BLACK, pieces[KING] & own & _LEFT_HALF != 0
        own, rights = _seen(own, *way), _seen(self.castling, *way)
        pawns, knights = _seen(pieces[PAWN], *way), _seen(pieces[KNIGHT], *way)
        bishops, rooks = _seen(pieces[BISHOP], *way), _seen(pieces[ROOK], *way)
        queens, kings = _seen(pieces[QUEEN], *way), _seen(pieces[KING], *way)
        mover, other = self.turn, 1 - self.turn
        ours, theirs = tallies.attacks_of(self, mover), tallies.attacks_of(self, other)
        return (
            Bits(0, (pawns | rights) & own),
            Bits(64, (pawns | rights) & ~own),
            Bits(128, knights & own),
            Bits(192, knights & ~own),
            Bits(256, bishops & own),
            Bits(320, bishops & ~own),
            Bits(384, rooks & own),
            Bits(448, rooks & ~own),
            Bits(512, queens & own),
            Bits(576, queens & ~own),
            Bits(640, kings & own),
            Bits(704, kings & ~own),
            Bits(768, tallies.of_pieces(self, mover, ours, theirs)),
            Bits(832, tallies.of_pieces(self, other, theirs, ours)),
            Bits(896, tallies.of_structure(self, mover, ours, theirs)),
            Bits(960, tallies.of_structure(self, other, theirs, ours)),
        )

    def network_bonus(self) -> float:
        """To the network all sure wins are alike, so this drives a lone king to its corner."""
        pieces, leader = self.pieces, int(self.sides[WHITE].bit_count() == 1)
        if self.sides[1 - leader].bit_count() > 1:
            return 0.0
        bare, bishops = king_of(self, 1 - leader), pieces[BISHOP]
        file, rank = bare & 7, bare >> 3
        if pieces[ROOK] | pieces[QUEEN] or (bishops & DARK and bishops & ~DARK):
            cornered = 0.25 * (abs(2 * file - 7) + abs(2 * rank - 7))
        elif bishops and pieces[KNIGHT]:
            cornered = 1.5 * abs(file + rank - 7 if bishops & DARK else file - rank)
        else:
            return 0.0
        progress = cornered + 0.5 * (7 - distance(king_of(self, leader), bare))
        bonus = _SURE_WIN + _URGENCY * progress
        return -bonus if leader else bonus
