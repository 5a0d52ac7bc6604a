"""Positions in CGP: the board, the racks, the scores, the scoreless turns, and any operations.

The player to move comes first. A rack may be short, and the rest of its tiles are then unknown.
"""

import re

from outply.core.game import CHANCE
from outply.errors import PositionError, excerpt
from outply.games.crossword import notation, tiles
from outply.games.crossword.evaluation import SIGNS
from outply.games.crossword.position import MOST_SCORELESS, Position
from outply.games.crossword.tiles import COUNTS, LETTER, RACK, SIDE, SQUARES
from outply.games.dealt import mixed

_FIELDS = re.compile(
    r"(?:cgp\s+)?(\S+)\s+([A-Z?]*)/([A-Z?]*)(?:\s+(-?\d{1,5})/(-?\d{1,5})(?:\s+(\d))?)?(\s[^\0]*)?",
    re.IGNORECASE | re.ASCII,
)
_OWN = {"seat": "[12]", "owed": "[0-7]/[0-7]", "aside": "[A-Z?]{1,7}", "drawing": "", "over": ""}
"""The operations that tell what CGP has no field for."""


def write(state: Position) -> str:
    cells = "".join(notation.letter_of(x) if x else "." for x in map(state.tile_at, range(SQUARES)))
    rows = "/".join(cells[at : at + SIDE] for at in range(0, SQUARES, SIDE))
    board, order = re.sub(r"\.+", lambda gap: str(len(gap[0])), rows), (state.due, 1 - state.due)
    racks = "/".join(notation.text_of(state.racks[x]) for x in order)
    scores, owed = ("/".join(str(each[x]) for x in order) for each in (state.scores, state.owed))
    operations = ["seat 2"] * state.due + [f"owed {owed}"] * (state.owed != _usual_owed(state))
    operations += [f"aside {notation.text_of(state.aside)}"] * bool(state.aside)
    operations += ["drawing"] * (state.turn == CHANCE and bool(state.racks[state.due]))
    operations += ["over"] * state.has_ended
    return " ".join([board, racks, scores, str(state.scoreless), *(f"{x};" for x in operations)])


def _usual_owed(state: Position) -> list[int]:
    """Racks are full while there are tiles. If there are too few, the mover's is taken as it is."""
    mine, theirs = (RACK - tiles.size_of(state.racks[x]) for x in (state.due, 1 - state.due))
    theirs = min(theirs, state.pooled)
    mine = min(mine, state.pooled - theirs)
    return [theirs, mine] if state.due else [mine, theirs]


def read(state: Position, text: str) -> None:
    """Into a first state."""
    if not (found := _FIELDS.fullmatch(text.strip().strip('"'))):
        raise PositionError(
            f"A position is CGP: the board, the racks, the scores and the scoreless turns, as in "
            f"{'/'.join(['15'] * SIDE)} DINNVWY/ 0/0 0. This is {excerpt(text)}."
        )
    given = _operations(found[7] or "")
    state.due, state.scoreless = int(given.get("seat", 1)) - 1, int(found[6] or 0)
    state.has_ended, state.aside = "over" in given, notation.rack_of(given.get("aside", ""))
    used = [*_read_board(state, found[1]), *tiles.each_of(state.aside)]
    for place, player in enumerate((state.due, 1 - state.due)):
        if len(letters := found[2 + place]) > RACK:
            raise PositionError(f"The rack {excerpt(letters)} has more than {RACK} tiles.")
        state.racks[player], state.scores[player] = (
            notation.rack_of(letters),
            int(found[4 + place] or 0),
        )
        used += tiles.each_of(state.racks[player])
    for letter in (tiles.unplayed(tile) & LETTER for tile in used):
        state.pool[letter] -= 1
        if state.pool[letter] < 0:
            name = SIGNS[letter] if letter else "a blank"
            raise PositionError(
                f"The position has {name} too often. The set has {COUNTS[letter]} of that tile."
            )
    state.pooled = sum(state.pool)
    state.owed = _usual_owed(state)
    if "owed" in given:
        state.owed = list(map(int, given["owed"].split("/")))[:: -1 if state.due else 1]
    sizes = [tiles.size_of(state.racks[x]) + state.owed[x] for x in range(2)]
    if state.in_bag() < 0 or max(sizes) > RACK or state.scoreless > MOST_SCORELESS:
        raise PositionError(
            "The position owes more tiles, or has more scoreless turns, than can be."
        )
    is_drawing = any(state.owed) and ("drawing" in given or not state.racks[state.due])
    state.has_ended |= not all(sizes) or (state.scoreless == MOST_SCORELESS and not is_drawing)
    if not is_drawing or state.has_ended:
        state.go_on()
    for number in (*state.board, state.scoreless, *sizes):
        state.memories = [mixed(state.memories[0], number)] * 2


def _operations(text: str) -> dict[str, str]:
    """Those of other programs, such as `lex`, are passed over."""
    given = {x[0].lower(): " ".join(x[1:]) for x in map(str.split, text.split(";")) if x}
    for name, value in given.items():
        if not name[0].isalpha() or not re.fullmatch(_OWN.get(name, ".*"), value):
            raise PositionError(f"The position cannot go on with {excerpt(f'{name} {value}')}.")
    return given


def _read_board(state: Position, text: str) -> list[int]:
    rows, used = text.split("/"), []
    if len(rows) != SIDE:
        raise PositionError(f"The board has {len(rows)} rows, and not {SIDE}.")
    for number, row in enumerate(rows):
        cells = re.sub(r"\d\d?", lambda gap: "." * int(gap[0]), row[:100])
        if not re.fullmatch(f"[A-Za-z.]{{{SIDE}}}", cells):
            raise PositionError(
                f"Row {number + 1} of the board is {excerpt(row)}. Its letters and numbers must "
                f"add up to {SIDE} squares."
            )
        for square, letter in enumerate(cells, number * SIDE):
            if letter != ".":
                used.append(notation.tile_of(letter))
                state.put(square, used[-1])
    return used
