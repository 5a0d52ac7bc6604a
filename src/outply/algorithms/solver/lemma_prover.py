"""A prover that hands on its lemmas, and takes in those of other runs."""

import array
import dataclasses
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, cast

from outply.algorithms.solver import lemmas
from outply.algorithms.solver.lemmas import FACTS, FORCED, PLY, STEP_WORDS, TIEBREAK, UTILITY
from outply.algorithms.solver.null_window import Proof
from outply.algorithms.solver.root import LocalProver
from outply.core.game import Game
from outply.native.program import Program
from outply.native.record import new_words
from outply.runtime import rule_errors
from outply.runtime.scores import Score
from outply.runtime.table_memory import TableMemory
from outply.runtime.tree_runner import TreeRunner
from outply.runtime.workspace import real

_STEP_ROOM, _STEP_BYTES = 1 << 16, 8 << 20


class Lemma(NamedTuple):
    steps: list[tuple[Any, int]]
    """From the end of its log's route: each move, and how many forced ones follow it."""
    facts: int
    score: Score


class Log(NamedTuple):
    """See `lemmas`."""

    route: tuple[Any, ...]
    """From the position that is being solved to the root of the steps."""
    words: "array.array[int]"
    moves: list[Any]

    def lemmas(self, is_wanted: Callable[[int, int], bool]) -> Iterator[Lemma]:
        """`is_wanted` takes a lemma's ply and its facts."""
        line, words = list[tuple[Any, int]](), self.words
        for at, move in zip(range(0, len(words), STEP_WORDS), self.moves, strict=True):
            line[words[at + PLY] - 1 :] = [(move, words[at + FORCED])]
            if words[at + FACTS] and is_wanted(len(line), words[at + FACTS]):
                score = real(words, at + UTILITY), real(words, at + TIEBREAK)
                yield Lemma(line[:], words[at + FACTS], score)


def with_lemmas(program: Program) -> Program:
    kernels, traits = (*program.kernels, lemmas.learn), (*program.traits, ("keeps_lemmas", True))
    return dataclasses.replace(program, kernels=kernels, traits=traits)


class LemmaProver(LocalProver):
    def __init__(
        self,
        runner: TreeRunner[Proof],
        memory: TableMemory,
        start: Game,
        utilities: tuple[float, float],
        max_plies: int,
        *,
        known: list[Log],
        keep: Callable[[Log], None],
    ) -> None:
        """The routes of logs begin at `start`. It learns `known` again if the table is lost."""
        super().__init__(runner, utilities, max_plies)
        self._memory, self._start, self._known, self._keep = memory, start, known, keep
        self._generation, self._lock = 0, threading.Lock()
        self._root: tuple[Game, Game | None, tuple[Any, ...]] = start, None, ()
        memory.grow_fully()
        self._team = runner.team(runner.thread_count)
        self._read, self._room = [0] * len(self._team), _STEP_BYTES // (runner.move_bytes + 40)
        for work in self._team:
            work.step_room = self._room = min(self._room, _STEP_ROOM)
            work.steps = new_words(self._room * STEP_WORDS)
            work.step_moves = runner.new_moves(self._room)

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None:
        self._root = state, origin, route

    def log_from(self, nodes: int) -> None:
        """Any thread may call this."""
        for work in self._team:
            work.lemma_nodes = nodes

    def bound(self, moves: list[Any], cut: Score, until: float) -> Score | None:
        while self._generation != self._memory.generation:
            self._generation = self._memory.generation
            for log in self._known[:]:
                self._learn(log)
        self._runner.set_root(*self._root)
        try:
            return super().bound(moves, cut, until)
        finally:
            self.hand_on(has_ended=True)

    def _learn(self, log: Log) -> None:
        runner, work = self._runner, self._runner.leader
        runner.set_root(rule_errors.reached(self._start, log.route), self._start, log.route)
        with self._lock:
            own = work.steps, work.step_moves
            work.steps, work.step_count = memoryview(log.words), len(log.moves)
            work.step_moves = moves = runner.new_moves(len(log.moves))
            try:
                for place, move in enumerate(log.moves):
                    moves[place] = move
                runner.run(lemmas.learn)
            finally:
                (work.steps, work.step_moves), work.step_count = own, 0

    def hand_on(self, *, has_ended: bool = False) -> None:
        """Give `keep` what has been logged since. Any thread may call this."""
        if not self._lock.acquire(blocking=has_ended):
            return
        try:
            for thread, work in enumerate(self._team):
                if (count := work.step_count) > self._read[thread]:
                    self._keep(self._log_of(work, self._read[thread], count))
                self._read[thread] = 0 if has_ended else count
                if has_ended:
                    work.step_count = 0
        finally:
            self._lock.release()

    def _log_of(self, work: Proof, first: int, end: int) -> Log:
        """It begins with the earlier steps on which its first one stands, without their facts."""
        steps, earlier = cast(memoryview, work.steps), list[int]()
        ply = steps[first * STEP_WORDS + PLY]
        for step in range(first - 1, -1, -1):
            if steps[step * STEP_WORDS + PLY] == ply - len(earlier) - 1:
                earlier.insert(0, step)
            if len(earlier) == ply - 1:
                break
        words, moves = array.array("q"), work.step_moves
        for step in earlier:
            words.extend(
                (steps[step * STEP_WORDS + PLY], steps[step * STEP_WORDS + FORCED], 0, 0, 0)
            )
        words.frombytes(steps[first * STEP_WORDS : end * STEP_WORDS].tobytes())
        return Log(self._root[2], words, [moves[step] for step in (*earlier, *range(first, end))])
