"""Positions and moves as PDN writes them."""

import re

from outply.core.history import History
from outply.errors import IllegalMoveError, PositionError, excerpt
from outply.games.checkers.board import (
    BLACK,
    CROWNING_ROWS,
    NO_JUMPS,
    PLACES,
    STEPS,
    WHITE,
    lowest,
    origin_of,
    route_of,
    target_of,
)
from outply.games.checkers.rules import Rules

START = "B:W21-32:B1-12"
_SIDES = {"B": BLACK, "R": BLACK, "W": WHITE}
_MOST_PIECES = 12
_LONGEST_TEXT = 1000


def number_of(place: int) -> int:
    return PLACES.index(place) + 1


def write_position(state: Rules) -> str:
    lists = (
        ",".join(
            "K" * (state.kings >> place & 1) + str(number)
            for number, place in enumerate(PLACES, 1)
            if state.sides[side] >> place & 1
        )
        for side in (WHITE, BLACK)
    )
    return "{}:W{}:B{}".format("BW"[state.turn], *lists)


def read_position(state: Rules, text: str) -> None:
    """Give a state every field."""
    turn, *parts = "".join(text[:_LONGEST_TEXT].upper().split()).strip('".').split(":")
    pieces: dict[int, int] = {}
    kings = quiet_plies = 0
    try:
        if turn not in _SIDES or len(text) > _LONGEST_TEXT:
            raise ValueError("Write who moves, and then each side's pieces, as in B:W21,22:B1,K2")
        for part in parts:
            if re.fullmatch("[HF][0-9]{1,6}", part):
                quiet_plies = int(part[1:]) if part[0] == "H" else quiet_plies
                continue
            side = _SIDES.get(part[:1])
            if side is None or side in pieces:
                raise ValueError(
                    f"One list starts with W and one with B, but here is {excerpt(part)}"
                )
            pieces[side], crowned = _read_list(part[1:], sum(pieces.values()))
            kings |= crowned
            _require_possible(state.player_names[side], pieces[side], ~kings & CROWNING_ROWS[side])
        if len(pieces) < 2 or not any(pieces.values()):
            raise ValueError("It must list White's pieces and Black's, as in B:W21,22:B1,K2")
    except ValueError as error:
        raise PositionError(f"Cannot use the FEN {excerpt(text, 100)}. {error}.") from None
    state.sides, state.seen = [0, 0], History()
    state.set_up(pieces[BLACK], pieces[WHITE], kings, _SIDES[turn])
    state.quiet_plies = quiet_plies


def _read_list(text: str, occupied: int) -> tuple[int, int]:
    """The pieces, and the kings among them."""
    pieces = kings = 0
    for item in filter(None, text.split(",")):
        found = re.fullmatch("(K?)([0-9]{1,2})(?:-([0-9]{1,2}))?", item)
        if not found or not 1 <= int(found[2]) <= int(found[3] or found[2]) <= len(PLACES):
            raise ValueError(f"{excerpt(item)} is no square from 1 to 32, such as 7, K7 or 1-12")
        for place in PLACES[int(found[2]) - 1 : int(found[3] or found[2])]:
            if (occupied | pieces) >> place & 1:
                raise ValueError(f"Square {number_of(place)} has two pieces")
            pieces |= 1 << place
            kings |= bool(found[1]) << place
    return pieces, kings


def _require_possible(name: str, pieces: int, barred: int) -> None:
    if pieces.bit_count() > _MOST_PIECES:
        raise ValueError(f"{name} has {pieces.bit_count()} pieces")
    if pieces & barred:
        square = number_of(lowest(pieces & barred))
        raise ValueError(f"{name}'s man on {square} would have been crowned. Write K{square}")


def squares_of(move: int) -> list[int]:
    """Each square that the piece stands on, in turn."""
    places, route = [target_of(move)], route_of(move)
    while route >> 2 > NO_JUMPS:
        places.append(places[-1] - 2 * STEPS[route & 3])
        route >>= 2
    return [number_of(place) for place in (origin_of(move), *reversed(places))]


def write_move(move: int) -> str:
    return ("-" if route_of(move) == NO_JUMPS else "x").join(map(str, squares_of(move)))


def read_move(state: Rules, text: str) -> int:
    """Squares along the way may be left out, and a slip between - and x is forgiven."""
    legal = state.moves() if state.sides[1 - state.turn] else []
    if not legal:
        raise IllegalMoveError(f"{excerpt(text)} cannot be played: the game is over.")
    parts = re.split(r"\s*[-xX:\u2013\u00d7]\s*|\s+", text[:_LONGEST_TEXT].strip().rstrip("!?*"))
    wanted = [int(part) if re.fullmatch("[0-9]{1,2}", part) else 0 for part in parts]
    fitting = [move for move in legal if squares_of(move) == wanted]
    fitting = fitting or [move for move in legal if _passes(squares_of(move), wanted)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise IllegalMoveError(
            f"{excerpt(text)} could mean {' or '.join(map(write_move, fitting))}."
        )
    duty = " A capture must be made, and finished." if state.attackers else ""
    names = " ".join(map(write_move, sorted(legal, key=squares_of)))
    raise IllegalMoveError(f"{excerpt(text)} is not a legal move here.{duty} Legal moves: {names}")


def _passes(squares: list[int], wanted: list[int]) -> bool:
    between = iter(squares[1:-1])
    has_ends = len(wanted) > 1 and (squares[0], squares[-1]) == (wanted[0], wanted[-1])
    return has_ends and all(square in between for square in wanted[1:-1])
