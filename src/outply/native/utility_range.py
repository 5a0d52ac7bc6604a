"""Range analysis of `utility()`: the least and the most that the rules' code can return.

Without a ceiling a forced win proves little, since some longer line might pay more. Most games
return a few constants, or a field that is only ever given a few.
"""

import inspect
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from outply.core.game import Game
from outply.core.reachability.bytecode import instructions, nested_code
from outply.core.reachability.introspection import lookup, plain_bytes
from outply.core.reachability.purity import REFLECTION
from outply.native import value_flow
from outply.native.reachability import Survey, unwrap
from outply.native.value_flow import NOTHING, UNKNOWN, Table, Values, constant, union

_STATE: Values = frozenset(["state"])
_MAX_CALL_DEPTH = 6
_ANALYSES_KEPT = 256
_analyses: dict[tuple[str, bool], "_Analysis"] = {}


@dataclass(frozen=True)
class _Items:
    """A list in this field, at any level."""

    field: str


@dataclass(frozen=True)
class _Method:
    function: FunctionType


def utility_range(state: Game, survey: Survey, *, has_fixed_lists: bool) -> tuple[float, float]:
    """Bounds on the value of any position that `state` leads to, endless play included."""
    if survey.unknown or survey.reflects or survey.assigned & {"utility", "__class__"}:
        return -math.inf, math.inf
    analysis = _analyses.get((survey.digest, has_fixed_lists))
    if analysis is None or not analysis.holds_for(state):
        if len(_analyses) >= _ANALYSES_KEPT:
            _analyses.clear()
        analysis = _analyses[survey.digest, has_fixed_lists] = _Analysis(
            state, survey, has_fixed_lists
        )
    if analysis.utilities == UNKNOWN:
        return -math.inf, math.inf
    numbers = [0.0, *(float(each) for each in analysis.utilities if isinstance(each, int | float))]
    return min(numbers), max(numbers)


class _Analysis:
    """The `World` of a game's rules. A field may hold what it holds now, or is ever assigned."""

    def __init__(self, state: Game, survey: Survey, has_fixed_lists: bool) -> None:
        self._state = state
        self._survey = survey
        self._has_fixed_lists = has_fixed_lists
        self._assigned: defaultdict[str | _Items | None, Values] = defaultdict(frozenset)
        """By attribute, by the field of a list's items or, under None, to any item."""
        self._read: dict[str | _Items, Values] = {}
        self._results: dict[Any, Values] = {}
        self._depth = 0
        self._trusts_fields = False
        utility = _Method(unwrap(lookup(type(state), "utility")))
        self.utilities = self.call(utility, [])
        if self.utilities == UNKNOWN and (has_fixed_lists or _sees_every_assignment(state, survey)):
            self._trusts_fields = True
            self._follow_assignments()
            self.utilities = self.call(utility, [])

    def holds_for(self, state: Game) -> bool:
        """Whether another state's fields can come to hold just what this one's can."""
        if self._trusts_fields and not self._has_fixed_lists and not _is_plain_data(state):
            return False
        return all(self._possible(state, place) == self._read[place] for place in self._read)

    def _follow_assignments(self) -> None:
        methods = [value for base in self._survey.game.__mro__ for value in vars(base).values()]
        before = None
        while before != self._assigned:
            before, self._results = self._assigned.copy(), {}
            for function in self._survey.functions:
                for code in nested_code(function.__code__):
                    if any(
                        step.opname.startswith(("STORE_A", "STORE_S"))
                        for step in instructions(code)
                    ):
                        is_method = code is function.__code__ and any(
                            function is m for m in methods
                        )
                        value_flow.returned(self, function, code, [_STATE] if is_method else [])

    def _possible(self, state: Game, place: str | _Items) -> Values:
        if isinstance(place, _Items):
            now = union(_leaves(vars(state).get(place.field, ...)))
            return union((now, frozenset([place]), self._assigned[place], self._assigned[None]))
        value = vars(state).get(place, lookup(type(state), place))
        is_list_field = type(value) is list and place in vars(state)
        now = frozenset([_Items(place)]) if is_list_field else constant(value)
        return union((frozenset([0, 1]) if place == "turn" else now, self._assigned[place]))

    def _read_field(self, place: str | _Items) -> Values:
        if not self._trusts_fields:
            return UNKNOWN
        values = self._read[place] = self._possible(self._state, place)
        return values

    def global_value(self, function: FunctionType, name: str) -> Values:
        value = function.__globals__.get(name, ...)
        is_fixed = self._has_fixed_lists or self._trusts_fields or callable(value)
        is_fixed &= name not in self._survey.rebound | self._survey.assigned
        return constant(value) if is_fixed else UNKNOWN

    def attribute(self, owner: Values, name: str) -> Values:
        if owner != _STATE:
            return UNKNOWN if owner else NOTHING
        value = None if name in vars(self._state) else lookup(type(self._state), name)
        if isinstance(value, FunctionType | property) and name in self._survey.assigned:
            return UNKNOWN
        if isinstance(value, FunctionType):
            return frozenset([_Method(value)])
        if isinstance(value, property):
            return self.call(_Method(unwrap(value)), [])
        return self._read_field(name)

    def item(self, owner: Any) -> Values:
        """A slice is an item too, as far as bytecode shows, so the owner is among the results."""
        if isinstance(owner, Table):
            return union((owner.items, frozenset([owner])))
        # Only compiled lists are sure to change by assignment alone.
        return (
            self._read_field(owner)
            if isinstance(owner, _Items) and self._has_fixed_lists
            else UNKNOWN
        )

    def call(self, callee: Any, arguments: list[Values]) -> Values:
        if isinstance(callee, _Method):
            callee, arguments = callee.function, [_STATE, *arguments]
        is_plain = isinstance(callee, FunctionType) and not inspect.isgeneratorfunction(callee)
        if not is_plain or self._depth > _MAX_CALL_DEPTH:
            return UNKNOWN
        key = (callee, *arguments)
        if key not in self._results:
            self._depth += 1
            self._results[key] = value_flow.returned(self, callee, callee.__code__, arguments)
            self._depth -= 1
        return self._results[key]

    def assign_attribute(self, name: str, values: Values) -> None:
        if self._trusts_fields:
            self._assigned[name] = union((self._assigned[name], values))

    def assign_item(self, owner: Values, values: Values) -> None:
        for place in owner if self._trusts_fields else ():
            place = place if isinstance(place, _Items) else None
            self._assigned[place] = union((self._assigned[place], values))


def _leaves(value: Any) -> Iterator[Values]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    else:
        yield constant(value)


def _sees_every_assignment(state: Game, survey: Survey) -> bool:
    """Interpreted rules might hand the state to code that the survey does not know."""
    # Unlike the user's own, outply's reflection does not count in `reflects`.
    is_direct = survey.names.isdisjoint(REFLECTION) and not survey.rebound
    return survey.is_whole and is_direct and _is_plain_data(state)


def _is_plain_data(state: Game) -> bool:
    return plain_bytes(vars(state)) is not None
