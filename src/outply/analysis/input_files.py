"""The input of `analyze`: it tells a file's format, and feeds its games to the analyzer."""

import functools
import hashlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from outply import games
from outply.analysis.analyzer import FORMAT, Analyzer
from outply.analysis.exact_values import ExactValues, Unsolved
from outply.analysis.findings import Finding, Unreadable
from outply.core import files, sources
from outply.core.game import Game, title_of
from outply.core.identity import identity_of
from outply.engine.engine import Engine
from outply.engine.loading import load
from outply.errors import IllegalMoveError, LoadError, OptionError, PositionError, excerpt
from outply.formats import epd, journal, pgn, sgf, signs
from outply.formats.record import Record, Replay
from outply.interop.records import matches
from outply.interop.records.replay import read_problem, replay
from outply.nn import weight_files
from outply.runtime import validation

GAME_SECONDS, SUITE_SECONDS = 0.1, 1.0


def findings(
    path: Path,
    game: Game | None,
    resume: Path | None,
    progress: Callable[[str], None],
    options: dict[str, Any],
) -> Iterator[Finding | None]:
    """It yields None once the input is accepted, and then the findings."""
    # The job's identity needs all of the input first, so with `resume` a pipe is copied.
    with journal.claimed(resume), files.spooled(path) if resume else nullcontext(path) as source:
        start, records, lines = _open(path, source, game)
        spec = games.spec_of(start)
        is_limited = any(options.get(limit) is not None for limit in ("seconds", "depth", "nodes"))
        if not (is_limited or spec.review):
            options = options | {"seconds": SUITE_SECONDS if records is None else GAME_SECONDS}
        engine, kept = Engine(**options), None
        if resume is not None:
            job = _job(source, start, options)
            kept = journal.Journal(resume, FORMAT, job, identity_of(start, options))
        analyzer, form = Analyzer(engine, kept, progress), spec.records
        progress(f"compiling {title_of(start)}")
        if not form or form.name != "SGF":  # Each game of SGF states its own size.
            engine.search(start, nodes=1)
        yield None
        if records is None:
            found = _problems(analyzer, lines, start, path)
        elif spec.review:
            found = _games(_reviewer(start, options, kept, progress), records, start, path)
        else:
            found = _games(analyzer.game, records, start, path)
        if (first := next(found, None)) is None:
            raise LoadError(f"{path} holds no game and no position.")
        yield first
        yield from found


def _open(
    path: Path, source: Path, game: Game | None
) -> tuple[Game, Iterable[Record] | None, Iterator[str]]:
    """The game's start; the file's records, or None for a test suite; and its lines."""
    first, lines = files.first_words(files.stream_lines(source, path), signs.PRAGMAS)
    if game is not None:
        validation.require_rules(game)
    if first.lstrip().startswith('{"'):
        job, records = matches.read(lines, path)
        return _game_of(job, game, path), records, lines
    if path.suffix.lower() == ".sgf" or re.match(r"\s*\(\s*(;|$)", first):
        spec = games.spec_using("SGF")
        start = game or spec.game()
        if not spec.records or games.spec_of(start) is not spec:
            raise OptionError(f"{path} is SGF, which is for {spec.title}.")
        if source.is_file():
            lines = iter([sgf.decode(files.read_bytes(source, sgf.MAX_BYTES, path))])
        return start, spec.records.read(lines, start), lines
    guessed, lines = _guess_game(path, lines)
    start = game or guessed.game()
    form, own = games.spec_of(start).records, guessed.records
    if own and own.name not in ("PGN", "PDN") and form is not own:
        raise OptionError(f"{path} is {own.name}, which is for {guessed.title}.")
    start = guessed.game() if guessed.review else start
    if form is None or form.name == "SGF":
        one, other = (games.spec_using(name).title for name in ("PGN", "PDN"))
        raise OptionError(
            f"{path} is no record of a match. PGN and EPD are for {one}, and PDN for {other}."
        )
    is_suite = epd.POSITION.match(first) or path.suffix.lower() in (".epd", ".fen")
    if is_suite and form.position_line is epd.POSITION:
        return start, None, lines
    return start, form.read(lines, start), lines


def _guess_game(path: Path, lines: Iterator[str]) -> tuple[games.GameSpec, Iterator[str]]:
    """By the file's suffix, or else by how its first game is written."""
    if spec := games.spec_for_suffix(path.suffix):
        return spec, lines
    opening = list(itertools.islice(lines, pgn.OPENING_LINES))
    name = signs.format_of("\n".join(opening)) or pgn.guess_dialect(opening)
    return games.spec_using(name), itertools.chain(opening, lines)


def _game_of(job: dict[str, Any], given: Game | None, path: Path) -> Game:
    """A record never makes a file run: the caller must name a game that is not built in."""
    title, parameters = str(job.get("game")), job["parameters"]
    if given is not None:
        if tuple(matches.describe(given).values()) != (title, parameters):
            sets = "".join(f" --set {name}={value}" for name, value in parameters.items())
            held = excerpt(title + sets, 200)
            raise OptionError(f"{path} holds games of {held}, and this is another.")
        return given
    names = {class_name: name for name, class_name in games.BUILT_IN.items()}
    if title in names and not job.get("source") and not parameters.keys() & {"position", "weights"}:
        return load(names[title], **parameters)
    raise OptionError(
        f"{path} holds games of {excerpt(title)}. Name its rules, as in --game my_game.py."
    )


def _job(path: Path, start: Game, options: dict[str, Any]) -> dict[str, Any]:
    digest = hashlib.sha256()
    for line in files.stream_lines(path):
        digest.update(line.encode(errors="replace") + b"\n")
    rules = sources.digest_of(type(start)), weight_files.fingerprint_of(start)
    return {"file": digest.hexdigest(), "rules": rules, "options": options}


def _reviewer(
    start: Game,
    options: dict[str, Any],
    kept: journal.Journal | None,
    progress: Callable[[str], None],
) -> Callable[[int, Record, Replay], Finding]:
    values, review = ExactValues(options, kept), games.spec_of(start).review
    values.prepare(start)

    def reviewed(number: int, record: Record, played: Replay) -> Finding:
        assert review is not None
        report = functools.partial(progress, f"game {number}")
        return review(number, record, played, lambda groups: values.solve(groups, report))

    return reviewed


def _games(
    analyse: Callable[[int, Record, Replay], Finding],
    records: Iterable[Record],
    start: Game,
    path: Path,
) -> Iterator[Finding]:
    for number, record in enumerate(records, 1):
        try:
            played = replay(record, start)
        except LoadError as error:
            yield Unreadable(number, f"{path}, game {number}, {error}")
            continue
        try:
            yield analyse(number, record, played)
        except Unsolved:
            yield Unreadable(number, f"{path}, game {number}: it was not solved within the limit.")


def _problems(
    analyzer: Analyzer, lines: Iterable[str], start: Game, path: Path
) -> Iterator[Finding]:
    for number, line in enumerate(lines, 1):
        if epd.is_blank(line):
            continue
        try:
            problem = read_problem(line, start)
        except (LoadError, PositionError, IllegalMoveError) as error:
            yield Unreadable(number, f"{path}, line {number}: {error}")
        else:
            yield analyzer.problem(number, problem)
