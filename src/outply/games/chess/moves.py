"""Legal move generation. Pins and checks are worked out first, so no move needs to be tried.

A move is an int:  promotion (3 bits) | the piece (3) | its origin (6) | its target (6)

In Chess960 castling has a further bit, and its target is the rook.
"""

from outply.games.chess.geometry import (
    ALL,
    BISHOP,
    FALLING,
    KING,
    KING_MOVES,
    KNIGHT,
    KNIGHT_MOVES,
    LAST_RANKS,
    LEVEL,
    PAWN,
    QUEEN,
    RANKS,
    RISING,
    ROOK,
    UPRIGHT,
    between,
    bishop_moves,
    east,
    forward,
    line_through,
    lowest,
    pawn_attacks,
    piece_moves,
    rook_moves,
    west,
)
from outply.games.chess.position import Position


def target_of(move: int) -> int:
    return move & 63


def origin_of(move: int) -> int:
    return move >> 6 & 63


def piece_of(move: int) -> int:
    return move >> 12 & 7


def promotion_of(move: int) -> int:
    """PAWN, which is 0, if there is none."""
    return move >> 15 & 7


def castles_onto_rook(move: int) -> bool:
    return move >> 18 != 0


def castling_way(move: int) -> int:
    """1 towards the h-file, -1 towards the a-file, or 0 for any other move."""
    way = target_of(move) - origin_of(move)
    if piece_of(move) == KING and (abs(way) == 2 or castles_onto_rook(move)):
        return 1 if way > 0 else -1
    return 0


def castled_king(origin: int, way: int) -> int:
    """Where the king goes. The rook goes beside it, a step back the other way."""
    return (origin & 56) + 4 + 2 * way


def attackers(state: Position, square: int, side: int, occupied: int) -> int:
    """The pieces of one side that attack a square, if these squares were the occupied ones."""
    pieces = state.pieces
    return state.sides[side] & (
        pawn_attacks(1 << square, 1 - side) & pieces[PAWN]
        | KNIGHT_MOVES[square] & pieces[KNIGHT]
        | KING_MOVES[square] & pieces[KING]
        | bishop_moves(square, occupied) & (pieces[BISHOP] | pieces[QUEEN])
        | rook_moves(square, occupied) & (pieces[ROOK] | pieces[QUEEN])
    )


def king_of(state: Position, side: int) -> int:
    return lowest(state.pieces[KING] & state.sides[side])


def passant_takers(state: Position, target: int) -> int:
    """The pawns that may take en passant. Two pawns leave their squares, so the king is tested."""
    side, king = state.turn, king_of(state, state.turn)
    victim = forward(1 << target, 1 - side)
    takers = left = (east(victim) | west(victim)) & state.pieces[PAWN] & state.sides[side]
    while left:
        taker = left & -left
        left ^= taker
        occupied = (state.sides[0] | state.sides[1]) ^ taker ^ victim ^ 1 << target
        if attackers(state, king, 1 - side, occupied) & ~victim:
            takers ^= taker
    return takers


def add_moves(state: Position, found: list[int], quiet_too: bool) -> None:
    """Every legal move, or else only captures and promotions to a queen."""
    own, enemy = state.sides[state.turn], state.sides[1 - state.turn]
    king, checkers = king_of(state, state.turn), state.checkers
    wanted = ALL ^ own if quiet_too else enemy
    if not checkers & (checkers - 1):
        allowed = ALL
        if checkers:
            allowed = checkers
            if not checkers & state.pieces[KNIGHT]:
                allowed |= between(king, lowest(checkers))
        pinned = _pinned(state, king)
        _add_pawn_moves(state, found, king, pinned, allowed, quiet_too)
        _add_piece_moves(state, found, KNIGHT, king, pinned, wanted & allowed)
        _add_piece_moves(state, found, BISHOP, king, pinned, wanted & allowed)
        _add_piece_moves(state, found, ROOK, king, pinned, wanted & allowed)
        _add_piece_moves(state, found, QUEEN, king, pinned, wanted & allowed)
    if quiet_too and not checkers and state.castling & own:
        _add_castling(state, found, king)
    _add_targets(found, KING, king, _safe_for_king(state, king, wanted))


def can_move(state: Position) -> bool:
    """Nearly always a pawn far from its king, or the king itself, settles it."""
    side, king = state.turn, king_of(state, state.turn)
    own, occupied = state.sides[side], state.sides[0] | state.sides[1]
    if not state.checkers:
        unpinned = own & ~(RISING[king] | FALLING[king] | LEVEL[king])
        if forward(state.pieces[PAWN] & unpinned, side) & ~occupied:
            return True
    if _safe_for_king(state, king, ALL ^ own):
        return True
    found: list[int] = []
    add_moves(state, found, True)
    return len(found) > 0


def _pinned(state: Position, king: int) -> int:
    pieces, occupied = state.pieces, state.sides[0] | state.sides[1]
    snipers = state.sides[1 - state.turn] & (
        (RISING[king] | FALLING[king]) & (pieces[BISHOP] | pieces[QUEEN])
        | (LEVEL[king] | UPRIGHT[king]) & (pieces[ROOK] | pieces[QUEEN])
    )
    pinned = 0
    while snipers:
        shield = between(king, lowest(snipers)) & occupied
        snipers &= snipers - 1
        if not shield & (shield - 1):
            pinned |= shield
    return pinned


def _safe_for_king(state: Position, king: int, wanted: int) -> int:
    occupied = (state.sides[0] | state.sides[1]) ^ 1 << king
    safe = left = KING_MOVES[king] & wanted
    while left:
        square = lowest(left)
        left &= left - 1
        if attackers(state, square, 1 - state.turn, occupied):
            safe ^= 1 << square
    return safe


def _add_targets(found: list[int], kind: int, origin: int, targets: int) -> None:
    while targets:
        found.append(kind << 12 | origin << 6 | lowest(targets))
        targets &= targets - 1


def _add_piece_moves(
    state: Position, found: list[int], kind: int, king: int, pinned: int, wanted: int
) -> None:
    movers = state.pieces[kind] & state.sides[state.turn]
    while movers:
        origin = lowest(movers)
        movers &= movers - 1
        targets = piece_moves(kind, origin, state.sides[0] | state.sides[1]) & wanted
        if pinned >> origin & 1:
            targets &= line_through(king, origin)
        _add_targets(found, kind, origin, targets)


def _add_pawn_moves(
    state: Position, found: list[int], king: int, pinned: int, allowed: int, quiet_too: bool
) -> None:
    side = state.turn
    pawns = state.pieces[PAWN] & state.sides[side]
    empty, victims = ~(state.sides[0] | state.sides[1]), state.sides[1 - side] & allowed
    step = -8 if side else 8
    eastward, westward = (FALLING[king], RISING[king]) if side else (RISING[king], FALLING[king])
    to_east = forward(east(pawns & (~pinned | eastward)), side) & victims
    to_west = forward(west(pawns & (~pinned | westward)), side) & victims
    pushes = forward(pawns & (~pinned | UPRIGHT[king]), side) & empty
    if (to_east | to_west | pushes) & LAST_RANKS:
        for targets, way in ((to_east, step + 1), (to_west, step - 1), (pushes & allowed, step)):
            _add_promotions(found, targets & LAST_RANKS, way, quiet_too)
    _add_steps(found, to_east & ~LAST_RANKS, step + 1)
    _add_steps(found, to_west & ~LAST_RANKS, step - 1)
    if state.passant:
        takers = passant_takers(state, state.passant)
        while takers:
            found.append(lowest(takers) << 6 | state.passant)
            takers &= takers - 1
    if quiet_too:
        _add_steps(found, pushes & allowed & ~LAST_RANKS, step)
        leaps = forward(pushes & (RANKS[5] if side else RANKS[2]), side) & empty
        _add_steps(found, leaps & allowed, 2 * step)


def _add_steps(found: list[int], targets: int, way: int) -> None:
    while targets:
        target = lowest(targets)
        found.append((target - way) << 6 | target)
        targets &= targets - 1


def _add_promotions(found: list[int], targets: int, way: int, lesser_too: bool) -> None:
    while targets:
        target = lowest(targets)
        targets &= targets - 1
        for kind in range(QUEEN, PAWN if lesser_too else ROOK, -1):
            found.append(kind << 15 | (target - way) << 6 | target)


def _add_castling(state: Position, found: list[int], king: int) -> None:
    occupied, enemy = state.sides[0] | state.sides[1], 1 - state.turn
    rooks = state.castling & state.sides[state.turn]
    while rooks:
        rook = lowest(rooks)
        rooks &= rooks - 1
        way = 1 if rook > king else -1
        target = castled_king(king, way)
        others = occupied ^ 1 << king ^ 1 << rook
        walk = _as_far_as(king, target)
        is_free = not (walk | _as_far_as(rook, target - way)) & others
        while is_free and walk:
            is_free = not attackers(state, lowest(walk), enemy, others)
            walk &= walk - 1
        if is_free:
            found.append(KING << 12 | king << 6 | (1 << 18 | rook if state.chess960 else target))


def _as_far_as(origin: int, target: int) -> int:
    return 1 << target | (between(origin, target) if origin != target else 0)
