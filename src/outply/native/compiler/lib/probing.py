"""Where CPython puts a hash in a set's table. One copy of this code serves sets of all types."""

import ctypes
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    Pointer,
    address,
    context,
    llvm,
    pointer_at,
    shared,
    trap,
    unchecked,
)
from outply.native.compiler.lib.tables import EMPTY, is_hash

LEAST_SIZE = 8
_LINEAR_PROBES, _PERTURB_SHIFT, _LARGE = 9, 5, 50_000


def room_for(length: int) -> int:
    return 2 * length if length > _LARGE else 4 * length


def size_above(least: int) -> int:
    return max(LEAST_SIZE, 1 << least.bit_length())


@unchecked
def run_end(first: int, mask: int) -> int:
    return first + 1 + (_LINEAR_PROBES if first + _LINEAR_PROBES <= mask else 0)


def shifted(perturb: int) -> int:
    return perturb >> _PERTURB_SHIFT & (1 << 64 - _PERTURB_SHIFT) - 1


@shared
@unchecked
def free_place(hashes: Pointer, size: int, hashed: int) -> int:
    """Python runs this too."""
    first = hashed & size - 1
    while True:
        for at in range(first, run_end(first, size - 1)):
            if hashes[at] == EMPTY:
                return at
        hashed = shifted(hashed)
        first = first * 5 + 1 + hashed & size - 1


@shared
@unchecked
def spread(old: Any, new: Any, words: int) -> None:
    """Each table is its size, its hashes, and the address of its entries of so many words."""
    for at in range(old[0]):
        if is_hash(old[1][at]):
            place = free_place(new[1], new[0], old[1][at])
            new[1][place] = old[1][at]
            # A `Pointer` would tell LLVM that these words are no part of a `Buffer`.
            for word in range(words):
                found = llvm(int, "load i64, ptr {}", pointer_at(old[2] + 8 * (at * words + word)))
                target = pointer_at(new[2] + 8 * (place * words + word))
                llvm(None, "store i64 {}, ptr {}", found, target)


@shared
@unchecked
def replay_growth(places: Pointer, count: int, hashes: Pointer, last_size: int) -> None:
    """Each time that a set grows, the keys that it has go in again, in the order that it has."""
    size = LEAST_SIZE
    while size < last_size:
        full, table = (3 * (size - 1) + 4) // 5, context().scratch
        if address(table + 2 * size) > address(context().scratch_end):
            trap("has a state with a set of more than 19,000 items", "Make the state smaller.")
        for at in range(size):
            table[at] = EMPTY
        for at in range(full):
            place = free_place(table, size, hashes[places[at]])
            table[place], table[size + place] = hashes[places[at]], places[at]
        done = 0
        for at in range(size):
            if table[at] != EMPTY:
                places[done] = table[size + at]
                done += 1
        size = size_above(room_for(full))


def table_of(value: Any) -> tuple[list[int], int]:
    """The hash at each place of one of Python's own sets, and its finger. Python runs this."""
    _, _, mask, table, _, finger = (ctypes.c_ssize_t * 6).from_address(
        id(value) + object.__basicsize__
    )
    words = (ctypes.c_ssize_t * (2 * mask + 2)).from_address(table)[:]
    return [x if key else EMPTY for key, x in zip(words[::2], words[1::2], strict=True)], finger
