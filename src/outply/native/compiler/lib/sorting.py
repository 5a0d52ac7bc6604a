"""A stable merge sort. For a consistent order it gives what Python's own sort does."""

from typing import Any

from outply.native.compiler.lib.intrinsics import buffer_like, copy_items, shared, unchecked

_LONGEST_INSERTED = 24


@shared
@unchecked
def sort(items: Any, count: int, is_before: Any) -> None:
    if count <= _LONGEST_INSERTED:
        for done in range(1, count):
            item, at = items[done], done
            while at and is_before(item, items[at - 1]):
                items[at] = items[at - 1]
                at -= 1
            items[at] = item
        return
    half = count // 2
    sort(items, half, is_before)
    sort(items + half, count - half, is_before)
    first = buffer_like(items, half)
    copy_items(first, items, half)
    one, other = 0, half
    while one < half:
        if other < count and is_before(items[other], first[one]):
            items[one + other - half] = items[other]
            other += 1
        else:
            items[one + other - half] = first[one]
            one += 1
