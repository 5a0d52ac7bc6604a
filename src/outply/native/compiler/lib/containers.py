"""The module `collections`."""

import collections
import operator
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib.dicts import Dict
from outply.native.compiler.lib.intrinsics import models, note, shared, trap
from outply.native.compiler.lib.sequences import Sequence


@models(collections.defaultdict)
class DefaultDict(Dict):
    default_factory: Any

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        return Dict.parts_of(value) | {"default_factory": value.default_factory}

    @classmethod
    def value_of(cls, default_factory: Any, **parts: Any) -> Any:
        return collections.defaultdict(default_factory, Dict.value_of(**parts))

    def __missing__(self, key: Any) -> Any:
        factory = self.default_factory
        if factory is None:
            raise KeyError
        self[key] = value = factory()
        return value


@models(collections.defaultdict)
def _defaultdict(factory: Any = None, other: Any = (), /, **named: Any) -> Any:
    made = DefaultDict()
    made.default_factory = factory
    made.update(other, **named)
    return made


@models(collections.OrderedDict)
class OrderedDict(Dict):
    def popitem(self, last: Any = True) -> Any:
        note(self)
        return self.take(self.next_place(0)) if self.length and not last else Dict.popitem(self)

    def move_to_end(self, key: Any, last: Any = True) -> None:
        own, value = self.entries[self.find(key)] if key in self else self.__missing__(key)
        del self[key]
        others = [] if last else list(self.items())
        if not last:
            self.clear()
        self[own] = value
        self.update(others)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, OrderedDict):
            return list(self.items()) == list(other.items())
        return Dict.__eq__(self, other)


@models(collections.OrderedDict)
def _ordered_dict(other: Any = (), /, **named: Any) -> Any:
    made = OrderedDict()
    made.update(other, **named)
    return made


@models(collections.Counter)
class Counter(Dict):
    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    @shared
    def _change(self, other: Any, sign: int) -> None:
        for key, count in other.items() if isinstance(other, dict) else ((x, 1) for x in other):
            self[key] = self[key] + count if sign > 0 else self[key] - count

    def update(self, other: Any = ()) -> None:
        if isinstance(other, dict) and not self.length:
            Dict.update(self, other)
        else:
            self._change(other, 1)

    def subtract(self, other: Any = ()) -> None:
        self._change(other, -1)

    def total(self) -> Any:
        return sum(self.values())

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def most_common(self, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    @shared
    def _combined(self, other: Any, function: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        made = Counter()
        for key, count in self.items():
            if (count := function(count, other[key])) > 0:
                made[key] = count
        for key, count in other.items():
            if key not in self and (count := function(0, count)) > 0:
                made[key] = count
        return made

    def _replaced(self, other: Any) -> Any:
        if other is NotImplemented:
            trap("changes a Counter by something else", "Use .update() or .subtract().")
        self.clear()
        Dict.update(self, other)
        return self

    def __add__(self, other: Any) -> Any:
        return self._combined(other, operator.add)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, operator.sub)

    def __or__(self, other: Any) -> Any:
        return self._combined(other, max)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, min)

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self

    def __iadd__(self, other: Any) -> Any:
        return self._replaced(self + other)

    def __isub__(self, other: Any) -> Any:
        return self._replaced(self - other)

    def __ior__(self, other: Any) -> Any:
        return self._replaced(self | other)

    def __iand__(self, other: Any) -> Any:
        return self._replaced(self & other)

    @shared
    def __le__(self, other: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        is_within = all(count <= other[key] for key, count in self.items().in_any_order())
        return is_within and all(x >= 0 or key in self for key, x in other.items().in_any_order())

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return self <= other <= self if isinstance(other, Counter) else Dict.__eq__(self, other)


@models(collections.Counter)
def _counter(other: Any = (), /, **named: Any) -> Any:
    made = Counter()
    made.update(other)
    if len(named):
        made.update(dict(**named))
    return made


@models(collections.deque)
class Deque:
    __hash__ = None

    held: Any
    """A list."""
    most: Any

    maxlen = property(lambda self: self.most)

    def __init__(self, held: Any, most: Any) -> None:
        self.held, self.most = held, most

    @staticmethod
    def parts_of(value: Any) -> dict[str, Any]:
        return {"held": list(value), "most": value.maxlen}

    @staticmethod
    def value_of(held: Any, most: Any) -> Any:
        return collections.deque(held, most)

    def __len__(self) -> int:
        return len(self.held)

    def __start__(self) -> Any:
        return 0, len(self.held)

    def __step__(self, cursor: Any) -> Any:
        at, length = cursor
        if length != len(self.held):
            trap("changes a deque while it loops over it", "Loop over a copy.")
        return (self.held[at], (at + 1, length)) if at < length else None

    def __getitem__(self, index: Any) -> Any:
        return self.held[operator.index(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.held[operator.index(index)] = value

    def __delitem__(self, index: Any) -> None:
        del self.held[operator.index(index)]

    def __eq__(self, other: Any) -> Any:
        return self.held == other.held if isinstance(other, Deque) else NotImplemented

    count, index = Sequence.count, Sequence.index

    def append(self, value: Any) -> None:
        self.held.append(value)
        if self.most is not None and len(self.held) > self.most:
            self.popleft()

    def appendleft(self, value: Any) -> None:
        self.held.insert(0, value)
        if self.most is not None and len(self.held) > self.most:
            self.held.pop()

    def extend(self, values: Any) -> None:
        for value in list(values):
            self.append(value)

    def extendleft(self, values: Any) -> None:
        for value in list(values):
            self.appendleft(value)

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self

    def pop(self) -> Any:
        return self.held.pop()

    def popleft(self) -> Any:
        return self.held.pop_first()

    def insert(self, index: Any, value: Any) -> None:
        if len(self.held) == self.most:
            raise IndexError
        self.held.insert(index, value)

    def remove(self, value: Any) -> None:
        self.held.remove(value)

    def reverse(self) -> None:
        self.held.reverse()

    def clear(self) -> None:
        self.held.clear()

    def rotate(self, steps: Any = 1) -> None:
        first = -steps % len(self.held) if self.held else 0
        self.held[:] = self.held[first:] + self.held[:first]

    def copy(self) -> Any:
        return Deque(self.held[:], self.most)

    __copy__ = copy


@models(collections.deque)
def _deque(iterable: Any = (), maxlen: Any = None) -> Any:
    held = list(iterable)
    if maxlen is not None and maxlen < 0:
        raise ValueError
    return Deque(held if maxlen is None else held[max(len(held) - maxlen, 0) :], maxlen)
