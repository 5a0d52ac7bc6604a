"""A persistent list of keys, for rules that look back. Copies of a state share it."""

from collections.abc import Iterable
from typing import Any

_Chain = tuple[int, "_Chain"] | None


class History:
    """Ints, one for each earlier position, however many there are. Copying it takes no time."""

    def __init__(self, keys: Iterable[int] = ()) -> None:
        self._latest: _Chain = None
        for key in keys:
            self.add(key)

    def add(self, key: int) -> None:
        self._latest = key, self._latest

    def count(self, key: int) -> int:
        """How often the key has been added since the last `clear`."""
        return self.tolist().count(key)

    def clear(self) -> None:
        self._latest = None

    def tolist(self) -> list[int]:
        """The keys, the oldest first."""
        keys, link = [], self._latest
        while link is not None:
            keys.append(link[0])
            link = link[1]
        return keys[::-1]

    def __deepcopy__(self, copies: dict[int, Any]) -> "History":
        twin = History()
        twin._latest = self._latest
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return History, (self.tolist(),)

    def __eq__(self, other: object) -> bool:
        return self.tolist() == other.tolist() if isinstance(other, History) else NotImplemented

    def __repr__(self) -> str:
        return f"outply.History({self.tolist()})"
