"""Python's built-in functions on sequences, written in the Python that compiles.

Numba's own versions know nothing of views, and do not check for overflow.
"""

from typing import Any


def to_list(items: Any) -> Any:
    return [item for item in items]  # noqa: C416


def total(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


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
    return lesser(lesser(first, second), lesser(third, fourth))


def _most_of_4(first: Any, second: Any, third: Any, fourth: Any) -> Any:
    return greater(greater(first, second), greater(third, fourth))


# `min` and `max`, for one to four arguments.
MINIMA = (smallest, lesser, _least_of_3, _least_of_4)
MAXIMA = (largest, greater, _most_of_3, _most_of_4)


def in_order(items: Any, reverse: bool = False) -> Any:
    ordered = to_list(items)
    for end in range(1, len(ordered)):
        item = ordered[end]
        at = end
        while at and (ordered[at - 1] < item if reverse else item < ordered[at - 1]):
            ordered[at] = ordered[at - 1]
            at -= 1
        ordered[at] = item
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


def unequal(first: Any, second: Any) -> bool:
    return not equal(first, second)


def concatenate(first: Any, second: Any) -> Any:
    joined = to_list(first)
    for item in second:
        joined.append(item)
    return joined


def has_items(items: Any) -> bool:
    return len(items) > 0


def take_slice(items: Any, part: Any) -> Any:
    start, stop, step = part.indices(len(items))
    return [items[at] for at in range(start, stop, step)]


def assign_slice(items: Any, part: Any, values: Any) -> None:
    start, stop, step = part.indices(len(items))
    copied = to_list(values)
    if len(copied) != len(range(start, stop, step)):
        raise ValueError
    for offset in range(len(copied)):
        items[start + offset * step] = copied[offset]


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
