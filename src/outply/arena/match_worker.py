"""The worker's side of a match: a pool of players to reuse, and one game's task."""

import contextlib
import threading
from typing import Any

from outply.arena.player import Cancelled, Player
from outply.arena.players import player_for
from outply.arena.referee import Referee
from outply.arena.time_control import Control
from outply.core.game import Game
from outply.formats.record import Played, Replay


class PlayerPool:
    def __init__(self, start: Game, specs: tuple[Any, ...], control: Control, seed: int) -> None:
        self._start, self._specs, self.control, self.seed = start, specs, control, seed
        self._everyone: list[Player] = []
        self._idle: list[list[Player]] = []
        self._lock = threading.Lock()

    def acquire(self) -> list[Player]:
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
        for player in self._everyone:
            with contextlib.suppress(OSError):
                player.close()

    def __reduce__(self) -> tuple[Any, ...]:
        first = zip(self._everyone, self._specs, strict=False)
        specs = tuple(player.portable_spec() or spec for player, spec in first)
        return PlayerPool, (self._start, specs, self.control, self.seed)


class GameTask:
    """One game, as a piece of work."""

    def __init__(self, pool: PlayerPool, pairing: tuple[int, Replay]) -> None:
        self._pool, (self._number, self._opening) = pool, pairing
        self._referee: Referee | None = None
        self._is_stopped = False

    def run(self) -> Played:
        pool, pair = self._pool, self._pool.acquire()
        self._referee = Referee(self._number, pair, self._opening, pool.control, pool.seed)
        if self._is_stopped:
            raise Cancelled
        played = self._referee.run()
        pool.release(pair)
        return played

    def stop(self) -> None:
        self._is_stopped = True
        if self._referee is not None:
            self._referee.stop()
