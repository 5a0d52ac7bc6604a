"""Boards as shapes, with cells to click. The page draws any of them in the same way."""

from typing import Any

from outply import games
from outply.core.game import Game, defines, has_secrets
from outply.web.boards import backgammon, battleship, grids, pieces, tabletop
from outply.web.boards.board import Board
from outply.web.replay import Place

_BUILT_IN: dict[str, type[Board[Any]]] = {
    "nim": tabletop.NimBoard,
    "connect4": grids.ConnectFourBoard,
    "chess": pieces.ChessBoard,
    "checkers": pieces.CheckersBoard,
    "go": grids.GoBoard,
    "pig": tabletop.PigBoard,
    "backgammon": backgammon.BackgammonBoard,
    "kuhn": tabletop.PokerBoard,
    "leduc": tabletop.PokerBoard,
    "liars_dice": tabletop.DiceBoard,
    "battleship": battleship.BattleshipBoard,
    "matrix": tabletop.MatrixBoard,
}


def board_for(state: Game, side: int, place: Place) -> Board[Any] | None:
    """A subclass may have other rules, and so other secrets. A grid would show them."""
    kinds = (kind for name, kind in _BUILT_IN.items() if _is_shown_as(state, name))
    kind = next(kinds, None)
    if defines(type(state), "grid") and not has_secrets(state):
        kind = grids.GridBoard
    board = None if kind is None else kind(state, side, place)
    return board if board is not None and board.fits() else None


def _is_shown_as(state: Game, name: str) -> bool:
    game = games.game_class(name)
    return type(state) is game or (isinstance(state, game) and not has_secrets(state))
