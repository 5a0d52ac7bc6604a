"""The built-in functions that take or give iterables."""

import operator
import sys
import types
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    dispatch,
    is_fixed,
    joined,
    mapped,
    models,
    special,
    start,
    step,
    trap,
)
from outply.native.compiler.lib.syntax import next_of

MISSING = object()
_COMPENSATES = sys.version_info >= (3, 12)


@models(iter)
def _iter(items: Any) -> Any:
    if isinstance(items, types.GeneratorType):
        return items
    if isinstance(items, (set, frozenset)):
        items.__first__()
    method = dispatch(special, items, "__iter__")
    return _each(start(items)) if method is None else method()


def _each(items: Any) -> Iterator[Any]:
    for item in items:
        yield item


@models(next)
def _next(iterator: Any, default: Any = MISSING) -> Any:
    found = dispatch(next_of, iterator)
    if found is not None:
        return found[0]
    if default is MISSING:
        raise StopIteration
    return default


@models(enumerate)
def _enumerate(iterable: Any, start: Any = 0) -> Iterator[Any]:
    at = operator.index(start)
    for item in iterable:
        yield at, item
        at += 1


@models(zip)
def _zip(*sources: Any, strict: Any = False) -> Iterator[Any]:
    if is_fixed(sources):
        return _zip_fixed(mapped(sources, start), strict)
    return _zip_any([iter(each) for each in sources], strict)


def _zip_fixed(iterators: Any, is_strict: Any) -> Iterator[Any]:
    while len(iterators):
        found = _step_all(iterators, is_strict, True)
        if found is None:
            return
        iterators = found[1]
        yield found[0]


def _step_all(iterators: Any, is_strict: Any, is_first: bool) -> Any:
    if not len(iterators):
        return (), ()
    found = step(iterators[0])
    if found is None:
        if is_strict and not (is_first and _are_spent(iterators[1:])):
            raise ValueError
        return None
    rest = _step_all(iterators[1:], is_strict, False)
    return None if rest is None else (joined(found[:1], rest[0]), joined(found[1:], rest[1]))


def _are_spent(iterators: Any) -> bool:
    return not len(iterators) or (step(iterators[0]) is None and _are_spent(iterators[1:]))


def _zip_any(iterators: Any, is_strict: Any) -> Iterator[Any]:
    while len(iterators):
        row: Any = []
        for each in iterators:
            found = dispatch(next_of, each)
            if found is None:
                if is_strict and (row or any(dispatch(next_of, x) for x in iterators)):
                    raise ValueError
                return
            row.append(found[0])
        yield tuple(row)


@models(map)
def _map(function: Any, *sources: Any) -> Iterator[Any]:
    if is_fixed(sources) and len(sources) == 1:
        for item in sources[0]:
            yield function(item)
    else:
        for items in zip(*sources):  # noqa: B905
            yield function(*items)


@models(filter)
def _filter(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


@models(reversed)
def _reversed(items: Any) -> Any:
    method = dispatch(special, items, "__reversed__")
    if method is not None:
        return method()
    return (items[at] for at in range(len(items) - 1, -1, -1))


@models(sorted)
def _sorted(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    is_unordered = key is None and isinstance(items, (set, frozenset))
    listed = list(items.in_any_order() if is_unordered else items)
    if is_unordered and len(listed) > 1 and isinstance(listed[0], frozenset):
        trap("sorts sets, which have no full order", "Sort them with a key.")
    listed.sort(key=key, reverse=reverse)
    return listed


@models(any)
def _any(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


@models(all)
def _all(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


@models(sum)
def _sum(items: Any, start: Any = 0) -> Any:
    if isinstance(start, str):
        raise TypeError
    total, lost = start, 0.0
    for item in items:
        later = total + item
        if _COMPENSATES and type(later) is float and type(total) is float:
            lost += _rounding(total, item, later)
        total = later
    if _COMPENSATES and type(total) is float and lost and abs(lost) < float("inf"):
        return total + lost
    return total


def _rounding(total: float, item: Any, later: float) -> Any:
    """What an addition lost. From Python 3.12, `sum` adds that back as Neumaier does."""
    lost = total - later + item if abs(total) >= abs(item) else item - later + total
    if lost and lost == lost and type(item) is not float:
        trap("rounds in a sum of both ints and floats", "Make each of them a float.")
    return lost


@models(min)
def _min(*given: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(given, key, default, operator.lt)


@models(max)
def _max(*given: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(given, key, default, operator.gt)


def _extreme(given: Any, key: Any, default: Any, is_better: Any) -> Any:
    if is_fixed(given) and len(given) == 2 and key is None:
        return given[1] if is_better(given[1], given[0]) else given[0]
    found = step(start(given[0] if len(given) == 1 else given))
    if found is None:
        if default is MISSING:
            raise ValueError
        return default
    best = found[0]
    least = best if key is None else key(best)
    for item in found[1]:
        value = item if key is None else key(item)
        if is_better(value, least):
            best, least = item, value
    return best


@models(callable)
def _callable(value: Any) -> bool:
    is_function = isinstance(value, (types.FunctionType, types.MethodType, type))
    return is_function or dispatch(special, value, "__call__") is not None
