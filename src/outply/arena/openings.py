"""Where each pair of games starts: from a file, or after some random moves."""

import hashlib
import itertools
import math
import os
import random
import re
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from outply.core import files, hooks, random_play
from outply.core.errors import LoadError, OptionError
from outply.core.game import Game, has_secrets
from outply.formats import sgf
from outply.games.chess import Chess
from outply.games.go import Go
from outply.interop.records import epd, go_games, pgn
from outply.interop.records.record import NULL_MOVE, Record, Replay, replay
from outply.runtime import chance
from outply.runtime.options import whole_number

_USUAL_PLIES = 4
_TRIES = 100
_CHECKERS_FEN = re.compile(r"\s*[BWR]\s*:", re.IGNORECASE)


class Book:
    def __init__(
        self, start: Game, path: str | os.PathLike[str] | None, plies: int | None, seed: int
    ) -> None:
        self.seed = whole_number("seed", seed, -math.inf, math.inf)
        self._start = start
        self._path = None if path is None else Path(path).expanduser()
        self._records = [Record(0)]
        self._digest: str | None = None
        if plies is None:
            length = statistics.median(random_play.lengths(start, 9, 4 * _USUAL_PLIES) or [0])
            plies = (
                0
                if path is not None or chance.has_chance(start) or has_secrets(start)
                else round(length / 4)
            )
        self._plies = whole_number("random_plies", plies, 0, 1000)

    def prepare(self, pairs: int) -> None:
        """Read as many as are needed, and refuse any that is bad before a game is played."""
        if self._path is None:
            return
        with files.spooled(self._path) as copy:
            self._records = list(itertools.islice(self._read(copy), pairs))
            digest = hashlib.sha256()
            for line in files.stream_lines(copy, self._path):
                digest.update(line.encode(errors="replace"))
        self._digest = digest.hexdigest()
        if not self._records:
            raise LoadError(f"{self._path} holds no opening.")
        for record in self._records:
            try:
                played = replay(record, self._start)
            except LoadError as error:
                raise LoadError(f"{self._path}, {error}") from None
            if record.is_chess960 and not getattr(self._start, "chess960", True):
                raise LoadError(
                    f"{self._path}, line {record.line}: this is Chess960. Add --set chess960=True."
                )
            if any(state.is_over() for state in played.states) or NULL_MOVE in record.moves:
                raise LoadError(
                    f"{self._path}, line {record.line}: no game can go on from this opening."
                )

    def _read(self, path: Path) -> Iterator[Record]:
        is_chess, lines = isinstance(self._start, Chess), files.stream_lines(path, self._path)
        first, lines = files.first_words(lines)
        if isinstance(self._start, Go) and sgf.is_sgf(first):
            return map(
                self._same_rules,
                go_games.read(
                    sgf.decode(files.read_bytes(path, sgf.MAX_BYTES, self._path)), self._start
                ),
            )
        dialect = pgn.dialect_of(self._start)
        if dialect is not None and not (epd.POSITION if is_chess else _CHECKERS_FEN).match(first):
            return pgn.read(lines, dialect)
        return (
            Record(number, position=epd.fen_of(line) if is_chess else line.strip())
            for number, line in enumerate(lines, 1)
            if line.strip() and not line.lstrip().startswith("#")
        )

    def _same_rules(self, record: Record) -> Record:
        """An opening in SGF takes the match's komi and rules."""
        if isinstance(record.start, Go) and isinstance(self._start, Go):
            record.start.komi, record.start.rule_set = self._start.komi, self._start.rule_set
            if record.start.size != self._start.size:
                record.damage = f"line {record.line}: the match has a board of {self._start.size}."
        return record

    def describe(self) -> dict[str, Any]:
        """It is the same for a longer match from the same book."""
        return {"book": self._digest, "random_plies": self._plies, "seed": self.seed}

    def opening(self, pair: int) -> Replay:
        chooser = random.Random(f"{self.seed} {pair}")
        for _ in range(_TRIES):
            played = replay(self._records[pair % len(self._records)], self._start)
            for _ in range(self._plies):
                if not (state := played.states[-1]).is_over():
                    move = chance.random_move(state, chooser)
                    played.names.append(hooks.move_name(state, move))
                    played.moves.append(move)
                    played.states.append(hooks.after(state, move))
            if not played.states[-1].is_over():
                return played
        raise OptionError(f"The game is over after {self._plies} random plies. Lower random_plies.")
