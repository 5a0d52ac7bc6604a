"""Where a match's games are played, here or on a worker. Its players serve game after game."""

import threading
from typing import Any

from outply.arena.players import Player, close_all, player_for
from outply.arena.referee import Referee
from outply.arena.time_control import Cancelled, Control
from outply.core.game import Game
from outply.interop.records.matches import Played
from outply.interop.records.record import Replay


class Venue:
    def __init__(self, start: Game, specs: tuple[Any, ...], control: Control, seed: int) -> None:
        self._start, self._specs, self.control, self.seed = start, specs, control, seed
        self._everyone: list[Player] = []
        self._idle: list[list[Player]] = []
        self._lock = threading.Lock()

    def players(self) -> list[Player]:
        with self._lock:
            if self._idle:
                return self._idle.pop()
            pair = [player_for(spec, self._start, self.control) for spec in self._specs]
            is_first = not self._everyone
            self._everyone += pair
            if pair[0].name == pair[1].name:
                pair[1].name += " (2)"
            for player in pair if is_first else ():
                player.prepare()
            return pair

    def release(self, pair: list[Player]) -> None:
        self._idle.append(pair)

    def close(self) -> None:
        close_all(self._everyone)

    def __reduce__(self) -> tuple[Any, ...]:
        first = zip(self._everyone, self._specs, strict=False)
        specs = tuple(player.portable_spec() or spec for player, spec in first)
        return Venue, (self._start, specs, self.control, self.seed)


class Fixture:
    """One game, as a piece of work."""

    def __init__(self, venue: Venue, pairing: tuple[int, Replay]) -> None:
        self._venue, (self._number, self._opening) = venue, pairing
        self._referee: Referee | None = None
        self._is_stopped = False

    def run(self) -> Played:
        venue, pair = self._venue, self._venue.players()
        self._referee = Referee(self._number, pair, self._opening, venue.control, venue.seed)
        if self._is_stopped:
            raise Cancelled
        played = self._referee.run()
        venue.release(pair)
        return played

    def stop(self) -> None:
        self._is_stopped = True
        if self._referee is not None:
            self._referee.stop()
