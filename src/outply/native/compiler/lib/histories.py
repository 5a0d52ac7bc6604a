"""`outply.History`, as a linked list. A node is a key and the address of the node before it.

A state's new nodes go in its slot's tail, whose first word counts them. A copy of the state starts
an empty tail and points into the original's, which stays as it is while the copy is in use. Python
owns the nodes from before the search.
"""

import array
import ctypes
from typing import Any

from outply.core import history
from outply.native import primitives
from outply.native.compiler.lib import keys
from outply.native.compiler.lib.intrinsics import (
    IN_ARENA,
    TAIL_WORDS,
    Address,
    Pointer,
    address,
    allocate,
    context,
    is_wide,
    layout,
    llvm,
    models,
    pointer_at,
    shared,
    trap,
    unchecked,
)

_KEY, _EARLIER = range(2)
_ROOM = TAIL_WORDS // 2
"""The keys that one move may add, with the forced moves after it."""
_TOO_MANY = f"adds more than {_ROOM // 2} keys to its histories in one move"
_DIGEST_BITS = primitives.LOW_63_BITS >> 1


@models(history.History)
class History:
    __hash__ = None

    latest: Address
    digest: int
    """Of all the keys, in whatever order. It stands for them in a state's key."""

    def __init__(self) -> None:
        self.clear()

    @staticmethod
    def parts_of(value: history.History) -> dict[str, Any] | None:
        given = value.tolist()
        if not all(isinstance(key, int) and -(1 << 63) <= key < 1 << 64 for key in given):
            return None
        words = array.array("Q", [key % (1 << 64) for key in given for _ in range(2)])
        first, latest = words.buffer_info()[0], 0
        for at in range(0, len(words), 2):
            words[at + _EARLIER], latest = latest, first + 8 * at
        (made := Address(latest)).words = words
        return {"latest": made, "digest": sum(map(_scrambled, given)) & _DIGEST_BITS}

    @staticmethod
    def value_of(latest: int, digest: int) -> history.History:
        found = []
        while latest:
            key, latest = (ctypes.c_int64 * 2).from_address(latest)
            found.append(key)
        return history.History(found[::-1])

    def __key__(self) -> None:
        keys.put(self.digest, 8)

    def __clone__(self) -> None:
        own = context()
        if own.filling != IN_ARENA and _is_within(_node(self), own.arena, own.arena_end):
            trap("puts a History that it has changed into a field", "Add to the field's own.")

    def __copy__(self) -> Any:
        made = History()
        made.latest, made.digest = self.latest, self.digest
        return made

    @unchecked
    def add(self, key: Any) -> None:
        self.digest = self.digest + _scrambled(_as_int(key)) & _DIGEST_BITS
        node = _new_node(self)
        node[_KEY], node[_EARLIER] = _as_int(key), address(_node(self))
        self.latest = llvm(Address, "ptrtoint ptr {} to i64", node)

    def count(self, key: Any) -> int:
        return _count(_node(self), _as_int(key))

    def clear(self) -> None:
        self.latest, self.digest = llvm(Address, "add i64 0, 0"), 0

    def tolist(self) -> list[int]:
        found, node = [], _node(self)
        while address(node):
            found.append(node[_KEY])
            node = pointer_at(node[_EARLIER])
        return found[::-1]

    def __eq__(self, other: Any) -> Any:
        return self.tolist() == other.tolist() if isinstance(other, History) else NotImplemented


@models(history.History)
def _history(keys: Any = ()) -> History:
    made = History()
    for key in keys:
        made.add(key)
    return made


def _node(held: History) -> Pointer:
    return pointer_at(held.latest)


def _is_within(value: Any, first: Pointer, end: Pointer) -> bool:
    return address(first) <= address(value) < address(end)


@unchecked
def _new_node(held: History) -> Pointer:
    if not layout("tail"):
        return allocate(2)
    slot = context().slot
    end = slot + layout("state")
    if not _is_within(held, slot, end + (2 + 2 * end[0] if layout("is_scattered") else 0)):
        return allocate(2)
    tail = end + -TAIL_WORDS
    if tail[0] == _ROOM:
        trap(_TOO_MANY, "Add one for each move.")
    tail[0] += 1
    return tail + (2 * tail[0] - 1)


@models(primitives.has_long_past)
def _has_long_past(state: Any) -> bool:
    return layout("tail") > 0 and state.words[layout("state") - TAIL_WORDS] > _ROOM // 2


def _as_int(key: Any) -> int:
    if not isinstance(key, int):
        trap("gives a History something other than an int", "Give it an int.")
    if is_wide(key) and 1 << 63 <= key < 1 << 64:
        key -= 1 << 64
    return llvm(int, "add i64 {}, 0", key)


@unchecked
def _scrambled(key: int) -> int:
    return primitives.mix(primitives.mix(primitives.mix(key) ^ 1)) >> 1


@shared
@unchecked
def _count(node: Pointer, key: int) -> int:
    found = 0
    while address(node):
        found += node[_KEY] == key
        node = pointer_at(node[_EARLIER])
    return found
