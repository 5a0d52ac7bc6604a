"""The runner of a round robin, of which a match is the smallest. It records each game as it ends.

All pairs play their first opening, and then all their second, so that more games extend it.
"""

import contextlib
import dataclasses
import functools
import itertools
import math
import numbers
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from outply.arena.cross_table import CrossTable
from outply.arena.match_worker import GameTask, Pairing, PlayerPool
from outply.arena.openings import Book
from outply.arena.referee import CIRCLING_PLIES, Referee
from outply.arena.seating import Seating
from outply.arena.standings import Tally
from outply.arena.time_control import Control
from outply.cluster import Pool
from outply.core import hooks, random_play, sources
from outply.core.arguments import whole_number
from outply.core.game import Game, defines, has_secrets, is_multiplayer
from outply.core.identity import Identity, identity_of
from outply.core.multiplayer import even_utility
from outply.engine.engine import search
from outply.errors import OptionError
from outply.formats import journal
from outply.formats.record import Outcome, Record
from outply.interop.records.matches import Log
from outply.runtime import chance, rule_errors

MOST_PLAYERS = 500
_MOST_GAMES = 1_000_000
_SAMPLED_PLIES = 2000


class RoundRobin:
    def __init__(
        self,
        start: Game,
        specs: list[Any],
        seating: Seating,
        control: Control,
        book: Book,
        sprt: Any,
    ) -> None:
        is_pair = isinstance(sprt, tuple | list) and len(sprt) == 2
        is_numeric = is_pair and all(isinstance(each, numbers.Real) for each in sprt)
        if sprt is not None and not (is_numeric and -2000 <= sprt[0] < sprt[1] <= 2000):
            raise OptionError(f"sprt takes a lesser and a greater Elo, such as 0,20, not {sprt!r}.")
        if not 2 <= len(specs) <= MOST_PLAYERS:
            raise OptionError(f"It takes from 2 to {MOST_PLAYERS} players, not {len(specs)}.")
        self._start, self._control, self._book, self._sprt = hooks.copy(start), control, book, sprt
        self._players = PlayerPool(self._start, specs, control, book.seed)
        self._seating, self._pairs = seating, list[tuple[int, ...]]()

    def run(
        self,
        games: int,
        pool: Pool,
        output: str | os.PathLike[str] | None,
        progress: Callable[[CrossTable], None],
    ) -> CrossTable:
        """`games` is for each pair."""
        games, players = whole_number("games", games, 1, _MOST_GAMES), self._players
        search(self._start, nodes=1, interpret=True)  # Refuses an unsuitable game.
        path = None if output is None else Path(output).expanduser()
        with rule_errors.blamed(self._start):
            if self._start.is_over():
                raise OptionError("The game is over in this position, so there is nothing to play.")
            self._book.prepare(math.ceil(games / self._seating.games))
        with journal.claimed(path), contextlib.closing(players), contextlib.ExitStack() as ending:
            table, log = self._empty_table(games), Log(path, self._start)
            if path is not None:
                identity = self._identity()
                log.open(self._job(), identity, functools.partial(self._fits, identity))
                ending.callback(lambda: identity.carry_on_as(self._identity()))
            for number, outcome in log.earlier.items():
                table.add(*self._meeting(number), outcome)
            progress(table)
            missing = (x for x in range(1, table.planned + 1) if x not in log.earlier)
            ended = pool.run(GameTask, players, map(self._pairing, missing), lambda: None)
            with contextlib.closing(ended):
                while not self._is_decided(table) and (game := next(ended, (0, None))[1]):
                    log.add(game)
                    table.add(*self._meeting(game.number), game.outcome)
                    progress(table)
                return table

    def _is_decided(self, table: CrossTable) -> bool:
        return self._sprt is not None and table.between(0, 1).stronger is not None

    def _meeting(self, number: int) -> tuple[tuple[int, ...], int]:
        """Who plays a game, and its number among their own."""
        each = self._seating.games
        opening, rest = divmod(number - 1, each * len(self._pairs))
        return self._pairs[rest // each], each * opening + rest % each + 1

    def _pairing(self, number: int) -> Pairing:
        places, own_number = self._meeting(number)
        seats = tuple(places[player] for player in self._seating.seats(own_number))
        opening = (own_number - 1) // self._seating.games
        with rule_errors.blamed(self._start):
            return Pairing(number, seats, own_number, opening + 1, self._book.opening(opening))

    def _empty_table(self, games: int) -> CrossTable:
        start, unfit = self._start, self._players.prepare()
        names = [player.name for player in self._players.entrants]
        if len(names) <= self._seating.rivals:
            raise OptionError(f"{unfit[0][0]} cannot play. {unfit[0][1]}")
        self._pairs = list(itertools.combinations(range(len(names)), 1 + self._seating.rivals))
        if (planned := games * len(self._pairs)) > _MOST_GAMES:
            raise OptionError(f"That makes {planned:,} games. The limit is {_MOST_GAMES:,}.")
        has_stakes = has_secrets(start) or chance.has_chance(start)
        # That hook says that a game is played for something other than its margin.
        margins_count = has_stakes or not defines(type(start), "playout_score")
        tally_for = functools.partial(
            Tally,
            sprt=self._sprt,
            margins=self._largest_margin() if margins_count else None,
            has_stakes=has_stakes,
            even=even_utility(start),
            seating=self._seating,
        )
        return CrossTable(names, unfit, planned, tally_for, self._seating)

    def _largest_margin(self) -> float:
        """In random play. Else many small wins could end a test before one great loss is seen."""
        is_needed = self._sprt or len(self._pairs) > 1
        plies, even = _SAMPLED_PLIES if is_needed else 0, even_utility(self._start)
        with rule_errors.blamed(self._start):
            ends = (x for x, moves in random_play.sample(self._start, plies) if not moves)
            results = (rule_errors.utility(each, (), each) for each in ends if each.is_over())
            margins = [abs(self._seating.lead(1, x - even if even else x)[0]) for x in results]
        return max(filter(math.isfinite, margins), default=0)

    def _job(self) -> dict[str, Any]:
        return {
            "source": sources.digest_of(type(self._start)),
            "position": hooks.position(self._start),
            "players": [[player.name, player.facts] for player in self._players.entrants],
            **dataclasses.asdict(self._control),
            "max_plies": self._control.max_plies or CIRCLING_PLIES,
            **self._book.describe(),
            **({"seating": vars(self._seating)} if is_multiplayer(self._start) else {}),
        }

    def _identity(self) -> Identity:
        codes = (player.code for player in self._players.entrants)
        return identity_of(self._start, *codes, self._control.max_plies)

    def _fits(self, identity: Identity, games: Iterable[tuple[Record, Outcome]]) -> bool:
        """Whether these rules and functions would have given the games of a record."""
        entrants = self._players.entrants
        if identity.is_evident and not any(each.is_function for each in entrants):
            return True
        for record, outcome in games:
            _, places, number, dice, opening = self._pairing(int(record.tags["Round"]))
            seats = [entrants[place] for place in places]
            referee = Referee((number, dice), seats, opening, self._control, self._book.seed)
            if not referee.agrees_with(record.moves, outcome):
                return False
        return True
