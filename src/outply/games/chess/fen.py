"""FEN, in and out."""

import re

from outply.core.history import History
from outply.errors import PositionError, excerpt
from outply.games.chess.geometry import KING, LAST_RANKS, NOTHING, PAWN, ROOK, forward
from outply.games.chess.moves import attackers, king_of, passant_takers
from outply.games.chess.rules import Rules

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
LETTERS = "PNBRQKpnbrqk"
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]
_PARTS = "the pieces, w or b, the castling rights, the en passant square, and two counters"


def letter_at(state: Rules, square: int) -> str:
    """A full stop for an empty square."""
    kind = state.kind_at(square)
    return "." if kind == NOTHING else LETTERS[kind + 6 * (state.sides[1] >> square & 1)]


def write(state: Rules) -> str:
    rows = ("".join(letter_at(state, 8 * rank + file) for file in range(8)) for rank in range(8))
    board = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(reversed(list(rows))))
    rooks = (square for side in (0, 56) for square in range(side + 7, side - 1, -1))
    rights = "".join(_right(state, rook) for rook in rooks if state.castling >> rook & 1)
    passant = SQUARES[state.passant] if state.passant else "-"
    counters = f"{state.quiet_plies} {state.move_number}"
    return f"{board} {'wb'[state.turn]} {rights or '-'} {passant} {counters}"


def _right(state: Rules, rook: int) -> str:
    """K or Q for the outermost rook, and else its file, as X-FEN has it."""
    side = rook // 56
    wing = "K" if rook > king_of(state, side) else "Q"
    letter = wing if _rooks_named(state, side, wing)[0] == rook else SQUARES[rook][0].upper()
    return letter.lower() if side else letter


def _rooks_named(state: Rules, side: int, letter: str) -> list[int]:
    """Those on the king's home rank that a castling right may mean, the outermost first."""
    king, corner = king_of(state, side), 56 * side
    wings = {"K": range(corner + 7, king, -1), "Q": range(corner, king)}
    squares = wings[letter] if letter in wings else [corner + "ABCDEFGH".index(letter)]
    rooks = state.pieces[ROOK] & state.sides[side]
    return [square for square in squares if king >> 3 == 7 * side and rooks >> square & 1]


def is_chess960(text: str) -> bool:
    """Whether a FEN needs it: its rights name files, or it starts with a king or rook moved."""
    board, _, rights, *_ = *text.split(), "", "", ""
    is_start = re.fullmatch("[rnbqk]{8}/p{8}/8/8/8/8/P{8}/[RNBQK]{8}", board)
    is_shuffled = is_start and rights == "KQkq" and not re.fullmatch("r...k..r/.*/R...K..R", board)
    return bool(is_shuffled or re.fullmatch("[KQkq]*+[A-Ha-h][KQkqA-Ha-h]*+", rights))


def read(state: Rules, text: str) -> None:
    """Give a state every field. Parts may be left off the end."""
    parts = START.split() if text.strip().lower() in ("startpos", "start") else text.split()
    try:
        if not 1 <= len(parts) <= 6:
            raise ValueError(f"It has {len(parts)} parts. They are {_PARTS}")
        parts += ["w", "-", "-", "0", "1"][len(parts) - 1 :]
        _read_pieces(state, parts[0])
        _read_turn(state, parts[1])
        _read_castling(state, parts[2])
        _read_passant(state, parts[3].lower())
        for counter in parts[4:]:
            if not re.fullmatch("[0-9]{1,6}", counter):
                raise ValueError(
                    f"A counter is a whole number of up to six digits, not {excerpt(counter)}"
                )
    except ValueError as error:
        raise PositionError(f"Cannot use the FEN {excerpt(text, 100)}. {error}.") from None
    state.quiet_plies, state.move_number = int(parts[4]), max(int(parts[5]), 1)
    state.seen, state.repeats, state.seen_twice = History(), 0, 0


def _read_pieces(state: Rules, board: str) -> None:
    state.pieces, state.sides, state.placement = [0] * 6, [0, 0], 0
    rows = board.split("/")
    if len(rows) != 8:
        raise ValueError(f"A board has 8 ranks, with / between them, and this has {len(rows)}")
    for rank, row in enumerate(reversed(rows)):
        if odd := re.search(f"[^{LETTERS}1-8]", row):
            raise ValueError(f"Rank {rank + 1} has {odd[0]!r}, which is no piece and no gap")
        cells = re.sub("[1-8]", lambda gap: "." * int(gap[0]), row)
        if len(cells) != 8:
            raise ValueError(f"Rank {rank + 1} has {len(cells)} squares")
        for file, letter in enumerate(cells):
            if letter != ".":
                state.toggle(*divmod(LETTERS.index(letter), 6), 8 * rank + file)
    for name, own in zip(state.player_names, state.sides, strict=True):
        if (kings := (own & state.pieces[KING]).bit_count()) != 1:
            raise ValueError(f"{name} has {kings} kings" if kings else f"{name} has no king")
        if stranded := own & state.pieces[PAWN] & LAST_RANKS:
            square = SQUARES[stranded.bit_length() - 1]
            raise ValueError(
                f"{name} has a pawn on {square}, and none can be on a first or last rank"
            )
        if (pawns := (own & state.pieces[PAWN]).bit_count()) > 8 or own.bit_count() > 16:
            count = f"{pawns} pawns" if pawns > 8 else f"{own.bit_count()} men"
            raise ValueError(f"{name} has {count}")


def _read_turn(state: Rules, letter: str) -> None:
    if letter.lower() not in ("w", "b"):
        raise ValueError(f"The side to move is w or b, not {excerpt(letter)}")
    side = state.turn = int(letter.lower() == "b")
    occupied, names = state.sides[0] | state.sides[1], state.player_names
    if attackers(state, king_of(state, 1 - side), side, occupied):
        raise ValueError(f"{names[1 - side]} is in check, but it is {names[side]}'s move")
    state.checkers = attackers(state, king_of(state, side), 1 - side, occupied)


def _read_castling(state: Rules, rights: str) -> None:
    state.castling = 0
    for letter in "" if rights == "-" else rights:
        if letter not in "KQkq" + "ABCDEFGHabcdefgh" * state.chess960:
            raise ValueError(f"Castling rights are any of KQkq, or -, not {excerpt(rights)}")
        side = int(letter.islower())
        rooks, name = _rooks_named(state, side, letter.upper()), state.player_names[side]
        home, corner = 4 + 56 * side, 56 * side + 7 * (letter in "Kk")
        if not state.chess960 and (king_of(state, side) != home or corner not in rooks):
            raise ValueError(
                f"The right {letter} needs {name}'s king on {SQUARES[home]} and a rook on "
                f"{SQUARES[corner]}" + ", or else the parameter chess960" * bool(rooks)
            )
        if not rooks:
            raise ValueError(f"The right {letter} needs {name}'s king and rook on their first rank")
        state.castling |= 1 << rooks[0]


def _read_passant(state: Rules, name: str) -> None:
    """It is kept only if a pawn can take, since only then does it tell two positions apart."""
    state.passant = 0
    if name == "-":
        return
    side = state.turn
    if name not in SQUARES or name[1] != "63"[side]:
        raise ValueError(f"The en passant square is - or on rank {'63'[side]}, not {excerpt(name)}")
    bit = 1 << SQUARES.index(name)
    has_pawn = forward(bit, 1 - side) & state.pieces[PAWN] & state.sides[1 - side]
    if not has_pawn or (bit | forward(bit, side)) & (state.sides[0] | state.sides[1]):
        raise ValueError(f"No pawn can just have passed over {name}")
    if passant_takers(state, SQUARES.index(name)):
        state.passant = SQUARES.index(name)
