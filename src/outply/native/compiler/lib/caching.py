"""`functools.cache`. Each thread has one direct-mapped table for all such functions.

An entry is its owner, its key's length, its key, and then a result that points to nothing.
"""

from typing import Any

from outply.native.compiler.lib import keys
from outply.native.compiler.lib.intrinsics import (
    context,
    fence,
    fold,
    has_pointers,
    instance_number,
    is_constant,
    object_at,
    shared,
    size_of,
    trap,
    unchecked,
)

_ENTRIES, _KEY_WORDS, _RESULT_WORDS = 1 << 17, 10, 4
_ENTRY_WORDS = 2 + _KEY_WORDS + _RESULT_WORDS
CACHE_WORDS = _ENTRIES * _ENTRY_WORDS
_MOST_UNKEPT = 1000
_SPREAD = 0x2545F4914F6CDD1D


class Result:
    value: Any


def call(function: Any, arguments: Any) -> Any:
    return fold(function, *arguments) if is_constant(arguments) else _cached(function, arguments)


def uncached(function: Any, arguments: Any) -> Any:
    """The compiler knows that a call from here is to pass the cache by."""
    return function(*arguments)


@shared
@unchecked
def _cached(function: Any, arguments: Any) -> Any:
    own, model = context(), Result()
    keys.begin()
    keys.write(arguments)
    key, count = keys.end()
    own.top = key + (count + 1)
    hashed = owner = own.serial << 20 | instance_number()
    for at in range(count):
        hashed = (hashed ^ hashed >> 32 ^ key[at]) * _SPREAD
    entry = own.cache + _ENTRY_WORDS * (hashed >> 40 & _ENTRIES - 1)
    kept = object_at(entry + (2 + _KEY_WORDS), model)
    if (
        entry[0] == owner
        and entry[1] == count
        and all(entry[2 + x] == key[x] for x in range(count))
    ):
        return kept.value
    unkept = own.unkept
    result = uncached(function, arguments)
    if not has_pointers(result) and count <= _KEY_WORDS and size_of(model) <= _RESULT_WORDS:
        fence()  # It may have held another type.
        entry[0], entry[1], kept.value = owner, count, result
        for at in range(count):
            entry[2 + at] = key[at]
    elif own.unkept - unkept > _MOST_UNKEPT:  # Without its cache it might take for ever.
        trap("caches a recursive function of large values", "Make it take and give a few numbers.")
    else:
        own.unkept += 1
    return result
