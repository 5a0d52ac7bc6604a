"""Python's built-in functions on sequences, written in the Python that compiles.

Numba's own versions know nothing of views, and do not check for overflow.
"""

from typing import Any

from outply.native.compiler.numba_based.guards import COMPENSATION
from outply.native.compiler.numba_based.held import COLUMN, FROZEN
from outply.native.compiler.numba_based.mixed import PRESENT

_MOST_YIELDED = 1 << 20


def to_list(items: Any) -> Any:
    return [item for item in items]  # noqa: C416


def total(items: Any, start: Any = 0) -> Any:
    lost = 0.0
    for item in items:
        lost = COMPENSATION(lost, start, item)
        start = start + item
    return COMPENSATION(lost, start)


def outside(items: Any, low: int, high: int) -> bool:
    return any(not low <= item <= high for item in items)


def cell_outside(array: Any, low: int, high: int) -> bool:
    return any(not low <= cell <= high for cell in array.flat)


def may_round(array: Any) -> bool:
    """False if the sum of these floats is exact in any order."""
    return any(cell * 1024 % 1 != 0 or abs(cell) * array.size > 1e12 for cell in array.flat)


def any_true(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_true(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def smallest(items: Any) -> Any:
    best = items[0]
    for item in items:
        if item < best:
            best = item
    return best


def largest(items: Any) -> Any:
    best = items[0]
    for item in items:
        if item > best:
            best = item
    return best


def lesser(first: Any, second: Any) -> Any:
    return second if second < first else first


def greater(first: Any, second: Any) -> Any:
    return second if second > first else first


def _least_of_3(first: Any, second: Any, third: Any) -> Any:
    return lesser(lesser(first, second), third)


def _most_of_3(first: Any, second: Any, third: Any) -> Any:
    return greater(greater(first, second), third)


def _least_of_4(first: Any, second: Any, third: Any, fourth: Any) -> Any:
    return lesser(_least_of_3(first, second, third), fourth)


def _most_of_4(first: Any, second: Any, third: Any, fourth: Any) -> Any:
    return greater(_most_of_3(first, second, third), fourth)


# `min` and `max`, for one to four arguments.
MINIMA = (smallest, lesser, _least_of_3, _least_of_4)
MAXIMA = (largest, greater, _most_of_3, _most_of_4)


def in_order(items: Any, reverse: bool = False) -> Any:
    ordered = to_list(items)
    sort(ordered, reverse)
    return ordered


def item_at(items: Any, at: int) -> Any:
    return items[at]


def range_backwards(numbers: Any) -> Any:
    last = numbers.start + (len(numbers) - 1) * numbers.step
    return range(last, numbers.start - numbers.step, -numbers.step)


def count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        if item == wanted:
            found += 1
    return found


def index(items: Any, wanted: Any) -> int:
    for at in range(len(items)):
        if items[at] == wanted:
            return at
    raise ValueError


def contains(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def equal(first: Any, second: Any) -> bool:
    if len(first) != len(second):
        return False
    for at in range(len(first)):  # noqa: SIM110
        if first[at] != second[at]:
            return False
    return True


def same(first: Any, second: Any) -> bool:
    return bool(first == second)


def differ(first: Any, second: Any) -> bool:
    return not same(first, second)


def equally_long(first: Any, second: Any) -> bool:
    return len(first) == len(second)


def optional_equal(first: Any, second: Any) -> bool:
    if first is None or second is None:
        return first is None and second is None
    return same(PRESENT(first), PRESENT(second))


def optional_truth(value: Any) -> bool:
    return value is not None and bool(PRESENT(value))


def is_false(value: Any) -> bool:
    return not bool(value)


def length(items: Any) -> int:
    return len(items)


def concatenate(first: Any, second: Any) -> Any:
    joined = []
    for item in first:
        joined.append(item)
    for other in second:
        joined.append(other)
    return joined


def repeat(items: Any, times: int) -> Any:
    return [item for _ in range(times) for item in items]


def distinct(items: Any) -> Any:
    every = to_list(items)
    drop_repeats(every)
    return every


def one_for_each_distinct(items: Any) -> Any:
    """Stands for a set that is only counted."""
    found = 0
    for at in range(len(items)):
        found += index(items, items[at]) == at
    return range(found)


def drop_repeats(items: Any) -> None:
    kept = 0
    for item in items:
        if index(items, item) >= kept:
            items[kept] = item
            kept += 1
    while len(items) > kept:
        items.pop()


def to_tuple(items: Any) -> Any:
    return FROZEN(to_list(items))


def join_tuples(first: Any, second: Any) -> Any:
    return FROZEN(concatenate(first, second))


def repeat_tuple(items: Any, times: int) -> Any:
    return FROZEN(repeat(items, times))


def take_tuple_slice(items: Any, part: Any) -> Any:
    return FROZEN(take_slice(items, part))


def width(rows: Any) -> int:
    return len(rows[0])


def column_at(rows: Any, at: int) -> Any:
    return COLUMN(rows, at)


def transposed(rows: Any) -> Any:
    """`zip(*rows)`"""
    shortest = width(rows) if len(rows) else 0
    for row in rows:
        shortest = min(shortest, len(row))
    return [FROZEN([each[at] for each in rows]) for at in range(shortest)]


def require_an_end(count: int) -> None:
    if count > _MOST_YIELDED:
        raise OverflowError


def has_items(items: Any) -> bool:
    return len(items) > 0


def take_slice(items: Any, part: Any) -> Any:
    at, stop, step = part.indices(len(items))
    taken = []
    while at < stop if step > 0 else at > stop:
        taken.append(items[at])
        at += step
    return taken


def assign_slice(items: Any, part: Any, values: Any) -> None:
    start, stop, step = part.indices(len(items))
    copied = to_list(values)
    size = len(range(start, stop, step))
    if len(copied) != size and step != 1:
        raise ValueError
    for _ in range(size, len(copied)):
        _open_gap(items, start)
    for _ in range(len(copied), size):
        _close_gap(items, start)
    for offset in range(len(copied)):
        items[start + offset * step] = copied[offset]


# A field's list that grows and shrinks.


def resize(items: Any, length: int) -> None:
    """Compiled code has `views.Resize` in place of this."""
    raise NotImplementedError


def _open_gap(items: Any, at: int) -> None:
    resize(items, len(items) + 1)
    for place in range(len(items) - 1, at, -1):
        items[place] = items[place - 1]


def _close_gap(items: Any, at: int) -> None:
    for place in range(at + 1, len(items)):
        items[place - 1] = items[place]
    resize(items, len(items) - 1)


def append(items: Any, item: Any) -> None:
    resize(items, len(items) + 1)
    items[len(items) - 1] = item


def extend(items: Any, more: Any) -> None:
    for item in to_list(more):
        items.append(item)


def extended(items: Any, more: Any) -> Any:
    extend(items, more)
    return items


def insert(items: Any, at: int, item: Any) -> None:
    at = max(at + len(items), 0) if at < 0 else min(at, len(items))
    _open_gap(items, at)
    items[at] = item


def pop(items: Any, at: int = -1) -> Any:
    if not -len(items) <= at < len(items):
        raise IndexError
    item = items[at]
    _close_gap(items, at + len(items) if at < 0 else at)
    return item


def delete(items: Any, at: int) -> None:
    pop(items, at)


def remove(items: Any, item: Any) -> None:
    del items[index(items, item)]


def delete_slice(items: Any, part: Any) -> None:
    start, stop, step = part.indices(len(items))
    for removed, at in enumerate(range(start, stop, step)):
        _close_gap(items, at - removed if step > 0 else at)


def clear(items: Any) -> None:
    resize(items, 0)


def sort(items: Any, reverse: bool = False) -> None:
    for end in range(1, len(items)):
        item = items[end]
        at = end
        while at and (items[at - 1] < item if reverse else item < items[at - 1]):
            items[at] = items[at - 1]
            at -= 1
        items[at] = item


def reverse(items: Any) -> None:
    for at in range(len(items) // 2):
        items[at], items[-1 - at] = items[-1 - at], items[at]


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def refill(sink: Any, moves: Any) -> None:
    sink.clear()
    for move in moves:
        sink.append(move)
