"""The evaluation, in pawns: each feature that a position has, as (its place, its amount).

Every amount is White's less Black's, and every weight has one value for the opening and one for
the ending.
"""

import math

from outply.games.chess import features as f
from outply.games.chess.endgames import Endgames
from outply.games.chess.geometry import (
    BISHOP,
    BLACK,
    DARK,
    KING,
    KING_MOVES,
    KNIGHT,
    KNIGHT_MOVES,
    PAWN,
    QUEEN,
    RANKS,
    ROOK,
    WHITE,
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
from outply.games.chess.rules import FIFTY_MOVES, Rules

Terms = list[tuple[int, float]]
Reach = tuple[int, int, int, int, int, int]
"""What a side attacks: with knights, bishops, rooks and queens, with anything, and twice."""

_ANY, _TWICE = 4, 5
_OPENING_MATERIAL = 24
_OUTPOST_RANKS = (RANKS[3] | RANKS[4] | RANKS[5], RANKS[2] | RANKS[3] | RANKS[4])
_MIRRORED = [square // 8 * 4 + min(square % 8, 7 - square % 8) for square in range(64)]
_FREEDOM = [math.sqrt(moves + 0.5) for moves in range(28)]
"""A piece's first few moves matter most."""
_USUAL_FREEDOM = (0.0, 2.0, 2.5, 2.5, 3.5)


class Evaluation(Endgames):
    feature_weights = f.NAMES.fitted(__package__)
    evaluation_unit = 1
    named_weights = {"material": f.MATERIAL_ONLY, "untrained": f.UNTRAINED}

    def features(self) -> Terms:
        terms: Terms = []
        terms.append((f.TEMPO, 1 - 2 * self.turn))
        white, black = _add_pieces(self, terms, WHITE), _add_pieces(self, terms, BLACK)
        for side in range(2):
            own, enemy = (black, white) if side else (white, black)
            _add_pawns(self, terms, side, enemy[_ANY])
            _add_shelter(self, terms, side)
            _add_attack_on_king(self, terms, side, own, enemy)
            _add_threats(self, terms, side, own, enemy)
        _add_material(self, terms)
        return terms

    def phase(self) -> float:
        pieces = self.pieces
        left = (pieces[KNIGHT] | pieces[BISHOP]).bit_count() + 2 * pieces[ROOK].bit_count()
        return 1 - min(left + 4 * pieces[QUEEN].bit_count(), _OPENING_MATERIAL) / _OPENING_MATERIAL


def _tally(terms: Terms, feature: int, side: int, squares: int) -> None:
    terms.append((feature, (1 - 2 * side) * squares.bit_count()))


def _add_placement(terms: Terms, kind: int, side: int, square: int) -> None:
    place = _MIRRORED[square ^ 56 * side]
    terms.append((f.RANK + 8 * (kind - KNIGHT) + (place >> 2), 1 - 2 * side))
    terms.append((f.FILE + 4 * (kind - KNIGHT) + (place & 3), 1 - 2 * side))


def _king_zone(king: int, side: int) -> int:
    return KING_MOVES[king] | forward(KING_MOVES[king], side)


def _add_pieces(state: Rules, terms: Terms, side: int) -> Reach:
    pieces, own, sign = state.pieces, state.sides[side], 1 - 2 * side
    pawns, enemy_pawns = pieces[PAWN] & own, pieces[PAWN] & ~own
    king, by_pawns = king_of(state, side), pawn_attacks(pawns, side)
    _add_placement(terms, KING, side, king)
    reach = by_pawns | KING_MOVES[king]
    twice = by_pawns & KING_MOVES[king] | forward(east(pawns) & west(pawns), side)
    free = ~(pawn_attacks(enemy_pawns, 1 - side) | pawns | 1 << king)
    zone = _king_zone(king_of(state, 1 - side), 1 - side)
    knights, twice, first = _add_kind(state, terms, side, KNIGHT, free, zone, reach, twice)
    reach |= knights
    bishops, twice, second = _add_kind(state, terms, side, BISHOP, free, zone, reach, twice)
    reach |= bishops
    rooks, twice, third = _add_kind(state, terms, side, ROOK, free, zone, reach, twice)
    reach |= rooks
    queens, twice, fourth = _add_kind(state, terms, side, QUEEN, free, zone, reach, twice)
    reach |= queens
    attacks = ((knights | bishops) & zone).bit_count() + ((rooks | queens) & zone).bit_count()
    terms.append((f.KING_PRESSURE, sign * (first + second + third + fourth) * attacks))

    guarded = ahead(east(enemy_pawns) | west(enemy_pawns), 1 - side)
    outposts = own & by_pawns & _OUTPOST_RANKS[side] & ~guarded
    _tally(terms, f.OUTPOST, side, outposts & pieces[KNIGHT])
    _tally(terms, f.OUTPOST + 1, side, outposts & pieces[BISHOP])
    minors = own & (pieces[KNIGHT] | pieces[BISHOP])
    _tally(terms, f.BEHIND_PAWN, side, forward(minors, side) & pieces[PAWN])
    dark, light = own & pieces[BISHOP] & DARK, own & pieces[BISHOP] & ~DARK
    terms.append((f.BISHOP_PAIR, sign if dark and light else 0))
    _tally(terms, f.BISHOP_PAWNS, side, pawns & ((DARK if dark else 0) | (~DARK if light else 0)))
    half_open = own & pieces[ROOK] & ~files_of(pawns)
    _tally(terms, f.OPEN_FILE, side, half_open)
    _tally(terms, f.OPEN_FILE + 1, side, half_open & ~files_of(enemy_pawns))
    return knights, bishops, rooks, queens, reach, twice


def _add_kind(
    state: Rules, terms: Terms, side: int, kind: int, free: int, zone: int, others: int, twice: int
) -> tuple[int, int, int]:
    """Returns what these pieces attack, what is now attacked twice, and how many reach the zone."""
    left, sign = state.pieces[kind] & state.sides[side], 1 - 2 * side
    occupied = state.sides[0] | state.sides[1]
    if kind != QUEEN:  # A piece sees through its own queen, and a rook through its own rook.
        occupied &= ~(left | state.pieces[QUEEN] & state.sides[side])
    reach = attackers = attacks = 0
    freedom = 0.0
    while left:
        square = lowest(left)
        left &= left - 1
        moves = piece_moves(kind, square, occupied)
        _add_placement(terms, kind, side, square)
        freedom += _FREEDOM[(moves & free).bit_count()] - _USUAL_FREEDOM[kind]
        twice |= moves & (others | reach)
        reach |= moves
        attackers += moves & zone != 0
        attacks += (moves & zone).bit_count()
    terms.append((f.MOBILITY + kind - KNIGHT, sign * freedom))
    terms.append((f.KING_ATTACK + kind - KNIGHT, sign * attacks))
    return reach, twice, attackers


def _add_pawns(state: Rules, terms: Terms, side: int, attacked: int) -> None:
    pawns = state.pieces[PAWN] & state.sides[side]
    enemies, beside = state.pieces[PAWN] ^ pawns, east(pawns) | west(pawns)
    isolated = pawns & ~files_of(beside)
    _tally(terms, f.ISOLATED, side, isolated)
    _tally(terms, f.DOUBLED, side, pawns & ahead(pawns, side))
    stopped = forward(pawn_attacks(enemies, 1 - side) & ~ahead(beside, side), 1 - side)
    _tally(terms, f.BACKWARD, side, pawns & stopped & ~isolated)
    left = pawns
    while left:
        terms.append((f.PAWN_SQUARE + _MIRRORED[lowest(left) ^ 56 * side] - 4, 1 - 2 * side))
        left &= left - 1
    _add_by_rank(terms, f.DEFENDED, side, pawns & forward(beside, side))
    _add_by_rank(terms, f.ABREAST, side, pawns & west(pawns))
    left = pawns & ~ahead(enemies | east(enemies) | west(enemies) | pawns, 1 - side)
    while left:
        _add_passed_pawn(state, terms, side, lowest(left), attacked)
        left &= left - 1


def _add_by_rank(terms: Terms, family: int, side: int, pawns: int) -> None:
    while pawns:
        terms.append((family + ((lowest(pawns) ^ 56 * side) >> 3) - 1, 1 - 2 * side))
        pawns &= pawns - 1


def _add_passed_pawn(state: Rules, terms: Terms, side: int, square: int, attacked: int) -> None:
    sign, step = 1 - 2 * side, ((square ^ 56 * side) >> 3) - 1
    front, enemy_king = square + 8 * sign, king_of(state, 1 - side)
    occupied = state.sides[0] | state.sides[1]
    terms.append((f.PASSED + step, sign))
    terms.append((f.PASSED_FREE + step, 0 if (occupied | attacked) >> front & 1 else sign))
    terms.append((f.PASSED_OWN_KING + step, sign * distance(king_of(state, side), front)))
    terms.append((f.PASSED_ENEMY_KING + step, sign * distance(enemy_king, front)))
    if not state.sides[1 - side] & ~(state.pieces[PAWN] | state.pieces[KING]):
        chase = distance(enemy_king, (square & 7) + 56 * (1 - side)) - (state.turn != side)
        if min(6 - step, 5) < chase and not ahead(1 << square, side) & occupied:
            terms.append((f.UNSTOPPABLE, sign))


def _add_shelter(state: Rules, terms: Terms, side: int) -> None:
    king, own = king_of(state, side), state.sides[side]
    pawns, row = state.pieces[PAWN] & own, 1 << king | east(1 << king) | west(1 << king)
    near = forward(row, side)
    far = forward(near, side)
    _tally(terms, f.SHELTER, side, pawns & (row | near))
    _tally(terms, f.SHELTER + 1, side, pawns & far)
    _tally(terms, f.STORM, side, state.pieces[PAWN] & ~own & (far | forward(far, side)))
    _tally(terms, f.KING_OPEN_FILE, side, row & ~files_of(pawns))
    if state.pieces[QUEEN] & ~own:
        lines = piece_moves(QUEEN, king, own | state.pieces[PAWN])
        _tally(terms, f.KING_EXPOSURE, side, lines & ~own)


def _add_attack_on_king(state: Rules, terms: Terms, side: int, own: Reach, enemy: Reach) -> None:
    king, occupied = king_of(state, 1 - side), state.sides[0] | state.sides[1]
    weak = own[_ANY] & ~enemy[_TWICE] & (KING_MOVES[king] | enemy[3] | ~enemy[_ANY])
    safe = ~state.sides[side] & (~enemy[_ANY] | weak & own[_TWICE])
    diagonal, straight = bishop_moves(king, occupied) & safe, rook_moves(king, occupied) & safe
    _tally(terms, f.KING_WEAKNESS, side, weak & KING_MOVES[king])
    _tally(terms, f.SAFE_CHECK, side, own[0] & KNIGHT_MOVES[king] & safe)
    _tally(terms, f.SAFE_CHECK + 1, side, own[1] & diagonal)
    _tally(terms, f.SAFE_CHECK + 2, side, own[2] & straight)
    _tally(terms, f.SAFE_CHECK + 3, side, own[3] & (diagonal | straight))
    if own[3]:
        zone = _king_zone(king, 1 - side)
        checks = own[0] & KNIGHT_MOVES[king] & safe | own[1] & diagonal | own[2] & straight
        danger = (own[_ANY] & zone).bit_count() + (own[_TWICE] & zone).bit_count()
        danger += 2 * (weak & KING_MOVES[king] | own[3] & (diagonal | straight)).bit_count()
        danger += 3 * checks.bit_count()
        terms.append((f.KING_DANGER, (1 - 2 * side) * min(danger, 24) ** 2 / 64))


def _add_threats(state: Rules, terms: Terms, side: int, own: Reach, enemy: Reach) -> None:
    pieces, victims = state.pieces, state.sides[1 - side] & ~state.pieces[KING]
    pawns, officers = pieces[PAWN] & state.sides[side], victims & ~pieces[PAWN]
    _tally(terms, f.PAWN_THREAT, side, officers & pawn_attacks(pawns, side))
    pushes = forward(pawns, side) & ~(state.sides[0] | state.sides[1]) & (own[_ANY] | ~enemy[_ANY])
    _tally(terms, f.PUSH_THREAT, side, officers & pawn_attacks(pushes, side))
    by_minors = officers & (own[0] | own[1])
    _tally(terms, f.MINOR_THREAT, side, by_minors & (pieces[KNIGHT] | pieces[BISHOP]))
    _tally(terms, f.MINOR_THREAT + 1, side, by_minors & pieces[ROOK])
    _tally(terms, f.MINOR_THREAT + 2, side, by_minors & pieces[QUEEN])
    _tally(terms, f.ROOK_THREAT, side, officers & own[2] & pieces[QUEEN])
    hanging = victims & own[_ANY] & ~enemy[_ANY]
    _tally(terms, f.HANGING, side, hanging & pieces[PAWN])
    _tally(terms, f.HANGING + 1, side, hanging & officers)


def _add_material(state: Rules, terms: Terms) -> None:
    """Also the endings in which a lead is less than it seems, or a king must be driven."""
    pieces, lead = state.pieces, 0
    for kind in range(KING):
        more = 2 * (pieces[kind] & state.sides[WHITE]).bit_count() - pieces[kind].bit_count()
        terms.append((f.MATERIAL + kind, more))
        lead += more * f.WORTH[kind]
    if not lead:
        return
    leader = int(lead < 0)
    own = state.sides[leader]
    staleness = min(state.quiet_plies, 20) + state.quiet_plies / 4
    terms.append((f.STALE_LEAD, max(-3, min(lead, 3)) * staleness / FIFTY_MOVES))
    if not own & pieces[PAWN]:
        has_only_knights = not own & ~(pieces[KING] | pieces[KNIGHT]) and own.bit_count() <= 3
        if abs(lead) < 4 or has_only_knights:
            terms.append((f.PAWNLESS_LEAD, lead))
    bishops = pieces[BISHOP]
    if not pieces[KNIGHT] | pieces[ROOK] | pieces[QUEEN] and bishops.bit_count() == 2:
        if (bishops & DARK).bit_count() == 1 and (bishops & own).bit_count() == 1:
            terms.append((f.OPPOSITE_BISHOPS, max(-3, min(lead, 3))))
    if abs(lead) >= 4 and not state.sides[1 - leader] & ~pieces[KING]:
        _add_bare_king(state, terms, leader)


def _add_bare_king(state: Rules, terms: Terms, leader: int) -> None:
    sign, bare = 1 - 2 * leader, king_of(state, 1 - leader)
    file, rank = bare & 7, bare >> 3
    terms.append((f.BARE_KING_EDGE, sign * (abs(2 * file - 7) + abs(2 * rank - 7) - 10) / 2))
    terms.append((f.BARE_KING_NEAR, sign * (3 - distance(king_of(state, leader), bare))))
    bishops = state.pieces[BISHOP]
    if bishops.bit_count() == 1 and not state.pieces[ROOK] | state.pieces[QUEEN]:
        nearness = abs(file + rank - 7 if bishops & DARK else file - rank)
        terms.append((f.BARE_KING_CORNER, sign * (nearness - 3)))
