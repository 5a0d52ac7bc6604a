"""The record of a match, as JSON lines, PGN, PDN or SGF. Each game is added as it ends."""

import dataclasses
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from outply.core import files
from outply.core.annotations import signature_of
from outply.core.errors import OptionError
from outply.core.game import Game
from outply.core.identity import Identity
from outply.formats import journal, sgf
from outply.games.go import Go
from outply.interop.adapter import title_of
from outply.interop.records import go_games, pgn
from outply.interop.records.record import RESULTS, Record, replay

_MEMBERS = {"number": int, "players": list, "position": str, "moves": list, "utility": int | float}
FORMAT = journal.Format("outply match", 1, "number", _MEMBERS | {"forfeit": bool}, "--output")
RESIGNED = "resigned"
_MATCH_TAG = "OutplyMatch"
_FORFEITS = ("rules infraction", "time forfeit", "abandoned")


class _Syntax(NamedTuple):
    """How a game begins, its tags as far as they go, and how it ends."""

    opening: re.Pattern[bytes]
    head: re.Pattern[bytes]
    ending: re.Pattern[bytes]


_PGN = _Syntax(
    re.compile(rb"(?m)(?:\A|(?<=\n\n)|(?<=\n\r\n))\[|^\[Event "),
    re.compile(rb'\[Event "outply match"\](?:\r?\n\[.*)*\s*|\[(?:E[ "a-z]*)?'),
    re.compile(rb"(?:1-0|0-1|1/2-1/2|\*)(?:\s|\Z)"),
)
_SGF = _Syntax(
    re.compile(rb"(?m)^\("), re.compile(rb"\((?:;[^;]*)?"), re.compile(rb"\]\s*\)(?:\s|\Z)")
)


class Outcome(NamedTuple):
    utility: float
    termination: str

    @property
    def is_forfeit(self) -> bool:
        return self.termination in _FORFEITS

    @property
    def is_cut(self) -> bool:
        return self.termination == "adjudication"


Check = Callable[[Iterable[tuple[Record, Outcome]]], bool]


@dataclass(frozen=True)
class Played:
    number: int
    """From 1. In an odd game the first of the two players is MAX."""
    players: tuple[str, str]
    """MAX, then MIN."""
    position: str
    moves: list[str]
    opening_plies: int
    utility: float
    """A forfeit counts as 1 or -1."""
    termination: str
    """In the words of PGN: normal, adjudication, rules infraction, time forfeit or abandoned."""
    reason: str

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.utility, self.termination)


def describe(state: Game) -> dict[str, Any]:
    """What a reader needs, with a position, to set the game up again."""
    accepted = signature_of(type(state).__init__).parameters
    plain = (item for item in vars(state).items() if type(item[1]) in (int, float, bool, str))
    return {
        "game": title_of(state),
        "parameters": {name: each for name, each in plain if name in accepted},
    }


class Log:
    """With no path, it keeps nothing."""

    def __init__(self, path: Path | None, start: Game) -> None:
        self.earlier: dict[int, Outcome] = {}
        """Of each game that the file held."""
        self._path, self._start = path, start
        self._journal: journal.Journal | None = None

    def open(self, job: dict[str, Any], identity: Identity, check: Check) -> None:
        """`check` tells whether the games of a file that has no identity follow from the rules."""
        path, start, job = self._path, self._start, {**describe(self._start), **job}
        assert path is not None
        digest = hashlib.sha256(files.to_json(job).encode()).hexdigest()[:16]
        self._stamp = f"{FORMAT.version} {digest} {identity.digest}"
        if dialect := pgn.DIALECTS.get(path.suffix.lower()):
            if dialect is not pgn.dialect_of(start):
                raise OptionError(
                    f"{dialect.name} is for {dialect.game.__name__.lower()}. "
                    f"Name the record {path.with_suffix('.jsonl')}."
                )
            self._resume(path, _PGN, lambda x: pgn.read(x.split("\n"), dialect), identity, check)
        elif path.suffix.lower() == ".sgf":
            if not isinstance(start, Go):
                raise OptionError(f"SGF is for Go. Name the record {path.with_suffix('.jsonl')}.")
            self._resume(path, _SGF, lambda x: go_games.read(x, start), identity, check)
        else:

            def check_lines(games: list[Any]) -> bool:
                return check((_as_record(each, 0), _outcome(each)) for each in games)

            self._journal = journal.Journal(path, FORMAT, job, identity, check_lines)
            self.earlier = {number: _outcome(x) for number, x in self._journal.records.items()}

    def add(self, game: Played) -> None:
        if self._journal is not None:
            self._journal.add({**dataclasses.asdict(game), "forfeit": game.outcome.is_forfeit})
        elif self._path is not None:
            journal.append(self._path, self._as_text(game))

    def _as_text(self, game: Played) -> str:
        tags = {
            "Event": "outply match",
            "Round": str(game.number),
            **dict(zip(pgn.side_tags(self._start), game.players, strict=True)),
        }
        played = replay(Record(0, position=game.position, moves=game.moves), self._start)
        if isinstance(end := played.states[-1], Go):
            tree = go_games.tree_of(
                end, tags | {"Result": _go_result(game), _MATCH_TAG: self._stamp}
            )
            tree.properties["GC"] = [" ".join(game.reason.split())]
            return sgf.write(tree) + "\n"
        tags |= pgn.setup_tags(played.states[0])
        tags |= {"Termination": game.termination, _MATCH_TAG: self._stamp}
        notes = (
            {game.opening_plies: [pgn.comment("end of the opening")]} if game.opening_plies else {}
        )
        notes.setdefault(len(game.moves), []).append(pgn.comment(game.reason))
        return pgn.write(tags, played, notes, _result(game.utility))

    def _resume(
        self,
        path: Path,
        syntax: _Syntax,
        read: Callable[[str], Iterator[Record]],
        identity: Identity,
        check: Check,
    ) -> None:
        data, job = journal.read(path), self._stamp.split()[:2]
        last = max((found.start() for found in syntax.opening.finditer(data)), default=0)
        is_stamped = self._stamp.encode() in data[last:]
        # A game that was cut short before its stamp has no moves yet, and must follow one of ours.
        is_ours = is_stamped or (last > 0 and syntax.head.fullmatch(data, last))
        end = last if is_ours and not syntax.ending.search(data, last) else len(data)
        games = list(read(data[:end].decode("utf-8-sig", "replace").replace("\r\n", "\n")))
        stamps = [game.tags.get(_MATCH_TAG, "").split() for game in games]
        is_known = bool(games or not data[:end].strip()) and all(x[:2] == job for x in stamps)
        if not is_known or not all(map(_is_whole, games)):
            raise OptionError(
                f"{path} holds another match, or one with other options. Give --output a new file."
            )
        utilities = {text: utility for utility, text in RESULTS.items()}
        outcomes = [
            Outcome(utilities[x.result], x.tags.get("Termination", "normal")) for x in games
        ]
        for digest in {each[2] for each in stamps if each[2:]} or [None] * bool(games):
            identity.require(digest, path, lambda: check(zip(games, outcomes, strict=True)))
        self.earlier = {int(x.tags["Round"]): y for x, y in zip(games, outcomes, strict=True)}
        if end < len(data):
            os.truncate(path, end)
        is_parted = not end or data[:end].endswith((b"\n\n", b"\r\n\r\n"))
        journal.append(path, "" if is_parted else "\n\n")


def _is_whole(game: Record) -> bool:
    return not game.damage and game.result != "*" and game.tags.get("Round", "").isdecimal()


def _outcome(game: dict[str, Any]) -> Outcome:
    return Outcome(game["utility"], str(game.get("termination")))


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
        result=_result(game["utility"]),
    )


def _result(utility: float) -> str:
    return RESULTS[(utility > 0) - (utility < 0)]


def _go_result(game: Played) -> str:
    margin = "R" if game.reason.endswith(RESIGNED) else f"{abs(game.utility):g}"
    how = "F" if game.outcome.is_forfeit else margin
    return f"{'B' if game.utility > 0 else 'W'}+{how}" if game.utility else "0"
