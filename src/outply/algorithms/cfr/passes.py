"""The passes of discounted CFR (Brown and Sandholm, 2019) over the sequence form.

They read no rules, so they are compiled once for all games. A block is some whole trees of one
player's sets, with the ends that follow them. One player's blocks do not touch one another, so
threads take them in any order, and the sums are the same on any number of threads.
"""

import math

from outply.native import primitives
from outply.native.primitives import Words
from outply.native.program import Program
from outply.runtime.workspace import Record, real, set_real

LEARN, REACH, MEAN, BEST = range(4)
"""An iteration; the reach of a policy; each choice's worth under it, or under the best response."""
FIRST, COUNT, BEFORE, SET_WORDS = range(4)
FIRST_SET, FIRST_END, BLOCK_WORDS = range(3)
NEXT_TASK, TASKS_DONE, COUNTER_WORDS = 0, 16, 17
"""They lie on different cache lines."""
NO_TASK = -1
_SPINS = 20_000
_TINY = 1e-300


class Passes(Record):
    sets: Words
    """Each comes after the one that leads to it. Choice 0 is none, and is always reached."""
    blocks: Words
    """MAX's and then MIN's. One more row marks their end."""
    block_count: int
    max_blocks: int
    ends: Words
    """In the upper half the block's player's last choice, and in the lower the other's."""
    payoffs: Words

    policy: Words
    reach: Words
    worths: Words
    regrets: Words
    sums: Words
    results: Words
    """Two for each block: its value under `reach`, and after the pass."""

    step: int
    iteration: int
    counters: Words
    task_count: int
    task: int


def run(work: Passes) -> None:
    """The kernel. If it has to wait long for another thread, it returns with its `task` undone."""
    while True:
        if work.task == NO_TASK:
            work.task = primitives.add_shared(work.counters, NEXT_TASK, 1)
        if work.task >= work.task_count:
            work.task = NO_TASK
            return
        rounds, block = divmod(work.task, work.block_count)
        side = int(block >= work.max_blocks)
        due, spins = work.task - block + side * work.max_blocks, 0
        while work.step == LEARN and primitives.load_shared(work.counters, TASKS_DONE) < due:
            spins += 1
            if spins == _SPINS:
                return
        _pass_over(work, block, -1.0 if side else 1.0, float(work.iteration + rounds))
        primitives.add_shared(work.counters, TASKS_DONE, 1)
        work.task = NO_TASK


def _pass_over(work: Passes, block: int, sign: float, iteration: float) -> None:
    at = block * BLOCK_WORDS
    first, end = work.blocks[at + FIRST_SET], work.blocks[at + BLOCK_WORDS + FIRST_SET]
    if work.step != REACH:
        low, high = work.sets[first * SET_WORDS + FIRST], work.sets[end * SET_WORDS + FIRST]
        at_once = _gather(work, at, low, high)
        value, growth = at_once, iteration * math.sqrt(iteration)
        for choice in range(low, high if work.step == BEST else low):
            value += real(work.worths, choice) * real(work.reach, choice)
        for index in range(end - 1, first - 1, -1):
            at_once += _back_up(work, index * SET_WORDS, sign, growth / (growth + 1))
        set_real(work.results, 2 * block, value)
        set_real(work.results, 2 * block + 1, at_once)
    for index in range(first, end if work.step in (LEARN, REACH) else first):
        start, count, before = _set_at(work, index * SET_WORDS)
        above = real(work.reach, before)
        for choice in range(start, start + count):
            reach = above * real(work.policy, choice)
            set_real(work.reach, choice, reach)
            if work.step == LEARN:
                set_real(work.sums, choice, real(work.sums, choice) + iteration * iteration * reach)


def _set_at(work: Passes, at: int) -> tuple[int, int, int]:
    return work.sets[at + FIRST], work.sets[at + COUNT], work.sets[at + BEFORE]


def _gather(work: Passes, at: int, low: int, high: int) -> float:
    """Give each choice the ends that follow it at once. Returns the worth of those before any."""
    worths, ends, payoffs, reach, rest = work.worths, work.ends, work.payoffs, work.reach, 0.0
    for choice in range(low, high):
        worths[choice] = 0
    for end in range(work.blocks[at + FIRST_END], work.blocks[at + BLOCK_WORDS + FIRST_END]):
        own, worth = ends[end] >> 32, real(payoffs, end) * real(reach, ends[end] & 0xFFFFFFFF)
        if own:
            set_real(worths, own, real(worths, own) + worth)
        else:
            rest += worth
    return rest


def _back_up(work: Passes, at: int, sign: float, fading: float) -> float:
    """Add a set's worth to the choice before it; or return it, if there is none."""
    start, count, before = _set_at(work, at)
    mean, best = 0.0, -math.inf
    for choice in range(start, start + count):
        mean += real(work.worths, choice) * real(work.policy, choice)
        best = max(best, sign * real(work.worths, choice))
    if work.step == LEARN:
        total = 0.0
        for choice in range(start, start + count):
            regret = real(work.regrets, choice) + sign * (real(work.worths, choice) - mean)
            regret *= fading if regret > 0 else 0.5
            set_real(work.regrets, choice, regret if abs(regret) > _TINY else 0.0)
            total += max(regret, 0.0)
        for choice in range(start, start + count):
            share = max(real(work.regrets, choice), 0.0) / total if total > _TINY else 1 / count
            set_real(work.policy, choice, share)
    worth = sign * best if work.step == BEST else mean
    if before:
        set_real(work.worths, before, real(work.worths, before) + worth)
    return 0.0 if before else worth


PROGRAM = Program((run,), Passes, ("moves",))
