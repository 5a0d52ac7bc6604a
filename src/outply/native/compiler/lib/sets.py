"""`set` and `frozenset`. They probe and grow as CPython's do, and so have the same order."""

import array
import ctypes
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib import copying, tables
from outply.native.compiler.lib.hashing import hash_of, is_reproducible, plain_hash
from outply.native.compiler.lib.intrinsics import (
    Buffer,
    Items,
    Pointer,
    address,
    buffer_like,
    context,
    is_fixed,
    is_noted,
    llvm,
    models,
    new_like,
    note,
    numbers_moves,
    shared,
    trap,
    unchecked,
    visit,
)
from outply.native.compiler.lib.tables import DELETED, EMPTY, Table

_LEAST_SIZE, _LINEAR_PROBES, _PERTURB_SHIFT, _LARGE = 8, 9, 5, 50_000
_ARBITRARY = "relies on the order of a set of strings or objects, which each process has otherwise"
_SETS = (set, frozenset)


class AnySet(Table):
    filled: int
    """The places that hold a key or once did."""
    finger: int
    """Where `pop` goes on."""

    def __init__(self) -> None:
        self.length = self.filled = self.finger = 0
        self.size, self.is_foreign = _LEAST_SIZE, False
        self.hashes, self.entries = tables.filled_words(_LEAST_SIZE, EMPTY), Buffer(_LEAST_SIZE)

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        items, own = list(value), list(map(plain_hash, value))
        hashes, finger = _table_of(value)
        places = [at for at, each in enumerate(hashes) if each not in (DELETED, EMPTY)]
        if None not in own and own != [hashes[at] for at in places]:
            hashes, places, items = [EMPTY] * len(hashes), [], sorted(items, key=plain_hash)
            for each in sorted(own):
                places.append(_free_place(hashes, len(hashes), each))
                hashes[places[-1]] = each
        entries = Items(items[:1] * len(hashes))
        entries.spare = len(hashes) - len(entries)
        for at, item in zip(places, items, strict=True):
            entries[at] = item
        return {
            **{"length": len(items), "filled": len(hashes) - hashes.count(EMPTY), "finger": finger},
            **{"size": len(hashes), "is_foreign": None in own},
            **{"hashes": memoryview(array.array("q", hashes)), "entries": entries},
        }

    @classmethod
    def value_of(cls, size: int, hashes: Any, entries: Any, **_: Any) -> Any:
        places = (at for at in range(size) if hashes[at] not in (DELETED, EMPTY))
        return cls.python_type(entries[at] for at in places)

    def key_at(self, at: int) -> Any:
        return self.entries[at]

    @unchecked
    def __clone__(self) -> None:
        how = context().copying
        if how == copying.VERBATIM or not is_noted(self) or self.is_foreign:
            return self.detach(self.size, True)
        # Python adds the items to an empty set, which is how big that then is.
        size = _LEAST_SIZE
        while 5 * self.length >= 3 * (size - 1):
            size = _size_above(_room_for((3 * (size - 1) + 4) // 5))
        is_sorted = how == copying.AS_A_STATE and isinstance(self, set)
        places, old = tables.push_places(self, is_sorted), self.entries
        hashes, entries = self.hashes, buffer_like(old, size)
        self.hashes, self.entries = tables.filled_words(size, EMPTY), entries
        self.size, self.filled, self.finger = size, self.length, 0
        _replay_growth(places, self.length, hashes, size)
        for at in range(self.length):
            place = _free_place(self.hashes, size, hashes[places[at]])
            self.hashes[place], entries[place] = hashes[places[at]], copying.clone(old[places[at]])
        context().scratch = places
        return None

    def _adopt(self) -> None:
        """Before a change, work out the hashes that came from Python."""
        if self.is_foreign:
            self._rehash()

    @shared
    def _rehash(self) -> None:
        self.is_foreign, has_changed = False, False
        for at in range(self.size):
            if self.holds(at):
                own = hash_of(self.entries[at])
                has_changed |= own != self.hashes[at]
                self.hashes[at] = own
        if has_changed:
            self._resize(self.size - 1)

    def _hash_at(self, at: int) -> int:
        return hash_of(self.entries[at]) if self.is_foreign else self.hashes[at]

    @shared
    @unchecked
    def _probe(self, key: Any, hashed: int) -> int:
        """The key's place; or else the complement of the place that it would take."""
        mask, perturb, free = self.size - 1, hashed, -1
        first = hashed & mask
        while True:
            for at in range(first, _run_end(first, mask)):
                found = self.hashes[at]
                if found == hashed and tables.is_same(self.entries[at], key):
                    return at
                if found == EMPTY:
                    return ~(at if free < 0 else free)
                free = at if found == DELETED else free
            perturb = _shifted(perturb)
            first = first * 5 + 1 + perturb & mask

    def _has(self, key: Any, hashed: int) -> bool:
        return (self.scan(key) if self.is_foreign else self._probe(key, hashed)) >= 0

    def __contains__(self, key: Any) -> bool:
        return self._has(key, hash_of(key))

    def _add(self, key: Any) -> None:
        self._adopt()
        self._insert(key, hash_of(key))

    @shared
    @unchecked
    def _insert(self, key: Any, hashed: int) -> None:
        at = ~self._probe(key, hashed)
        if at >= 0:
            is_new = self.hashes[at] == EMPTY
            self.length, self.filled = self.length + 1, self.filled + is_new
            self.hashes[at], self.entries[at] = hashed, key
            if is_new and 5 * self.filled >= 3 * (self.size - 1):
                self._resize(_room_for(self.length))

    @unchecked
    def _remove(self, key: Any, hashed: int) -> bool:
        at = self._probe(key, hashed)
        if at >= 0:
            self.length -= 1
            self.hashes[at] = DELETED
        return at >= 0

    @shared
    @unchecked
    def _resize(self, least: int) -> None:
        size = _size_above(least)
        hashes, entries = tables.filled_words(size, EMPTY), buffer_like(self.entries, size)
        for at in range(self.size):
            if self.holds(at):
                place = _free_place(hashes, size, self.hashes[at])
                hashes[place], entries[place] = self.hashes[at], self.entries[at]
        self.hashes, self.entries, self.size, self.filled = hashes, entries, size, self.length

    def _expect(self, count: int) -> None:
        if 5 * (self.filled + count) >= 3 * (self.size - 1):
            self._resize(2 * (self.length + count))

    def _update(self, other: Any) -> Any:
        self._adopt()
        if isinstance(other, _SETS):
            self._merge(other)
        elif is_fixed(other):
            visit(other, self._add)
        else:
            if type(other) is dict:
                self._expect(len(other))
            for key in other:
                self._insert(key, hash_of(key))
        return self

    @shared
    @unchecked
    def _merge(self, other: Any) -> None:
        note(other)
        if not other.length or address(other) == address(self):
            return
        self._expect(other.length)
        is_fresh = self.filled == 0
        is_twin = self.size == other.size and other.filled == other.length and not other.is_foreign
        for at in range(other.size):
            if other.holds(at) and is_fresh:
                hashed = other._hash_at(at)
                place = at if is_twin else _free_place(self.hashes, self.size, hashed)
                self.length = self.filled = self.length + 1
                self.hashes[place], self.entries[place] = hashed, other.entries[at]
            elif other.holds(at):
                self._insert(other.entries[at], other._hash_at(at))

    @shared
    def _add_by_membership(self, source: Any, other: Any, is_wanted: bool) -> None:
        note(source)
        for at in range(source.size):
            if source.holds(at) and other._has(source.entries[at], source._hash_at(at)) == is_wanted:
                self._insert(source.entries[at], source._hash_at(at))

    def _subtract(self, other: Any) -> Any:
        self._adopt()
        if isinstance(other, _SETS) and address(other) == address(self):
            return self._become(type(self)())
        for key in other.in_any_order() if isinstance(other, _SETS) else other:
            self._remove(key, hash_of(key))
        if self.filled - self.length > (self.size - 1) // 4:
            self._resize(_room_for(self.length))
        return self

    def _toggle(self, other: Any) -> Any:
        self._adopt()
        given = other if isinstance(other, _SETS) or type(other) is dict else set(other)
        if isinstance(given, _SETS) and address(given) == address(self):
            return self._become(type(self)())
        note(given)
        for key in given.in_any_order() if isinstance(given, _SETS) else given:
            if not self._remove(key, hash_of(key)):
                self._insert(key, hash_of(key))
        return self

    def _become(self, other: Any) -> Any:
        self.length, self.filled, self.size = other.length, other.filled, other.size
        self.hashes, self.entries, self.is_foreign = other.hashes, other.entries, other.is_foreign
        return self

    def _require_known_order(self) -> None:
        note(self)
        if self.length > 1 and not is_reproducible(self.entries[self.next_place(0)]):
            trap(_ARBITRARY, "Use sorted(), min() or a list.")

    def __start__(self) -> Any:
        note(self)
        if numbers_moves():
            self._require_known_order()
        return 0, self.length

    def __step__(self, cursor: Any) -> Any:
        found = self.step_from(cursor)
        return None if found is None else (self.entries[found[0]], found[1])

    def __first__(self) -> None:
        """Before `iter`, after which the first item may well be all that is taken."""
        self._require_known_order()

    def in_any_order(self) -> Iterator[Any]:
        for at in range(self.size):
            if self.holds(at):
                yield self.entries[at]

    def copy(self) -> Any:
        return type(self)()._update(self) if isinstance(self, set) else self

    def __copy__(self) -> Any:
        return type(self)(list(self))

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
        if not isinstance(other, _SETS):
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
        if len(others) and isinstance(others[0], _SETS) and self.length >> 2 <= len(others[0]):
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
        given = other.in_any_order() if isinstance(other, _SETS) else other
        return not any(key in self for key in given)

    def issuperset(self, other: Any) -> bool:
        given = other.in_any_order() if isinstance(other, _SETS) else other
        return all(key in self for key in given)

    def issubset(self, other: Any) -> bool:
        given = other if isinstance(other, _SETS) else set(other)
        return self.length <= len(given) and given.issuperset(self)

    def __or__(self, other: Any) -> Any:
        return self.union(other) if isinstance(other, _SETS) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return self.intersection(other) if isinstance(other, _SETS) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self.difference(other) if isinstance(other, _SETS) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, _SETS) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, _SETS):
            return NotImplemented
        return self.length == other.length and self.issubset(other)

    def __le__(self, other: Any) -> Any:
        return self.issubset(other) if isinstance(other, _SETS) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, _SETS):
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
        return self._update(other) if isinstance(other, _SETS) else NotImplemented

    def __iand__(self, other: Any) -> Any:
        return self._become(self & other) if isinstance(other, _SETS) else NotImplemented

    def __isub__(self, other: Any) -> Any:
        return self._subtract(other) if isinstance(other, _SETS) else NotImplemented

    def __ixor__(self, other: Any) -> Any:
        return self._toggle(other) if isinstance(other, _SETS) else NotImplemented


@models(set)
def _set(items: Any = ()) -> Any:
    return Set()._update(items)


@models(frozenset)
def _frozenset(items: Any = ()) -> Any:
    return items if type(items) is frozenset else FrozenSet()._update(items)


def _room_for(length: int) -> int:
    return 2 * length if length > _LARGE else 4 * length


def _size_above(least: int) -> int:
    return max(_LEAST_SIZE, 1 << least.bit_length())


@unchecked
def _run_end(first: int, mask: int) -> int:
    return first + 1 + (_LINEAR_PROBES if first + _LINEAR_PROBES <= mask else 0)


def _shifted(perturb: int) -> int:
    return perturb >> _PERTURB_SHIFT & (1 << 64 - _PERTURB_SHIFT) - 1


@shared
@unchecked
def _free_place(hashes: Pointer, size: int, hashed: int) -> int:
    """Python runs this too."""
    first = hashed & size - 1
    while True:
        for at in range(first, _run_end(first, size - 1)):
            if hashes[at] == EMPTY:
                return at
        hashed = _shifted(hashed)
        first = first * 5 + 1 + hashed & size - 1


@shared
@unchecked
def _replay_growth(places: Pointer, count: int, hashes: Pointer, last_size: int) -> None:
    """Each time that a set grows, the keys that it has go in again, in the order that it has."""
    size = _LEAST_SIZE
    while size < last_size:
        full, table = (3 * (size - 1) + 4) // 5, context().scratch
        if address(table + 2 * size) > address(context().scratch_end):
            trap("has a state with a set of more than 19,000 items", "Make the state smaller.")
        for at in range(size):
            table[at] = EMPTY
        for at in range(full):
            place = _free_place(table, size, hashes[places[at]])
            table[place], table[size + place] = hashes[places[at]], places[at]
        done = 0
        for at in range(size):
            if table[at] != EMPTY:
                places[done] = table[size + at]
                done += 1
        size = _size_above(_room_for(full))


def _table_of(value: Any) -> tuple[list[int], int]:
    """The hash at each place of one of Python's own sets, and its finger. Python runs this."""
    _, _, mask, table, _, finger = (ctypes.c_ssize_t * 6).from_address(
        id(value) + object.__basicsize__
    )
    words = (ctypes.c_ssize_t * (2 * mask + 2)).from_address(table)[:]
    return [x if key else EMPTY for key, x in zip(words[::2], words[1::2], strict=True)], finger
