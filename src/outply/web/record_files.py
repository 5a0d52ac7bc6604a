"""A file of games as the page holds it: each game's own text, so that none is lost or changed."""

import base64
import itertools
import re
from collections.abc import Iterator

from outply import games
from outply.core.files import decode_text
from outply.core.game import Game
from outply.errors import LoadError
from outply.formats import epd, pgn, sgf, signs
from outply.formats.record import Record
from outply.interop.records.replay import side_tags
from outply.web.schemas.records import Contents, Entry

_GAME_TEXT = re.compile(r'^\s*(\[\s*\w+\s*"|\{?.{0,200}?\b\d+\.+\s*[\w-])', re.MULTILINE)
_TITLE_ROWS = 3


def using(name: str) -> tuple[games.GameSpec, games.RecordFormat]:
    spec = games.spec_using(name)
    assert spec.records is not None
    return spec, spec.records


def split(encoded: str, format_name: str | None) -> Contents:
    try:
        data = base64.b64decode(encoded, validate=True)
    except ValueError:
        raise LoadError("data must be in base 64.") from None
    text = decode_text(data)
    if format_name == "SGF" or sgf.is_sgf(text):
        format_name, text = format_name or "SGF", sgf.decode(data)
    text = re.sub(r"\r\n?", "\n", text.rstrip("\x1a").replace("\ufeff", ""))
    rows = [(at, row) for at, row in enumerate(text.split("\n"), 1) if not epd.is_blank(row)]
    if not rows or "\0" in text:
        raise LoadError("That is not text." if rows else "There is nothing to read.")
    if format_name is None and not is_saved_game(text):
        if suite := _suite(rows):
            return suite
        format_name = signs.format_of(text)
        if format_name is None and _GAME_TEXT.search(text):
            format_name = pgn.guess_dialect([row for _, row in rows[: pgn.OPENING_LINES]])
    if format_name is None:
        return Contents(format=None, games=[Entry(title="", text=text, line=1)])
    return _recorded(format_name, text)


def is_saved_game(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"', text))


def _recorded(format_name: str, text: str) -> Contents:
    spec, form = using(format_name)
    start = spec.game()
    records = form.read(text.split("\n"), start)
    found = [(x.offset, form.title(x) or _title(x, start), x.text) for x in records]
    if not found:
        raise LoadError(f"There is no game in this {format_name}.")
    head, entries = text[: found[0][0]], []
    line = head.count("\n") + 1
    for (begin, title, own), (end, *_) in itertools.pairwise([*found, (len(text), "", None)]):
        part = sgf.in_utf8(text[begin:end]) if format_name == "SGF" else text[begin:end]
        entries.append(Entry(title=title, text=own or part, line=line))
        line += part.count("\n")
    return Contents(format=format_name, head=head, games=entries)


def _title(record: Record, start: Game) -> str:
    sides = side_tags(start)
    event, *names = (record.tags.get(x, "").strip(" ?")[:60] for x in ("Event", *sides))
    if {"", *sides}.issuperset(names):
        return event or ("Unreadable" if record.damage else "Untitled")
    result = record.tags.get("Result", "*") if record.tree else record.result
    return "{} against {}".format(*(x or "?" for x in names)) + f", {result}" * (result != "*")


def _suite(rows: list[tuple[int, str]]) -> Contents | None:
    """A position on each line. Each becomes a game without moves, so that it can take some."""
    for first, (_, row) in enumerate(rows[:_TITLE_ROWS]):
        if row.lstrip().startswith(("[", "{")):
            break
        for _, form in map(using, ("PGN", "PDN")):
            if form.position_line and form.position_line.match(row.strip('" ')):
                return Contents(format=form.name, games=list(_problems(rows[first:], form.name)))
    return None


def _problems(rows: list[tuple[int, str]], format_name: str) -> Iterator[Entry]:
    for line, row in rows:
        fen, given = epd.split(row) if format_name == "PGN" else (row.strip('" '), {})
        name = given.get("id", "").strip('"') or f"Position of line {line}"
        remark = "; ".join(map(" ".join, given.items()))
        tags = pgn.completed({"Event": name, "SetUp": "1", "FEN": fen}, "*")
        tags |= {"GameType": "21"} if format_name == "PDN" else {}
        text = pgn.write(tags.items(), [pgn.comment(remark)] if remark else [], "*")
        yield Entry(title=name, text=text, line=line)
