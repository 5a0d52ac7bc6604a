"""The rules of chess: making a move, and the ways in which a game ends."""

import random

from outply.games.chess.geometry import (
    ALL,
    BISHOP,
    DARK,
    KING,
    KNIGHT,
    NOTHING,
    PAWN,
    QUEEN,
    RANKS,
    ROOK,
)
from outply.games.chess.moves import (
    add_moves,
    attackers,
    can_move,
    castled_king,
    castles_onto_rook,
    castling_way,
    king_of,
    origin_of,
    passant_takers,
    piece_of,
    promotion_of,
    target_of,
)
from outply.games.chess.position import Position

_dice = random.Random(64)
PIECE_HASHES = [_dice.getrandbits(63) for _ in range(2 * 6 * 64)]
_CASTLING_HASH, _PASSANT_HASH, _TURN_HASH = (_dice.getrandbits(62) | 1 for _ in range(3))
_LOW_63 = ALL >> 1
FIFTY_MOVES = 100


class Rules(Position):
    player_names = ("White", "Black")
    unsigned_ints = True
    perft_ignores_is_over = True
    runtime_checks = False

    def moves(self) -> list[int]:
        found: list[int] = []
        add_moves(self, found, True)
        return found

    def play(self, move: int) -> None:
        origin, target, kind = origin_of(move), target_of(move), piece_of(move)
        side = self.turn
        is_capture = self.sides[1 - side] >> target & 1
        if is_capture or kind == PAWN:
            self.forget_the_past()
        else:
            self.seen.add(self.identity())
            self.quiet_plies += 1
        if is_capture:
            self.toggle(1 - side, self.kind_at(target), target)
        self.toggle(side, kind, origin)
        way = castling_way(move)
        if way:
            corner = origin & 56 | 7 * (way > 0)
            self.toggle(side, ROOK, target if castles_onto_rook(move) else corner)
            target = castled_king(origin, way)
            self.toggle(side, ROOK, target - way)
        self.toggle(side, promotion_of(move) or kind, target)
        self.castling &= ~(1 << origin | 1 << target)
        if kind == KING:
            self.castling &= ~RANKS[7 * side]
        elif kind == PAWN and target == self.passant != 0:
            self.toggle(1 - side, PAWN, target ^ 8)
        self.hand_over()
        if kind == PAWN and origin ^ target == 16 and passant_takers(self, target ^ 8):
            self.passant = target ^ 8
        if self.quiet_plies >= 4:
            self.repeats = self.seen.count(self.identity())
            if self.repeats == 1:
                self.seen_twice ^= self.identity()

    def is_over(self) -> bool:
        is_drawn = self.repeats >= 2 or self.quiet_plies >= FIFTY_MOVES or self.is_dead()
        return is_drawn or not can_move(self)

    def utility(self) -> int:
        if not self.checkers or can_move(self):
            return 0
        return 1 if self.turn else -1

    def is_dead(self) -> bool:
        """Insufficient material: at most a knight, or only bishops on squares of one colour."""
        pieces = self.pieces
        if pieces[PAWN] | pieces[ROOK] | pieces[QUEEN]:
            return False
        if pieces[KNIGHT]:
            return (pieces[KNIGHT] | pieces[BISHOP]).bit_count() == 1
        return not pieces[BISHOP] & DARK or not pieces[BISHOP] & ~DARK

    def kind_at(self, square: int) -> int:
        if not (self.sides[0] | self.sides[1]) >> square & 1:
            return NOTHING
        kind = 0
        for other in range(KNIGHT, KING + 1):
            kind += other * (self.pieces[other] >> square & 1)
        return kind

    def toggle(self, side: int, kind: int, square: int) -> None:
        """Put a piece on its square, or take it off."""
        self.pieces[kind] ^= 1 << square
        self.sides[side] ^= 1 << square
        self.placement ^= PIECE_HASHES[(6 * side + kind) * 64 + square]

    def hand_over(self) -> None:
        """Give the other side the move."""
        side = self.turn
        self.move_number += side
        self.turn, self.passant, self.repeats = 1 - side, 0, 0
        self.checkers = attackers(
            self, king_of(self, 1 - side), side, self.sides[0] | self.sides[1]
        )

    def forget_the_past(self) -> None:
        self.seen.clear()
        self.quiet_plies = self.seen_twice = 0

    def identity(self) -> int:
        """A hash of all that makes two positions the same for the rule of repetition."""
        rights = self.rights() * _CASTLING_HASH + self.passant * _PASSANT_HASH
        return (self.placement ^ rights ^ self.turn * _TURN_HASH) & _LOW_63

    def rights(self) -> int:
        """`castling` in 16 bits."""
        return (self.castling | self.castling >> 48) & 0xFFFF
