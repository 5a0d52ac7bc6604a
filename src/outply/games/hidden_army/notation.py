"""Positions and moves as text, and why a move cannot be made."""

import re

from outply.errors import IllegalMoveError, PositionError, excerpt
from outply.games.hidden_army import pieces
from outply.games.hidden_army.pieces import (
    DRAFT,
    FLAG,
    HOME,
    LAKE,
    LAKES,
    MOVED,
    RANK,
    RANK_NAMES,
    RANKS,
    READY,
    RED,
    SHOWN,
    SIDE,
    SQUARES,
    SWAP,
)
from outply.games.hidden_army.rules import BATTLE, DRAFTS, LONGEST_CHASE, MOST_CHANGES, Rules

COLUMNS, LETTERS = "abcdefghij", "FYSNELCJOGMB"
_SQUARE = r"([a-j])(10|[1-9])"
_STEP = re.compile(rf"(swap)?\s*{_SQUARE}\s*[-x ]?\s*{_SQUARE}")
_CELL = re.compile(r"(10|[1-9])|([A-Za-z])('?)(!?)|(.)")
_FIELDS = re.compile(
    r"(\S+)(?:\s+([rb])(?:\s+setup\s+(\d\d?)|\s+(\d{1,7})(?:\s+(\S*)/(\S*)(?:\s+([\d,]*)/([\d,]*))?)?)?)?",
    re.IGNORECASE | re.ASCII,
)


def square_name(square: int) -> str:
    return f"{COLUMNS[square % SIDE]}{square // SIDE + 1}"


def move_name(move: int) -> str:
    if move & (DRAFT | READY):
        return "ready" if move == READY else f"draft {move - DRAFT + 1}"
    one, other = square_name(move >> 7 & 127), square_name(move & 127)
    return f"swap {one} {other}" if move & SWAP else f"{one}-{other}"


def _squares(found: re.Match[str]) -> tuple[int, int]:
    one, other = (COLUMNS.index(found[x]) + SIDE * (int(found[x + 1]) - 1) for x in (2, 4))
    return one, other


def parse(state: Rules, text: str) -> int:
    said = " ".join(text.lower().split())
    found = _STEP.fullmatch(said)
    if state.is_over():
        problem = "the game is over"
    elif state.changes != BATTLE:
        if said == "ready":
            return READY
        if number := re.fullmatch(r"draft ?(\d{0,3})", said):
            move = DRAFT + min(int(number[1] or 1) - 1, DRAFTS) % (DRAFTS + 1)
        else:
            move = SWAP | min(_squares(found)) << 7 | max(_squares(found)) if found else 0
        if move in state.moves():
            return move
        problem = f"write ready, draft 1 to draft {DRAFTS}, or swap and two squares"
        if found and max(pieces.own_square(x, state.turn) for x in _squares(found)) >= pieces.HOME:
            problem = f"your army stands in the rows {('1 to 4', '7 to 10')[state.turn]}"
        elif found:
            problem = "both squares hold the same, so nothing would change"
        if state.changes == MOST_CHANGES:
            problem = f"a set-up may be changed {MOST_CHANGES} times, so write ready"
    elif not found or found[1]:
        problem = "write two squares, as in a4-a5"
    elif not (problem := _objection(state, *_squares(found))):
        return _squares(found)[0] << 7 | _squares(found)[1]
    raise IllegalMoveError(f"{excerpt(text)} cannot be played: {problem}.")


def _objection(state: Rules, start: int, end: int) -> str:
    board, own, length = state.board, RED << state.turn, pieces.distance(start, end)
    if board[start] & LAKE != own:
        return f"{square_name(start)} has none of your pieces"
    name = RANK_NAMES[board[start] & RANK]
    if not pieces.is_mobile(board[start]):
        return f"a {name} never moves"
    if not length or (start // SIDE != end // SIDE and start % SIDE != end % SIDE):
        return "a piece moves along a row or a column"
    if length > 1 and name != "scout":
        return f"a {name} moves one square, and only a scout goes further"
    for square in range(start, end, step := (end - start) // length):
        there = square + step
        if board[there] & own or (board[there] and there != end):
            what = (
                "a lake" if board[there] == LAKE else "in the way" if there != end else "your own"
            )
            return f"{square_name(there)} is {what}"
    if state.shuttles(start, end):
        return (
            "by the two-squares rule, a piece may not go to and fro more than three times running"
        )
    if state.repeats(start, end):
        return "by the chasing rule, a chaser may not bring a position back"
    return ""


def position_text(state: Rules) -> str:
    def text_of(cell: int) -> str:
        if cell in (0, LAKE):
            return "."
        letter = LETTERS[cell & RANK] if cell & RED else LETTERS[cell & RANK].lower()
        return letter + "'" * bool(cell & MOVED) + "!" * bool(cell & SHOWN)

    rows = ("".join(map(text_of, state.board[at : at + SIDE])) for at in range(90, -1, -SIDE))
    words = [re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows)), "rb"[state.turn]]
    if state.changes != BATTLE:
        return " ".join([*words, "setup", str(state.changes)])
    moves = (",".join(map(move_name, filter(None, state.recent[x : x + 3]))) for x in (0, 3))
    words += [str(state.quiet), "/".join(moves)] * any([state.quiet, *state.recent])
    chases = (",".join(map(str, chase_of(state, player))) for player in range(2))
    return " ".join(words + ["/".join(chases)] * any(state.chased))


def chase_of(state: Rules, player: int) -> list[int]:
    count = state.chased[player]
    places = range(max(count - LONGEST_CHASE, 0), count)
    return [state.chases[LONGEST_CHASE * player + at % LONGEST_CHASE] for at in places]


def read_position(state: Rules, text: str, army: tuple[int, ...]) -> None:
    """Into a first state."""
    if not (found := _FIELDS.fullmatch(text.strip())):
        raise PositionError(
            f"A position is the rows from 10 to 1 with / between them, and then r or b. "
            f"This is {excerpt(text)}."
        )
    rows = found[1].split("/")
    if len(rows) != SIDE:
        raise PositionError(f"The position has {len(rows)} rows, and not {SIDE}.")
    state.board = [cell for at, row in enumerate(rows[::-1]) for cell in _read_row(row, at)]
    state.turn, state.quiet = int(found[2] in ("b", "B")), int(found[4] or 0)
    state.changes = BATTLE if found[3] is None else min(int(found[3]), MOST_CHANGES)
    for player in range(2):
        names = list(filter(None, (found[5 + player] or "").lower().split(",")))
        steps = [step for step in map(_STEP.fullmatch, names) if step]
        if len(steps) != len(names) or len(names) > 3:
            raise PositionError(f"{excerpt(found[5 + player])} is not a side's last three moves.")
        for back, (start, end) in enumerate(map(_squares, steps)):
            state.recent[3 * player + back] = start << 7 | end
        keys = [int(x[:19]) % (1 << 62) for x in (found[7 + player] or "").split(",") if x]
        state.chased[player] = len(keys := keys[-LONGEST_CHASE:])
        state.chases[LONGEST_CHASE * player : LONGEST_CHASE * player + len(keys)] = keys
    state.memories = [0, 0]
    state.take_stock()
    _require_armies(state, army)


def _read_row(text: str, row: int) -> list[int]:
    cells: list[int] = []
    for found in _CELL.finditer(text[:100]):
        if found[1] or found[5] in (".", "~"):
            cells += [0] * int(found[1] or 1)
        elif found[5] or found[2].upper() not in LETTERS:
            raise PositionError(f"Row {row + 1} has {found[0]!r}, and the pieces are {LETTERS}.")
        else:
            cell = LETTERS.index(found[2].upper()) | RED << found[2].islower()
            cells.append(cell | MOVED * bool(found[3]) | SHOWN * bool(found[4]))
            if found[3] and not pieces.is_mobile(cell):
                raise PositionError(
                    f"Row {row + 1} has a {RANK_NAMES[cell & RANK]} that has moved."
                )
    if len(cells) != SIDE:
        raise PositionError(f"Row {row + 1} is {excerpt(text)}, which is not {SIDE} squares.")
    for square in LAKES:
        if square // SIDE == row and cells[square % SIDE]:
            raise PositionError(f"There is a piece on {square_name(square)}, which is a lake.")
    return [LAKE if SIDE * row + at in LAKES else cell for at, cell in enumerate(cells)]


def _require_armies(state: Rules, army: tuple[int, ...]) -> None:
    for at, count in enumerate(state.alive):
        side, rank = ("Red", "Blue")[at // RANKS], at % RANKS
        if count > army[rank] or (count < army[rank] and state.changes != BATTLE):
            raise PositionError(
                f"{side} has {count} of the rank {RANK_NAMES[rank]}, and its army has {army[rank]}."
            )
    if not state.alive[FLAG] + state.alive[RANKS + FLAG]:
        raise PositionError("Neither side has a flag.")
    for square, cell in enumerate(state.board if state.changes != BATTLE else ()):
        home = RED if square < HOME else RED << 1 if square >= SQUARES - HOME else LAKE
        if cell and cell & ~RANK != home:
            raise PositionError(f"The piece on {square_name(square)} cannot be so in a set-up.")
