"""The record of a match, as JSON lines, PGN, PDN or SGF. Each game is added as it ends."""

import dataclasses
import hashlib
import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from outply import files, journal
from outply.errors import OptionError
from outply.game import Game
from outply.games.go import Go, sgf
from outply.interop.apart import title_of
from outply.records import go_games, pgn
from outply.records.record import RESULTS, Record, replay

_MEMBERS = {"number": int, "players": list, "position": str, "moves": list, "utility": int | float}
FORMAT = journal.Format("outply match", 1, "number", _MEMBERS | {"forfeit": bool}, "--output")
RESIGNED = "resigned"
_MATCH_TAG = "OutplyMatch"
_FORFEITS = ("rules infraction", "time forfeit", "abandoned")
_GAME_END = re.compile(rb"(?:1-0|0-1|1/2-1/2)\r?\n\r?\n")
_SGF_END = re.compile(rb"\]\)\r?\n\r?\n")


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
    def forfeit(self) -> bool:
        return self.termination in _FORFEITS


def describe(state: Game) -> dict[str, Any]:
    """What a reader needs, with a position, to set the game up again."""
    accepted = inspect.signature(type(state).__init__).parameters
    plain = (item for item in vars(state).items() if type(item[1]) in (int, float, bool, str))
    return {
        "game": title_of(state),
        "parameters": {name: each for name, each in plain if name in accepted},
    }


class Log:
    """With no path, it keeps nothing."""

    def __init__(self, path: Path | None, start: Game, job: dict[str, Any]) -> None:
        self.earlier: dict[int, tuple[float, bool]] = {}
        """The utility of each game that the file held, and whether it was forfeited."""
        self._path, self._start = path, start
        self._journal: journal.Journal | None = None
        job = {**describe(start), **job}
        self._stamp = (
            f"{FORMAT.version} {hashlib.sha256(files.to_json(job).encode()).hexdigest()[:16]}"
        )
        if path is not None and (dialect := pgn.DIALECTS.get(path.suffix.lower())):
            if dialect is not pgn.dialect_of(start):
                raise OptionError(
                    f"{dialect.name} is for {dialect.game.__name__.lower()}. "
                    f"Name the record {path.with_suffix('.jsonl')}."
                )
            self._resume(
                path,
                _GAME_END,
                b'[Event "outply match"]',
                lambda text: pgn.read(text.splitlines(), dialect),
            )
        elif path is not None and path.suffix.lower() == ".sgf":
            if not isinstance(start, Go):
                raise OptionError(f"SGF is for Go. Name the record {path.with_suffix('.jsonl')}.")
            self._resume(
                path, _SGF_END, b"(;GM[1]FF[4]CA[UTF-8]SZ[", lambda text: go_games.read(text, start)
            )
        elif path is not None:
            self._journal = journal.Journal(path, FORMAT, job)
            for number, game in self._journal.records.items():
                self.earlier[number] = game["utility"], game["forfeit"]

    def add(self, game: Played) -> None:
        if self._journal is not None:
            self._journal.add({**dataclasses.asdict(game), "forfeit": game.forfeit})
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
        game_end: re.Pattern[bytes],
        opening: bytes,
        read: Callable[[str], Iterator[Record]],
    ) -> None:
        journal.append(path, "")
        data = path.read_bytes()
        end = max((found.end() for found in game_end.finditer(data)), default=0)
        utilities = {text: utility for utility, text in RESULTS.items()}
        games = list(read(data[:end].decode(errors="replace")))
        is_torn = opening.startswith(data[end : end + len(opening)])
        if opening.startswith(b"(") and data[end:]:
            is_torn &= f"OM[{self._stamp}]".encode() in data[end:] or not data.rstrip().endswith(
                b")"
            )
        if not is_torn or not all(map(self._is_ours, games)):
            raise OptionError(
                f"{path} holds another match, or one with other options. Give --output a new file."
            )
        for game in games:
            is_forfeit = game.tags.get("Termination") in _FORFEITS
            self.earlier[int(game.tags["Round"])] = utilities[game.result], is_forfeit
        os.truncate(path, end)

    def _is_ours(self, game: Record) -> bool:
        is_whole = game.result != "*" and game.tags.get("Round", "").isdecimal()
        return is_whole and game.tags.get(_MATCH_TAG) == self._stamp


def read(lines: Iterable[str], path: Path) -> tuple[dict[str, Any], Iterator[Record]]:
    """The match's job, and its games."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    job = journal.read_header(next(numbered)[1], FORMAT._replace(writer="match"), path)
    if not isinstance(job, dict) or not isinstance(job.get("parameters"), dict):
        raise OptionError(f"{path}, line 1: the header does not say which game this is.")
    return job, (_record(line, number, path) for number, line in numbered)


def _record(line: str, number: int, path: Path) -> Record:
    try:
        game = journal.read_record(line, FORMAT, path, number)
    except OptionError:
        return Record(number, damage=f"line {number}: this is not a game as match writes them.")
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
    how = (
        "F" if game.forfeit else "R" if game.reason.endswith(RESIGNED) else f"{abs(game.utility):g}"
    )
    return f"{'B' if game.utility > 0 else 'W'}+{how}" if game.utility else "0"
