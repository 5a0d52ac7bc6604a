"""Tells what kind of file it is from its first words, and feeds it to the analyst."""

import hashlib
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from outply import files, games, sources, weight_files
from outply.analysis.analyst import FORMAT, Analyst
from outply.analysis.findings import Finding, Unreadable
from outply.engine import Engine
from outply.errors import IllegalMoveError, LoadError, OptionError, PositionError, excerpt
from outply.game import Game
from outply.games.go import Go, sgf
from outply.interop.apart import title_of
from outply.journal import Journal
from outply.loading import load
from outply.records import epd, go_games, matches, pgn
from outply.records.record import Record, replay
from outply.runtime import screening

GAME_SECONDS, SUITE_SECONDS = 0.1, 1.0


def findings(
    name: str | os.PathLike[str],
    game: Game | None,
    resume: str | os.PathLike[str] | None,
    progress: Callable[[str], None],
    options: dict[str, Any],
) -> Iterator[Finding]:
    path = Path(name).expanduser()
    first, lines = files.first_words(files.stream_lines(path))
    if game is not None:
        screening.require_rules(game)
    records: Iterable[Record] | None = None
    if first.lstrip().startswith('{"'):
        job, records = matches.read(lines, path)
        start = _game_of(job, game, path)
    elif path.suffix.lower() == ".sgf" or re.match(r"\s*\(\s*(;|$)", first):
        start = game or Go()
        if not isinstance(start, Go):
            raise OptionError(f"{path} is SGF, which is for Go.")
        text = (
            sgf.decode(files.read_bytes(path, sgf.MAX_BYTES))
            if path.is_file()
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
    kept = (
        None
        if resume is None
        else Journal(Path(resume).expanduser(), FORMAT, _job(path, start, options))
    )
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
