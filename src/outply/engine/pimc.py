"""Perfect-information Monte Carlo (PIMC): search many guesses with their secrets open.

Each thread takes the next guess, and finds the value in it of every move that is still in the race.
The move with the best mean is played. Any search may serve for a guess, so this lies above them.
"""

import collections
import contextlib
import dataclasses
import functools
import math
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Finding
from outply.algorithms.common.racing import LARGEST, Race
from outply.algorithms.determinization import driver as determinization
from outply.core import hooks, views
from outply.core.game import CHANCE, Game, is_multiplayer
from outply.engine.open_search import OpenSearch, opened
from outply.runtime import rule_errors, threads
from outply.runtime.budget import Exhausted

_NEGLIGIBLE_UNITS, _SURPRISE_UNITS = 0.02, 2.0
_SAMPLES_TO_DROP = 10
_SAMPLES_FOR_A_LONE_MOVE = 3
_SHARE_FOR_ONE = {True: 1 / 3, False: 1 / 20}
"""Of the time: the most that a guess gets, if it is being solved or only searched."""


def run(call: Call) -> Finding | None:
    """None if there is no move to choose."""
    if call.state.turn == CHANCE:
        return None
    call.budget.nodes = math.inf  # Here `nodes` counts the moves that are tried in guesses.
    chooser = determinization.seeded(call.state, call.settings.seed)
    return determinization.with_guesses(call, chooser, lambda x: _Pimc(call, chooser, x).run())


class _Pimc:
    def __init__(self, call: Call, chooser: Any, guesses: Iterator[Game]) -> None:
        self._call, self._chooser, self._guesses = call, chooser, guesses
        self._lock, self._searches = threading.Lock(), list[OpenSearch]()
        self._begun, self._is_over = 0, False
        with rule_errors.blamed(state := call.state):
            self._moves = sorted(call.only or rule_errors.legal_moves(state), key=views.text_of)
        self._tried = collections.Counter[int]()
        self._enter(list(range(len(self._moves))))

    def _enter(self, places: list[int]) -> None:
        """The race knows a move by its place."""
        state = self._call.state
        self._race = Race(places, np.zeros((len(places), hooks.player_count(state))), state.turn)
        self._standings = self._race.standings()

    def run(self) -> Finding:
        call = self._call
        call.so_far = self._finding
        try:
            with contextlib.suppress(Exhausted):
                if self._prepare():
                    call.supervise(self._work_together)
        finally:
            self._stop()
        return self._finding()

    def _prepare(self) -> bool:
        """The clock stands still while the open game compiles."""
        call, settings, budget = self._call, self._call.settings, self._call.budget
        if (example := call.supervise(lambda: next(self._guesses))) is None:
            return False
        with rule_errors.blamed(example):  # The hooks see a guess, so they cannot leak.
            is_free = call.only is None and settings.lines == 1
            moves = list(hooks.candidate_moves(example)) if is_free else self._moves[:]
            if settings.variety:
                self._chooser.shuffle(moves)
            moves.sort(key=hooks.move_priority.of(opened(example)), reverse=True)
        self._enter([self._moves.index(move) for move in moves])
        budget.begin_preparing()
        first = OpenSearch(example, call.interpret)
        threads.run(first.compile, lambda _: first.stop() if budget.stopped else None)
        budget.forgive_compiling()
        count = settings.thread_count(compiled=first.compiled)
        self._searches = [first.another(settings.memory_mb / count) for _ in range(count)]
        return True

    def _work_together(self) -> None:
        running = [threads.submit(functools.partial(self._work, x)) for x in self._searches]
        budget = self._call.budget
        while not all(threads.wait(x, 0.002) for x in running):
            if budget.is_spent or any(x.done() and x.exception() for x in running):
                self._stop()
        for each in running:
            each.result()

    def _stop(self) -> None:
        self._is_over = True
        for search in self._searches:
            search.stop()

    def _work(self, search: OpenSearch) -> None:
        call, race = self._call, self._race
        seconds = call.budget.seconds * _SHARE_FOR_ONE[search.is_exact]
        with contextlib.suppress(Exhausted):
            while True:
                with self._lock:
                    if not self._wants_more():
                        return
                    guess, places = next(self._guesses), race.moves
                    seed, self._begun = self._chooser.getrandbits(32), self._begun + len(places)
                values = search.values(guess, [self._moves[x] for x in places], seconds, seed)
                with self._lock:
                    self._count(dict(zip(places, values, strict=True)))

    def _wants_more(self) -> bool:
        call, race = self._call, self._race
        is_decided = len(race.moves) == 1 and call.only is None
        if self._is_over or (is_decided and race.samples >= _SAMPLES_FOR_A_LONE_MOVE):
            return False
        return not self._begun or self._begun + len(race.moves) <= call.settings.simulations

    def _count(self, values: dict[int, tuple[float, ...]]) -> None:
        race, unit = self._race, self._call.state.evaluation_unit
        race.add(np.array([[values[x] for x in race.moves]], float).clip(-LARGEST, LARGEST))
        self._tried.update(race.moves)
        if race.samples >= _SAMPLES_TO_DROP and self._call.settings.lines == 1:
            race.drop_losers(_NEGLIGIBLE_UNITS * unit, _SURPRISE_UNITS * unit)
        self._standings = race.standings()

    def _finding(self) -> Finding:
        call, tried = self._call, dict(self._tried)
        state, count = call.state, sum(tried.values())
        answers = [
            Answer((0.0, row[state.turn]), (self._moves[x],), 1, False, _many(state, row))
            for x, row in self._standings[: call.settings.lines]
        ]
        is_compiled = all(each.compiled for each in self._searches) and not call.interpret
        found = call.finding(answers, count, "pimc", compiled=is_compiled)
        shares = {self._moves[x]: tried.get(x, 0) / (count or 1) for x in range(len(self._moves))}
        return dataclasses.replace(found, policy=shares)


def _many(state: Game, row: tuple[float, ...]) -> tuple[float, ...] | None:
    return row if is_multiplayer(state) else None
