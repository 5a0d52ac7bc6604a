"""The record of a match, as JSON lines or in its game's format. Each game is added as it ends."""

import dataclasses
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from outply import games
from outply.core import files
from outply.core.annotations import signature_of
from outply.core.game import Game, title_of
from outply.core.identity import Identity
from outply.errors import OptionError
from outply.formats import journal, pgn
from outply.formats.record import MATCH_TAG, RESULTS, Outcome, Played, Record
from outply.interop.records.replay import replay, side_tags

_UTILITY: Any = int | float | list
_MEMBERS = {"number": int, "players": list, "position": str, "moves": list, "utility": _UTILITY}
FORMAT = journal.Format("outply match", 1, "number", _MEMBERS | {"forfeit": bool}, "--output")

Check = Callable[[Iterable[tuple[Record, Outcome]]], bool]


def describe(state: Game) -> dict[str, Any]:
    """What a reader needs, with a position, to set the game up again."""
    accepted = signature_of(type(state).__init__).parameters
    plain = (item for item in vars(state).items() if type(item[1]) in (int, float, bool, str))
    parameters = {name: each for name, each in plain if name in accepted}
    return {"game": title_of(state), "parameters": parameters}


class Log:
    """With no path, it keeps nothing."""

    def __init__(self, path: Path | None, start: Game) -> None:
        self.earlier: dict[int, Outcome] = {}
        """Of each game that the file held."""
        self._path, self._start = path, start
        self._journal: journal.Journal | None = None
        self._format = games.spec_of(start).records

    def open(self, job: dict[str, Any], identity: Identity, check: Check) -> None:
        """`check` tells whether the games of a file that has no identity follow from the rules."""
        path, job = self._path, {**describe(self._start), **job}
        assert path is not None
        # The identity covers the source, and outlasts a comment. A stamp without one needs both.
        self._stamp = f"{_stamp_of(job | {'source': None})} {identity.digest}"
        self._bare_stamp = _stamp_of(job)
        if spec := games.spec_for_suffix(path.suffix):
            if spec.records is not self._format:
                raise OptionError(
                    f"{path.suffix[1:].upper()} is for {spec.title}. "
                    f"Name the record {path.with_suffix('.jsonl')}."
                )
            self._resume(path, identity, check)
        else:

            def check_lines(lines: list[Any]) -> bool:
                return check((_as_record(each, 0), _outcome(each)) for each in lines)

            self._journal = journal.Journal(path, FORMAT, job, identity, check_lines)
            self.earlier = {number: _outcome(x) for number, x in self._journal.records.items()}

    def add(self, game: Played) -> None:
        if self._journal is not None:
            self._journal.add({**dataclasses.asdict(game), "forfeit": game.outcome.is_forfeit})
        elif self._path is not None and self._format is not None:
            tags = {"Event": "outply match", "Round": str(game.number), MATCH_TAG: self._stamp}
            tags.update(zip(side_tags(self._start), game.players, strict=True))
            played = replay(Record(0, position=game.position, moves=game.moves), self._start)
            journal.append(self._path, self._format.write_played(played, tags, game))

    def _resume(self, path: Path, identity: Identity, check: Check) -> None:
        assert self._format is not None
        framing = self._format.framing
        data, job = journal.read(path), self._stamp.split()[:2]
        if not data:
            identity.begin(path)
        last = max((found.start() for found in framing.opening.finditer(data)), default=0)
        is_stamped = any(x.encode() in data[last:] for x in (self._stamp, self._bare_stamp))
        # A game that was cut short before its stamp has no moves yet, and must follow one of ours.
        is_ours = is_stamped or (last > 0 and framing.head.fullmatch(data, last))
        end = last if is_ours and not framing.ending.search(data, last) else len(data)
        text = data[:end].decode("utf-8-sig", "replace").replace("\r\n", "\n")
        found = list(self._format.read(text.split("\n"), self._start))
        stamps = [game.tags.get(MATCH_TAG, "").split() for game in found]
        fits = (x[:2] == job if x[2:] else x == self._bare_stamp.split() for x in stamps)
        is_known = bool(found or not data[:end].strip()) and all(fits)
        if not is_known or not all(map(_is_whole, found)):
            raise OptionError(
                f"{path} holds another match, or one with other options. Give --output a new file."
            )
        utilities = {text: utility for utility, text in RESULTS.items()}
        results = (utilities[x.result] if x.utility is None else x.utility for x in found)
        outcomes = [
            _outcome({"utility": utility, "termination": x.tags.get("Termination", "normal")})
            for x, utility in zip(found, results, strict=True)
        ]
        for digest in {each[2] for each in stamps if each[2:]} or [None] * bool(found):
            identity.require(digest, path, lambda: check(zip(found, outcomes, strict=True)))
        self.earlier = {int(x.tags["Round"]): y for x, y in zip(found, outcomes, strict=True)}
        if end < len(data):
            os.truncate(path, end)
        is_parted = not end or data[:end].endswith((b"\n\n", b"\r\n\r\n"))
        journal.append(path, "" if is_parted else "\n\n")


def _stamp_of(job: dict[str, Any]) -> str:
    return f"{FORMAT.version} {hashlib.sha256(files.to_json(job).encode()).hexdigest()[:16]}"


def _is_whole(game: Record) -> bool:
    return not game.damage and game.result != "*" and game.tags.get("Round", "").isdecimal()


def _outcome(game: dict[str, Any]) -> Outcome:
    utility = tuple(game["utility"]) if isinstance(game["utility"], list) else game["utility"]
    return Outcome(utility, str(game.get("termination")), str(game.get("reason", "")))


def read(lines: Iterable[str], path: Path) -> tuple[dict[str, Any], Iterator[Record]]:
    """The match's job, and its games."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    job = journal.read_header(next(numbered)[1], FORMAT._replace(writer="match"), path).get("job")
    if not isinstance(job, dict) or not isinstance(job.get("parameters"), dict):
        raise OptionError(f"{path}, line 1: the header does not say which game this is.")
    return job, (_record(line, number, path) for number, line in numbered)


def _record(line: str, number: int, path: Path) -> Record:
    try:
        game = journal.read_record(line, FORMAT, path, number)
    except OptionError:
        return Record(number, damage=f"line {number}: this is not a game as match writes them.")
    return _as_record(game, number)


def _as_record(game: dict[str, Any], number: int) -> Record:
    return Record(
        number,
        {"Round": str(game["number"])},
        list(map(str, game["players"])),
        game["position"],
        list(map(str, game["moves"])),
        result="*" if isinstance(game["utility"], list) else pgn.result_of(game["utility"]),
    )
