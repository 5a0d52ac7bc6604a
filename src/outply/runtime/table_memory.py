"""The table's memory, and whatever else an engine keeps from one search to the next."""

import math

import numpy as np

from outply.core.errors import OptionError
from outply.core.game import Game, is_selective
from outply.native.primitives import States
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import transposition_table as table
from outply.runtime.workspace import LESSON_WORDS, ROUGH_BUCKET_WORDS, Workspace

_STARTER_BYTES = 1 << 20
_STARTER_NODES = 40_000
_MAX_BUCKETS = (1 << 31) - 1


class TableMemory:
    """A table starts small, since most searches are over before a large one is even mapped.

    A selective search has a table of its own, which takes half of the budget.
    """

    def __init__(self, program: Program, backend: Backend, state: Game, budget_mb: float) -> None:
        self._identity = program.record, backend.identity, backend.compiled, budget_mb
        budget = int(budget_mb * (1 << 20))
        self._rough_table = self._lessons = new_words(ROUGH_BUCKET_WORDS)
        if is_selective(type(state)):
            budget //= 2
            buckets = max(1, min(budget // 8 // ROUGH_BUCKET_WORDS, _MAX_BUCKETS))
            self._rough_table = table_words(buckets * ROUGH_BUCKET_WORDS)
            self._lessons = new_words(LESSON_WORDS)
        self._full_bytes = int(budget * backend.table_share)
        self._bytes = min(self._full_bytes, _STARTER_BYTES)
        self.keys = backend.new_keys(state, budget - self._full_bytes)
        self.nodes_until_full_size = _STARTER_NODES if self._bytes < self._full_bytes else math.inf
        self._wide_scores = False
        self._age = 0
        self._allocate()

    def suits(self, program: Program, backend: Backend, budget_mb: float) -> bool:
        """Whether its entries mean the same to another search, which allows the same memory."""
        return self._identity == (program.record, backend.identity, backend.compiled, budget_mb)

    def _allocate(self) -> None:
        self._bucket_words = table.bucket_words(self.keys.size, self._wide_scores)
        self._bucket_count = max(1, min(self._bytes // 8 // self._bucket_words, _MAX_BUCKETS))
        self._words = table_words(self._bucket_count * self._bucket_words)
        self.next_stamp = 0

    def clear(self) -> None:
        for words in (self._words, self._rough_table, self._lessons):
            np.asarray(words).fill(0)

    def begin_search(self) -> None:
        self._age = (self._age + 1) % table.AGES

    def count_nodes(self, nodes: int) -> None:
        self.nodes_until_full_size -= nodes
        if self.nodes_until_full_size <= 0:
            self.nodes_until_full_size = math.inf
            self._bytes = self._full_bytes
            self._allocate()
        elif self.next_stamp > table.STAMPS // 2:
            self._allocate()

    def widen_scores(self) -> None:
        self._wide_scores = True
        self._allocate()

    def widen_keys(self, states: States, slot: int) -> None:
        self.keys.widen(states, slot)
        self._allocate()

    def attach(self, work: Workspace, slot_count: int) -> None:
        is_attached = work.bucket_count and work.table is self._words
        work.age = self._age
        if is_attached and work.slot_count == slot_count:
            return
        work.keys = new_words(slot_count * self.keys.size)
        work.table = self._words
        work.codec = self.keys
        work.bucket_count = self._bucket_count
        work.bucket_words = self._bucket_words
        work.key_words = self.keys.size
        work.wide_scores = self._wide_scores
        work.rough_table, work.lessons = self._rough_table, self._lessons
        work.rough_buckets = len(self._rough_table) // ROUGH_BUCKET_WORDS


def table_words(count: int) -> memoryview:
    try:
        return new_words(count)
    except MemoryError:
        size = f"{count >> 17:,} MiB"
        raise OptionError(f"There is no room for a table of {size}. Lower memory_mb.") from None
