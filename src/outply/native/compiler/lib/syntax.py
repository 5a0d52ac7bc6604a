"""What Python's syntax stands for, where that is more than a special method."""

import collections.abc
import functools
import operator
from collections.abc import Iterator
from typing import Any

from outply.native.compiler.lib.intrinsics import (
    fold,
    is_fixed,
    joined,
    resume,
    special,
    trap,
    visit,
)
from outply.native.compiler.lib.lists import List, Tuple, list_of
from outply.native.compiler.lib.ranges import Slice
from outply.native.compiler.lib.sequences import is_same

build_list = list_of
build_slice = Slice
length = len
to_str, to_repr, to_ascii = str, repr, ascii
format_value = format
to_index = operator.index


def build_set(items: Any) -> Any:
    made: set[Any] = set()
    visit(items, made.add)
    return made


def build_dict(pairs: Any) -> Any:
    made: dict[Any, Any] = dict()
    _add_pairs(made, pairs)
    return made


def _add_pairs(made: Any, pairs: Any) -> None:
    if len(pairs) == 2:
        made[pairs[0]] = pairs[1]
    elif len(pairs):
        half = len(pairs) // 4 * 2
        _add_pairs(made, pairs[:half])
        _add_pairs(made, pairs[half:])


def add_pair(key: Any, value: Any, made: Any) -> None:
    made[key] = value


def build_string(parts: Any) -> str:
    if len(parts) < 2:
        return parts[0] if len(parts) else ""
    return build_string(parts[: len(parts) // 2]) + build_string(parts[len(parts) // 2 :])


def delete_item(container: Any, key: Any) -> None:
    container.__delitem__(key)


def to_tuple(items: Any) -> Any:
    """In the form whose length may vary."""
    if isinstance(items, Tuple):
        return items
    listed = list_of(items) if is_fixed(items) else list(items)
    return Tuple(listed.length, listed.items)


def concatenate(one: Any, other: Any) -> Any:
    return joined(one, other) if is_fixed(one) and is_fixed(other) else (*one, *other)


def exactly(items: Any, count: int) -> Any:
    """The arguments of a call, which must be as many as its parameters."""
    listed = to_tuple(items)
    if len(listed) != count:
        trap("calls a function with `*` and too few or too many values", "Pass each by itself.")
    return listed


def split_up(items: Any, before: int, after: int) -> Any:
    """For `first, *middle, last = items`."""
    listed: List = list(items)
    end = len(listed) - after
    if end < before:
        raise ValueError
    return listed[:before], listed[before:end], listed[end:]


def contains(container: Any, wanted: Any) -> bool:
    for item in container:
        if is_same(item, wanted):
            return True
    return False


def identical(one: Any, other: Any) -> bool:
    """Of two values of one class that have no address here."""
    if one != other:
        return False
    is_shared = isinstance(one, bool) or (isinstance(one, int) and -5 <= one <= 256)
    if not is_shared and not (isinstance(one, str) and len(one) <= 1 and one <= "\xff"):
        trap("compares equal values with `is`", "Use ==.")
    return True


def items_by_index(sequence: Any) -> Iterator[Any]:
    index = 0
    while True:
        try:
            item = sequence[index]
        except IndexError:
            return
        yield item
        index += 1


def items_by_next(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def next_of(iterator: Any) -> Any:
    """The next item in a tuple of one, or None."""
    if isinstance(iterator, _GENERATOR):
        return resume(iterator)
    if special(iterator, "__next__") is None:
        raise TypeError
    try:
        return (iterator.__next__(),)
    except StopIteration:
        return None


_GENERATOR = type(items_by_next(None))


@functools.lru_cache(maxsize=256)
def members_of(cls: Any) -> list[Any]:
    """Of an enum. Python runs this."""
    return list(cls)


def member_with_value(cls: Any, value: Any) -> Any:
    if isinstance(value, cls):
        return value
    for member in cls:
        if member.value == value:
            return member
    if fold(_finds_missing_members, cls):
        trap("looks up a value that is not a member of its enum")
    raise ValueError


def _finds_missing_members(cls: Any) -> bool:
    return any("_missing_" in vars(base) for base in cls.__mro__ if base.__name__ != "Enum")


def is_sequence(value: Any) -> bool:
    return isinstance(value, collections.abc.Sequence) and not isinstance(value, str)


def is_mapping(value: Any) -> bool:
    return isinstance(value, collections.abc.Mapping)


def match_keys(mapping: Any, keys: Any) -> Any:
    if not len(keys):
        return ()
    if keys[0] not in mapping:
        return None
    rest = match_keys(mapping, keys[1:])
    return None if rest is None else joined((mapping[keys[0]],), rest)
