"""A least-recently-used cache, for where `functools.lru_cache` cannot make the value itself."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class LruCache(Generic[K, V]):
    """Threads may share it."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._lock, self._items = capacity, threading.Lock(), OrderedDict[K, V]()

    def get(self, key: K) -> V | None:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def setdefault(self, key: K, value: V) -> V:
        """The first value to come stays, so that threads which race agree."""
        with self._lock:
            value = self._items.setdefault(key, value)
            if len(self._items) > self._capacity:
                self._items.popitem(last=False)
        return value

    def discard(self, key: K) -> None:
        with self._lock:
            self._items.pop(key, None)
