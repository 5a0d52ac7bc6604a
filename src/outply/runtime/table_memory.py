"""The transposition table's memory, which an engine keeps from one search to the next."""

import ctypes
import math
from collections.abc import Sequence
from typing import cast

from outply.core.game import Game
from outply.errors import OptionError
from outply.native.program import Backend
from outply.native.record import address_of, new_words
from outply.runtime import transposition_table as table
from outply.runtime import workspace
from outply.runtime.transposition_table import TableRecord

_STARTER_BYTES = 1 << 20
_STARTER_NODES = 40_000
MAX_BUCKETS = (1 << 31) - 1


class TableMemory:
    """A table starts small, since most searches are over before a large one is even mapped."""

    def __init__(self, backend: Backend, state: Game, budget_mb: float) -> None:
        self._identity = backend.program.record, backend.identity, backend.compiled, budget_mb
        record = cast(type[TableRecord], backend.program.record)
        budget, self._kept = record.kept_fields(int(budget_mb * (1 << 20)))
        self._full_bytes = int(budget * backend.table_share)
        self._bytes = min(self._full_bytes, _STARTER_BYTES)
        self.keys = backend.new_keys(state, budget - self._full_bytes)
        self.nodes_until_full_size = _STARTER_NODES if self._bytes < self._full_bytes else math.inf
        self._wide_scores = False
        self._age = 0
        self._allocate()

    def suits(self, backend: Backend, budget_mb: float) -> bool:
        """Whether its entries mean the same to another search, which allows the same memory."""
        return self._identity == (
            backend.program.record,
            backend.identity,
            backend.compiled,
            budget_mb,
        )

    def _allocate(self) -> None:
        self._bucket_words = table.bucket_words(self.keys.size, self._wide_scores)
        self._bucket_count = max(1, min(self._bytes // 8 // self._bucket_words, MAX_BUCKETS))
        self._words = table_words(self._bucket_count * self._bucket_words)
        self._next_stamp = 0

    def clear(self) -> None:
        for words in (self._words, *self._kept.values()):
            if isinstance(words, memoryview):
                ctypes.memset(address_of(words), 0, words.nbytes)

    def begin_search(self) -> None:
        self._age = (self._age + 1) % table.AGES

    def account(self, team: Sequence[TableRecord], nodes: int) -> None:
        """After a kernel has searched so many nodes."""
        self._next_stamp = max(work.stamp for work in team) + 1
        self.nodes_until_full_size -= nodes
        if self.nodes_until_full_size <= 0:
            self.nodes_until_full_size = math.inf
            self._bytes = self._full_bytes
            self._allocate()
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
        for name, value in self._kept.items():
            setattr(work, name, value)


def table_words(count: int) -> memoryview:
    try:
        return new_words(count)
    except (MemoryError, OSError, OverflowError):
        size = f"{count >> 17:,} MiB"
        raise OptionError(f"There is no room for a table of {size}. Lower memory_mb.") from None
