"""Repetition detection: finds a position on the line that leads to it, in constant time.

The line's positions are chained by hash. `chains` has three words for each ply: the state's slot,
the ply before it in its chain, and whether some later position has repeated it.
"""

from outply.core.game import CHANCE
from outply.native.primitives import Words
from outply.native.record import Trait
from outply.runtime import transposition_table as table
from outply.runtime.transposition_table import TableRecord
from outply.runtime.workspace import fixed, per_slot

_HEAD_WORDS = 512
_LONGEST_RUN = 64
"""Chance may go on for ever, so after so many of its moves in a row each counts as a ply."""


class Repetitions(TableRecord):
    may_cycle: Trait
    chain_heads: Words = fixed(_HEAD_WORDS)
    chains: Words = per_slot(3)


def forget_line(work: Repetitions) -> None:
    if work.may_cycle:
        for index in range(_HEAD_WORDS):
            work.chain_heads[index] = 0


def repeats(work: Repetitions, slot: int, since: int, trusts_hash: bool) -> bool:
    """Whether an identified slot repeats a position after the ply `since`, which is then marked."""
    if not work.may_cycle:
        return False
    ply = work.chain_heads[_head(work, slot)]
    while ply > since:
        other = work.chains[3 * ply]
        if work.hashes[slot] == work.hashes[other] and (trusts_hash or _is_same(work, slot, other)):
            work.chains[3 * ply + 2] = 1
            return True
        ply = work.chains[3 * ply + 1]
    return False


def enter(work: Repetitions, slot: int, ply: int) -> None:
    if work.may_cycle:
        head = _head(work, slot)
        work.chains[3 * ply] = slot
        work.chains[3 * ply + 1] = work.chain_heads[head]
        work.chains[3 * ply + 2] = 0
        work.chain_heads[head] = ply


def leave(work: Repetitions, slot: int, ply: int) -> bool:
    """Take a position off the line. Returns whether it was repeated."""
    if not work.may_cycle:
        return False
    work.chain_heads[_head(work, slot)] = work.chains[3 * ply + 1]
    return work.chains[3 * ply + 2] != 0


def goes_round(work: TableRecord, slot: int, ply: int) -> bool:
    """Whether chance alone has led back to this position, as when doubles are thrown again."""
    for back in range(1, min(ply, _LONGEST_RUN) + 1):
        earlier = work.path[ply - back - 1] if back < ply else 0
        if work.states[earlier].turn != CHANCE:
            return False
        if back == _LONGEST_RUN or table.same_key(work, earlier, slot):
            return True
    return False


def _head(work: Repetitions, slot: int) -> int:
    return work.hashes[slot] >> 40 & (_HEAD_WORDS - 1)


def _is_same(work: Repetitions, slot: int, other: int) -> bool:
    return table.same_key(work, slot, other) and work.states[slot].turn == work.states[other].turn
