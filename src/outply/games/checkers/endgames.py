"""The index for endgame tables. A position is turned so that the mover is Black.

A side's force is 8 * men + kings. A slice is two forces, whichever of them moves. An index has a
digit for which one moves, and one for each of four sets: own men, other men, own kings and other
kings. A set is numbered by the combinatorial number system. Where men overlap there is no position.
"""

import math

from outply.games.checkers.board import BLACK, lowest, packed, turned, unpacked
from outply.games.checkers.rules import FORTY_MOVES, Rules

MOST_PIECES = 6
_CHOOSE = [[math.comb(squares, count) for squares in range(33)] for count in range(MOST_PIECES + 1)]
_MEN_SQUARES = 28
_HOME_ROW = 15


class Endgames(Rules):
    def endgame_slices(self, pieces: int) -> list[tuple[int, str, int]]:
        forces = [(8 * men + kings, men + kings) for men in range(8) for kings in range(8)]
        return [
            (64 * one + other, f"{_name(one)}v{_name(other)}", _size(one, other) << (one != other))
            for one, count in forces
            for other, others in forces
            if one >= other and count + others == pieces <= MOST_PIECES
        ]

    def endgame_index(self) -> tuple[int, int]:
        own, other, kings = self.sides[self.turn], self.sides[1 - self.turn], self.kings
        if (own | other).bit_count() > MOST_PIECES:
            return -1, 0
        if self.turn != BLACK:
            own, other, kings = turned(own), turned(other), turned(kings)
        own, other, kings = packed(own), packed(other), packed(kings)
        men = (own | other) ^ kings
        mine = 8 * (own & men).bit_count() + (own & kings).bit_count()
        theirs = 8 * (other & men).bit_count() + (other & kings).bit_count()
        free = 32 - men.bit_count()
        index = int(mine < theirs) * _CHOOSE[mine >> 3][_MEN_SQUARES] + _number(own & men, 0)
        index = index * _CHOOSE[theirs >> 3][_MEN_SQUARES] + _number(other & men, _HOME_ROW)
        index = index * _CHOOSE[mine & 7][free] + _number(own & kings, men)
        index = index * _CHOOSE[theirs & 7][free - (mine & 7)] + _number(other & kings, men | own)
        return 64 * max(mine, theirs) + min(mine, theirs), index

    def set_endgame(self, number: int, index: int) -> bool:
        mine, theirs = number >> 6, number & 63
        if index >= _size(mine, theirs):
            mine, theirs, index = theirs, mine, index - _size(mine, theirs)
        free = 32 - (mine >> 3) - (theirs >> 3)
        index, fourth = divmod(index, _CHOOSE[theirs & 7][free - (mine & 7)])
        index, third = divmod(index, _CHOOSE[mine & 7][free])
        first, second = divmod(index, _CHOOSE[theirs >> 3][_MEN_SQUARES])
        own, other = _squares(first, mine >> 3, 0), _squares(second, theirs >> 3, _HOME_ROW)
        if own & other:
            return False
        men = own | other
        own |= _squares(third, mine & 7, men)
        other |= _squares(fourth, theirs & 7, men | own)
        self.set_up(unpacked(own), unpacked(other), unpacked((own | other) ^ men), BLACK)
        return True

    def plies_to_spare(self) -> int:
        return 0 if self.seen_twice else FORTY_MOVES - self.quiet_plies


def _name(force: int) -> str:
    return "K" * (force & 7) + "M" * (force >> 3) or "0"


def _size(mine: int, theirs: int) -> int:
    """With one of the two forces to move."""
    free = 32 - (mine >> 3) - (theirs >> 3)
    men = _CHOOSE[mine >> 3][_MEN_SQUARES] * _CHOOSE[theirs >> 3][_MEN_SQUARES]
    return men * _CHOOSE[mine & 7][free] * _CHOOSE[theirs & 7][free - (mine & 7)]


def _number(squares: int, skipped: int) -> int:
    """The place of a set among all of its size that avoid the skipped squares."""
    number = count = 0
    while squares:
        count += 1
        number += _CHOOSE[count][((squares & -squares) - 1 & ~skipped).bit_count()]
        squares &= squares - 1
    return number


def _squares(number: int, count: int, skipped: int) -> int:
    """The inverse of `_number`."""
    squares, place = 0, 32
    while count:
        place = number if count == 1 else place
        while _CHOOSE[count][place] > number:
            place -= 1
        number -= _CHOOSE[count][place]
        square, left = place, skipped
        while left and lowest(left) <= square:
            square, left = square + 1, left & left - 1
        squares |= 1 << square
        count -= 1
    return squares
