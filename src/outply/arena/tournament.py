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
from outply.arena.players import Player, close_all, player_for
from outply.arena.referee import Referee
from outply.arena.standings import Standings
from outply.engine import search
from outply.errors import OptionError
from outply.game import Game, has_secrets
from outply.options import thread_count, whole_number
from outply.records.matches import Log
from outply.runtime import chance, faults, threads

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
        self._start, self._specs, self._control, self._book, self._sprt = (
            start.copy(),
            specs,
            control,
            book,
            sprt,
        )
        self._everyone: list[Player] = []
        self._idle: list[list[Player]] = []
        self._playing: dict[int, Referee] = {}

    def run(
        self,
        games: int,
        at_once: int | None,
        output: str | os.PathLike[str] | None,
        progress: Callable[[Standings], None] | None,
    ) -> Standings:
        games, at_once = whole_number("games", games, 1, _MOST_GAMES), thread_count(at_once)
        search(self._start, nodes=1, interpret=True)  # Refuses an unsuitable game.
        with faults.blamed(self._start):
            if self._start.is_over():
                raise OptionError("The game is over in this position, so there is nothing to play.")
            self._book.prepare(math.ceil(games / 2))
        try:
            self._idle.append(pair := self._new_players())
            for player in pair:
                player.prepare()
            log = Log(
                None if output is None else Path(output).expanduser(), self._start, self._job(pair)
            )
            return self._play(
                log, (pair[0].name, pair[1].name), games, at_once, progress or (lambda _: None)
            )
        finally:
            close_all(self._everyone)

    def _play(
        self,
        log: Log,
        names: tuple[str, str],
        games: int,
        at_once: int,
        progress: Callable[[Standings], None],
    ) -> Standings:
        results = dict(log.earlier)
        has_stakes = has_secrets(self._start) or chance.has_chance(self._start)
        tally = functools.partial(
            standings.tally, names, results, self._sprt, has_stakes=has_stakes
        )
        progress(now := tally())
        referees = self._referees(
            [number for number in range(1, games + 1) if number not in results]
        )
        with contextlib.closing(threads.run_all(referees, at_once, lambda: None)) as ended:
            while now.is_stronger is None and (game := next(ended, (0, None))[1]):
                log.add(game)
                self._idle.append(self._playing.pop(game.number).players)
                results[game.number] = game.utility, game.forfeit
                progress(now := tally())
        return now

    def _referees(self, numbers: list[int]) -> Iterator[Referee]:
        for number in numbers:
            players = self._idle.pop() if self._idle else self._new_players()
            with faults.blamed(self._start):
                opening = self._book.opening((number - 1) // 2)
            self._playing[number] = Referee(
                number, players, opening, self._control, self._book.seed
            )
            yield self._playing[number]

    def _new_players(self) -> list[Player]:
        pair = [player_for(spec, self._start, self._control) for spec in self._specs]
        self._everyone += pair
        if pair[0].name == pair[1].name:
            pair[1].name += " (2)"
        return pair

    def _job(self, pair: list[Player]) -> dict[str, Any]:
        return {
            "source": sources.digest_of(type(self._start)),
            "position": self._start.position(),
            "players": [[player.name, player.facts] for player in pair],
            **dataclasses.asdict(self._control),
            **self._book.describe(),
        }
