"""The methods and operators of `set` and `frozenset`."""

from typing import Any

from outply.native.compiler.lib.hashing import hash_of
from outply.native.compiler.lib.intrinsics import (
    address,
    is_fixed,
    llvm,
    models,
    shared,
    unchecked,
)
from outply.native.compiler.lib.set_tables import SETS, SetTable
from outply.native.compiler.lib.tables import DELETED


class AnySet(SetTable):
    def copy(self) -> Any:
        return type(self)()._update(self) if isinstance(self, set) else self

    __copy__ = copy

    def union(self, *others: Any) -> Any:
        made = type(self)()._update(self)
        for other in others:
            made._update(other)
        return made

    def intersection(self, *others: Any) -> Any:
        if not (is_fixed(others) and len(others) == 1):
            made = self if len(others) else self.union()
            for other in others:
                made = made.intersection(other)
            return made
        made, other = type(self)(), others[0]
        if not isinstance(other, SETS):
            return made._update(key for key in other if key in self)
        if address(other) == address(self):
            return made._update(self)
        if other.length > self.length:
            made._add_by_membership(self, other, True)
        else:
            made._add_by_membership(other, self, True)
        return made

    def difference(self, *others: Any) -> Any:
        made = type(self)()
        if len(others) and isinstance(others[0], SETS) and self.length >> 2 <= len(others[0]):
            made._add_by_membership(self, others[0], False)
        elif len(others) and type(others[0]) is dict and self.length >> 2 <= len(others[0]):
            made._update(key for key in self if key not in others[0])
        else:
            made._update(self)._subtract(others[0] if len(others) else ())
        for other in others[1:]:
            made._subtract(other)
        return made

    def symmetric_difference(self, other: Any) -> Any:
        return type(self)()._update(other)._toggle(self)

    def isdisjoint(self, other: Any) -> bool:
        given = other.in_any_order() if isinstance(other, SETS) else other
        return not any(key in self for key in given)

    def issuperset(self, other: Any) -> bool:
        given = other.in_any_order() if isinstance(other, SETS) else other
        return all(key in self for key in given)

    def issubset(self, other: Any) -> bool:
        given = other if isinstance(other, SETS) else set(other)
        return self.length <= len(given) and given.issuperset(self)

    def __or__(self, other: Any) -> Any:
        return self.union(other) if isinstance(other, SETS) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return self.intersection(other) if isinstance(other, SETS) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self.difference(other) if isinstance(other, SETS) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, SETS) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        return self.length == other.length and self.issubset(other)

    def __le__(self, other: Any) -> Any:
        return self.issubset(other) if isinstance(other, SETS) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        return self.length < other.length and self.issubset(other)


@models(frozenset)
class FrozenSet(AnySet):
    @shared
    @unchecked
    def __hash__(self) -> int:
        found = 0
        for key in self.in_any_order():
            hashed = hash_of(key)
            found ^= (hashed ^ 89869747 ^ hashed << 16) * 3644798167
        found ^= (self.length + 1) * 1927868237
        found ^= llvm(int, "lshr i64 {}, 11", found) ^ llvm(int, "lshr i64 {}, 25", found)
        found = found * 69069 + 907133923
        return 590923713 if found == -1 else found


@models(set)
class Set(AnySet):
    add = AnySet._add

    def discard(self, key: Any) -> None:
        self._adopt()
        self._remove(key, hash_of(key))

    def remove(self, key: Any) -> None:
        self._adopt()
        if not self._remove(key, hash_of(key)):
            raise KeyError

    def pop(self) -> Any:
        if not self.length:
            raise KeyError
        self._require_known_order()
        at = self.next_place(self.finger & self.size - 1)
        at = at if at < self.size else self.next_place(0)
        self.length, self.finger = self.length - 1, at + 1
        self.hashes[at] = DELETED
        return self.entries[at]

    def clear(self) -> None:
        self._become(Set())

    def update(self, *others: Any) -> None:
        for other in others:
            self._update(other)

    def intersection_update(self, *others: Any) -> None:
        self._become(self.intersection(*others))

    def difference_update(self, *others: Any) -> None:
        for other in others:
            self._subtract(other)

    def symmetric_difference_update(self, other: Any) -> None:
        self._toggle(other)

    def __ior__(self, other: Any) -> Any:
        return self._update(other) if isinstance(other, SETS) else NotImplemented

    def __iand__(self, other: Any) -> Any:
        return self._become(self & other) if isinstance(other, SETS) else NotImplemented

    def __isub__(self, other: Any) -> Any:
        return self._subtract(other) if isinstance(other, SETS) else NotImplemented

    def __ixor__(self, other: Any) -> Any:
        return self._toggle(other) if isinstance(other, SETS) else NotImplemented


@models(set)
def _set(items: Any = ()) -> Any:
    return Set()._update(items)


@models(frozenset)
def _frozenset(items: Any = ()) -> Any:
    return items if type(items) is frozenset else FrozenSet()._update(items)
