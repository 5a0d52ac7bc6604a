"""The routes that read and write game records. A request holds the bytes, so no file is opened."""

import base64
import itertools
import re
from collections.abc import Iterable

from outply import games
from outply.core import fields, hooks
from outply.core.files import decode_text
from outply.core.game import Game, title_of
from outply.errors import LoadError, PositionError, excerpt
from outply.formats import epd, pgn, sgf
from outply.formats.record import Record
from outply.interop.records.replay import read_problem, replay, side_tags
from outply.interop.records.saved_games import SavedGame
from outply.web.error_responses import ApiError, blaming
from outply.web.replay import Replayer
from outply.web.routes import Router
from outply.web.schemas.common import MAX_PLIES, Line
from outply.web.schemas.records import Download, Opened, Upload, Written

router = Router(tags=["records"])

MAX_GAMES = 1000
_PDN_FEN = re.compile(r'"?[BWR]\s*:\s*[BWR]', re.IGNORECASE)
_GAME_TEXT = re.compile(r'^\s*(\[\s*\w+\s*"|\{?.{0,200}?\b\d+\.+\s*[\w-])', re.MULTILINE)


@router.job("/records/read", "quick")
def read(question: Upload, replayer: Replayer) -> Opened:
    """One game or position of a file."""
    with blaming("data"):
        try:
            data = base64.b64decode(question.data, validate=True)
        except ValueError:
            raise LoadError("data must be in base 64.") from None
        return _open(data, question, replayer)


def _open(data: bytes, question: Upload, replayer: Replayer) -> Opened:
    text = decode_text(data).rstrip("\x1a")
    rows = [row for row in text.splitlines() if row.strip() and not row.lstrip().startswith("#")]
    if not rows or "\0" in text:
        raise LoadError("That is not text." if rows else "There is nothing to read.")
    if sgf.is_sgf(text):
        return _recorded("SGF", [sgf.decode(data)], question.number)
    if re.match(r'\s*\{\s*"', text):
        return _checked(_saved_line(text, question.game, replayer), replayer)
    if epd.POSITION.match(rows[0]):
        spec, records = _using("PGN")
        state = read_problem(rows[0], spec.game()).state
        parameters, position = records.parameters(state), hooks.position(state)
        return _checked(Line(game=spec.name, parameters=parameters, position=position), replayer)
    if _PDN_FEN.match(rows[0].strip()):
        return _checked(Line(game=games.spec_using("PDN").name, position=rows[0].strip()), replayer)
    if _GAME_TEXT.search(text):
        return _recorded(pgn.guess_dialect(rows), text.splitlines(), question.number)
    return _checked(Line(game=question.game, position=text.strip()[:100_000]), replayer)


def _using(name: str) -> tuple[games.GameSpec, games.RecordFormat]:
    spec = games.spec_using(name)
    assert spec.records is not None
    return spec, spec.records


def _checked(line: Line, replayer: Replayer) -> Opened:
    try:
        replayer.end(line)
    except ApiError as refusal:
        raise PositionError(str(refusal)) from None
    return Opened(line=line)


def _saved_line(text: str, likeliest: str, replayer: Replayer) -> Line:
    saved = SavedGame.parse(text, "The file")
    names = {kind: name for name, kind in games.BUILT_IN.items()}
    for facts in sorted(replayer.catalogue.listing(), key=lambda each: each.name == likeliest):
        names[facts.title] = facts.name
    if saved.game not in names:
        raise LoadError(f"This is a game of {excerpt(saved.game)}, which the server does not have.")
    settings = (setting.partition("=") for setting in saved.set)
    return Line(
        game=names[saved.game],
        parameters={name.strip(): fields.read_value(value) for name, _, value in settings},
        position=saved.position,
        moves=_within_limit(saved.moves),
        side=1 if saved.person else 0,
    )


def _within_limit(moves: list[str]) -> list[str]:
    if len(moves) > MAX_PLIES:
        raise LoadError(f"A game on the page has at most {MAX_PLIES:,} plies. Use outply analyze.")
    return moves


def _recorded(format_name: str, text: Iterable[str], number: int) -> Opened:
    spec, form = _using(format_name)
    start = spec.game()
    records = list(itertools.islice(form.read(text, start), MAX_GAMES))
    if number > len(records):
        raise LoadError(f"There is no game {number:,} among the {len(records):,} that were read.")
    record = records[number - 1]
    _within_limit(record.moves)
    try:
        played = replay(record, start)
    except LoadError as error:
        raise LoadError(f"Game {number}, {error}") from None
    first = played.states[0]
    line = Line(
        game=spec.name,
        parameters=form.parameters(first),
        position=None if hooks.position(first) == hooks.position(start) else hooks.position(first),
        moves=record.moves if record.tree else played.names,  # SGF may add stones as it goes.
    )
    tags = {name: value for name, value in record.tags.items() if name not in ("FEN", "SetUp")}
    return Opened(
        line=line,
        tags={"Result": record.result} | tags,
        comments=form.comments(record),
        titles=[_title(each, start) for each in records],
    )


def _title(record: Record, start: Game) -> str:
    one, other = (record.tags.get(tag, "?")[:40] for tag in side_tags(start))
    return f"{one} against {other}, {record.result}"


@router.job("/records/write", "quick")
def write(question: Download, replayer: Replayer) -> Written:
    """A game as PGN, PDN or SGF; or else as `outply play --resume` reads it."""
    played = replayer.replay(question)
    start = played.states[0]
    if records := games.spec_of(start).records:
        text = records.write(played, question.tags, question.comments)
        return Written(filename=f"{question.game}.{records.name.lower()}", text=text)
    settings = [f"{name}={value!r}" for name, value in question.parameters.items()]
    position, side, level = question.position, question.side, question.level
    saved = SavedGame(title_of(start), settings, position, side, level, played.names)
    return Written(filename=f"{question.game}.json", text=saved.text())
