"""The transposition table's memory, which an engine keeps from one search to the next."""

import math
from collections.abc import Sequence
from typing import Any, cast

from outply.core.game import Game
from outply.errors import OptionError
from outply.native.program import Backend
from outply.native.record import clear, new_words
from outply.runtime import transposition_table as table
from outply.runtime import workspace
from outply.runtime.transposition_table import TableRecord

STARTERS = (1 << 20, 40_000), (8 << 20, 250_000)
"""The bytes of each smaller table that comes first, and the nodes that it serves for."""
NEW_BYTES_PER_SECOND = 8e8
"""The first write to a page can stall a thread, so a table grows only if there is time for all."""
MAX_BUCKETS = (1 << 31) - 1


class TableMemory:
    """A table starts small, since most searches are over before a large one is even mapped."""

    def __init__(
        self, backend: Backend, state: Game, budget_mb: float, *, is_exact: bool = False
    ) -> None:
        """It `is_exact` if it is for proofs above all."""
        self._identity = _identity(backend, budget_mb, is_exact)
        self._record, self._is_exact = cast(type[TableRecord], backend.program.record), is_exact
        budget = int(budget_mb * (1 << 20))
        full = int(budget * backend.table_share)
        self._sizes = [*(each for each in STARTERS if each[0] < full), (full, math.inf)]
        self.keys = backend.new_keys(state, budget - full)
        self._kept: dict[int, dict[str, Any]] = {}
        """By thread."""
        self._wide_scores = self._record.starts_wide()
        self._age = self.generation = 0
        """It goes up whenever the entries are lost."""
        self._grow()

    def suits(self, backend: Backend, budget_mb: float, *, is_exact: bool = False) -> bool:
        """Whether its entries mean the same to another search, which allows the same memory."""
        return self._identity == _identity(backend, budget_mb, is_exact)

    def grow_fully(self) -> None:
        if self._sizes:
            del self._sizes[:-1]
            self._grow()

    def _grow(self) -> None:
        size, self.nodes_until_growth = self._sizes.pop(0)
        self._bytes, self._others = self._record.other_tables(size, self._is_exact)
        self._allocate()

    def _allocate(self) -> None:
        self._bucket_words = table.bucket_words(self.keys.size, self._wide_scores)
        self._bucket_count = max(1, min(self._bytes // 8 // self._bucket_words, MAX_BUCKETS))
        self._words = table_words(self._bucket_count * self._bucket_words)
        self._next_stamp = 0
        self.generation += 1

    def clear(self) -> None:
        self.generation += 1
        kept = (each for fields in self._kept.values() for each in fields.values())
        for words in (self._words, *self._others.values(), *kept):
            if isinstance(words, memoryview):
                clear(words)

    def begin_search(self) -> None:
        self._age = (self._age + 1) % table.AGES
        if self._sizes and self.nodes_until_growth == math.inf:
            self.nodes_until_growth = STARTERS[0][1]

    def account(self, team: Sequence[TableRecord], nodes: int, seconds_left: float) -> None:
        """After a kernel has searched so many nodes."""
        self._next_stamp = max(work.stamp for work in team) + 1
        self.nodes_until_growth -= nodes
        if self.nodes_until_growth <= 0 and self._sizes[0][0] > seconds_left * NEW_BYTES_PER_SECOND:
            self.nodes_until_growth = math.inf
        elif self.nodes_until_growth <= 0:
            self._grow()
        elif self._next_stamp > table.STAMPS // 2:
            self._allocate()

    def widen(self, work: TableRecord) -> bool:
        """Start again with the wider keys or scores that a status asks for, if it does."""
        if work.status == workspace.NEEDS_WIDER_KEYS:
            self.keys.widen(work.states, work.troubled_slot)
        elif work.status == workspace.NEEDS_WIDER_SCORES:
            self._wide_scores = True
        else:
            return False
        self._allocate()
        return True

    def attach(self, work: TableRecord, slot_count: int) -> None:
        is_attached = work.bucket_count and work.table is self._words
        work.age, work.stamp = self._age, self._next_stamp + work.thread
        if is_attached and work.slot_count == slot_count:
            return
        work.keys = new_words(slot_count * self.keys.size)
        work.table = self._words
        work.codec = self.keys
        work.bucket_count = self._bucket_count
        work.bucket_words = self._bucket_words
        work.key_words = self.keys.size
        work.wide_scores = self._wide_scores
        if work.thread not in self._kept:
            self._kept[work.thread] = self._record.kept_fields()
        for name, value in (self._others | self._kept[work.thread]).items():
            setattr(work, name, value)
        for name, value in self._kept[0].items():
            setattr(work, f"leaders_{name}", value)


def _identity(backend: Backend, budget_mb: float, is_exact: bool) -> tuple[Any, ...]:
    record = cast(type[TableRecord], backend.program.record)
    is_divided = record.other_tables is not TableRecord.other_tables
    return record, backend.identity, backend.compiled, budget_mb, is_exact and is_divided


def table_words(count: int) -> memoryview:
    try:
        return new_words(count)
    except (MemoryError, OSError, OverflowError):
        size = f"{count >> 17:,} MiB"
        raise OptionError(f"There is no room for a table of {size}. Lower memory_mb.") from None
