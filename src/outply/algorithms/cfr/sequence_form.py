"""The sequence form of a game: strategies as arrays over its choices, and exact best responses."""

import functools
import math
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outply.algorithms.cfr import passes
from outply.algorithms.common.infosets import BEFORE, COUNT, FIRST, SIDE
from outply.core.game import Game
from outply.native.compiled import CompiledBackend
from outply.native.reachability import analyse_rules
from outply.native.record import duplicate, new_words
from outply.runtime import cores, scores, threads

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_TREMBLE = 1e-9
_WEIGHT_OF_INFINITY = 50
"""Nothing is sampled here, so infinity can count for more than it does in a sampled mean."""
NEVER = 1e-100
"""A probability below this is 0."""
_ENDS_PER_BLOCK = 4000
_LEAST_SHARED_ENDS = 100_000
"""Passes over fewer take less time than waking a thread."""


class _NoGame(Game):
    def moves(self) -> list[int]:
        return [0]


@functools.cache
def compiled_passes() -> CompiledBackend:
    state = _NoGame()
    return CompiledBackend(passes.PROGRAM, state, analyse_rules(state, passes.PROGRAM.methods))


def choices_of(sets: Ints) -> Ints:
    """The table's numbers for the choices of these sets, in turn."""
    counts = sets[:, COUNT]
    offsets: Ints = np.repeat(sets[:, FIRST] - (np.cumsum(counts) - counts), counts)
    return offsets + np.arange(len(offsets), dtype=np.int64)


class SequenceForm:
    """It numbers the choices anew, tree by tree. A profile has the probability of each."""

    def __init__(self, sets: Ints, ends: Ints, choice_count: int) -> None:
        sets, trees = _by_tree(sets[sets[:, FIRST] > 0], choice_count)
        self._size = int(sets[:, COUNT].sum()) + 1
        self.numbers = np.zeros(choice_count, np.int64)
        """For each of the table's choices, its number here."""
        self.numbers[choices_of(sets)] = np.arange(1, self._size)
        self._set_of = np.repeat(np.arange(len(sets) + 1), [1, *sets[:, COUNT].tolist()])

        work = self._work = compiled_passes().new_record(passes.Passes)
        rows = self.numbers[sets[:, FIRST]], sets[:, COUNT], self.numbers[sets[:, BEFORE]]
        work.sets = _words(np.vstack([np.column_stack(rows), [self._size, 0, 0]]))
        used = np.flatnonzero(ends[:, 2])
        order = used[self._lay_out(sets, trees, [self.numbers[ends[used, x]] for x in (0, 1)])]
        self._chances, utilities = (ends[order, x].view(np.float64) for x in (2, 3))
        largest = float(np.abs(utilities).max(initial=0, where=np.isfinite(utilities)))
        self.has_infinity = bool(np.isinf(utilities).any())
        self.most = scores.stand_in(_WEIGHT_OF_INFINITY * largest) if self.has_infinity else np.inf
        """What an infinite utility counts for."""
        self._wins = utilities == np.inf, utilities == -np.inf
        utilities = utilities.clip(-self.most, self.most)
        self.range = float(np.ptp(utilities))
        self._payoffs = self._chances * utilities

        self._worths, self._sums = np.zeros(self._size), np.zeros(self._size)
        self._results = np.zeros((work.block_count, 2))
        work.worths, work.sums, work.results = map(
            _words, (self._worths, self._sums, self._results)
        )
        work.regrets, self._policy = new_words(self._size), self._shares(np.zeros(self._size))
        self.thread_count, self.iterations = 1, 0
        self._reach = self._reach_of(self._policy)

    def _lay_out(self, sets: Ints, trees: Ints, choices: list[Ints]) -> Ints:
        """Gather the trees into blocks. Returns the ends as those list them: once for each side."""
        work, blocks, orders, pairs = self._work, list[Any](), list[Any](), list[Any]()
        for side, own in enumerate(choices):
            (mine,) = np.nonzero(sets[:, SIDE] == side)
            first = len(sets) - len(mine) if side else 0
            starts = mine[np.flatnonzero(np.diff(trees[mine], prepend=-1))]
            earlier = np.cumsum(np.bincount(self._set_of[own], minlength=len(sets) + 1))[starts]
            size = max(_ENDS_PER_BLOCK, len(own) // 1000)
            cuts = starts[np.flatnonzero(np.diff(earlier // size, prepend=-1))][1:]
            of_choice = np.searchsorted(cuts + 1, self._set_of, "right").astype(np.uint16)
            orders.append(order := np.argsort(of_end := of_choice[own], kind="stable"))
            counts = np.bincount(of_end, minlength=len(cuts) + 1)
            first_ends = np.cumsum(counts) - counts + side * len(own)
            blocks += zip([first, *cuts], first_ends, strict=True)
            pairs.append((own << 32 | choices[1 - side])[order])
            work.max_blocks, work.block_count = work.block_count, len(blocks)
        work.blocks = _words(np.array([*blocks, (len(sets), 2 * len(choices[0]))], np.int64))
        work.ends = _words(np.concatenate(pairs))
        return np.concatenate(orders)

    def _run(self, step: int, policy: Floats, reach: Floats, payoffs: Floats, rounds: int) -> None:
        work, backend = self._work, compiled_passes()
        work.policy, work.reach, work.payoffs = map(_words, (policy, reach, payoffs))
        work.step, work.iteration, work.task = step, self.iterations + 1, passes.NO_TASK
        work.counters, work.task_count = new_words(passes.COUNTER_WORDS), rounds * work.block_count

        def take_part(own: passes.Passes) -> None:
            backend.call(passes.run, own)
            while own.task != passes.NO_TASK:
                time.sleep(0)
                backend.call(passes.run, own)

        # Threads wait for one another here, so more of them than cores would only be in the way.
        is_long = step != passes.REACH and rounds * len(payoffs) >= _LEAST_SHARED_ENDS
        count = (
            min(self.thread_count, max(cores.available(), 2), work.block_count) if is_long else 1
        )
        for _ in range(count - 1):
            threads.submit(functools.partial(take_part, duplicate(work)))
        take_part(work)
        while work.counters[passes.TASKS_DONE] < work.task_count:
            time.sleep(0)

    def iterate(self, count: int) -> None:
        self._run(passes.LEARN, self._policy, self._reach, self._payoffs, count)
        self.iterations += count

    @property
    def end_count(self) -> int:
        return len(self._payoffs) // 2

    def _shares(self, weights: Floats) -> Floats:
        """In proportion to the weights of each set, or evenly where it has none."""
        weights = weights + 1e-300
        return weights / np.bincount(self._set_of, weights)[self._set_of]

    def _reach_of(self, profile: Floats) -> Floats:
        """The probability that a player makes each choice, and all of its own that lead there."""
        self._run(passes.REACH, profile, reach := np.ones(self._size), self._payoffs, 1)
        return reach

    def _respond(self, reach: Floats, payoffs: Floats) -> tuple[float, float, float]:
        """The value, and what it becomes by MAX's best response and by MIN's."""
        self._run(passes.BEST, reach, reach, payoffs, 1)
        of_max, of_min = (x.sum(axis=0) for x in np.split(self._results, [self._work.max_blocks]))
        return float(of_max[0]), float(of_max[1]), float(of_min[1])

    def average(self, least: float = 0) -> Floats:
        """Without probabilities below `least`. Where one hardly goes, the last policy counts."""
        weight = max(self.iterations * (self.iterations + 1) * (2 * self.iterations + 1) / 6, 1)
        policy = self._shares(self._sums + _TREMBLE * weight * self._policy)
        return self._shares(np.where(policy < least, policy * 1e-200, policy)) if least else policy

    def judge(self, profile: Floats) -> tuple[float, float]:
        """Its value, and the mean of what the players would gain by their best responses."""
        value, most, least = self._respond(self._reach_of(profile), self._payoffs)
        return value, max((most - least) / 2, 0.0)

    def true_value(self, profile: Floats, value: float) -> float | None:
        """Given the value in which `most` stands for infinity. None if the profile proves none."""
        reach = self._reach_of(np.where(profile < NEVER, 0, profile))
        _, max_hopes, max_is_sure = self._respond(reach, self._chances * self._wins[0])
        _, min_is_sure, min_hopes = self._respond(reach, -self._chances * self._wins[1])
        if max_hopes > 0 and min_hopes >= 0 and max_is_sure > 0:
            return math.inf
        if min_hopes < 0 and max_hopes <= 0 and min_is_sure < 0:
            return -math.inf
        return None if max_hopes > 0 or min_hopes < 0 else value

    def values(self, profile: Floats) -> Floats:
        """What each choice is worth to MAX, for a player who has come to it."""
        reach, found = self._reach_of(self._shares(profile + _TREMBLE)), []
        for payoffs in (self._payoffs, self._chances):
            self._run(passes.MEAN, profile, reach, payoffs, 1)
            found.append(self._worths.copy())
        return found[0] / np.maximum(found[1], 1e-300)


def _words(array: Any) -> memoryview:
    return memoryview(array).cast("B").cast("q")


def _by_tree(sets: Ints, choice_count: int) -> tuple[Ints, Ints]:
    """By player, and then by the first set on the way to each. Also returns a number for that."""
    set_of = np.zeros(choice_count, np.int64)
    set_of[choices_of(sets)] = np.repeat(np.arange(len(sets)), sets[:, COUNT])
    trees = np.where(sets[:, BEFORE] > 0, set_of[sets[:, BEFORE]], np.arange(len(sets)))
    while not np.array_equal(trees, trees[trees]):
        trees = trees[trees]
    order = np.argsort(trees + sets[:, SIDE] * len(sets), kind="stable")
    return sets[order], trees[order]
