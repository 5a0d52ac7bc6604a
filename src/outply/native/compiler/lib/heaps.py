"""The modules `heapq` and `bisect`. A heap's items lie where Python's would."""

import bisect
import heapq
from typing import Any

from outply.native.compiler.lib.intrinsics import models, shared


@shared
def _raise(heap: Any, top: int, at: int) -> None:
    item = heap[at]
    while at > top and item < heap[at - 1 >> 1]:
        heap[at] = heap[at - 1 >> 1]
        at = at - 1 >> 1
    heap[at] = item


@shared
def _sink(heap: Any, top: int) -> None:
    """To a leaf, and then back up as far as it belongs."""
    item, at = heap[top], top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at], at = heap[child], child
    heap[at] = item
    _raise(heap, top, at)


@models(heapq.heappush)
def _push(heap: Any, item: Any) -> None:
    heap.append(item)
    _raise(heap, 0, len(heap) - 1)


@models(heapq.heapreplace)
def _replace(heap: Any, item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@models(heapq.heappop)
def _pop(heap: Any) -> Any:
    last = heap.pop()
    return _replace(heap, last) if heap else last


@models(heapq.heappushpop)
def _push_and_pop(heap: Any, item: Any) -> Any:
    return _replace(heap, item) if heap and heap[0] < item else item


@models(heapq.heapify)
def _heapify(heap: Any) -> None:
    for at in reversed(range(len(heap) // 2)):
        _sink(heap, at)


models(heapq.nsmallest)(lambda n, items, key=None: sorted(items, key=key)[: max(n, 0)])
models(heapq.nlargest)(lambda n, items, key=None: sorted(items, key=key, reverse=True)[: max(n, 0)])


def _search(items: Any, low: Any, high: Any, key: Any, is_before: Any) -> int:
    if low < 0:
        raise ValueError
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if is_before(items[middle] if key is None else key(items[middle])):
            low = middle + 1
        else:
            high = middle
    return low


@models(bisect.bisect_left)
def _left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, lo, hi, key, lambda item: item < x)


@models(bisect.bisect_right)
def _right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, lo, hi, key, lambda item: not x < item)


def _inserter(search: Any) -> Any:
    def insort(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
        a.insert(search(a, x if key is None else key(x), lo, hi, key=key), x)

    return insort


models(bisect.insort_left)(_inserter(_left))
models(bisect.insort_right)(_inserter(_right))
