"""The syntax of Portable Game Notation, and of its dialect Portable Draughts Notation.

A damaged game is marked, and reading goes on with the next.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from outply.errors import excerpt
from outply.formats import movetext
from outply.formats.record import MAX_PLIES, NULL_MOVE, RESULTS, Record

MAX_GAME_LENGTH = 16 << 20
OPENING_LINES = 30
_SIGN_OF_PDN = re.compile(
    r'\s*(\[GameType|\[FEN\s*"\s*[BWR]\s*:|(1\.+\s*)?\d\d?[-x]\d\d)|\s*1\.+\s*\d\d[-x]\d',
    re.IGNORECASE,
)
_NO_TITLE = re.compile(r'^[\[{;]|^1\s*\.|"\s*\]')
"""A comment, a first move or a tag, even a broken one."""
_BOTH_LOSE = "0-0"
_WIDTH = 79
_ROSTER = dict.fromkeys(("Event", "Site", "Date", "Round", "White", "Black"), "?")
_ROSTER["Date"] = "????.??.??"


class Dialect(NamedTuple):
    token: re.Pattern[str]
    results: Mapping[str, str]
    variant_tag: str
    variants: re.Pattern[str]
    """The values of that tag which mean this game."""
    subject: str
    """What an error calls that game."""
    suffixes: Mapping[int, str] = {}
    """The marks that are written on the end of a move, and not by their numbers."""


def guess_dialect(lines: Sequence[str]) -> str:
    """Its name, by how the first game is written."""
    return "PDN" if any(map(_SIGN_OF_PDN.match, lines[:OPENING_LINES])) else "PGN"


def read(lines: Iterable[str], dialect: Dialect) -> Iterator[Record]:
    reader = _Reader(dialect)
    for number, line in enumerate(_without_title(iter(lines), dialect), 1):
        reader.take(line, number)
        yield from reader.finished
        reader.finished.clear()
    reader.finish()
    reader.release()
    yield from reader.finished


def _without_title(lines: Iterator[str], dialect: Dialect) -> Iterator[str]:
    """Prose above the first game's tags becomes blank lines, which keeps the rest in place."""
    above: list[str] = []
    for line in itertools.islice(lines, OPENING_LINES):
        text = line.lstrip("\ufeff \t")
        if movetext.TAG.match(text):
            return itertools.chain([" " * len(each) for each in above], [line], lines)
        above.append(line)
        tokens = dialect.token.finditer(text.translate(movetext.SPELLING).lower())
        first = next((x.lastgroup for x in tokens if x.lastgroup in ("move", "null", "word")), None)
        if first in ("move", "null") or _NO_TITLE.search(text):
            break
    return itertools.chain(above, lines)


class _Reader:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self.finished: list[Record] = []
        self._line_end = self._offset = 0
        self._ended: Record | None = None
        """The last game, while the comments that follow its result may still come."""
        self._begin()

    def _begin(self) -> None:
        self._game = Record(0)
        self._length = self._depth = self._opened_on = 0
        self._comment: list[str] | None = None
        self._is_past_tags = self._saw_a_gap = self._may_have_ended = False
        self._is_after_gap = False
        """Whether a blank line has come since the last token."""
        self._last_kind: str | None = None

    def take(self, line: str, number: int) -> None:
        line_start, self._line_end = self._line_end, self._line_end + len(line) + 1
        if line.startswith("%") and self._comment is None:
            return
        if not line.strip() and self._comment is None:
            self._saw_a_gap = self._is_after_gap = True
            self._hand_back_notes()
        if self._comment is not None and line.startswith('[Event "'):
            self.finish()
        at, line = 0, line.replace("\ufeff", "").rstrip("\x1a \t")
        plain = line.translate(movetext.SPELLING)
        while at < len(line):
            self._offset = line_start + at
            before, at = at, self._take_next(line, plain, at, number)
            self._length += at - before
            if self._length > MAX_GAME_LENGTH:
                self._mark_damaged(number, f"a game is longer than {MAX_GAME_LENGTH >> 20} MiB")

    def _take_next(self, line: str, plain: str, at: int, number: int) -> int:
        if self._comment is not None:
            end = line.find("}", at)
            if not self._game.damage:
                self._comment.append(line[at:] if end < 0 else line[at:end])
            if end >= 0:
                self._note(comment("\n".join(self._comment)))
                self._comment = None
            return len(line) if end < 0 else end + 1
        if tag := movetext.TAG.match(line, at):
            self._take_tag(tag[1], re.sub(r'\\(["\\])', r"\1", tag[2]), number)
            return tag.end()
        token = self._dialect.token.match(plain, at)
        if token is None:
            return len(line)
        text = token[token.lastgroup or 0]
        if not self._game.line:
            self._start_here(number)
        if token.lastgroup == "remark":
            self._note(comment(line[token.end() :]))
            return len(line)
        if text.startswith("["):
            tag_text = excerpt(line[at:].strip())
            self._mark_damaged(number, f'{tag_text} is not a tag, such as [White "Name"]')
            return len(line)
        self._take_token(token.lastgroup, text, number)
        return token.end()

    def _start_here(self, number: int) -> None:
        self._game.line, self._game.offset = number, self._offset

    def _take_tag(self, name: str, value: str, number: int) -> None:
        dialect = self._dialect
        known = (*_ROSTER, "Result", "FEN", "SetUp", dialect.variant_tag)
        name = {each.lower(): each for each in known}.get(name.lower(), name)
        if self._is_past_tags or (self._saw_a_gap and name in self._game.tags):
            self.finish()
        self.release()
        if not self._game.tags:
            self._start_here(number)
            self._saw_a_gap = False
        if not self._game.damage and (name != "FEN" or value.strip(" ?-")):
            if name in self._game.tags:
                self._game.overridden.setdefault(name, []).append(self._game.tags[name])
            self._game.tags[name] = value
        if name == dialect.variant_tag and not dialect.variants.fullmatch(value.strip().lower()):
            self._mark_damaged(number, f"the variant {excerpt(value)} is not {dialect.subject}")

    def _take_token(self, kind: str | None, text: str, number: int) -> None:
        if text == "{":
            self._comment, self._opened_on = [], self._opened_on if self._depth else number
            return
        self._is_past_tags = True
        if text == ")" and not self._depth:
            self._mark_damaged(number, "a ) closes no variation")
        elif kind == "sign":
            self._opened_on = self._opened_on if self._depth else number
            self._depth += 1 if text == "(" else -1
            self._note(text)
        elif kind == "mark" and (text, self._last_kind) != ("N", "number"):
            self._note(text if text[0] == "$" else movetext.NAGS.get(text) or comment(text))
        elif kind in ("check", "star"):
            self._may_have_ended |= kind == "star" and not self._depth
            self._note(movetext.FORCED * (kind == "star"))
        elif self._depth:
            self._note(NULL_MOVE if kind == "null" else text)
        else:
            self._take_main_line(kind, text, number)
        self._last_kind, self._is_after_gap = kind, False

    def _take_main_line(self, kind: str | None, text: str, number: int) -> None:
        """In PDN a star on a move says that it was forced, and in PGN 0-0 is castling; but either
        may be the game's result instead, and only what follows can tell."""
        is_parted = self._is_after_gap and self._game.moves and not self._game.tags
        if (self._may_have_ended or is_parted) and kind == "number" and text in ("1", "1."):
            self.finish()
            self._start_here(number)
            self._is_past_tags = True
        self.release()
        game = self._game
        self._may_have_ended = text == _BOTH_LOSE and kind == "move" and self._may_both_lose()
        if kind == "result":
            game.result = self._dialect.results.get(text, "*")
            self._note_last_words()
            self.finish()
        elif len(game.moves) == MAX_PLIES:
            self._mark_damaged(number, f"a game has more than {MAX_PLIES:,} plies")
        elif kind != "number":
            game.moves.append(NULL_MOVE if kind == "null" else text)
            game.move_lines.append(number)

    def _note_last_words(self) -> None:
        """Words before the result, such as "White resigns", become a comment."""
        moves = self._game.moves
        words = list(itertools.takewhile(movetext.PROSE.fullmatch, reversed(moves)))[::-1]
        if words and (self._game.tags or len(words) < len(moves)):
            self._drop_moves(len(words))
            self._note(comment(" ".join(words)))

    def _drop_moves(self, count: int) -> None:
        """The last few, which turned out to be none. Their notes go to the move before."""
        game, kept = self._game, len(self._game.moves) - count
        for ply in range(kept + 1, len(game.moves) + 1):
            for note in game.notes.pop(ply, ()):
                game.notes.setdefault(kept, []).append(note)
        del game.moves[kept:], game.move_lines[kept:]

    def _may_both_lose(self) -> bool:
        game = self._game
        is_said = game.tags.get("Result", "").translate(movetext.SPELLING).strip() == _BOTH_LOSE
        is_too_soon = len(game.moves) < 6 and "FEN" not in game.tags
        return (is_said or is_too_soon) and self._last_kind != "number"

    def _note(self, text: str) -> None:
        if text and not self._game.damage:
            self._game.notes.setdefault(len(self._game.moves), []).append(text)

    def _mark_damaged(self, number: int, problem: str) -> None:
        self._game.damage = self._game.damage or f"line {number}: {problem}."

    def finish(self) -> None:
        game = self._game
        if self._depth or self._comment is not None:
            self._mark_damaged(self._opened_on, f"a {'(' if self._depth else '{'} is never closed")
        if self._may_have_ended and game.moves[-1:] == [_BOTH_LOSE]:
            self._drop_moves(1)
        elif self._may_have_ended and movetext.FORCED in game.notes.get(len(game.moves), ()):
            game.notes[len(game.moves)].remove(movetext.FORCED)
        if game.result == "*":
            said = game.tags.get("Result", "").translate(movetext.SPELLING).strip()
            game.result = movetext.PDN_RESULTS.get(said, "*")
        game.position = game.tags.get("FEN")
        if game.tags or game.moves or game.damage:
            self.release()
            self._ended = game
        else:
            self._hand_back_notes()
        self._begin()

    def _hand_back_notes(self) -> None:
        """Notes between two games are the first's, unless they touch only the second."""
        if self._ended is not None and self._game.notes and not self._depth:
            notes = self._ended.notes.setdefault(len(self._ended.moves), [])
            notes += self._game.notes.pop(0)

    def release(self) -> None:
        if self._ended is not None:
            if not self._saw_a_gap:
                self._hand_back_notes()
            self.finished.append(self._ended)
            self._ended = None


def result_of(utility: float) -> str:
    return RESULTS[(utility > 0) - (utility < 0)]


def comment(text: str) -> str:
    return "{ " + text.replace("}", ")").strip() + " }"


def completed(tags: Mapping[str, str], result: str) -> dict[str, str]:
    """With the seven that every game should have, in their order."""
    said = _BOTH_LOSE if (tags.get("Result"), result) == (_BOTH_LOSE, "*") else result
    every = _ROSTER | {"Result": ""} | dict(tags) | {"Result": said}
    return {name: value for name, value in every.items() if name != "SetUp" or "FEN" in tags}


def write(tags: Iterable[tuple[str, str]], words: Iterable[str], result: str) -> str:
    """One game, and the blank line after it. No word is broken, whatever spaces it has."""
    header, lines = [f'[{name} "{_escaped(value)}"]' for name, value in tags], [""]
    for word in (*words, result):
        if lines[-1] and len(lines[-1]) + len(word) >= _WIDTH:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    # Readers take a line that starts with one of these for something else.
    body = re.sub(r"(?m)^(?=%|\[Event)", " ", "\n".join(lines))
    return "\n".join([*header, "", body, "", ""])


def _escaped(value: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", re.sub(r"[\x00-\x1f]", " ", value))
