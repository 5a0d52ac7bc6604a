"""The index for endgame tables. Colours are swapped so that White has the greater force.

A side's force is its men other than the king, as digits in base 6, the best first. A slice is two
forces. An index has a digit for who moves, and one for each man. The board is mirrored to bring
White's king to the files a to d, and without pawns into the triangle a1, d1, d4. Where both sides
have a pawn, one that can be taken en passant counts as standing on its own first rank.
"""

import itertools

from outply.games.chess.geometry import BLACK, KING, LAST_RANKS, PAWN, QUEEN, WHITE, lowest
from outply.games.chess.moves import attackers, king_of, passant_takers
from outply.games.chess.rules import FIFTY_MOVES, Rules

MOST_MEN = 4
_FORCES = 36
_PAWN_EACH = _FORCES + 1
_TRIANGLE = [8 * rank + file for rank in range(4) for file in range(rank, 4)]
_TRIANGLE_PLACES = [_TRIANGLE.index(square) if square in _TRIANGLE else 0 for square in range(32)]
_FILES, _RANKS, _DIAGONAL = 7, 56, 64


class Endgames(Rules):
    def endgame_slices(self, pieces: int) -> list[tuple[int, str, int]]:
        forces = [
            (sum(6**place * (kind + 1) for place, kind in enumerate(kinds)), kinds[::-1])
            for count in range(MOST_MEN - 1)
            for kinds in itertools.combinations_with_replacement(range(KING), count)
        ]
        return [
            (_FORCES * one + other, f"{_name(kinds)}v{_name(others)}", _size(one, other))
            for one, kinds in forces
            for other, others in forces
            if one >= other and 2 + len(kinds + others) == pieces <= MOST_MEN
        ]

    def endgame_index(self) -> tuple[int, int]:
        if (self.sides[WHITE] | self.sides[BLACK]).bit_count() > MOST_MEN or self.castling:
            return -1, 0
        mover, waiter = _force(self, self.turn), _force(self, 1 - self.turn)
        strong = self.turn if mover >= waiter else 1 - self.turn
        number = _FORCES * max(mover, waiter) + min(mover, waiter)
        has_pawns, king = self.pieces[PAWN] != 0, king_of(self, strong)
        mirror = (_FILES if king & 4 else 0) | (
            _RANKS if (strong if has_pawns else king & 32) else 0
        )
        if not has_pawns and (king ^ mirror) >> 3 > (king ^ mirror) & 7:
            mirror |= _DIAGONAL
        king, index = _mirrored(king, mirror), int(mover < waiter)
        if has_pawns:
            index = 32 * index + 4 * (king >> 3) + (king & 3)
        else:
            index = len(_TRIANGLE) * index + _TRIANGLE_PLACES[king]
        index = 64 * index + _mirrored(king_of(self, 1 - strong), mirror)
        index = _with_men(self, index, strong, mirror, number)
        return number, _with_men(self, index, 1 - strong, mirror, number)

    def set_endgame(self, number: int, index: int) -> bool:
        for kind in range(KING + 1):
            self.pieces[kind] = 0
        self.sides[WHITE] = self.sides[BLACK] = self.placement = self.castling = 0
        men, passed = 2, 0
        for side in (BLACK, WHITE):
            force = number % _FORCES if side else number // _FORCES
            while force:
                kind = force % 6 - 1
                index, square = divmod(index, _squares(kind, number))
                square += 8 * (kind == PAWN and number != _PAWN_EACH)
                if kind == PAWN and LAST_RANKS >> square & 1:
                    passed, square = passed or square ^ 16, square ^ 24
                self.toggle(side, kind, square)
                men, force = men + 1, force // 6
        self.toggle(BLACK, KING, index & 63)
        turn, place = divmod(index >> 6, 32 if _has_pawns(number) else len(_TRIANGLE))
        king = 8 * (place >> 2) + (place & 3) if _has_pawns(number) else _TRIANGLE[place]
        self.toggle(WHITE, KING, king)
        occupied = self.sides[WHITE] | self.sides[BLACK]
        if occupied.bit_count() != men or attackers(self, king_of(self, 1 - turn), turn, occupied):
            return False
        self.forget_the_past()
        self.turn = 1 - turn
        self.hand_over()
        self.move_number = 1
        if passed and _has_just_passed(self, passed):
            self.passant = passed
        return self.passant == passed

    def plies_to_spare(self) -> int:
        return 0 if self.seen_twice else FIFTY_MOVES - self.quiet_plies


def _name(kinds: tuple[int, ...]) -> str:
    return "K" + "".join("PNBRQ"[kind] for kind in kinds)


def _has_pawns(number: int) -> bool:
    """A force's last digit is its least man."""
    return number % 6 == PAWN + 1 or number // _FORCES % 6 == PAWN + 1


def _squares(kind: int, number: int) -> int:
    return 48 if kind == PAWN and number != _PAWN_EACH else 64


def _size(one: int, other: int) -> int:
    number = _FORCES * one + other
    size = (1 + (one != other)) * (32 if _has_pawns(number) else len(_TRIANGLE)) * 64
    for digit in (*divmod(one, 6), *divmod(other, 6)):
        size *= _squares(digit - 1, number) if digit else 1
    return size


def _force(state: Rules, side: int) -> int:
    men, force = state.sides[side] & ~state.pieces[KING], 0
    while men:
        digit = state.kind_at(lowest(men)) + 1
        force = 6 * max(force, digit) + min(force, digit) if force else digit
        men &= men - 1
    return force


def _mirrored(square: int, mirror: int) -> int:
    square ^= mirror & 63
    return (square >> 3 | square << 3) & 63 if mirror & _DIAGONAL else square


def _with_men(state: Rules, index: int, side: int, mirror: int, number: int) -> int:
    """The index, with a digit added for each of a side's men."""
    for kind in range(QUEEN, PAWN - 1, -1):
        left, squares = state.pieces[kind] & state.sides[side], 0
        while left:
            is_passing = kind == PAWN and state.passant != 0 and lowest(left) == state.passant ^ 8
            squares |= 1 << _mirrored(lowest(left) ^ 24 * is_passing, mirror)
            left &= left - 1
        while squares:
            count = _squares(kind, number)
            index = count * index + lowest(squares) - (64 - count) // 2
            squares &= squares - 1
    return index


def _has_just_passed(state: Rules, square: int) -> bool:
    road = 1 << square | 1 << (square ^ 24)
    is_clear = not road & (state.sides[WHITE] | state.sides[BLACK])
    return square >> 3 == 5 - 3 * state.turn and is_clear and passant_takers(state, square) != 0
