"""Portable Game Notation, and PDN, its dialect for checkers.

A damaged game is marked, and reading goes on with the next.
"""

import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from outply.errors import excerpt
from outply.game import Game
from outply.games.checkers import Checkers
from outply.games.chess import Chess
from outply.games.go import Go
from outply.records.record import MAX_PLIES, NULL_MOVE, Record, Replay, label

MAX_GAME_LENGTH = 16 << 20
LINES_GLANCED_AT = 30
_SIGN_OF_PDN = re.compile(
    r'\s*(\[GameType|\[FEN\s*"\s*[BWR]\s*:|(1\.+\s*)?\d\d?[-x]\d\d)|\s*1\.+\s*\d\d[-x]\d',
    re.IGNORECASE,
)
_TAG = re.compile(r'\s*+\[\s*+([\w+#=:-]++)\s*+"((?:[^"\\]|\\.?|"(?!\s*+\]))*+)"\s*+\]')
_TOKEN = r"""\s*+(?:
        (?P<result>1-0|0-1|1/2-1/2|1/2|½-½|\*%s)(?![\w/-])
      | (?P<number>\d++(?:\s*+[.…]++|(?=\s|$)%s)|[.…]++)
      | (?P<null>--|Z0|@@@@)(?![\w/-])
      | (?P<mark>\$\d++|[!?]{1,2}|e\.p\.|[-+=/±∓∞\u2a71\u2a72]++(?!\w))
      | (?P<sign>[{;()])
      | (?P<move>%s[^\s{;()$!?]++|\S)
    )"""
_RESULTS = {"1-0": "1-0", "2-0": "1-0", "0-1": "0-1", "0-2": "0-1", "*": "*", "0-0": "*"}
_RESULTS |= dict.fromkeys(("1/2-1/2", "1/2", "½-½", "1-1"), "1/2-1/2")
_NAGS = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
}


class Dialect(NamedTuple):
    name: str
    game: type[Chess | Checkers]
    token: re.Pattern[str]
    variant_tag: str
    variants: re.Pattern[str]
    """The values of that tag which mean this game."""


PGN = Dialect(
    "PGN",
    Chess,
    re.compile(_TOKEN % ("", "", ""), re.VERBOSE),
    "Variant",
    re.compile("|standard|chess|normal|from position"),
)
PDN = Dialect(
    "PDN",
    Checkers,
    re.compile(
        _TOKEN
        % ("|2-0|0-2|1-1|0-0", r"(?!\s*+[-xX]\s*+\d)", r"\d++(?:\s*+[-xX]\s*+\d++)++\*?(?!\w)|"),
        re.VERBOSE,
    ),
    "GameType",
    re.compile(r"|21\b.*"),
)
DIALECTS = {".pgn": PGN, ".pdn": PDN}


def dialect_of(state: Game) -> Dialect | None:
    return next((each for each in DIALECTS.values() if isinstance(state, each.game)), None)


def guess_dialect(lines: Sequence[str]) -> Dialect:
    """By how the first game is written."""
    return PDN if any(map(_SIGN_OF_PDN.match, lines[:LINES_GLANCED_AT])) else PGN


def side_tags(state: Game) -> tuple[str, str]:
    """The tags that name MAX and MIN."""
    return (
        state.player_names
        if isinstance(state, Go)
        else (dialect_of(state) or PGN).game.player_names
    )


def setup_tags(state: Game) -> dict[str, str]:
    is_usual = state.position() == (dialect_of(state) or PGN).game().position()
    return {} if is_usual else {"SetUp": "1", "FEN": state.position()}


def read(lines: Iterable[str], dialect: Dialect = PGN) -> Iterator[Record]:
    reader = _Reader(dialect)
    for number, line in enumerate(lines, 1):
        reader.take(line, number)
        yield from reader.finished
        reader.finished.clear()
    reader.finish()
    yield from reader.finished


class _Reader:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self.finished: list[Record] = []
        self._begin()

    def _begin(self) -> None:
        self._game = Record(0)
        self._length = self._depth = self._opened_on = 0
        self._comment: list[str] | None = None
        self._is_past_tags = self._saw_a_gap = False

    def take(self, line: str, number: int) -> None:
        if line.startswith("%") and self._comment is None:
            return
        self._saw_a_gap |= not line.strip()
        if self._comment is not None and line.startswith('[Event "'):
            self.finish()
        at, line = 0, line.replace("\ufeff", "").replace("\u2013", "-").rstrip("\x1a \t")
        while at < len(line):
            before, at = at, self._take_next(line, at, number)
            self._length += at - before
            if self._length > MAX_GAME_LENGTH:
                self._spoil(number, f"a game is longer than {MAX_GAME_LENGTH >> 20} MiB")

    def _take_next(self, line: str, at: int, number: int) -> int:
        if self._comment is not None:
            end = line.find("}", at)
            if not self._game.damage:
                self._comment.append(line[at:] if end < 0 else line[at:end])
            if end >= 0:
                self._note(comment(" ".join(self._comment)))
                self._comment = None
            return len(line) if end < 0 else end + 1
        if tag := _TAG.match(line, at):
            self._take_tag(tag[1], re.sub(r'\\(["\\])', r"\1", tag[2]), number)
            return tag.end()
        token = self._dialect.token.match(line, at)
        if token is None:
            return len(line)
        text = token[token.lastgroup or 0]
        self._game.line = self._game.line or number
        if text == ";":
            self._note(comment(line[token.end() :]))
            return len(line)
        if text.startswith("["):
            self._spoil(
                number, f'{excerpt(line[at:].strip())} is not a tag, such as [White "Name"]'
            )
            return len(line)
        self._take_token(token.lastgroup, text, number)
        return token.end()

    def _take_tag(self, name: str, value: str, number: int) -> None:
        dialect = self._dialect
        known = (*_ROSTER, "Result", "FEN", "SetUp", dialect.variant_tag)
        name = {each.lower(): each for each in known}.get(name.lower(), name)
        if self._is_past_tags or (self._saw_a_gap and name in self._game.tags):
            self.finish()
        if not self._game.tags:
            self._game.line, self._saw_a_gap = number, False
        if not self._game.damage:
            self._game.tags[name] = value
        if name == dialect.variant_tag and not dialect.variants.fullmatch(value.strip().lower()):
            game = "standard chess" if dialect is PGN else "English checkers, which is 21"
            self._spoil(number, f"the variant {excerpt(value)} is not {game}")

    def _take_token(self, kind: str | None, text: str, number: int) -> None:
        game = self._game
        if text == "{":
            self._comment, self._opened_on = [], self._opened_on if self._depth else number
            return
        self._is_past_tags = True
        if text == ")" and not self._depth:
            self._spoil(number, "a ) closes no variation")
        elif kind == "sign":
            self._opened_on = self._opened_on if self._depth else number
            self._depth += 1 if text == "(" else -1
            self._note(text)
        elif kind == "mark":
            self._note(_NAGS.get(text, text if text[0] == "$" else ""))
        elif self._depth:
            self._note(text)
        elif kind == "result":
            game.result = _RESULTS[text]
            self.finish()
        elif len(game.moves) == MAX_PLIES:
            self._spoil(number, f"a game has more than {MAX_PLIES:,} plies")
        elif kind != "number":
            game.moves.append(NULL_MOVE if kind == "null" else text)
            game.move_lines.append(number)

    def _note(self, text: str) -> None:
        if text and not self._game.damage:
            self._game.notes.setdefault(len(self._game.moves), []).append(text)

    def _spoil(self, number: int, problem: str) -> None:
        self._game.damage = self._game.damage or f"line {number}: {problem}."

    def finish(self) -> None:
        game = self._game
        if self._depth or self._comment is not None:
            self._spoil(self._opened_on, f"a {'(' if self._depth else '{'} is never closed")
        if game.result == "*":
            game.result = _RESULTS.get(game.tags.get("Result", "").strip(), "*")
        game.position = game.tags.get("FEN")
        if game.tags or game.moves or game.damage:
            self.finished.append(game)
        self._begin()


def comment(text: str) -> str:
    return "{ " + " ".join(text.replace("}", ")").split()) + " }"


def comments(record: Record) -> dict[int, str]:
    """Those of the main line, by the number of moves before them."""
    found = {}
    for ply, notes in record.notes.items():
        depths = itertools.accumulate((note == "(") - (note == ")") for note in notes)
        own = (note for note, depth in zip(notes, depths, strict=True) if not depth)
        if text := " ".join(note[2:-2] for note in own if note.startswith("{")):
            found[ply] = text
    return found


def write(
    tags: Mapping[str, str], game: Replay, notes: Mapping[int, Sequence[str]], result: str
) -> str:
    """One game, and the blank line after it."""
    if dialect_of(game.states[0]) is PDN:
        tags = {**tags, "GameType": "21"}
    header = [
        f'[{name} "{_escaped(value)}"]'
        for name, value in (_ROSTER | {"Result": ""} | dict(tags) | {"Result": result}).items()
    ]
    words = list(notes.get(0, ()))
    for ply, name in enumerate(game.names):
        state = game.states[ply]
        is_numbered = not state.turn or not ply or notes.get(ply)
        words += [label(state, ply), name] if is_numbered else [name]
        words += notes.get(ply + 1, ())
    text = textwrap.wrap(
        " ".join([*words, result]), 79, break_long_words=False, break_on_hyphens=False
    )
    # Readers take a line that starts with one of these for something else.
    lines = [" " * line.startswith(("%", "[Event")) + line for line in text]
    return "\n".join([*header, "", *lines, "", ""])


def _escaped(value: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", re.sub(r"[\x00-\x1f]", " ", value))
