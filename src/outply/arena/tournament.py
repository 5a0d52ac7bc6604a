"""The match runner: it plays games side by side and records each, until enough are played."""

import contextlib
import dataclasses
import functools
import math
import numbers
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from outply.arena.match_worker import GameTask, PlayerPool
from outply.arena.openings import Book
from outply.arena.player import Player
from outply.arena.players import FunctionPlayer
from outply.arena.referee import CIRCLING_PLIES, Referee
from outply.arena.standings import Standings, Tally
from outply.arena.time_control import Control
from outply.cluster import Pool
from outply.core import hooks, random_play, sources
from outply.core.arguments import whole_number
from outply.core.game import Game, defines, has_secrets
from outply.core.identity import Identity, identity_of
from outply.engine.engine import search
from outply.errors import OptionError
from outply.formats import journal
from outply.formats.record import Outcome, Record, Replay
from outply.interop.efg.game import even_utility
from outply.interop.records.matches import Log
from outply.runtime import chance, rule_errors

_MOST_GAMES = 1_000_000
_SAMPLED_PLIES = 2000


class Match:
    def __init__(
        self, start: Game, specs: tuple[Any, Any], control: Control, book: Book, sprt: Any
    ) -> None:
        is_pair = isinstance(sprt, tuple | list) and len(sprt) == 2
        is_numeric = is_pair and all(isinstance(each, numbers.Real) for each in sprt)
        if sprt is not None and not (is_numeric and -2000 <= sprt[0] < sprt[1] <= 2000):
            raise OptionError(f"sprt takes a lesser and a greater Elo, such as 0,20, not {sprt!r}.")
        self._start, self._specs, self._control = hooks.copy(start), specs, control
        self._book, self._sprt = book, sprt

    def run(
        self,
        games: int,
        pool: Pool,
        output: str | os.PathLike[str] | None,
        progress: Callable[[Standings], None],
    ) -> Standings:
        games = whole_number("games", games, 1, _MOST_GAMES)
        search(self._start, nodes=1, interpret=True)  # Refuses an unsuitable game.
        path = None if output is None else Path(output).expanduser()
        with rule_errors.blamed(self._start):
            if self._start.is_over():
                raise OptionError("The game is over in this position, so there is nothing to play.")
            self._book.prepare(math.ceil(games / 2))
        players = PlayerPool(self._start, self._specs, self._control, self._book.seed)
        with journal.claimed(path), contextlib.closing(players), contextlib.ExitStack() as ending:
            pair, log = players.acquire(), Log(path, self._start)
            if path is not None:
                identity = self._identity(pair)
                log.open(self._job(pair), identity, functools.partial(self._fits, identity, pair))
                ending.callback(lambda: identity.carry_on_as(self._identity(pair)))
            players.release(pair)
            numbers = [number for number in range(1, games + 1) if number not in log.earlier]
            ended = pool.run(GameTask, players, map(self._pairing, numbers), lambda: None)
            with contextlib.closing(ended):
                tally = self._tally(pair)
                for number, outcome in log.earlier.items():
                    tally.add(number, outcome)
                progress(now := tally.standings())
                while now.stronger is None and (game := next(ended, (0, None))[1]):
                    log.add(game)
                    tally.add(game.number, game.outcome)
                    progress(now := tally.standings())
                return now

    def _pairing(self, number: int) -> tuple[int, Replay]:
        with rule_errors.blamed(self._start):
            return number, self._book.opening((number - 1) // 2)

    def _tally(self, pair: list[Player]) -> Tally:
        start = self._start
        has_stakes = has_secrets(start) or chance.has_chance(start)
        # That hook says that a game is played for something other than its margin.
        margins_count = has_stakes or not defines(type(start), "playout_score")
        return Tally(
            (pair[0].name, pair[1].name),
            self._sprt,
            margins=self._largest_margin() if margins_count else None,
            has_stakes=has_stakes,
            even=even_utility(start),
        )

    def _largest_margin(self) -> float:
        """In random play. Else many small wins could end a test before one great loss is seen."""
        plies, even = _SAMPLED_PLIES if self._sprt else 0, even_utility(self._start)
        with rule_errors.blamed(self._start):
            ends = (x for x, moves in random_play.sample(self._start, plies) if not moves)
            margins = [abs(float(each.utility()) - even) for each in ends if each.is_over()]
        return max(filter(math.isfinite, margins), default=0)

    def _job(self, pair: list[Player]) -> dict[str, Any]:
        return {
            "source": sources.digest_of(type(self._start)),
            "position": hooks.position(self._start),
            "players": [[player.name, player.facts] for player in pair],
            **dataclasses.asdict(self._control),
            "max_plies": self._control.max_plies or CIRCLING_PLIES,
            **self._book.describe(),
        }

    def _identity(self, pair: list[Player]) -> Identity:
        return identity_of(self._start, pair[0].code, pair[1].code, self._control.max_plies)

    def _fits(
        self, identity: Identity, pair: list[Player], games: Iterable[tuple[Record, Outcome]]
    ) -> bool:
        """Whether these rules and functions would have given the games of a record."""
        if identity.is_evident and not any(isinstance(each, FunctionPlayer) for each in pair):
            return True
        for record, outcome in games:
            number, opening = self._pairing(int(record.tags["Round"]))
            referee = Referee(number, pair, opening, self._control, self._book.seed)
            if not referee.agrees_with(record.moves, outcome):
                return False
        return True
