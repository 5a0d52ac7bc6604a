"""Counts that spare the network from learning how pieces move: of room, threats and weak pawns.

Each is given as a thermometer: a count of 3 sets its lowest three bits. So what is learned of one
count carries over to the next, and a move changes few inputs.
"""

from outply.games.chess.geometry import (
    BISHOP,
    DARK,
    KING,
    KING_MOVES,
    KNIGHT,
    KNIGHT_MOVES,
    PAWN,
    QUEEN,
    RANKS,
    ROOK,
    ahead,
    bishop_moves,
    distance,
    east,
    files_of,
    forward,
    lowest,
    pawn_attacks,
    piece_moves,
    rook_moves,
    west,
)
from outply.games.chess.moves import king_of
from outply.games.chess.position import Position

Attacks = tuple[int, int, int, int, int, int]
"""A side's, with each kind of piece but the king, and then with anything."""
_ANY = 5


def _level(count: int, most: int) -> int:
    return (1 << min(count, most)) - 1


def _count(squares: int, most: int) -> int:
    return _level(squares.bit_count(), most)


def _reach(state: Position, side: int, kind: int) -> int:
    left, occupied, reach = (
        state.pieces[kind] & state.sides[side],
        state.sides[0] | state.sides[1],
        0,
    )
    while left:
        reach |= piece_moves(kind, lowest(left), occupied)
        left &= left - 1
    return reach


def attacks_of(state: Position, side: int) -> Attacks:
    pawns = pawn_attacks(state.pieces[PAWN] & state.sides[side], side)
    knights, bishops = _reach(state, side, KNIGHT), _reach(state, side, BISHOP)
    rooks, queens = _reach(state, side, ROOK), _reach(state, side, QUEEN)
    whole = pawns | knights | bishops | rooks | queens | KING_MOVES[king_of(state, side)]
    return pawns, knights, bishops, rooks, queens, whole


def of_pieces(state: Position, side: int, own: Attacks, enemy: Attacks) -> int:
    """Mobility, the attack on the king, and the pieces that are in danger."""
    pieces, men, king = state.pieces, state.sides[side], king_of(state, 1 - side)
    free = ~(enemy[PAWN] | men & (pieces[PAWN] | pieces[KING]))
    bits = _level((own[KNIGHT] & free).bit_count() >> 1, 6)
    bits |= _level((own[BISHOP] & free).bit_count() >> 1, 8) << 6
    bits |= _level((own[ROOK] & free).bit_count() >> 1, 10) << 14
    bits |= _level((own[QUEEN] & free).bit_count() // 3, 7) << 24

    zone = KING_MOVES[king] | forward(KING_MOVES[king], 1 - side)
    bits |= _count(own[KNIGHT] & zone, 3) << 31 | _count(own[BISHOP] & zone, 3) << 34
    bits |= _count(own[ROOK] & zone, 4) << 37 | _count(own[QUEEN] & zone, 5) << 41
    by_minors = enemy[PAWN] | enemy[KNIGHT] | enemy[BISHOP]
    bits |= _count(own[_ANY] & KING_MOVES[king] & ~(by_minors | enemy[ROOK]), 4) << 46
    occupied, safe = men | state.sides[1 - side], ~(men | enemy[_ANY])
    diagonal, straight = bishop_moves(king, occupied) & safe, rook_moves(king, occupied) & safe
    bits |= _count(own[KNIGHT] & KNIGHT_MOVES[king] & safe, 1) << 50
    bits |= _count(own[BISHOP] & diagonal, 1) << 51 | _count(own[ROOK] & straight, 1) << 52
    bits |= _count(own[QUEEN] & (diagonal | straight), 2) << 53

    minors, hanging = pieces[KNIGHT] | pieces[BISHOP], men & enemy[_ANY] & ~own[_ANY]
    bits |= _count(hanging & pieces[PAWN], 2) << 55 | _count(hanging & minors, 1) << 57
    bits |= _count(men & minors & enemy[PAWN], 1) << 58 | _count(men & minors & by_minors, 1) << 59
    rooks = pieces[ROOK] & (hanging | men & by_minors)
    queens = pieces[QUEEN] & (hanging | men & (by_minors | enemy[ROOK]))
    return (
        bits
        | _count(rooks, 1) << 60
        | _count(queens, 1) << 61
        | _count(hanging & ~pieces[PAWN], 2) << 62
    )


def of_structure(state: Position, side: int, own: Attacks, enemy: Attacks) -> int:
    """Material, weak pawns, open files, the king's shelter, and passed pawns."""
    pieces, men, king = state.pieces, state.sides[side], king_of(state, side)
    pawns, rooks = pieces[PAWN] & men, pieces[ROOK] & men
    bits = _count(pawns, 8) | _count(pieces[KNIGHT] & men, 2) << 8
    bits |= _count(pieces[BISHOP] & men, 2) << 10 | _count(rooks, 2) << 12
    bits |= _count(pieces[QUEEN] & men, 2) << 14
    files = files_of(pawns)
    bits |= _count(pawns & ~(east(files) | west(files)), 3) << 16
    bits |= _count(pawns & ahead(pawns, side), 2) << 19 | _count(pawns & own[PAWN], 4) << 21
    bits |= _count(rooks & ~files, 2) << 25 | _count(rooks & ~files_of(pieces[PAWN]), 2) << 27
    row = 1 << king | east(1 << king) | west(1 << king)
    bits |= _count(pawns & (row | forward(row, side)), 3) << 29 | _count(row & ~files, 3) << 32
    is_dark, bishops = pieces[BISHOP] & men & DARK != 0, pieces[BISHOP]
    if (bishops & men).bit_count() == 1:
        colour = DARK if is_dark else ~DARK
        bits |= (
            _count(pawns & colour, 4) << 35 | (bishops & ~men != 0 == bishops & ~men & colour) << 39
        )
    enemies = pieces[PAWN] ^ pawns
    if passed := pawns & ~ahead(enemies | east(enemies) | west(enemies), 1 - side):
        first = lowest(passed if side else passed & RANKS[passed.bit_length() - 1 >> 3])
        front = first + 8 - 16 * side
        step, taken = ((first ^ 56 * side) >> 3) - 1, men | state.sides[1 - side] | enemy[_ANY]
        bits |= _count(passed, 3) << 40 | _level(step, 5) << 43
        bits |= _level(0 if taken >> front & 1 else max(step - 1, 0), 4) << 48
        bits |= _level(distance(king_of(state, 1 - side), front), 6) << 52
        bits |= _level(max(6 - distance(king, front), 0), 6) << 58
    return bits
