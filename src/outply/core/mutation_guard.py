"""Puts back whatever another library's function changes in the state that it is given.

A copy would not do: such a state may hold players or nodes that are told apart by identity.
"""

import collections
import contextlib
import copy
import enum
import operator
import sys
from collections.abc import Iterator
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from outply.core import fields

_ATOMS = fields.ATOMS
_FIXED = (enum.Enum, type, ModuleType, FunctionType, MethodType)
_UNSET = object()


class Guard:
    """The contents of each container and object inside a state, one level deep."""

    def __init__(self, state: Any) -> None:
        self._containers: list[tuple[Any, Any]] = []
        self._objects: list[tuple[Any, dict[str, Any]]] = []
        seen, waiting = set(), [state]
        while waiting:
            value = waiting.pop()
            if type(value) is tuple and _ATOMS.issuperset(map(type, value)):
                continue
            if type(value) not in _ATOMS and id(value) not in seen:
                seen.add(id(value))
                if not _ATOMS.issuperset(map(type, parts := self._note(value))):
                    waiting += parts

    def _note(self, value: Any) -> list[Any]:
        parts: list[Any] = []
        if isinstance(value, tuple):
            parts = list(value)
        elif isinstance(value, list | dict | set | collections.deque | bytearray):
            self._containers.append((value, contents := _contents(value)))
            parts = list(value.values()) if isinstance(value, dict) else contents
        elif fields.is_array(value):
            self._containers.append((value, copy.copy(value)))
            parts = list(value.flat) if value.dtype.hasobject else []
        if type(value).__module__ != "builtins" and not isinstance(value, _FIXED):
            self._objects.append((value, attributes := _attributes(value)))
            parts = [*parts, *attributes.values()]
        return parts

    def has_views(self) -> bool:
        """Whether two of the state's arrays share memory."""
        arrays = [each for each, _ in self._containers if fields.is_array(each)]
        return any(
            view is not other and sys.modules["numpy"].shares_memory(view, other)
            for view in arrays
            if view.base is not None
            for other in arrays
        )

    def restore(self, *, keeps_caches: bool = False) -> bool:
        """Whether anything had changed. A cache is an attribute that was None, or was not set."""
        has_changed = False
        for container, saved in self._containers:
            if not _holds(container, saved):
                _refill(container, saved)
                has_changed = True
        for owner, before in self._objects:
            now = _attributes(owner)
            for name in now.keys() | before.keys():
                old = before.get(name, _UNSET)
                is_cache = keeps_caches and (old is None or old is _UNSET)
                if not is_cache and not _is_same(now.get(name, _UNSET), old):
                    has_changed = True
                    if old is _UNSET:
                        object.__delattr__(owner, name)
                    else:
                        object.__setattr__(owner, name, old)
        return has_changed


@contextlib.contextmanager
def lent(state: Any) -> Iterator[Any]:
    """For a question about a state, which may sort its moves or try one out."""
    guard = Guard(state)
    try:
        yield state
    finally:
        guard.restore(keeps_caches=True)


def _attributes(value: Any) -> dict[str, Any]:
    found = dict(getattr(value, "__dict__", ()))
    for base in type(value).__mro__:
        if vars(base).get("__slots__"):
            slots = (name for name, x in vars(base).items() if type(x) is MemberDescriptorType)
            found |= {name: getattr(value, name) for name in slots if hasattr(value, name)}
    return found


def _contents(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _is_same(one: Any, other: Any) -> bool:
    is_plain = type(one) in _ATOMS or type(one) in (tuple, frozenset)
    return one is other or (is_plain and fields.freeze(one) == fields.freeze(other))


def _holds(container: Any, saved: Any) -> bool:
    if fields.is_array(container):
        return bool(container.tobytes() == saved.tobytes())
    now = _contents(container)
    if len(now) == len(saved) and all(map(operator.is_, now, saved)):
        return True
    if isinstance(container, set):
        return container == set(saved)
    # A move that is made and taken back may leave an equal value, or a key in another place.
    if isinstance(container, dict):
        before = _as_dict(saved)
        has_same_keys = container.keys() == before.keys()
        return has_same_keys and all(_is_same(container[key], before[key]) for key in before)
    return len(now) == len(saved) and all(map(_is_same, now, saved))


def _as_dict(contents: list[Any]) -> dict[Any, Any]:
    return dict(zip(contents, contents[len(contents) // 2 :], strict=False))


def _refill(container: Any, saved: Any) -> None:
    if fields.is_array(container):
        container[...] = saved
        return
    container.clear()
    if isinstance(container, dict):
        for key, item in _as_dict(saved).items():
            container[key] = item
    else:
        (container.update if isinstance(container, set) else container.extend)(saved)
