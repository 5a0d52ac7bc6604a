"""What dicts and sets share: places that each hold a key and its hash.

If no code can see the order of a table, its type is not `note`d, and its key leaves the order out.
"""

from typing import Any

from outply.native.compiler.lib import copying, hashing, keys
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    address,
    allocate,
    buffer_like,
    cold,
    context,
    copy_items,
    has_pointers,
    is_noted,
    llvm,
    shared,
    trap,
    unchecked,
)
from outply.native.compiler.lib.sequences import is_same

DELETED, EMPTY = -1, -1 << 63
"""In place of a hash."""


class Table:
    __hash__ = None
    exact_fields = ("is_foreign",)

    length: int
    size: int
    """The places that may be in use."""
    hashes: Pointer
    entries: Any
    is_foreign: bool
    """Whether the hashes are those of Python, for keys that have a `__hash__` of the user's."""

    def __len__(self) -> int:
        return self.length

    def admit(self, key: Any) -> None:
        """Python may hand the table back with such a key, so `is_foreign` cannot be a constant."""
        if not hashing.is_plain(key):
            self.is_foreign = self.length < 0

    def holds(self, at: int) -> bool:
        return is_hash(self.hashes[at])

    def next_place(self, at: int) -> int:
        return _next_place(self.hashes, self.size, at)

    @unchecked
    def step_from(self, cursor: Any) -> Any:
        """A cursor is a place, and the length that the table must keep."""
        if cursor[1] != self.length:
            trap("changes the size of a dict or a set while it loops over it", "Loop over a copy.")
        at = self.next_place(cursor[0])
        return (at, (at + 1, cursor[1])) if at < self.size else None

    @cold
    def scan(self, key: Any) -> int:
        """A key's place, or -1, without the use of hashes."""
        for at in range(self.size):
            if self.holds(at) and is_same(self.key_at(at), key):
                return at
        return -1

    @shared
    @unchecked
    def __key__(self) -> None:
        keys.write_int(self.length)
        places = push_places(self, not is_noted(self))
        for at in range(self.length):
            keys.write(self.entries[places[at]])
        context().scratch = places

    @shared
    @unchecked
    def detach(self, room: int, is_deep: bool) -> None:
        """Give a twin arrays of its own."""
        entries = buffer_like(self.entries, room)
        if is_deep and has_pointers(entries):
            for at in range(self.size):
                if self.holds(at):
                    entries[at] = copying.clone(self.entries[at])
        else:
            copy_items(entries, self.entries, self.size)
        self.entries, self.hashes = entries, copied_words(self.hashes, self.size, room)


def is_hash(word: int) -> bool:
    return (word != DELETED) & (word != EMPTY)


@shared
@unchecked
def _next_place(hashes: Pointer, size: int, at: int) -> int:
    while at < size and not is_hash(hashes[at]):
        at += 1
    return at


@unchecked
def copied_words(words: Pointer, count: int, room: int) -> Pointer:
    made = allocate(room)
    copy = "call void @llvm.memcpy.p0.p0.i64(ptr align 8 {}, ptr align 8 {}, i64 {}, i1 false)"
    llvm(None, copy, made, words, 8 * count)
    return made


@shared
@unchecked
def filled_words(count: int, word: int) -> Pointer:
    made = allocate(count)
    for at in range(count):
        made[at] = word
    return made


@unchecked
def push_places(table: Any, by_hash: bool) -> Pointer:
    """Those in use, on the context's scratch stack. The caller pops them."""
    places, count = context().scratch, 0
    context().scratch = places + (table.length + 1)
    if address(context().scratch) > address(context().scratch_end):
        trap("has a state with more than 130,000 keys", "Make the state smaller.")
    for at in range(table.size):
        places[count] = at
        count += table.holds(at)
    if by_hash:
        sort_places(places, count, table.hashes)
    return places


@shared
@unchecked
def sort_places(places: Pointer, count: int, hashes: Pointer) -> None:
    """Shell's sort, which needs no memory."""
    gap = 1
    while gap < count >> 4:
        gap = 3 * gap + 1
    while gap:
        for done in range(gap, count):
            place, at = places[done], done
            while at >= gap and hashes[place] < hashes[places[at - gap]]:
                places[at] = places[at - gap]
                at -= gap
            places[at] = place
        gap //= 3
