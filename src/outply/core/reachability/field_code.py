"""The code that a state's fields hold: functions, shared constants and the classes of objects."""

import enum
import os
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from outply.core import fields
from outply.core.history import History
from outply.core.reachability import introspection, purity

_PLAIN = fields.ATOMS | {complex, History}
_COLLECTIONS = frozenset({list, tuple, set, frozenset})


class Role(enum.Enum):
    HELD = "a function or a shared constant"
    CLASS = "the class of an object"
    UNREADABLE = "the class of an object that cannot be looked into"


def code_in(values: Iterable[Any]) -> Iterator[tuple[Any, Role]]:
    waiting, seen = [each for each in values if type(each) not in _PLAIN], dict[int, Any]()
    kinds = set[type]()
    while waiting:
        kind = type(value := waiting.pop())
        if kind in _PLAIN or id(value) in seen:
            continue
        seen[id(value)] = value
        if kind in _COLLECTIONS:
            waiting += () if _PLAIN.issuperset(map(type, value)) else value
        elif (
            fields.is_part_of_rules(value)
            or callable(value)
            or isinstance(value, ModuleType | os.PathLike)
        ):
            yield value, Role.HELD
        elif _may_hold_code(value):
            if kind not in kinds:
                kinds.add(kind)
                yield kind, Role.CLASS
            if introspection.plain_bytes(value) is None:
                if (contents := introspection.contents_of(value)) is None:
                    yield kind, Role.UNREADABLE
                waiting += contents or ()


def _may_hold_code(value: Any) -> bool:
    if purity.is_ours(type(value)):
        return purity.is_followed(type(value)) and not isinstance(value, fields.Constant)
    return not purity.is_incidental(value)
