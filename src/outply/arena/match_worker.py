"""The worker's side of a match: a pool of players to reuse, and one game's task."""

import collections
import contextlib
import dataclasses
import threading
from collections.abc import Iterable
from typing import Any, NamedTuple

from outply.arena.agents import Unfit
from outply.arena.player import Cancelled, Player
from outply.arena.players import player_for
from outply.arena.referee import Referee
from outply.arena.time_control import Control
from outply.core.game import Game
from outply.formats.record import Played, Replay

_MOST_IDLE = 24


class Pairing(NamedTuple):
    number: int
    places: tuple[int, ...]
    """Of the player in each seat, among all of them."""
    round: int
    """Its number among these players' own games."""
    opening_number: int
    opening: Replay


class PlayerPool:
    def __init__(
        self, start: Game, specs: list[Any], control: Control, seed: int, names: Iterable[str] = ()
    ) -> None:
        self._start, self._specs, self.control, self.seed = start, specs, control, seed
        self._names = list(names)
        self.entrants: list[Player] = []
        """One of each player, once they are prepared."""
        self._open: set[Player] = set()
        self._idle: dict[Player, int] = {}
        """Each with its place. The one that has waited longest comes first."""
        self._is_warm: set[int] = set()
        self._lock = threading.RLock()

    def prepare(self) -> list[tuple[str, str]]:
        """Agents that cannot play are left out. Returns the name and the problem of each."""
        unfit, specs, self._specs, uses = [], self._specs, [], collections.Counter[str]()
        for spec in specs:
            self._open.add(player := player_for(spec, self._start, self.control))
            uses[name := player.name] += 1
            player.name += f" ({uses[name]})" * (uses[name] > 1)
            try:
                player.prepare()
            except Unfit as problem:
                unfit.append((player.name, str(problem)))
                player.close()
                continue
            self._is_warm.add(place := len(self.entrants))
            self.entrants.append(player)
            self._specs.append(spec)
            self._names.append(player.name)
            self.release([place], [player])
        return unfit

    def acquire(self, places: Iterable[int]) -> list[Player]:
        with self._lock:
            return list(map(self._take, places))

    def _take(self, place: int) -> Player:
        for player in (each for each, own in self._idle.items() if own == place):
            del self._idle[player]
            return player
        self._open.add(player := player_for(self._specs[place], self._start, self.control))
        player.name = self._names[place]
        if place not in self._is_warm:
            self._is_warm.add(place)
            with contextlib.suppress(Unfit):  # It will forfeit.
                player.prepare()
        return player

    def release(self, places: Iterable[int], players: list[Player]) -> None:
        with self._lock:
            self._idle.update(zip(players, places, strict=True))
            for player in list(self._idle)[:-_MOST_IDLE]:
                del self._idle[player]
                self._close(player)

    def _close(self, player: Player) -> None:
        self._open.discard(player)
        with contextlib.suppress(OSError):
            player.close()

    def close(self) -> None:
        for player in list(self._open):
            self._close(player)

    def __reduce__(self) -> tuple[Any, ...]:
        pairs = zip(self.entrants, self._specs, strict=True)
        specs = [player.portable_spec() or spec for player, spec in pairs]
        return PlayerPool, (self._start, specs, self.control, self.seed, self._names)


class GameTask:
    """One game, as a piece of work."""

    def __init__(self, pool: PlayerPool, pairing: Pairing) -> None:
        self._pool, self._pairing = pool, pairing
        self._referee: Referee | None = None
        self._is_stopped = False

    def run(self) -> Played:
        pool, (number, places, own_number, dice, opening) = self._pool, self._pairing
        players = pool.acquire(places)
        self._referee = Referee((own_number, dice), players, opening, pool.control, pool.seed)
        if self._is_stopped:
            raise Cancelled
        played = self._referee.run()
        pool.release(places, players)
        return dataclasses.replace(played, number=number)

    def stop(self) -> None:
        self._is_stopped = True
        if self._referee is not None:
            self._referee.stop()
