"""Tells what kind of file it is from its first words, and feeds it to the analyst."""

import hashlib
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, cast

from outply import games
from outply.analysis.analyzer import FORMAT, Analyst
from outply.analysis.findings import Finding, Unreadable
from outply.core import files, sources
from outply.core.errors import IllegalMoveError, LoadError, OptionError, PositionError, excerpt
from outply.core.game import Game
from outply.core.identity import identity_of
from outply.engine.engine import Engine
from outply.engine.loading import load
from outply.formats import journal, sgf
from outply.games.go import Go
from outply.interop.adapter import title_of
from outply.interop.records import epd, go_games, matches, pgn
from outply.interop.records.record import Record, replay
from outply.nn import weight_files
from outply.runtime import validation

GAME_SECONDS, SUITE_SECONDS = 0.1, 1.0


def findings(
    name: str | os.PathLike[str],
    game: Game | None,
    resume: str | os.PathLike[str] | None,
    progress: Callable[[str], None],
    options: dict[str, Any],
) -> Iterator[Finding]:
    kept = None if resume is None else Path(resume).expanduser()
    found = _holding_files(Path(name).expanduser(), game, kept, progress, options)
    next(found)  # Bad input is refused now, and the files are let go however the caller stops.
    return cast(Iterator[Finding], found)


def _holding_files(
    path: Path,
    game: Game | None,
    resume: Path | None,
    progress: Callable[[str], None],
    options: dict[str, Any],
) -> Iterator[Finding | None]:
    """Its identity needs all of the input first, so with `resume` a pipe is copied."""
    with journal.claimed(resume), files.spooled(path) if resume else nullcontext(path) as source:
        found = _findings(path, source, game, resume, progress, options)
        yield None
        yield from found


def _findings(
    path: Path,
    source: Path,
    game: Game | None,
    resume: Path | None,
    progress: Callable[[str], None],
    options: dict[str, Any],
) -> Iterator[Finding]:
    first, lines = files.first_words(files.stream_lines(source, path))
    if game is not None:
        validation.require_rules(game)
    records: Iterable[Record] | None = None
    if first.lstrip().startswith('{"'):
        job, records = matches.read(lines, path)
        start = _game_of(job, game, path)
    elif path.suffix.lower() == ".sgf" or re.match(r"\s*\(\s*(;|$)", first):
        start = game or Go()
        if not isinstance(start, Go):
            raise OptionError(f"{path} is SGF, which is for Go.")
        text = (
            sgf.decode(files.read_bytes(source, sgf.MAX_BYTES, path))
            if source.is_file()
            else "\n".join(lines)
        )
        records = go_games.read(text, start)
    else:
        start, lines = (game, lines) if game else _guess_game(path, lines)
        dialect = pgn.dialect_of(start)
        if dialect is None:
            raise OptionError(
                f"{path} is no record of a match. PGN and EPD are for chess, and PDN for checkers."
            )
        is_suite = epd.POSITION.match(first) or path.suffix.lower() in (".epd", ".fen")
        records = None if is_suite and dialect is pgn.PGN else pgn.read(lines, dialect)
    if not any(options.get(limit) is not None for limit in ("seconds", "depth", "nodes")):
        options = options | {"seconds": SUITE_SECONDS if records is None else GAME_SECONDS}
    engine = Engine(**options)
    kept = None
    if resume is not None:
        job = _job(source, start, options)
        kept = journal.Journal(resume, FORMAT, job, identity_of(start, options))
    analyst = Analyst(engine, kept, progress)
    progress(f"compiling {title_of(start)}")
    if not isinstance(start, Go):  # Each game has its own size.
        engine.search(start, nodes=1)
    found = (
        _problems(analyst, lines, start, path)
        if records is None
        else _games(analyst, records, start, path)
    )
    return _at_least_one(found, path)


def _guess_game(path: Path, lines: Iterator[str]) -> tuple[Game, Iterator[str]]:
    """By the file's suffix, or else by how its first game is written."""
    if dialect := pgn.DIALECTS.get(path.suffix.lower()):
        return dialect.game(), lines
    opening = list(itertools.islice(lines, pgn.LINES_GLANCED_AT))
    return pgn.guess_dialect(opening).game(), itertools.chain(opening, lines)


def _game_of(job: dict[str, Any], given: Game | None, path: Path) -> Game:
    """A record never makes a file run: the caller must name a game that is not built in."""
    title = str(job.get("game"))
    if given is not None:
        wanted = title, job["parameters"]
        if tuple(matches.describe(given).values()) != wanted:
            sets = "".join(f" --set {name}={value}" for name, value in job["parameters"].items())
            raise OptionError(
                f"{path} holds games of {excerpt(title + sets, 200)}, and this is another."
            )
        return given
    for name, class_name in games.BUILT_IN.items():
        if (
            class_name == title
            and not job.get("source")
            and not job["parameters"].keys() & {"position", "weights"}
        ):
            return load(name, **job["parameters"])
    raise OptionError(
        f"{path} holds games of {excerpt(title)}. Name its rules, as in --game my_game.py."
    )


def _job(path: Path, start: Game, options: dict[str, Any]) -> dict[str, Any]:
    digest = hashlib.sha256()
    for line in files.stream_lines(path):
        digest.update(line.encode(errors="replace") + b"\n")
    rules = sources.digest_of(type(start)), weight_files.fingerprint_of(start)
    return {"file": digest.hexdigest(), "rules": rules, "options": options}


def _games(
    analyst: Analyst, records: Iterable[Record], start: Game, path: Path
) -> Iterator[Finding]:
    for number, record in enumerate(records, 1):
        try:
            played = replay(record, start)
        except LoadError as error:
            yield Unreadable(number, f"{path}, game {number}, {error}")
        else:
            yield analyst.game(number, record, played)


def _problems(analyst: Analyst, lines: Iterable[str], start: Any, path: Path) -> Iterator[Finding]:
    for number, line in enumerate(lines, 1):
        if epd.is_blank(line):
            continue
        try:
            problem = epd.parse(line, start)
        except (LoadError, PositionError, IllegalMoveError) as error:
            yield Unreadable(number, f"{path}, line {number}: {error}")
        else:
            yield analyst.problem(number, problem)


def _at_least_one(found: Iterator[Finding], path: Path) -> Iterator[Finding]:
    first = next(found, None)
    if first is None:
        raise LoadError(f"{path} holds no game and no position.")
    yield first
    yield from found
