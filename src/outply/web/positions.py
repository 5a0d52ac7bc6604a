"""A position as the page shows it."""

import itertools
from typing import Any

from outply import games
from outply.core import hooks, multiplayer
from outply.core.game import Game, defines, has_secrets
from outply.core.multiplayer import even_utility
from outply.engine import adjudication, descriptions
from outply.render.board import Board
from outply.render.grid_board import GridBoard
from outply.web.error_responses import ApiError
from outply.web.replay import Node, is_seated, person_of
from outply.web.schemas.playing import Drawing, LegalMove, Position, PositionQuestion

MAX_MOVES = 5000


def legal_moves(state: Game) -> list[Any]:
    moves = [] if state.is_over() else list(itertools.islice(state.moves(), MAX_MOVES + 1))
    if len(moves) > MAX_MOVES:
        raise ApiError(f"A position on the page has at most {MAX_MOVES:,} moves.", "position")
    return moves


def board_for(state: Game, side: int, node: Node) -> Board[Any] | None:
    """A subclass may have other rules, and so other secrets. A grid would show them."""
    spec, is_open = games.spec_of(state), not has_secrets(state)
    kind = spec.board if is_open or type(state) is spec.game else None
    if is_open and defines(type(state), "grid"):
        kind = GridBoard
    board = None if kind is None else kind(state, side, node.choice, node.throw)
    return board if board is not None and board.fits() else None


def describe(node: Node, question: PositionQuestion) -> Position:
    """The whole of a state with secrets is never sent, whatever the request takes the game for."""
    state, side = hooks.copy(node.state), question.side
    is_over, is_hidden = bool(state.is_over()), has_secrets(state)
    seats = range(hooks.player_count(state))
    is_others = is_seated(question, state) and state.turn != side
    if is_hidden and not is_seated(question, state) and state.turn in seats and not is_over:
        side = int(state.turn)
    board, is_judged = board_for(state, side, node), games.spec_of(state).adjudicator
    offered = None
    if board is not None:
        board.is_playing = question.is_playing
        offered = None if is_others or is_over else board.offered()
    moves = [] if is_others else offered or legal_moves(state)
    cells_for = board.cells_for if board else lambda _: []
    return Position(
        position=None if is_hidden else hooks.position(state),
        hidden=is_hidden,
        text=hooks.view_text(state, side) if is_hidden else descriptions.picture(state),
        players=list(hooks.player_names(state)),
        turn=None
        if is_over
        else (side + 1) % len(seats)
        if is_others and question.deal
        else state.turn,
        utility=float(multiplayer.lead_of(state.utility(), 0)) if is_over else None,
        even_utility=even_utility(state),
        outcome=adjudication.outcome(state, person_of(question))
        if is_over and not is_judged
        else None,
        moves=[LegalMove(name=hooks.move_name(state, x), cells=cells_for(x)) for x in moves],
        has_more_moves=offered is not None,
        played=list(node.played),
        story=list(node.story),
        can_undo=question.deal is None or not (is_over or node.others),
        board=Drawing(**board.drawing(moves, question.clicks)) if board else None,
    )
