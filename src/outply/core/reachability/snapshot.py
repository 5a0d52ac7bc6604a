"""A snapshot of all that a walk has read, which tells in microseconds whether any of it changed.

It holds the objects that each class, function and container refers to, and compares them by
identity. So an equal value in place of another counts as a change, which costs only time.
"""

import array
import collections
import ctypes
import gc
import itertools
import numbers
import re
import types
from collections.abc import Iterable
from typing import Any, NamedTuple

from outply.core import fields, hooks
from outply.core.int_table import IntTable
from outply.core.reachability import introspection
from outply.core.reachability.purity import is_foreign, is_incidental
from outply.core.weights import Weights

Lookup = tuple[dict[str, Any], str]
"""A namespace, and a name that was looked for in it."""

_FROZEN = (tuple, frozenset, slice, types.MappingProxyType, types.MethodType, types.GenericAlias)
_CONTAINERS = (
    *(list, set, dict, types.CellType, types.SimpleNamespace),
    *(collections.deque, collections.defaultdict, collections.OrderedDict),
)
_FIXED = (
    *(type, types.ModuleType, types.CodeType, hooks.Hook, Weights, range, re.Pattern, type(...)),
    *(types.GetSetDescriptorType, types.MemberDescriptorType, types.NotImplementedType, IntTable),
)
_DIVIDER = (object(),)
"""Between two containers, so that an item cannot pass unseen from one to the next."""


class Unwatchable(Exception):
    """A value may change in ways that do not show in what it refers to."""


class Snapshot(NamedTuple):
    holders: tuple[Any, ...] = ()
    dicts: tuple[dict[Any, Any], ...] = ()
    lookups: tuple[tuple[dict[str, Any], ...], tuple[str, ...]] = (), ()
    arrays: tuple[Any, ...] = ()
    seen: tuple[tuple[Any, ...], ...] = (), (), ()
    """It keeps them alive, so that no other object gets the address of one."""
    addresses: tuple[bytes, ...] = b"", b"", b""
    numbers: tuple[Any, ...] = ()

    def holds(self) -> bool:
        is_same = tuple(map(_addresses, self._read())) == self.addresses
        return is_same and tuple(map(_numbers, self.arrays)) == self.numbers

    def _read(self) -> tuple[tuple[Any, ...], ...]:
        return (
            tuple(gc.get_referents(*self.holders)),
            tuple(itertools.chain(*self.dicts)),
            tuple(map(dict.get, *self.lookups, itertools.repeat(_DIVIDER))),
        )

    def extended(
        self, values: Iterable[Any], namespaces: Iterable[Any], lookups: Iterable[Lookup]
    ) -> "Snapshot":
        """Values are watched in depth, and classes and modules only for their members."""
        found = {id(x): x for each in namespaces for x in _members_of(each)}
        arrays = {id(x): x for x in _search(values, found)}
        old = {*map(id, self.holders), *map(id, self.arrays)}
        holders = [each for each in found.values() if id(each) not in old]
        looked_up = set(zip(map(id, self.lookups[0]), self.lookups[1], strict=True))
        pairs = {(id(x), name): (x, name) for x, name in lookups if (id(x), name) not in looked_up}
        new = Snapshot(
            tuple(part for each in holders for part in (each, _DIVIDER)),
            tuple(each for each in holders if isinstance(each, dict) and each),
            (tuple(x for x, _ in pairs.values()), tuple(name for _, name in pairs.values())),
            tuple(each for each in arrays.values() if id(each) not in old),
        )
        seen = tuple(one + other for one, other in zip(self.seen, new._read(), strict=True))
        return Snapshot(
            self.holders + new.holders,
            self.dicts + new.dicts,
            (self.lookups[0] + new.lookups[0], self.lookups[1] + new.lookups[1]),
            self.arrays + new.arrays,
            seen,
            tuple(map(_addresses, seen)),
            self.numbers + tuple(map(_numbers, new.arrays)),
        )


def _addresses(items: tuple[Any, ...]) -> bytes:
    """A tuple's own memory. Comparing that is ten times as fast as `is` on each item."""
    return ctypes.string_at(id(items) + tuple.__basicsize__, tuple.__itemsize__ * len(items))


def _numbers(value: Any) -> Any:
    return (value.tobytes(), value.shape, value.dtype) if fields.is_array(value) else bytes(value)


def _members_of(namespace: Any) -> list[Any]:
    if not isinstance(namespace, type):
        return [vars(namespace)]
    own = [each for each in namespace.__mro__ if not is_foreign(each)]
    return [*own, *gc.get_referents(*map(vars, own))]  # A class shows only a view of its dict.


def _search(values: Iterable[Any], holders: dict[int, Any]) -> list[Any]:
    """Add to `holders` whatever can come to refer to something else. Returns the arrays."""
    waiting, met, arrays = list(values), dict[int, Any](), []
    while waiting:
        value = waiting.pop()
        if fields.is_flat(value) or id(value) in met:
            continue
        met[id(value)], kind = value, type(value)
        if kind in _FROZEN or kind in _CONTAINERS:
            waiting += gc.get_referents(value)
            if kind not in _FROZEN:
                holders[id(value)] = value
        elif isinstance(value, _FIXED) or is_incidental(value) or _is_simple(value):
            continue
        elif kind is types.FunctionType or introspection.wrapped_by(value) is not None:
            # The walk has read their parts. A cache's entries are none of them.
            holder = vars(value) if hasattr(value, "cache_info") else value
            holders[id(holder)] = holder
            waiting += value.__closure__ or () if kind is types.FunctionType else ()
        elif kind in (bytearray, array.array) or _is_dense(value):
            arrays.append(value)
        elif all(map(_is_transparent, kind.__mro__[:-1])):
            own = [vars(value)] if hasattr(value, "__dict__") else []
            holders[id(value)] = value
            waiting += own + gc.get_referents(value)
        else:
            raise Unwatchable
    return arrays


def _is_simple(value: Any) -> bool:
    """Whether it is a number, a type of number or a function that is not written in Python."""
    if not is_foreign(type(value)) or introspection.wrapped_by(value) is not None:
        return False
    is_numeric = isinstance(value, numbers.Number) or type(value).__module__ == "numpy.dtypes"
    is_sealed = callable(value) and not hasattr(value, "__dict__")
    return is_numeric or is_sealed or introspection.is_built_in(value)


def _is_dense(value: Any) -> bool:
    return fields.is_array(value) and not value.dtype.hasobject


def _is_transparent(kind: type) -> bool:
    """Whether an instance holds nothing that it does not refer to, or that could change."""
    is_plain = kind in fields.ATOMS or kind in _FROZEN or kind in _CONTAINERS
    return is_plain or introspection.is_written_in_python(kind)
