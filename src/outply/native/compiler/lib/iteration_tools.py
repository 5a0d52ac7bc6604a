"""The module `itertools`. Where the length of its tuples is a constant, they are fixed ones."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    dispatch,
    is_constant,
    is_fixed,
    joined,
    mapped,
    models,
    start,
    step,
)
from outply.native.compiler.lib.syntax import next_of

_LONGEST_FIXED = 6


@models(itertools.chain)
def _chain(*sources: Any) -> Iterator[Any]:
    return _from_iterable(sources)


@models(itertools.chain.from_iterable)
def _from_iterable(sources: Any) -> Iterator[Any]:
    for source in sources:
        for item in source:
            yield item


@models(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


@models(itertools.repeat)
def _repeat(object: Any, times: Any = None) -> Iterator[Any]:
    for _ in itertools.count() if times is None else range(times):
        yield object


@models(itertools.cycle)
def _cycle(items: Any) -> Iterator[Any]:
    kept = []
    for item in items:
        kept.append(item)
        yield item
    while kept:
        for item in kept:
            yield item


@models(itertools.islice)
def _islice(items: Any, *bounds: Any) -> Iterator[Any]:
    span = slice(*bounds)
    first, stride = span.start or 0, 1 if span.step is None else span.step
    if first < 0 or stride < 1 or (span.stop is not None and span.stop < 0):
        raise ValueError
    return _sliced(start(items), first, span.stop, stride)


def _sliced(items: Any, wanted: int, end: Any, stride: int) -> Iterator[Any]:
    for at in itertools.count() if end is None else range(max(end, wanted)):
        found = step(items)
        if found is None:
            return
        items = found[1]
        if at == wanted:
            wanted += stride
            yield found[0]


@models(itertools.accumulate)
def _accumulate(items: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    found = step(start(items)) if initial is None else (initial, items)
    if found is not None:
        total = found[0]
        yield total
        for item in found[1]:
            total = total + item if func is None else func(total, item)
            yield total


@models(itertools.pairwise)
def _pairwise(items: Any) -> Iterator[Any]:
    found = step(start(items))
    if found is not None:
        last = found[0]
        for item in found[1]:
            yield last, item
            last = item


@models(itertools.takewhile)
def _takewhile(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


@models(itertools.dropwhile)
def _dropwhile(test: Any, items: Any) -> Iterator[Any]:
    has_begun = False
    for item in items:
        has_begun = has_begun or not test(item)
        if has_begun:
            yield item


models(itertools.compress)(lambda data, selectors: (x for x, y in zip(data, selectors) if y))  # noqa: B905
models(itertools.starmap)(lambda function, items: (function(*each) for each in items))
models(itertools.filterfalse)(
    lambda test, items: (x for x in items if not (x if test is None else test(x)))
)


@models(itertools.zip_longest)
def _zip_longest(*sources: Any, fillvalue: Any = None) -> Iterator[Any]:
    iterators = mapped(sources, iter) if is_fixed(sources) else tuple(map(iter, sources))
    while True:
        row = [dispatch(next_of, each) for each in iterators]
        if not any(row):
            return
        yield tuple(fillvalue if each is None else each[0] for each in row)


@models(itertools.groupby)
def _groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    """Each group is read whole before it is given, and is emptied when the next is asked for."""
    found = step(start(iterable))
    if found is None:
        return
    group, shared = [found[0]], found[0] if key is None else key(found[0])
    for item in found[1]:
        own = item if key is None else key(item)
        if not shared == own:
            yield shared, iter(group)
            group.clear()
            group, shared = [], own
        group.append(item)
    yield shared, iter(group)
    group.clear()


@models(itertools.product)
def _product(*sources: Any, repeat: Any = 1) -> Iterator[Any]:
    if is_fixed(sources) and is_constant(repeat) and 0 < len(sources) * repeat <= _LONGEST_FIXED:
        return _nested(_repeated(mapped(sources, _pool), repeat))
    if repeat < 0:
        raise ValueError
    return _counted([list(each) for each in sources] * repeat)


def _pool(items: Any) -> Any:
    return items if isinstance(items, (range, tuple, str)) else list(items)


def _repeated(parts: Any, times: int) -> Any:
    return joined(parts, _repeated(parts, times - 1)) if times else ()


def _nested(pools: Any) -> Iterator[Any]:
    for first in _nested(pools[:-1]) if len(pools) > 1 else ((),):
        for item in pools[-1]:
            yield joined(first, (item,))


def _counted(pools: Any) -> Iterator[Any]:
    places, at = [0] * len(pools), 0 if all(pools) else -1
    while at >= 0:
        yield tuple([pool[place] for pool, place in zip(pools, places)])  # noqa: B905
        at = len(pools) - 1
        while at >= 0 and places[at] == len(pools[at]) - 1:
            places[at] = 0
            at -= 1
        if at >= 0:
            places[at] += 1


@models(itertools.combinations)
def _combinations(iterable: Any, r: Any) -> Iterator[Any]:
    return _choices(_pool(iterable), r, 1)


@models(itertools.combinations_with_replacement)
def _with_replacement(iterable: Any, r: Any) -> Iterator[Any]:
    return _choices(_pool(iterable), r, 0)


def _choices(pool: Any, count: Any, gap: int) -> Iterator[Any]:
    if count < 0:
        raise ValueError
    if is_constant(count) and 0 < count <= _LONGEST_FIXED:
        return (items for items, _ in _ascending(pool, count, gap))
    return _any_ascending(pool, operator.index(count), gap)


def _ascending(pool: Any, count: int, gap: int) -> Iterator[Any]:
    """Each choice, with the first place that a further item may have."""
    for items, first in _ascending(pool, count - 1, gap) if count > 1 else (((), 0),):
        for at in range(first, len(pool)):
            yield joined(items, (pool[at],)), at + gap


def _any_ascending(pool: Any, count: int, gap: int) -> Iterator[Any]:
    places = [gap * at for at in range(count)]
    at = 0 if not count or places[-1] < len(pool) else -1
    while at >= 0:
        yield tuple([pool[place] for place in places])
        at = count - 1
        while at >= 0 and places[at] == len(pool) - 1 - gap * (count - 1 - at):
            at -= 1
        for later in range(at, count if at >= 0 else at):
            places[later] = places[later] + 1 if later == at else places[later - 1] + gap


@models(itertools.permutations)
def _permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = list(iterable)
    if r is not None and r < 0:
        raise ValueError
    return _arranged(pool, len(pool) if r is None else r)


def _arranged(pool: Any, count: int) -> Iterator[Any]:
    tries, at = [0] * count, 0 if count <= len(pool) else -1
    while at >= 0:
        yield tuple(pool[:count])
        at = count - 1
        while at >= 0 and at + tries[at] == len(pool) - 1:
            tries[at] = 0
            pool.append(pool.pop(at))
            at -= 1
        if at >= 0:
            tries[at] += 1
            pool[at], pool[at + tries[at]] = pool[at + tries[at]], pool[at]
