"""The positions that `check` visits: all those near the start, then random games."""

import collections
import contextlib
import itertools
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from outply.checking import position_checks
from outply.checking.position_checks import Snapshot
from outply.checking.report import Finding, FindingError, Route, blame
from outply.core import fields, hooks
from outply.core.game import Game

MAX_PLIES = 2000
_NEAR_POSITIONS = 300
_POSITIONS_PER_PLAYOUT = 40
"""Long games get fewer playouts, so that a check takes about as long for any game."""
_LEAST_PLAYOUTS = 4
_SHRINKING_SECONDS = 1.0
_PROBING_SECONDS, _PROBING_SECONDS_PER_POSITION = 4.0, 0.0006
"""A probe copies and compares whole states. Where that costs more, some get only a quick look."""
_PLAYING_SECONDS, _PLAYING_SECONDS_PER_PLAYOUT = 5.0, 0.05
_REPLAYING_SECONDS = 2.0
_STAGE_SECONDS = 6.0
_NOTATION_PLAYOUTS, _NOTATION_PLIES = 4, 100


class _OutOfTime(Exception):
    """Ends a stage, which reports what it has found so far."""


def _clock() -> float:
    """Half is this thread's work, which a busy machine does not inflate. Half allows for waits."""
    return (time.thread_time() + time.perf_counter()) / 2


@dataclass(eq=False)
class Playout:
    states: dict[int, Game] = field(default_factory=dict)
    """By ply, those that were probed."""
    utilities: dict[int, float] = field(default_factory=dict)
    """What `utility` says of those before the end, if it answers there."""
    snapshots: list[Snapshot] = field(default_factory=list)
    moves: list[Any] = field(default_factory=list)

    @property
    def has_ended(self) -> bool:
        return bool(self.snapshots) and not self.snapshots[-1].moves

    @property
    def unfinished(self) -> list[tuple[int, Game]]:
        return [(ply, state) for ply, state in self.states.items() if ply < len(self.moves)]

    @property
    def steps(self) -> list[int]:
        """The plies whose states are kept from before and after the move."""
        return [ply for ply in self.states if ply + 1 in self.states]

    @property
    def turns(self) -> set[int]:
        return {snapshot.turn for snapshot in self.snapshots[:-1]}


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
        self._nearby: list[tuple[Game, Route, Snapshot]] = []
        self._chooser = random.Random(seed)
        self._probing_seconds = _PROBING_SECONDS

    def tick(self) -> None:
        self.beat += 1

    @contextlib.contextmanager
    def stage(self, seconds: float | None = None) -> Iterator[Callable[[], None]]:
        """Gives a function to call at each step, which ends the block once it has had its time."""
        deadline = _clock() + (seconds or _STAGE_SECONDS)

        def tick() -> None:
            self.tick()
            if _clock() > deadline:
                raise _OutOfTime

        with contextlib.suppress(_OutOfTime):
            yield tick

    @contextlib.contextmanager
    def _probing(self) -> Iterator[None]:
        began = _clock()
        try:
            yield
        finally:
            self._probing_seconds -= _clock() - began

    def explore(self, playouts: int) -> None:
        deadline = _clock() + _PLAYING_SECONDS + _PLAYING_SECONDS_PER_PLAYOUT * playouts
        with self._probing(), self.stage(_PROBING_SECONDS / 2) as tick:
            self._explore_nearby(tick)
        budget = self.positions + _POSITIONS_PER_PLAYOUT * playouts
        while len(self.playouts) < playouts and (
            self.positions < budget or len(self.playouts) < _LEAST_PLAYOUTS
        ):
            self.playouts.append(self._play_out())
            if _clock() > deadline and (self.saw_an_end or len(self.playouts) >= _LEAST_PLAYOUTS):
                break
        if not self.faults:
            with self.stage(_REPLAYING_SECONDS) as tick, self._noting():
                self._play_again(tick)

    def check_notation(self) -> Iterator[Finding]:
        """The earliest fault, if there is one."""
        places = itertools.product(range(_NOTATION_PLIES), self.playouts[:_NOTATION_PLAYOUTS])
        with self.stage() as tick:
            for ply, playout in ((ply, each) for ply, each in places if ply in each.states):
                tick()
                try:
                    state = hooks.copy(playout.states[ply])
                    position_checks.check_notation(state, playout.snapshots[ply].moves)
                except FindingError as flaw:
                    yield flaw.after(self.start, playout.moves[:ply])
                    return

    @property
    def routes(self) -> list[Route]:
        """To all that it has visited, the shortest first."""
        return [route for _, route, _ in self._nearby] + [tuple(x.moves) for x in self.playouts]

    def _explore_nearby(self, tick: Callable[[], None]) -> None:
        """Breadth first, which gives the shortest routes."""
        waiting = collections.deque[tuple[Game, Route]]([(hooks.copy(self.start), ())])
        made = 1
        while waiting:
            state, route = waiting.popleft()
            self.route = list(route)
            if route:
                tick()
            with self._noting():
                self.positions += 1
                self._nearby.append((state, route, self._look(state)))
                moves = position_checks.possible(state, self._nearby[-1][2].moves)
                for move in moves[: max(_NEAR_POSITIONS - made, 0)]:
                    made += 1
                    tick()
                    with self._noting():
                        waiting.append((self._step(state, move), (*route, move)))

    def _play_out(self) -> Playout:
        playout, state = Playout(), hooks.copy(self.start)
        self.route = playout.moves
        with self._noting():
            for ply in range(MAX_PLIES + 1):
                self.positions += 1
                self._probing_seconds += _PROBING_SECONDS_PER_POSITION
                snapshot = self._look(state, probe=False) if self._probing_seconds <= 0 else None
                if snapshot is not None and snapshot.moves and ply < MAX_PLIES:
                    playout.snapshots.append(snapshot)
                    self._step(state, move := self._choose(state, playout), probe=False)
                else:
                    with self._probing():
                        playout.snapshots.append(self._look(state))
                        playout.states[ply] = state
                        if playout.has_ended or ply == MAX_PLIES:
                            break
                        with contextlib.suppress(Exception):
                            playout.utilities[ply] = float(hooks.copy(state).utility())
                        state = self._step(state, move := self._choose(state, playout))
                playout.moves.append(move)
        return playout

    def _choose(self, state: Game, playout: Playout) -> Any:
        return self._chooser.choice(position_checks.possible(state, playout.snapshots[-1].moves))

    def _play_again(self, tick: Callable[[], None]) -> None:
        """Whatever lies outside the fields has moved on since these games were first played."""
        for state, route, snapshot in self._nearby:
            tick()
            self.route = list(route)
            self._require_same(tuple(self._look(state)), tuple(snapshot))
        for playout in self.playouts[:_LEAST_PLAYOUTS]:
            for ply in playout.steps:
                tick()
                self.route, state = playout.moves[:ply], playout.states[ply]
                self._require_same(tuple(self._look(state)), tuple(playout.snapshots[ply]))
                later = self._step(state, playout.moves[ply])
                self._require_same(vars(later), vars(playout.states[ply + 1]))

    def _require_same(self, now: Any, before: Any) -> None:
        if fields.freeze(now) != fields.freeze(before):
            problem = "The rules answer differently when a position comes up again."
            remedy = "Keep all that changes in fields: not in a global or the class."
            raise blame(self.start, "play", "outside", problem, remedy)

    def _look(self, state: Game, *, probe: bool = True) -> Snapshot:
        self.tick()
        ask = position_checks.ask if probe else position_checks.call
        snapshot = position_checks.look(state, ask)
        self.saw_an_end |= not snapshot.moves
        return snapshot

    def _step(self, state: Game, move: Any, *, probe: bool = True) -> Game:
        """Without a probe, the move is played in place."""
        self.tick()
        self.trying = (move,)
        try:
            if probe:
                return position_checks.step(state, move)
            position_checks.call(state, "play", move, then=(move,))
            return state
        finally:
            self.trying = ()

    @contextlib.contextmanager
    def _noting(self) -> Iterator[None]:
        """Keeps the shortest route to each fault."""
        try:
            yield
        except FindingError as flaw:
            if any(each.kind in ("shared", "contract") for each in self.faults.values()):
                return  # Its positions are spoilt, so whatever else they show may be false.
            name = f"{flaw.finding.kind} {flaw.finding.place}"
            known = self.faults.get(name)
            if known is None or len(self.route) + len(flaw.then) < len(known.moves or ()):
                self.faults[name] = flaw.after(self.start, self.route)

    def shrink(self) -> None:
        """Drop one move or two from each fault's route, for as long as it still shows."""
        deadline = time.perf_counter() + _SHRINKING_SECONDS
        self._probing_seconds = _SHRINKING_SECONDS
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
            for ply, move in enumerate(moves, 1):
                probe = ply == len(moves) or self._probing_seconds > 0
                with self._probing():
                    if move not in self._look(state, probe=probe).moves:
                        return
                    state = self._step(state, move, probe=probe)
                self.route.append(move)
            self._look(state)
