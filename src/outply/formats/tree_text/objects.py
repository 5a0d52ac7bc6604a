"""A tree given as Python's own lists and dicts."""

import math
import numbers
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from outply.core import fields
from outply.errors import TreeError, excerpt
from outply.formats.tree_text import descriptions, graph, odds
from outply.formats.tree_text.graph import Draft

_Place = tuple[Any, ...]
"""Nothing for the whole tree, else the parent's place and a key."""
_KEYS_SHOWN = 12


def blame(place: _Place, problem: str) -> TreeError:
    keys = []
    while place:
        place, key = place
        keys.append(f"[{key!r}]")
    path = "".join(keys[::-1][:_KEYS_SHOWN]) + ("..." if len(keys) > _KEYS_SHOWN else "")
    return TreeError(f"At tree{path}: {problem}{'' if problem.endswith(('?', '.')) else '.'}")


def read(tree: Any) -> list[Draft]:
    top = _Reader().draft(tree, (), 0)
    is_list_of_nodes = isinstance(tree, Mapping) and not _is_description(tree)
    return top.children if is_list_of_nodes and top.children else [top]


def _holds_nodes(item: Any) -> bool:
    return isinstance(item, list | tuple | range | Mapping) or fields.is_array(item)


def _is_description(item: Mapping[Any, Any]) -> bool:
    return descriptions.is_description({key: _holds_nodes(each) for key, each in item.items()})


class _Reader:
    def __init__(self) -> None:
        # A list that stands in two places is one shared node. It is kept so that its id stays its.
        self._seen: dict[int, tuple[Any, Draft | None]] = {}
        self._count = 0

    def draft(self, item: Any, place: _Place, depth: int) -> Draft:
        if isinstance(item, str):
            return Draft(place, item)
        if isinstance(item, numbers.Real) and not isinstance(item, bool):
            return Draft(place, value=_number(item, place))
        if not _holds_nodes(item):
            found = excerpt(str(item))
            raise blame(place, f"expected a number, a name or a list, but found {found}")
        if id(item) not in self._seen:
            self._seen[id(item)] = item, None
            self._seen[id(item)] = item, self._node(item, place, depth)
        draft = self._seen[id(item)][1]
        if draft is None:
            raise blame(place, "this list holds itself, which is a cycle. Expected a tree")
        return draft

    def _node(self, item: Any, place: _Place, depth: int) -> Draft:
        if not isinstance(item, Mapping) or not _is_description(item):
            below = self._children(item, place, depth)
            return Draft(place, children=below, is_tuple=isinstance(item, tuple))
        children, value = (
            Draft(place) if item.get(key) is None else self.draft(item[key], (place, key), depth)
            for key in ("children", descriptions.value_key(item))
        )
        return descriptions.described(place, children, value, item)

    def _children(self, item: Any, place: _Place, depth: int) -> list[Draft]:
        self._count += len(item)
        if self._count > 2 * graph.MAX_NODES:
            raise blame(place, graph.TOO_LARGE)
        if depth > graph.MAX_DEPTH:
            raise blame(place, graph.TOO_DEEP)
        if not isinstance(item, Mapping):
            return [self.draft(child, (place, at), depth + 1) for at, child in enumerate(item)]
        return [self._entry(key, child, (place, key), depth + 1) for key, child in item.items()]

    def _entry(self, key: Any, item: Any, place: _Place, depth: int) -> Draft:
        if isinstance(key, float | Fraction):
            return self.draft(item, place, depth).with_odds(odds.of(key))
        if not isinstance(key, str) or not key.strip():
            raise blame(place, "expected a node's name, as text")
        return self.draft(item, place, depth).named(key, place)


def _number(item: numbers.Real, place: _Place) -> float:
    try:
        value = float(item)
    except OverflowError:
        raise blame(place, "expected a number that a float can hold") from None
    if math.isnan(value):
        raise blame(place, "NaN is neither above nor below a value. Expected a number")
    return int(item) if isinstance(item, numbers.Integral) else value
