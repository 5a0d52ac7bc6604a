"""Moves as text, such as `8H WINDY`, and why one cannot be played."""

import re
from collections.abc import Iterable

from outply.errors import IllegalMoveError, excerpt, joined
from outply.games.crossword import lexicon, tiles
from outply.games.crossword.evaluation import SIGNS
from outply.games.crossword.position import Position
from outply.games.crossword.tiles import BLANK, CENTRE, DOWN, EXCHANGE, RACK, SIDE, TILES

COLUMNS = SIGNS[1 : SIDE + 1]
_PLACEMENT = re.compile(
    r"(?:(\d\d?)([A-Z])|([A-Z])(\d\d?))[\s.:]*?\s*+([A-Z.()]{1,60})", re.IGNORECASE | re.ASCII
)
_EXCHANGE = re.compile(r"(?:-|(?:exchange|exch|swap)\.?\s)\s*([A-Z?]*)", re.IGNORECASE | re.ASCII)


def letter_of(tile: int) -> str:
    """A blank that stands for a letter is in lower case."""
    return SIGNS[tile % BLANK].lower() if tile > BLANK else SIGNS[tile % BLANK]


def tile_of(letter: str) -> int:
    return SIGNS.index(letter.upper()) + BLANK * (not letter.isupper())


def text_of(row: int) -> str:
    """Of a rack, with its blanks first."""
    return "".join(sorted(map(letter_of, tiles.each_of(row))))


def row_of(given: Iterable[int]) -> int:
    return sum(tile << 6 * place for place, tile in enumerate(given))


def rack_of(text: str) -> int:
    return row_of(sorted(map(tile_of, text.upper())))


def square_name(square: int, *, is_down: bool = True) -> str:
    column, row = COLUMNS[square % SIDE], square // SIDE + 1
    return f"{column}{row}" if is_down else f"{row}{column}"


def word_through(state: Position, laid: dict[int, int], square: int, step: int) -> dict[int, int]:
    """Its squares in order, with their tiles."""
    while laid.get(earlier := tiles.neighbour(square, -step)) or state.tile_at(earlier):
        square = earlier
    word = {}
    while tile := laid.get(square) or state.tile_at(square):
        word[square], square = tile, tiles.neighbour(square, step)
    return word


def move_name(state: Position, move: int, *, has_dots: bool = False) -> str:
    """Dots stand for the tiles that were on the board."""
    if not tiles.is_placement(move):
        row = text_of(move >> TILES)
        return row if move & 255 == tiles.DRAW else f"-{row}" if row else "pass"
    laid = dict(state.laid(move))
    word = word_through(state, laid, move & 255, SIDE if move & DOWN else 1)
    letters = ("." if has_dots and x not in laid else letter_of(word[x]) for x in word)
    return f"{square_name(min(word), is_down=bool(move & DOWN))} {''.join(letters)}"


def parse(state: Position, text: str, *, knows_words: bool = True) -> int:
    """A player's move. A record may have words that the lexicon lacks."""
    try:
        if found := _EXCHANGE.fullmatch("-" if text.strip().lower() == "pass" else text.strip()):
            return exchange(state, found[1].upper())
        if not (found := _PLACEMENT.fullmatch(text.strip())):
            raise IllegalMoveError(
                "write 8H WORD to go across, H8 WORD to go down, -ABC to exchange, or pass"
            )
        row, column = int(found[1] or found[4]) - 1, (found[2] or found[3]).upper()
        if not 0 <= row < SIDE or column not in COLUMNS:
            raise IllegalMoveError(f"the rows are 1 to {SIDE}, and the columns A to {COLUMNS[-1]}")
        step = SIDE if found[3] else 1
        laid = _tiles_laid(
            state, row * SIDE + COLUMNS.index(column), step, found[5], text.islower()
        )
        return placement(state, laid, step, knows_words=knows_words)
    except IllegalMoveError as error:
        raise IllegalMoveError(f"{excerpt(text)} cannot be played: {error}.") from None


def exchange(state: Position, letters: str) -> int:
    _require_held(state, list(map(tile_of, letters)), "as ?")
    if letters and state.in_bag() < RACK:
        raise IllegalMoveError(
            f"an exchange needs {RACK} tiles in the bag, and it has {state.in_bag()}"
        )
    return EXCHANGE | rack_of(letters) << TILES


def _tiles_laid(state: Position, square: int, step: int, word: str, is_lax: bool) -> dict[int, int]:
    """If all of the text is in lower case, a blank is used only where the rack needs one."""
    laid, rack, letters = {}, state.racks[state.due], re.sub("[()]", "", word)
    if tile := state.tile_at(earlier := tiles.neighbour(square, -step)):
        raise IllegalMoveError(
            f"the word must take in the {letter_of(tile)} on {square_name(earlier)}"
        )
    for letter in letters:
        if square < 0:
            raise IllegalMoveError("the word runs off the board")
        if there := state.tile_at(square):
            if letter.upper() not in (".", letter_of(there).upper()):
                raise IllegalMoveError(f"{square_name(square)} has {letter_of(there)} on it")
        elif letter == ".":
            raise IllegalMoveError(f"a dot stands for a tile, and {square_name(square)} has none")
        else:
            tile = tile_of(letter.upper() if is_lax else letter)
            if is_lax and tile not in tiles.each_of(rack) and BLANK in tiles.each_of(rack):
                tile += BLANK
            laid[square], rack = tile, tiles.without_tile(rack, tiles.unplayed(tile))
        square = tiles.neighbour(square, step)
    if state.tile_at(square):
        raise IllegalMoveError(f"the word would go on to {square_name(square)}")
    return laid


def _require_held(state: Position, wanted: list[int], spelling: str) -> None:
    rack = left = state.racks[state.due]
    for tile in map(tiles.unplayed, wanted):
        if tile not in tiles.each_of(left):
            name, more = "blank" if tile == BLANK else letter_of(tile), tile in tiles.each_of(rack)
            advice = f", and a blank is written {spelling}" * (BLANK in tiles.each_of(left))
            raise IllegalMoveError(
                f"the rack {text_of(rack)} has no {'more ' * more}{name}{advice}"
            )
        left = tiles.without_tile(left, tile)


def placement(state: Position, laid: dict[int, int], step: int, *, knows_words: bool = True) -> int:
    """The move that lays these tiles, which lie in one word. Its error is a part of a sentence."""
    if not laid:
        raise IllegalMoveError("it lays no tile")
    _require_held(state, list(laid.values()), "in lower case")
    first = min(laid)
    if len(laid) == 1:
        step = 1 if len(word_through(state, laid, first, 1)) > 1 else SIDE
    runs = [word_through(state, laid, first, step)]
    runs += (word_through(state, laid, square, SIDE + 1 - step) for square in laid)
    if not any(state.board) and CENTRE not in laid:
        raise IllegalMoveError(f"the first word must cover {square_name(CENTRE)}")
    if any(state.board) and all(run.keys() <= laid.keys() for run in runs):
        raise IllegalMoveError("the word must touch a tile that is on the board")
    if not (words := ["".join(map(letter_of, x.values())).upper() for x in runs if len(x) > 1]):
        raise IllegalMoveError("a word has at least two letters")
    unknown = [x for x in words if knows_words and not lexicon.has_word(state.lexicon, x)]
    if unknown := list(dict.fromkeys(unknown)):
        verb = "are" if unknown[1:] else "is"
        raise IllegalMoveError(f"{joined(unknown, 'and')} {verb} not in the word list")
    return first | DOWN * (step == SIDE) | row_of(laid.values()) << TILES
