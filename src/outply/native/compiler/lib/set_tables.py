"""The table of a set. It probes and grows as CPython's does, and so has the same order."""

import array
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib import copying, probing, tables
from outply.native.compiler.lib.hashing import hash_of, is_reproducible, plain_hash
from outply.native.compiler.lib.intrinsics import (
    Buffer,
    Items,
    address,
    buffer_like,
    cold,
    context,
    is_fixed,
    is_noted,
    item_words,
    note,
    numbers_moves,
    shared,
    trap,
    unchecked,
    visit,
)
from outply.native.compiler.lib.probing import LEAST_SIZE
from outply.native.compiler.lib.sequences import is_same
from outply.native.compiler.lib.tables import DELETED, EMPTY, Table

_ARBITRARY = "relies on the order of a set of strings or objects, which changes from run to run"
SETS = (set, frozenset)


class SetTable(Table):
    filled: int
    """The places that hold a key or once did."""
    finger: int
    """Where `pop` goes on."""

    def __init__(self) -> None:
        self.length = self.filled = self.finger = 0
        self.size, self.is_foreign = LEAST_SIZE, False
        self.hashes, self.entries = tables.filled_words(LEAST_SIZE, EMPTY), Buffer(LEAST_SIZE)

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        items, own = list(value), list[Any](map(plain_hash, value))
        hashes, finger = probing.table_of(value)
        places = [at for at, each in enumerate(hashes) if each not in (DELETED, EMPTY)]
        if None not in own and own != [hashes[at] for at in places]:
            hashes, places, items = (
                [EMPTY] * len(hashes),
                [],
                sorted(items, key=lambda x: plain_hash(x) or 0),
            )
            for each in sorted(own):
                places.append(probing.free_place(hashes, len(hashes), each))
                hashes[places[-1]] = each
        entries = Items(items[:1] * len(hashes))
        entries.spare = len(hashes) - len(entries)
        for at, item in zip(places, items, strict=True):
            entries[at] = item
        return {
            "length": len(items),
            "filled": len(hashes) - hashes.count(EMPTY),
            "finger": finger,
            "size": len(hashes),
            "is_foreign": None in own,
            "hashes": memoryview(array.array("q", hashes)),
            "entries": entries,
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
        if how == copying.VERBATIM or not is_noted(self):
            return self.detach(self.size, True)
        # Python adds the items to an empty set, which is how big that then is.
        size = LEAST_SIZE
        while 5 * self.length >= 3 * (size - 1):
            size = probing.size_above(probing.room_for((3 * (size - 1) + 4) // 5))
        is_sorted = how == copying.AS_A_STATE and isinstance(self, set)
        places, old = tables.push_places(self, is_sorted), self.entries
        hashes, entries = self.hashes, buffer_like(old, size)
        self.hashes, self.entries = tables.filled_words(size, EMPTY), entries
        self.size, self.filled, self.finger = size, self.length, 0
        probing.replay_growth(places, self.length, hashes, size)
        for at in range(self.length):
            place = probing.free_place(self.hashes, size, hashes[places[at]])
            self.hashes[place], entries[place] = hashes[places[at]], copying.clone(old[places[at]])
        context().scratch = places
        return None

    def _adopt(self) -> None:
        """Before a change, work out the hashes that came from Python."""
        if self.is_foreign:
            self._rehash()

    @cold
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
            for at in range(first, probing.run_end(first, mask)):
                found = self.hashes[at]
                if found == hashed and is_same(self.entries[at], key):
                    return at
                if found == EMPTY:
                    return ~(at if free < 0 else free)
                free = at if found == DELETED else free
            perturb = probing.shifted(perturb)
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
            self.admit(key)
            is_new = self.hashes[at] == EMPTY
            self.length, self.filled = self.length + 1, self.filled + is_new
            self.hashes[at], self.entries[at] = hashed, key
            if is_new and 5 * self.filled >= 3 * (self.size - 1):
                self._resize(probing.room_for(self.length))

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
        size = probing.size_above(least)
        hashes, entries = tables.filled_words(size, EMPTY), buffer_like(self.entries, size)
        old = self.size, self.hashes, address(self.entries)
        probing.spread(old, (size, hashes, address(entries)), item_words(entries))
        self.hashes, self.entries, self.size, self.filled = hashes, entries, size, self.length

    def _expect(self, count: int) -> None:
        if 5 * (self.filled + count) >= 3 * (self.size - 1):
            self._resize(2 * (self.length + count))

    def _update(self, other: Any) -> Any:
        self._adopt()
        if isinstance(other, SETS):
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
        is_twin = self.size == other.size and other.filled == other.length and not self.filled
        for at in range(other.size):
            if other.holds(at) and is_twin and not other.is_foreign:
                self.length = self.filled = self.length + 1
                self.hashes[at], self.entries[at] = other.hashes[at], other.entries[at]
            elif other.holds(at):
                self._insert(other.entries[at], other._hash_at(at))

    @shared
    def _add_by_membership(self, source: Any, other: Any, is_wanted: bool) -> None:
        note(source)
        for at in range(source.size):
            if (
                source.holds(at)
                and other._has(source.entries[at], source._hash_at(at)) == is_wanted
            ):
                self._insert(source.entries[at], source._hash_at(at))

    def _subtract(self, other: Any) -> Any:
        self._adopt()
        if isinstance(other, SETS) and address(other) == address(self):
            return self._become(type(self)())
        for key in other.in_any_order() if isinstance(other, SETS) else other:
            self._remove(key, hash_of(key))
        if self.filled - self.length > (self.size - 1) // 4:
            self._resize(probing.room_for(self.length))
        return self

    def _toggle(self, other: Any) -> Any:
        self._adopt()
        given = other if isinstance(other, SETS) or type(other) is dict else set(other)
        if isinstance(given, SETS) and address(given) == address(self):
            return self._become(type(self)())
        note(given)
        for key in given.in_any_order() if isinstance(given, SETS) else given:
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
