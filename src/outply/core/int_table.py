"""A large table of ints that never changes, such as a lexicon."""

import array
import functools
import hashlib
import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar

from outply.core import cache
from outply.core.fields import Constant
from outply.core.lru import LruCache


class IntTable(Constant):
    """Ints of 64 bits with a sign. In a field, it costs a state and a search nothing to hold."""

    digest: str
    _build: Callable[[], Iterable[int]]
    _built_at: ClassVar[float] = -math.inf
    """When any table was last built. It is infinite during a build."""

    def __init__(self, values: Iterable[int]) -> None:
        self.words = array.array("q", values)
        self.digest = hashlib.sha256(self.words).hexdigest()

    @staticmethod
    def cached(name: str, build: Callable[[], Iterable[int]]) -> "IntTable":
        """It is built when it is first read, and kept on disk. The name must fix its content."""
        return _shared(hashlib.sha256(ascii(name).encode()).hexdigest(), _build=build)

    @functools.cached_property
    def words(self) -> "array.array[int]":
        if entry := cache.read(self.digest):
            return array.array("q", entry.code)
        IntTable._built_at = math.inf
        try:
            words = array.array("q", self._build())
        finally:
            IntTable._built_at = time.perf_counter()
        cache.write(self.digest, cache.Entry({}, words.tobytes()))
        return words

    def __getitem__(self, index: int) -> int:
        return self.words[index]

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[int]:
        return iter(self.words)

    def __eq__(self, other: object) -> bool:
        return self.digest == other.digest if isinstance(other, IntTable) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.digest, self.words)

    def __repr__(self) -> str:
        return f"<IntTable {self.digest[:12]}>"


_tables = LruCache[str, IntTable](8)


def _shared(digest: str, **members: Any) -> IntTable:
    table = object.__new__(IntTable)
    vars(table).update(members, digest=digest)
    return _tables.setdefault(digest, table)


def _unpickled(digest: str, words: Any) -> IntTable:
    return _shared(digest, words=words)
