"""The game so far: a stack of states, each an array of one whose header has room for some notes."""

from typing import Any

from outply.core.game import defines
from outply.exporting.lib import session
from outply.native.compiler.lib import copying, kernel
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    address,
    context,
    fence,
    fold,
    pointer_at,
    shared,
    unchecked,
)

EARLIER, PLACE, TURN, MOVE_COUNT = range(1, 5)
"""PLACE is that of the move that led here. A finished game has no moves."""


@shared
def copy_of(ply: Pointer) -> Any:
    """The rules run only on copies, so that a fault in them leaves the game as it was."""
    return copying.copied(kernel.States(ply)[0].game, copying.VERBATIM)


@shared
def moves_of(state: Any) -> Any:
    return list(state.moves())


@unchecked
def end_of(ply: Pointer) -> Pointer:
    return ply + (kernel.HEADER_WORDS + ply[0])


def new_ply(game: Any) -> Pointer:
    ply = session.slots(1, session.state_words())
    shares = fold(defines, type(game), "copy")
    kernel._put_state(
        game, kernel.States(ply), 0, copying.VERBATIM if shares else copying.AS_A_STATE
    )
    return ply


def after(place: int) -> Pointer:
    own = context()
    own.arena = own.top  # The move is a temporary, which the new state may not point to.
    fence()
    move = moves_of(copy_of(own.latest))[place]
    ply = new_ply(kernel.States(own.latest)[0].game)
    kernel.States(ply)[0].play(move)
    session.leave_kernel(own.top)
    ply[EARLIER], ply[PLACE] = address(own.latest), place
    return ply


def moves_made() -> Any:
    moves, ply = [], context().latest
    while ply[EARLIER]:
        moves.append(moves_of(copy_of(pointer_at(ply[EARLIER])))[ply[PLACE]])
        ply = pointer_at(ply[EARLIER])
    moves.reverse()
    return moves
