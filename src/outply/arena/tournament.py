"""A whole match: games side by side, each kept as it ends, until enough have been played."""

import contextlib
import dataclasses
import functools
import math
import numbers
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from outply import sources
from outply.arena import standings
from outply.arena.control import Control
from outply.arena.openings import Book
from outply.arena.players import Player
from outply.arena.standings import Standings
from outply.arena.venue import Fixture, Venue
from outply.cluster import Pool
from outply.engine import search
from outply.errors import OptionError
from outply.game import Game, has_secrets
from outply.options import whole_number
from outply.records.matches import Log, Played
from outply.records.record import Replay
from outply.runtime import chance, faults

_MOST_GAMES = 1_000_000


class Match:
    def __init__(
        self, start: Game, specs: tuple[Any, Any], control: Control, book: Book, sprt: Any
    ) -> None:
        is_pair = isinstance(sprt, tuple | list) and len(sprt) == 2
        if sprt is not None and not (
            is_pair
            and all(isinstance(each, numbers.Real) for each in sprt)
            and -2000 <= sprt[0] < sprt[1] <= 2000
        ):
            raise OptionError(f"sprt takes a lesser and a greater Elo, such as 0,20, not {sprt!r}.")
        self._start, self._specs, self._control = start.copy(), specs, control
        self._book, self._sprt = book, sprt

    def run(
        self,
        games: int,
        pool: Pool,
        output: str | os.PathLike[str] | None,
        progress: Callable[[Standings], None] | None,
    ) -> Standings:
        games = whole_number("games", games, 1, _MOST_GAMES)
        search(self._start, nodes=1, interpret=True)  # Refuses an unsuitable game.
        with faults.blamed(self._start):
            if self._start.is_over():
                raise OptionError("The game is over in this position, so there is nothing to play.")
            self._book.prepare(math.ceil(games / 2))
        with contextlib.closing(
            Venue(self._start, self._specs, self._control, self._book.seed)
        ) as venue:
            venue.release(pair := venue.players())
            path = None if output is None else Path(output).expanduser()
            log = Log(path, self._start, self._job(pair))
            numbers = [number for number in range(1, games + 1) if number not in log.earlier]
            ended = pool.run(Fixture, venue, map(self._pairing, numbers), lambda: None)
            with contextlib.closing(ended):
                return self._score(log, pair, ended, progress or (lambda _: None))

    def _pairing(self, number: int) -> tuple[int, Replay]:
        with faults.blamed(self._start):
            return number, self._book.opening((number - 1) // 2)

    def _score(
        self,
        log: Log,
        pair: list[Player],
        ended: Iterator[tuple[int, Played]],
        progress: Callable[[Standings], None],
    ) -> Standings:
        results, names = dict(log.earlier), (pair[0].name, pair[1].name)
        has_stakes = has_secrets(self._start) or chance.has_chance(self._start)
        tally = functools.partial(
            standings.tally, names, results, self._sprt, has_stakes=has_stakes
        )
        progress(now := tally())
        while now.stronger is None and (game := next(ended, (0, None))[1]):
            log.add(game)
            results[game.number] = game.utility, game.forfeit
            progress(now := tally())
        return now

    def _job(self, pair: list[Player]) -> dict[str, Any]:
        return {
            "source": sources.digest_of(type(self._start)),
            "position": self._start.position(),
            "players": [[player.name, player.facts] for player in pair],
            **dataclasses.asdict(self._control),
            **self._book.describe(),
        }
