"""The positions that `check` visits: all those near the start, then random games."""

import collections
import contextlib
import itertools
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from outply import fields, hooks
from outply.checking import probing
from outply.checking.probing import Sight
from outply.checking.report import Finding, Flaw, Route, place_of
from outply.game import Game

MAX_PLIES = 2000
_NEAR_POSITIONS = 300
_POSITIONS_PER_PLAYOUT = 40
"""Long games get fewer playouts, so that a check takes about as long for any game."""
_LEAST_PLAYOUTS = 4
_SHRINKING_SECONDS = 1.0


@dataclass(eq=False)
class Playout:
    states: list[Game] = field(default_factory=list)
    sights: list[Sight] = field(default_factory=list)
    moves: list[Any] = field(default_factory=list)

    @property
    def has_ended(self) -> bool:
        return bool(self.sights) and not self.sights[-1].moves


class Explorer:
    def __init__(self, start: Game, seed: int) -> None:
        self.start = start
        self.playouts: list[Playout] = []
        self.faults: dict[str, Finding] = {}
        self.positions = 0
        self.saw_an_end = False
        self.route: list[Any] = []
        self.trying: Route = ()
        """With `route`, where it is now, for whoever finds it stuck."""
        self.beat = 0
        self._nearby: list[tuple[Game, Route, Sight]] = []
        self._chooser = random.Random(seed)

    def explore(self, playouts: int) -> None:
        self._explore_nearby()
        budget = self.positions + _POSITIONS_PER_PLAYOUT * playouts
        while len(self.playouts) < playouts and (
            self.positions < budget or len(self.playouts) < _LEAST_PLAYOUTS
        ):
            self.playouts.append(self._play_out())
        if not self.faults:
            self._play_again()

    @property
    def routes(self) -> list[Route]:
        """To all that it has visited, the shortest first."""
        return [route for _, route, _ in self._nearby] + [tuple(x.moves) for x in self.playouts]

    def _explore_nearby(self) -> None:
        """Breadth first, which gives the shortest routes."""
        waiting: collections.deque[tuple[Game, Route]] = collections.deque(
            [(hooks.copy(self.start), ())]
        )
        made = 1
        while waiting:
            state, route = waiting.popleft()
            self.route = list(route)
            with self._noting():
                self._nearby.append((state, route, self._look(state)))
                moves = probing.possible(state, self._nearby[-1][2].moves)
                for move in moves[: max(_NEAR_POSITIONS - made, 0)]:
                    made += 1
                    with self._noting():
                        waiting.append((self._step(state, move), (*route, move)))

    def _play_out(self) -> Playout:
        playout, state = Playout(), hooks.copy(self.start)
        self.route = playout.moves
        with self._noting():
            while True:
                playout.sights.append(self._look(state))
                playout.states.append(state)
                if playout.has_ended or len(playout.moves) == MAX_PLIES:
                    break
                move = self._chooser.choice(probing.possible(state, playout.sights[-1].moves))
                state = self._step(state, move)
                playout.moves.append(move)
        return playout

    def _play_again(self) -> None:
        """Whatever lies outside the fields has moved on since these games were first played."""
        with self._noting():
            for state, route, sight in self._nearby:
                self.route = list(route)
                self._require_same(tuple(self._look(state)), tuple(sight))
            for playout in self.playouts[:_LEAST_PLAYOUTS]:
                for ply, move in enumerate(playout.moves):
                    self.route = playout.moves[:ply]
                    self._require_same(
                        tuple(self._look(playout.states[ply])), tuple(playout.sights[ply])
                    )
                    self._require_same(
                        vars(self._step(playout.states[ply], move)), vars(playout.states[ply + 1])
                    )

    def _require_same(self, now: Any, before: Any) -> None:
        if fields.freeze(now) != fields.freeze(before):
            raise Flaw(
                "outside",
                "The rules answer differently when a position comes up again.",
                "Keep all that changes in fields: not in a global or the class.",
                place_of(self.start, "play"),
            )

    def _look(self, state: Game) -> Sight:
        self.positions, self.beat = self.positions + 1, self.beat + 1
        sight = probing.look(state)
        self.saw_an_end |= not sight.moves
        return sight

    def _step(self, state: Game, move: Any) -> Game:
        self.beat += 1
        self.trying = (move,)
        try:
            return probing.step(state, move)
        finally:
            self.trying = ()

    @contextlib.contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except Flaw as flaw:
            self._note(flaw, tuple(self.route))

    def _note(self, flaw: Flaw, route: Route) -> None:
        name = f"{flaw.finding.kind} {flaw.finding.place}"
        if any(each.kind in ("shared", "contract") for each in self.faults.values()):
            return  # Its positions are spoilt, so whatever else they show may be false.
        known = self.faults.get(name)
        if known is None or len(route) + len(flaw.then) < len(known.moves or ()):
            self.faults[name] = flaw.after(self.start, route)

    def shrink(self) -> None:
        """Drop one move or two from each fault's route, for as long as it still shows."""
        deadline = time.perf_counter() + _SHRINKING_SECONDS
        for name in list(self.faults):
            moves: Route | None = None
            while moves != self.faults[name].moves and time.perf_counter() < deadline:
                moves = self.faults[name].moves or ()
                for size, start in itertools.product((2, 1), range(len(moves))):
                    self._replay(moves[:start] + moves[start + size :])
                    if self.faults[name].moves != moves or time.perf_counter() > deadline:
                        break

    def _replay(self, moves: Route) -> None:
        state, self.route = hooks.copy(self.start), []
        with self._noting():
            for move in moves:
                if move not in self._look(state).moves:
                    return
                state = self._step(state, move)
                self.route.append(move)
            self._look(state)
