"""Moves in standard algebraic notation (SAN), and as UCI writes them."""

import re
from typing import TypeVar

from outply.errors import IllegalMoveError, excerpt
from outply.games.chess.fen import LETTERS, SQUARES
from outply.games.chess.geometry import PAWN
from outply.games.chess.moves import (
    can_move,
    castling_way,
    origin_of,
    piece_of,
    promotion_of,
    target_of,
)
from outply.games.chess.rules import Rules

R = TypeVar("R", bound=Rules)

_MOVE = re.compile(r"([PNBRQKnrqk]?)([a-h]?)([1-8]?)[-x:]?([a-h][1-8])(?:[=/(]?([NBRQnbrq])\)?)?")
_MARKS = re.compile(r"\s*(?:e\.?p\.?)?[+#!?]*$")
_FIGURINES = str.maketrans("♙♘♗♖♕♔♟♞♝♜♛♚×\u2013", "PNBRQKPNBRQKx-")
_CASTLINGS = {"oo": 1, "ooo": -1}
_LONGEST = 20


def uci(move: int) -> str:
    promotion = LETTERS[promotion_of(move)].lower() if promotion_of(move) else ""
    return SQUARES[origin_of(move)] + SQUARES[target_of(move)] + promotion


def after_null(state: R) -> R:
    """The position after a null move, which records and GUIs hold though the rules have none."""
    if state.checkers:
        raise IllegalMoveError("A player who is in check cannot pass.")
    later = state.copy()
    later.forget_the_past()
    later.quiet_plies = state.quiet_plies + 1
    later.hand_over()
    return later


def san(state: Rules, move: int) -> str:
    later = state.copy()
    later.play(move)
    return _bare_name(state, move) + ("" if not later.checkers else "+" if can_move(later) else "#")


def _bare_name(state: Rules, move: int) -> str:
    kind, origin, target = piece_of(move), SQUARES[origin_of(move)], SQUARES[target_of(move)]
    if way := castling_way(move):
        return "O-O" if way > 0 else "O-O-O"
    if kind == PAWN:
        promotion = f"={LETTERS[promotion_of(move)]}" if promotion_of(move) else ""
        return ("" if origin[0] == target[0] else f"{origin[0]}x") + target + promotion
    rivals = [
        SQUARES[origin_of(other)]
        for other in state.moves()
        if other != move and (piece_of(other), target_of(other)) == (kind, target_of(move))
    ]
    # As little of the origin as no rival shares: nothing, its file, its rank, or both.
    parts = ("", origin[0], origin[1], origin)
    which = next(part for part in parts if not any(part in rival for rival in rivals))
    takes = "x" * (state.sides[1 - state.turn] >> target_of(move) & 1)
    return LETTERS[kind] + which + takes + target


def parse(state: Rules, text: str) -> int:
    """SAN, UCI or the long form, with or without marks. Letter case counts only where it must."""
    legal = state.moves()
    word = _MARKS.sub("", text.strip()[: _LONGEST + 1].translate(_FIGURINES))
    readings = (word, word[:1] + word[1:].lower(), word.lower(), word.capitalize())
    for reading in readings if len(text.strip()) <= _LONGEST else ():
        found = _matches(reading, legal)
        if len(found) == 1:
            return found[0]
        if found:
            options = " or ".join(san(state, move) for move in found)
            raise IllegalMoveError(f"{excerpt(text)} could mean {options}.")
    if not legal:
        raise IllegalMoveError(f"{excerpt(text)} cannot be played: the game is over.")
    names = " ".join(sorted(san(state, move) for move in legal))
    check = ", where the king is in check" if state.checkers else ""
    raise IllegalMoveError(f"{excerpt(text)} is not a legal move here{check}. Legal moves: {names}")


def _matches(word: str, legal: list[int]) -> list[int]:
    if way := _CASTLINGS.get(word.lower().replace("0", "o").replace("-", "")):
        return [move for move in legal if castling_way(move) == way]
    parts = _MOVE.fullmatch(word)
    if parts is None:
        return []
    letter, file, rank, target, promotion = parts.groups()
    kind = LETTERS.index(letter.upper()) if letter else None if file and rank else PAWN
    if kind == PAWN and not file:
        file = target[0]
    return [
        move
        for move in legal
        if SQUARES[target_of(move)] == target
        and kind in (None, piece_of(move))
        and file + rank in SQUARES[origin_of(move)]
        and (not promotion or promotion_of(move) == LETTERS.index(promotion.upper()))
    ]
