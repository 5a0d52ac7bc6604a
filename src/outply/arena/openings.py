"""The opening book of a match: each pair of games starts from a file, or after random moves."""

import hashlib
import itertools
import math
import os
import random
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from outply import games
from outply.core import files, hooks, random_play
from outply.core.arguments import whole_number
from outply.core.game import Game, has_secrets
from outply.errors import LoadError, OptionError
from outply.formats import epd, sgf
from outply.formats.record import NULL_MOVE, Record, Replay
from outply.interop.records.replay import replay
from outply.runtime import chance

_USUAL_PLIES = 4
_TRIES = 100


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
            is_varied = path is not None or chance.has_chance(start) or has_secrets(start)
            plies = 0 if is_varied else round(length / 4)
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
            if any(state.is_over() for state in played.states) or NULL_MOVE in record.moves:
                place = f"{self._path}, line {record.line}"
                raise LoadError(f"{place}: no game can go on from this opening.")

    def _read(self, path: Path) -> Iterator[Record]:
        """Games in the game's record format, or else a position on each line."""
        start, records = self._start, games.spec_of(self._start).records
        first, lines = files.first_words(files.stream_lines(path, self._path))
        form = records and records.position_line
        if records and records.name == "SGF" and sgf.is_sgf(first):
            lines = iter([sgf.decode(files.read_bytes(path, sgf.MAX_BYTES, self._path))])
        elif not records or not form or form.match(first):
            return (
                Record(number, position=epd.fen_of(line) if form is epd.POSITION else line.strip())
                for number, line in enumerate(lines, 1)
                if line.strip() and not line.lstrip().startswith("#")
            )
        return (records.as_opening(each, start) for each in records.read(lines, start))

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
