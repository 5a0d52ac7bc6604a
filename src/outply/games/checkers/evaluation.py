"""The evaluation, in men. Each side's features are read with the board turned to make it Black."""

from outply.games.checkers.board import (
    BLACK,
    BOARD,
    ROWS,
    WHITE,
    jumpers,
    lowest,
    packed,
    shifted,
    turned,
)
from outply.games.checkers.endgames import Endgames
from outply.games.feature_names import FeatureNames

Terms = list[tuple[int, float]]
NAMES = FeatureNames()


_MAN, _KING = NAMES.add("man"), NAMES.add("king")
_TEMPO = NAMES.add("the move")
_OPPOSITION = NAMES.add("the opposition, with equal numbers")
_TRADES = NAMES.add("lead, as a share of the pieces")
_ONLY_KINGS = NAMES.add("the only side with kings")
_CLOSENESS = NAMES.add("leader's piece within {} steps of an enemy", (2, 3))
_MAN_STEPS, _KING_STEPS = NAMES.add("safe step of a man"), NAMES.add("safe step of a king")
_FEW_STEPS = NAMES.add("just {} safe steps", range(4))
_TRAPPED = NAMES.add("king with no safe step")
_THREAT = NAMES.add("piece that threatens a jump")
_GAP = NAMES.add("own piece with a gap behind it, facing an enemy king")
_RUNAWAY = NAMES.add("man {} from a crown that nothing guards", ("1 row", "2 rows", "3 rows"))
_BACK_ROW = NAMES.add("men on 4 to 1 as {:04b}, with enemy men left", range(16))
_MAN_ON = NAMES.add("man on {}", range(1, 29))
_KING_ON = NAMES.add("king on {}", range(1, 33))
_PAIR = NAMES.add("men on {} and the lower square ahead", range(1, 25))
_OTHER_PAIR = NAMES.add("men on {} and the higher square ahead", range(1, 25))
_HOLD = NAMES.add("man on {}, with an enemy man two rows ahead", range(1, 25))
_CONTACT = NAMES.add("man on {}, touching an enemy ahead", range(1, 29))

_ODD_ROWS = ROWS[0] | ROWS[2] | ROWS[4] | ROWS[6]


class Evaluation(Endgames):
    feature_weights = NAMES.fitted(__package__)
    evaluation_unit = 1
    named_weights = {"textbook": {"man": 1, "king": 5}, "untrained": {"man": 1, "king": 1.3}}

    def features(self) -> Terms:
        terms: Terms = []
        black, white, kings = self.sides[BLACK], self.sides[WHITE], self.kings
        _add_side(terms, 1, black, white, kings)
        _add_side(terms, -1, turned(white), turned(black), turned(kings))
        mover, lead = 1 - 2 * self.turn, black.bit_count() - white.bit_count()
        terms.append((_TEMPO, mover))
        terms.append((_TRADES, 4 * lead / (black | white).bit_count()))
        if not lead:
            has_it = ((black | white) & _ODD_ROWS).bit_count() & 1
            terms.append((_OPPOSITION, mover if has_it else -mover))
        return terms

    def phase(self) -> float:
        return 1 - (self.sides[BLACK] | self.sides[WHITE]).bit_count() / 24


def _ahead(squares: int) -> int:
    return (squares << 4 | squares << 5) & BOARD


def _behind(squares: int) -> int:
    return (squares >> 4 | squares >> 5) & BOARD


def _around(squares: int) -> int:
    return squares | _ahead(squares) | _behind(squares)


def _tally(terms: Terms, feature: int, sign: int, squares: int) -> None:
    terms.append((feature, sign * squares.bit_count()))


def _add_squares(terms: Terms, family: int, sign: int, squares: int) -> None:
    left = packed(squares)
    while left:
        terms.append((family + lowest(left), sign))
        left &= left - 1


def _add_side(terms: Terms, sign: int, own: int, enemy: int, kings: int) -> None:
    men, enemy_men, empty = own & ~kings, enemy & ~kings, BOARD ^ own ^ enemy
    _tally(terms, _MAN, sign, men)
    _tally(terms, _KING, sign, own & kings)
    _add_squares(terms, _MAN_ON, sign, men)
    _add_squares(terms, _KING_ON, sign, own & kings)
    _add_squares(terms, _PAIR, sign, men & men >> 4)
    _add_squares(terms, _OTHER_PAIR, sign, men & men >> 5)
    _add_squares(terms, _HOLD, sign, men & enemy_men >> 9)
    _add_squares(terms, _CONTACT, sign, men & _behind(enemy))
    _tally(terms, _THREAT, sign, jumpers(own, own & kings, enemy, empty))
    if enemy_men:
        terms.append((_BACK_ROW + (men & ROWS[0]), sign))
    if enemy & kings:
        _tally(terms, _GAP, sign, own & (empty >> 4 & empty << 4 | empty >> 5 & empty << 5))
    elif own & kings:
        terms.append((_ONLY_KINGS, sign))
    if own.bit_count() > enemy.bit_count():
        near = _around(_around(enemy))
        _tally(terms, _CLOSENESS, sign, own & near)
        _tally(terms, _CLOSENESS + 1, sign, own & _around(near))
    _add_steps(terms, sign, own, enemy, kings)
    _add_runaways(terms, sign, men, enemy, empty)


def _add_steps(terms: Terms, sign: int, own: int, enemy: int, kings: int) -> None:
    """A step is safe unless an enemy can then jump it, along its line or across."""
    empty, enemy_kings = BOARD ^ own ^ enemy, enemy & kings
    safe_four = empty & ~(enemy >> 5 & empty << 5 | enemy_kings << 5 & empty >> 5)
    safe_five = empty & ~(enemy >> 4 & empty << 4 | enemy_kings << 4 & empty >> 4)
    first = own & shifted(safe_four & ~(enemy >> 4), -4)
    second = own & shifted(safe_five & ~(enemy >> 5), -5)
    third = own & kings & shifted(safe_four & ~(enemy_kings << 4), 4)
    fourth = own & kings & shifted(safe_five & ~(enemy_kings << 5), 5)
    by_men = (first & ~kings).bit_count() + (second & ~kings).bit_count()
    by_all = first.bit_count() + second.bit_count() + third.bit_count() + fourth.bit_count()
    terms.append((_MAN_STEPS, sign * by_men))
    terms.append((_KING_STEPS, sign * (by_all - by_men)))
    if by_all < 4:
        terms.append((_FEW_STEPS + by_all, sign))
    _tally(terms, _TRAPPED, sign, own & kings & ~(first | second | third | fourth))


def _add_runaways(terms: Terms, sign: int, men: int, enemy: int, empty: int) -> None:
    road, guarded = ROWS[7] & empty, enemy
    for rows in range(3):
        _tally(terms, _RUNAWAY + rows, sign, men & _behind(road))
        guarded |= _behind(guarded) if rows < 2 else 0
        road = _behind(road) & empty & ~guarded
