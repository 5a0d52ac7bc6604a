"""Reachability analysis for the backends: the rules' functions, their names and their digest."""

import enum
import functools
from collections.abc import Hashable, Iterable
from typing import Any

from outply.core import fields, random_play
from outply.core.game import Game
from outply.core.history import History
from outply.core.reachability.bytecode import digest_of
from outply.core.reachability.introspection import lookup, special_methods
from outply.core.reachability.purity import is_ours
from outply.core.reachability.walk import CONSTRUCTORS, WRITERS, Reach

_FEW_PLIES = 4


def analyse_rules(state: Game, methods: Iterable[str]) -> "RulesAnalysis":
    """It gives the state the fields that `adopt_fields` does."""
    rules, count = RulesAnalysis(state, methods), len(vars(state))
    rules.adopt_fields(state)
    return RulesAnalysis(state, methods) if len(vars(state)) > count else rules


def _is_immutable(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_immutable, value))
    return type(value) in fields.ATOMS or isinstance(value, enum.Enum)


def fields_seen_to_change(state: Game) -> list[str]:
    """The fields that a few moves change. There may be more."""
    later = state
    for later, _ in random_play.sample(state, _FEW_PLIES):  # noqa: B007
        pass
    before, after = vars(state), vars(later)
    return [x for x in before if fields.key_of(before[x]) != fields.key_of(after.get(x))]


class RulesAnalysis(Reach):
    """Everything that some of a game's methods reach."""

    def __init__(self, state: Game, methods: Iterable[str]) -> None:
        super().__init__(covers_weights=False)
        self.game = type(state)
        self.add_methods(state, [*methods, "runtime_checks", "unsigned_ints"])
        self.add_code_in(vars(state).values())
        self.close()

    @functools.cached_property
    def digest(self) -> str:
        return super().digest

    @property
    def portable_digest(self) -> str:
        """It holds wherever the files lie."""
        return digest_of(sorted(self.parts))

    @functools.cached_property
    def _undeclared(self) -> dict[str, Any]:
        names = sorted(self.assigned - {*self._state._declared_fields})
        defaults = {name: lookup(self.game, name) for name in names}
        return {name: value for name, value in defaults.items() if _is_immutable(value)}

    def adopt_fields(self, state: Game) -> None:
        """Make a field of each unannotated attribute that the rules assign to."""
        own = vars(state)
        for name, value in self._undeclared.items():
            own[name] = own.pop(name, value)

    @property
    def is_whole(self) -> bool:
        """Whether nothing runs but `functions`, and they read no field that is not in `names`."""
        special = {x for x in special_methods(self.game) if not is_ours(lookup(self.game, x))}
        is_plain = special <= {*CONSTRUCTORS, *WRITERS, "__eq__", "__hash__"}
        return is_plain and not (self.unknown or self.reflects or self.met_objects)

    def settings(
        self, state: Game, names: Iterable[str], changed_in_place: Iterable[str]
    ) -> Hashable:
        """Those of some fields that play leaves alone. A `table_key` may well leave them out."""
        own = vars(state)
        wanted = {*names} - {"turn", *changed_in_place} - self.assigned
        kept = (name for name in own.keys() & wanted if type(own[name]) is not History)
        return frozenset((name, fields.key_of(own[name])) for name in kept)
